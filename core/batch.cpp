#include "core/batch.hpp"

#include "core/detail/batch_machine.hpp"

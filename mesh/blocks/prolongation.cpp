#include "mesh/blocks/prolongation.hpp"

namespace quintet {
namespace {

struct Always {
  bool answer;

  KOKKOS_FUNCTION bool operator()(const double* /*first*/, std::int64_t /*stride*/) const {
    return answer;
  }
};

}  // namespace

void prolong_linearly(const ProlongationBatch& batch) {
  prolong(batch, Always{true});
}

void prolong_flatly(const ProlongationBatch& batch) {
  prolong(batch, Always{false});
}

}  // namespace quintet

#pragma once

// Turns the element lines of an .int file into proton-neutron elements.

#include "physics/eigen/files/formats.hpp"
#include "physics/eigen/files/int_contents.hpp"

namespace quintet::eigen {

/// Adds the file's TBMEs to `result`, which has its orbits. The two orbits of a pair, and the two
/// pairs, may stand in either order, and an element counts once however often it is given.
void add_int_tbmes(const IntContents& contents, Convention convention, Interaction& result);

/// Warns if the header's count is not that of the lines, or refuses a file that was cut short.
void check_int_count(const IntContents& contents, const IntHeader& header, Convention convention,
                     Interaction& result);

}  // namespace quintet::eigen

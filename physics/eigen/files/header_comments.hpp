#pragma once

// What the programs that write .snt and .int files say in the comments at their heads.

#include "physics/eigen/forces/interaction.hpp"

namespace quintet::eigen {

[[nodiscard]] bool is_from_imsrg(const std::vector<std::string>& comments);
[[nodiscard]] bool is_from_nuhamil(const std::vector<std::string>& comments);

/// Takes from the comments imsrg's zero-body term, its hbar omega unless `result` has one, and the
/// values of KSHELL's `!namelist` lines. Throws InputError if the zero-body term is no number.
void read_header_comments(const std::string& file, const std::vector<std::string>& comments,
                          Interaction& result);

}  // namespace quintet::eigen

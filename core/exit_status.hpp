#pragma once

namespace quintet {

enum class ExitStatus { finished = 0, error = 1, bad_input = 2, solve_failed = 3, stopped = 75 };

}  // namespace quintet

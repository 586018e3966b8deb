#include "physics/transport/angles/harmonics.hpp"

namespace quintet::transport {

std::vector<int> Harmonics::degrees() const {
  std::vector<int> result(count());
  int* const degree_of = result.data();
  evaluate(
      0, 0, 1,
      KOKKOS_LAMBDA(int index, int degree, double /*value*/) { degree_of[index] = degree; });
  return result;
}

}  // namespace quintet::transport

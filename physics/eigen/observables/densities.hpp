#pragma once

#include <map>

#include "physics/eigen/observables/hops.hpp"
#include "physics/eigen/solvers/distribution.hpp"

namespace quintet::eigen {

/// An eigenvector of good J.
struct WaveFunction {
  const Basis* basis;
  int two_j;
  Rows vector;  ///< this rank's part, as one row
};

/// By rank K, the matrix <f|| [c+_a c~_b]_K ||i> / sqrt(2K + 1) between orbits. The reduced element
/// of a one-body operator is then the sum of its own times these.
using Densities = std::map<int, Dense>;

/// The one-body densities from one state to others.
class DensityMeter {
 public:
  /// For each basis that a state will have, `raised` holds that of the next M, unless every state
  /// in it has M = J. Those and the configurations must outlive this.
  DensityMeter(const Communicator& world, const Configurations& configurations,
               std::map<const Basis*, const Basis*> raised)
      : world_(world), configurations_(configurations), raised_bases_(std::move(raised)) {}

  /// Collective.
  void start_from(const WaveFunction& initial);
  /// Those of `ranks` that the two spins allow. Collective.
  [[nodiscard]] Densities to(const WaveFunction& final, const std::vector<int>& ranks);

 private:
  const HopLines& lines(const Basis* basis);
  const Hops& hops(const Basis* bra, const Basis* ket);

  Communicator world_;
  const Configurations& configurations_;
  std::map<const Basis*, const Basis*> raised_bases_;
  std::map<const Basis*, HopLines> lines_;
  std::map<std::pair<const Basis*, const Basis*>, Hops> hops_;
  WaveFunction initial_{};
  /// The windows of the initial state, and of J+ times it once that is needed.
  std::array<std::optional<Array1<float>>, 2> kets_;
};

}  // namespace quintet::eigen

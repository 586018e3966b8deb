#pragma once

#include <vector>

#include "physics/transport/discretisation.hpp"
#include "physics/transport/reaction_rates.hpp"

namespace quintet::transport {

/// The precursors of delayed neutrons, dC/dt = scale nu_fission . flux - decay C, taken through the
/// same theta steps as the flux. Materials share a family if its decay and spectrum are the same.
class Precursors {
 public:
  explicit Precursors(const Discretisation& space);

  /// Sets them to what a steady flux sustains.
  void equilibrate(const Array2<double>& flux, double fission_scale);
  /// Adds to `source`, by (group, cell), the neutrons from those that exist when the step begins.
  /// Those from the ones born during it are part of Collisions::production.
  void add_source(const Array2<double>& source, double implicit_time) const;
  /// Takes them to the end of the step whose implicit solution is `flux`.
  void advance(const Array2<double>& flux, double fission_scale, double dt, double theta);

  /// (family, cell), per cm3.
  [[nodiscard]] const Array2<double>& density() const { return density_; }

  struct Family {
    double decay;
    GroupVector chi;

    bool operator==(const Family&) const = default;
  };
  [[nodiscard]] static std::vector<Family> families(const std::vector<Material>& materials);

 private:
  Precursors(const Discretisation& space, const std::vector<Family>& families);

  ReactionRates births_;
  Vector decay_;
  Array2<double> chi_;  ///< (family, group)
  Array2<double> density_;
};

}  // namespace quintet::transport

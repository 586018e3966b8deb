#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "physics/transport/acceleration/dsa.hpp"
#include "physics/transport/balance.hpp"
#include "physics/transport/sweeper.hpp"

namespace quintet::transport {

/// The discrete transport equation as a fixed point x = T(x) (docs/transport-methods.md, eq. 6). T
/// is one step of source iteration: it forms the scattering and fission source of the state x, adds
/// the external source, and sweeps. StateLayout describes x. All methods are collective.
class Equation {
 public:
  Equation(const Discretisation& space, const Options& options);

  /// Sets after = T(before). Unless `terms.inhomogeneous`, only the part of T that is linear in
  /// `before` is applied.
  void apply(const Vector& before, const Vector& after, const SweepTerms& terms);
  /// Applies diffusion-synthetic acceleration (DSA), which turns a residual T(x) - x into an
  /// estimate of the error in x.
  void precondition(const Vector& residual);

  /// Sets the factor on the fission source, such as 1/k.
  void set_fission_scale(double scale);
  /// Adds the time derivative of a theta step of length `dt` (docs/transport-methods.md, eq. 10).
  void set_time_step(double dt, double theta, double fission_scale);
  /// Sets the external source, per cm3 and second, by (moment, group, cell). It may have only the
  /// isotropic moment, or be empty.
  void set_external(const Array3<double>& source) { external_ = source; }
  void set_incoming(const FaceValues& flux) { sweeper_->set_incoming(flux); }
  /// The scattering and fission source of a flux. Both are by (moment, group, cell).
  [[nodiscard]] Array3<double> collision_source(const Array3<double>& flux) const;
  /// Adds that source of `flux` to the external one. `sum`, of the same size, holds the result.
  void add_collisions_to_external(const Array3<double>& flux, const Array3<double>& sum) {
    transfer_.apply(flux, external_, sum);
    external_ = sum;
  }

  [[nodiscard]] const Discretisation& space() const { return *space_; }
  [[nodiscard]] const CollisionOperator& collisions() const { return collisions_; }
  [[nodiscard]] const Array3<double>& external() const { return external_; }
  [[nodiscard]] Sweeper& sweeper() { return *sweeper_; }
  [[nodiscard]] std::int64_t sweeps() const { return sweeps_; }
  void set_sweeps(std::int64_t sweeps) { sweeps_ = sweeps; }

  /// The fission neutrons per second that a scalar flux by (group, cell) produces, before the
  /// division by k.
  [[nodiscard]] double production(const Array2<double>& flux) const;
  /// That production per cm3, by (1, cell). The next call overwrites the result.
  [[nodiscard]] const Array2<double>& production_density(const Array2<double>& flux) const {
    return production_(flux);
  }
  /// A balance that holds only the external source and the inflow through the boundaries.
  [[nodiscard]] Balance external_gains() const;
  /// The particle balance of a scalar flux. The leakage is that of the last inhomogeneous sweep.
  [[nodiscard]] Balance balance(const Array2<double>& flux) const;

 private:
  const Discretisation* space_;
  bool fissile_;
  CollisionOperator collisions_;
  Array2<double> inverse_speeds_;  ///< in s/cm, by (group, cell); empty in a steady state
  GroupTransfer transfer_;
  ReactionRates production_;
  ReactionRates absorption_;
  std::unique_ptr<Sweeper> sweeper_;
  std::optional<DsaPreconditioner> dsa_;  ///< built when it is first needed
  double dsa_time_ = 0;                   ///< the theta dt for which dsa_ was built
  Array3<double> source_;  ///< the whole source of the current sweep, by (moment, group, cell)
  Array3<double> external_;
  std::int64_t sweeps_ = 0;
};

}  // namespace quintet::transport

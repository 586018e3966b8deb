#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "physics/pic/fields/look_ahead.hpp"

namespace quintet::pic {

enum class FrontTerm : std::uint8_t { whole, electric_curl, magnetic_curl };

/// The fields of the net charge and the net current that a moving window brings in
/// (docs/pic-methods.md, "The initial fields"). They are those of the whole profile, or else of its
/// section on the front plane, continued without change along the window's axis. The mesh holds the
/// total field behind that plane, and from it on the total less these fields. Every method is
/// collective.
class WindowFront {
 public:
  /// The object is valid until the plasma's blocks are redistributed.
  explicit WindowFront(Plasma& plasma);

  /// Finds the fields for the step from `time` to `time + dt`, in s.
  void prepare(double time, double dt);
  /// Completes an update of E or B over `dt` whose curl spans the plane, and is taken at `time`.
  /// Both are in the solver's units.
  void correct(int first_variable, double time, double dt) const;
  /// Adds the fields to the layer of cells that the window's shift at `time`, in s, moves behind
  /// the plane. Returns their energy on this rank, in the solver's units.
  [[nodiscard]] double admit(double time);

 private:
  /// The species of one velocity. The arrays and the solver are made when a charge first arrives.
  struct Inflow {
    Vector3 velocity;
    ProfileCharge profile;
    bool is_neutralised = false;
    std::optional<LookAhead> ahead;  ///< if this is set, the rest is not used
    PaddedArray charge;
    PaddedArray potential;
    PaddedArray levelled;
    std::unique_ptr<PoissonSolver> solver;
    double mean_charge = 0;  ///< over a plane that is periodic both ways; otherwise zero
  };

  void add_inflow(const ChargeGroup& group, double sign, bool is_neutralised);
  void solve(Inflow& inflow, double time);
  /// Adds `factor` times a term of the fields that an inflow has at `time`, in s.
  void add(const Inflow& inflow, FrontTerm term, double time, double factor) const;

  Plasma& plasma_;
  std::vector<Inflow> inflows_;
  bool has_current_ahead_ = false;
  std::unique_ptr<GhostExchange> ghosts_;  ///< of a potential; made with the first solver
};

}  // namespace quintet::pic

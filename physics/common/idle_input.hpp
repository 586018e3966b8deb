#pragma once

#include <string>
#include <vector>

#include "physics/common/model.hpp"

// Warnings about the parts of a model that never act: sources and incoming fluxes of no strength,
// and sources and time bins outside the span of the run.

namespace quintet {

/// A warning of input that has not acted since the package was made. After a restart that holds for
/// the whole run only if the restart has added or changed the input.
struct IdleInput {
  std::string
      key;  ///< as is_new_input() takes it; empty if it is never to be given after a restart
  std::string warning;
};

/// The end of a warning about an expression that only the run could show to be zero.
inline constexpr const char* stayed_zero =
    "was zero wherever and whenever it was evaluated, so it never acted; check the lengths and "
    "times in it, since a bare number there may lack its unit";

/// The unit in which a deck's bare numbers give times.
struct TimeUnit {
  std::string name;  ///< empty for code units
  double size = 1;   ///< in the units of the model's times

  /// Formats one of the model's times in this unit.
  [[nodiscard]] std::string text(double time) const;
  /// Names the likely cause of a time that is far off, as the last clause of a message.
  [[nodiscard]] std::string advice() const;
};

/// The span of time that a run never reaches, and of which the user has not yet been told. Before
/// the run it follows the latest possible end. After the run it lies between the true end and that.
struct UnreachedTimes {
  double end = 0;  ///< of the run
  double until = unbounded;
  TimeUnit unit;

  /// Allows for round-off, so that the end itself is among them.
  [[nodiscard]] bool contains(double time) const;
  /// Formats "`what` at t = 5 s, but the run ends by t = 1e-05 s, so `outcome`; ...".
  [[nodiscard]] std::string warning(const std::string& what, double time,
                                    const std::string& outcome) const;
};

/// Whether the deck gives a source no strength, as a constant, or switches it off before t = 0.
[[nodiscard]] bool is_plainly_idle(const Source& source);
/// Whether the deck gives a boundary an incoming flux that is a constant zero in every group.
[[nodiscard]] bool is_plainly_idle(const Boundary& boundary);

/// Returns the IdleInput::key of one of the model's sources, or of a copy of it; else nothing.
[[nodiscard]] std::string source_key(const Model& model, const Source& source);

/// Returns a warning for each tally that scores fission, for a model in which nothing is fissile.
[[nodiscard]] std::vector<std::string> fission_tally_warnings(const Model& model);

/// Returns the boundaries with an incoming flux, one for each entry of the deck.
[[nodiscard]] std::vector<const Boundary*> boundaries_with_flux(const Model& model);

/// Adds a warning to the model for each source and boundary that is plainly idle, and for each
/// tally whose bins miss the domain or the groups, or that scores a fission that no group has.
void warn_of_idle_input(Model& model);

/// Returns a warning for each source that starts, and each tally whose last time bin starts, at a
/// time that the run never reaches.
[[nodiscard]] std::vector<std::string> late_input_warnings(const Model& model,
                                                           const UnreachedTimes& unreached);

}  // namespace quintet

#pragma once

#include "physics/pic/plasma.hpp"
#include "physics/pic/pointwise/adk.hpp"

namespace quintet::pic {

/// Tunnelling (ADK) ionization of one species. An ion may lose several electrons in a step. Each
/// has the ion's velocity and weight. It starts at the exit of its tunnel, and the current that
/// takes it there draws the ionization energy from the field (docs/pic-methods.md, "Field
/// ionization").
class FieldIonization {
 public:
  FieldIonization(const Options& options, int species);

  /// Collective. Ionizes over a time `dt`, in the solver's units, and adds to the plasma's current.
  void run(Plasma& plasma, std::int64_t step, double dt);

 private:
  int species_;
  Array1<AdkRate> rates_;       ///< indexed by level
  Array1<double> energies_;     ///< of the levels, in m_e c^2
  Array1<std::uint8_t> freed_;  ///< the electrons that each ion loses, by slot
  Array1<particles::Particle> new_electrons_;
};

}  // namespace quintet::pic

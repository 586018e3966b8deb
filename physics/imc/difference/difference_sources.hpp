#pragma once

#include "physics/imc/difference/reference_field.hpp"
#include "physics/imc/material/radiation_tallies.hpp"
#include "physics/imc/source/emission.hpp"

// The sources of the difference between the radiation and the reference field
// (docs/coupling-methods.md, eq. 11). Each cell has a fixed list of terms. A term is either of one
// sign, or is sampled in pairs of photons with opposite weights, so that its energy is exact.
namespace quintet::imc {

/// A term of a cell's source. The last three are repeated for each face of the cell.
enum class Term : std::uint8_t {
  surplus,  ///< at the start, the groups in which census and reference fall short of the radiation
  deficit,  ///< and those in which they exceed it
  flux,     ///< pairs: at the start, the flux that census and reference lack
  thermal,  ///< emission, less absorption of the reference
  tilt,     ///< pairs: the slope of the emission that `thermal` is too weak to carry
  jump,     ///< the reference beyond a face, or a black body on it, has another energy
  compression,  ///< it has another flux normal to the face
  shear,        ///< pairs: it has another flux along the face
};

/// The kind and the face (2 * axis + side) of a cell's term with a given number.
struct TermIndex {
  static constexpr int in_volume = static_cast<int>(Term::jump);
  static constexpr int per_face = 3;
  static constexpr int count = in_volume + 6 * per_face;

  Term kind;
  int face = -1;

  KOKKOS_INLINE_FUNCTION explicit TermIndex(int number) : kind(static_cast<Term>(number)) {
    if (number < in_volume) return;
    kind = static_cast<Term>(in_volume + (number - in_volume) % per_face);
    face = (number - in_volume) / per_face;
  }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool is_paired() const {
    return kind == Term::flux || kind == Term::tilt || kind == Term::shear;
  }
};

/// Evaluates the terms, for kernels. All energies are in erg.
struct DifferenceSources {
  /// The signed energy of each term of a cell; for pairs, that of their positive photons.
  using Energies = std::array<double, TermIndex::count>;

  Emitters emitters;
  TallyLayout layout;
  const Boost* boosts = nullptr;
  Array1<const Vector3> slopes;  ///< of source tilting
  Array1<ReferenceField> references;
  Array2<double> spectra;  ///< by plateau and group, the fractions of its Planck spectrum
  /// The same for its flux, which the Doppler shift gives the spectrum of a change in temperature.
  Array2<double> flux_spectra;
  /// By cell and group, the radiation at the step's start that the census does not hold.
  Array2<double> unsampled;
  Array1<Vector3> unsampled_flux;  ///< by cell, the same for the momentum times c
  /// By vacuum face of a cell, the temperature of a black body that covers it, or zero.
  Array1<const double> incoming;

  /// The radiation that enters a cell through a face, apart from photons.
  struct Beyond {
    ReferenceField field;
    double temperature = 0;  ///< of a black body on the face, which has no plateau
  };

  [[nodiscard]] KOKKOS_INLINE_FUNCTION const TrackingMesh& cells() const {
    return emitters.materials.cells;
  }

  /// The index in `incoming` of a cell's vacuum face.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION std::int64_t vacuum_face(int face, const Index3& ijk) const {
    return (layout.leaked(face, ijk, 0) - layout.absorbed(layout.cells)) / layout.groups;
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Beyond beyond(int cell, int face) const {
    const int axis = face / 2;
    const Index3 ijk = cells().all.cell(cell);
    const int count = cells().all.end[axis];
    const int next = ijk[axis] + 2 * (face % 2) - 1;
    if ((next >= 0 && next < count) || cells().faces[face] == BoundaryKind::periodic)
      return {references(cell + ((next + count) % count - ijk[axis]) * cells().stride[axis])};
    if (cells().faces[face] == BoundaryKind::vacuum) {
      const double temperature = incoming(vacuum_face(face, ijk));
      return {{.energy = black_body_energy(temperature), .plateau = references(cell).plateau},
              temperature};
    }
    ReferenceField image = references(cell);
    image.flux[axis] = -image.flux[axis];
    return {image};
  }

  /// The area of a cell's faces normal to an axis, times c dt.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double swept_volume(int cell, int axis) const {
    return light_speed * emitters.dt * emitters.materials.volume(cell) /
           cells().bounds(cells().all.cell(cell)).width(axis);
  }

  /// The flux along a face that the reference has beyond it and not in the cell.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION Vector3 shear(int cell, int face,
                                                     const Beyond& other) const {
    Vector3 step{};
    for (int axis = 0; axis < 3; ++axis) {
      if (axis != face / 2)
        step[axis] = significant_difference(other.field.flux[axis], references(cell).flux[axis]);
    }
    return step;
  }

  /// The cell's emission less its absorption of the reference, in its own frame.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double net_emission(int cell) const {
    const CellCoefficients& gas = emitters.coefficients(cell);
    const double excess = significant_difference(black_body_energy(gas.temperature),
                                                 references(cell).comoving_energy);
    return math::min(gas.fleck * gas.planck_opacity * light_speed * emitters.dt *
                         emitters.materials.volume(cell) * excess,
                     emitters.materials.energy(cell)) +
           gas.radiated_heating();
  }

  /// The slope across the cell of the `thermal` term, which has the energy `net`.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double thermal_slope(int cell, int axis, double net) const {
    if (net == 0) return 0;
    return clamp(slopes(cell)[axis] * emitters.coefficients(cell).emission / net, -1, 1);
  }
  /// The energy that the `tilt` term emits in the upper half of the cell along an axis.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double tilt(int cell, int axis, double net) const {
    const double emission = emitters.coefficients(cell).emission;
    const double rest = slopes(cell)[axis] * emission - thermal_slope(cell, axis, net) * net;
    return 0.25 * significant_difference(emission + rest, emission);
  }

  /// Calls visit(group, energy density) with the spectrum of the `jump` term of a face.
  template <class Visit>
  KOKKOS_INLINE_FUNCTION void for_each_jump(int cell, const Beyond& other,
                                            const Visit& visit) const {
    const ReferenceField& own = references(cell);
    PlanckIntegral integral;
    for (int group = 0; group < layout.groups; ++group) {
      const double share = other.temperature > 0
                               ? emitters.groups.planck_fraction(group, other.temperature, integral)
                               : spectra(other.field.plateau, group);
      visit(group, other.field.energy * share - own.energy * spectra(own.plateau, group));
    }
  }

  /// Returns the terms that act during the step; the three of its start are left at zero.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION Energies during_step(int cell) const {
    Energies energies{};
    const double net = net_emission(cell);
    energies[static_cast<int>(Term::thermal)] = net;
    const ReferenceField& own = references(cell);
    for (int face = 0; face < 6; ++face) {
      const int axis = face / 2;
      if (!cells().active[axis]) continue;
      if (face % 2 == 0) energies[static_cast<int>(Term::tilt)] += math::abs(tilt(cell, axis, net));
      // These are the integrals over the inward directions of the cosine times the intensity.
      const Beyond other = beyond(cell, face);
      const double swept = swept_volume(cell, axis);
      const Vector3 along = shear(cell, face, other);
      const int first = TermIndex::in_volume + TermIndex::per_face * face;
      energies[first] = swept / 4 * significant_difference(other.field.energy, own.energy);
      energies[first + 1] = (1 - 2 * (face % 2)) * swept / 2 *
                            significant_difference(other.field.flux[axis], own.flux[axis]);
      energies[first + 2] = swept / (2 * std::numbers::pi) * math::sqrt(fused_dot(along, along));
    }
    return energies;
  }
};

}  // namespace quintet::imc

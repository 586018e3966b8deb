#pragma once

#include <cstdint>

#include "physics/common/monte_carlo/tally_buffer.hpp"
#include "physics/common/monte_carlo/transport_particle.hpp"
#include "physics/mc/tallies/filtered_tally.hpp"

namespace quintet::mc {

/// A neutron that an extra collision has made, for a tally. Its weight is the mean that comes out.
struct Emission {
  TransportParticle neutron;
  double reactions = 0;  ///< the mean weight that scatters; zero for fission
  int family = 0;        ///< of delayed neutrons, counted from 1; 0 if it is prompt
  int nuclide = -1;      ///< Nuclide::number of the target
};

/// Scores the events of one neutron in filtered tallies. Besides score_multiplier(), it needs these
/// free functions of `Physics`:
///
///     delayed_multiplier()  score_multiplier() for one family of delayed neutrons
///     score_nuclides()      the multipliers of each nuclide that has a bin
///     neutrons_scattered()  how many neutrons a scattered one stands for
///     probe_scattering()    the Emission of an extra scattering
///     probe_fission()       that of an extra fission
template <class Physics>
struct FilteredScorer {
  using Bin = FilteredTally::Bin;

  const Physics& physics;
  int material;
  const typename Physics::MacroscopicCrossSections& macro_xs;
  const TransportParticle& particle;  ///< at the start of `ray`
  const FilterHistory& history;
  Ray ray;
  double inverse_speed;
  double weight;
  TallyBuffer buffer;

  /// The track-length estimator.
  KOKKOS_FORCEINLINE_FUNCTION void score_track(const FilteredTally& tally, RayInterval span) const {
    if (tally.has_body) span = span.overlap(tally.body.intersect(ray));
    score_flux(tally, [&](const Bin& bin, Pending& pending) {
      const auto add_during = [&](int time, const RayInterval& during) {
        const auto add = [&](std::int64_t cell, double length) {
          if (!(length > 0 && length < unbounded)) return;
          const std::int64_t offset = cell + std::int64_t{time} * tally.scores.size;
          keep(tally, {bin.index + offset, bin.factor}, weight * length, pending);
        };
        const RayInterval part = span.overlap(during);
        if (tally.mesh.axis_count == 0 || part.exit <= part.enter) {
          add(0, part.exit - part.enter);
        } else {
          tally.mesh.follow(ray, part, add, [](std::int64_t, int, double) {});
        }
      };
      for_each_time_bin(tally.time_edges, particle.time, inverse_speed, span, add_during);
    });
  }

  /// The collision estimator, at the start of the ray: a collision stands for a mean free path.
  KOKKOS_FORCEINLINE_FUNCTION void score_collision(const FilteredTally& tally) const {
    const std::int64_t offset = tally.offset_at(ray, 0, particle.time);
    if (offset < 0) return;
    score_flux(tally, [&](const Bin& bin, Pending& pending) {
      keep(tally, {bin.index + offset, bin.factor}, weight / macro_xs.total(), pending);
    });
  }

  /// The analog estimator, at the start of the ray. It samples a scattering and a fission of its
  /// own, from a separate stream, so that it changes no history and every collision scores.
  KOKKOS_INLINE_FUNCTION void score_emissions(const FilteredTally& tally) const {
    const std::int64_t offset = tally.offset_at(ray, 0, particle.time);
    if (offset < 0) return;
    const auto has = [&](Score wanted) {
      bool found = false;
      for (const Score score : tally.scores) found = found || score == wanted;
      return found;
    };
    TransportParticle probe = particle;
    Random streams{~particle.random.counter};
    probe.random = streams.branch();
    if (has(Score::scatter) || has(Score::nu_scatter)) {
      const Emission emission = probe_scattering(physics, macro_xs, probe);
      add_emission(tally, offset, emission, Score::scatter, emission.reactions);
      add_emission(tally, offset, emission, Score::nu_scatter, emission.neutron.weight);
    }
    probe.random = streams.branch();
    if (has(Score::nu_fission) || has(Score::prompt_nu_fission)) {
      const Emission emission = probe_fission(physics, macro_xs, probe, /*only_delayed=*/false);
      add_emission(tally, offset, emission, Score::nu_fission, emission.neutron.weight);
      if (emission.family == 0)
        add_emission(tally, offset, emission, Score::prompt_nu_fission, emission.neutron.weight);
    }
    probe.random = streams.branch();
    if (has(Score::delayed_nu_fission)) {
      const Emission emission = probe_fission(physics, macro_xs, probe, /*only_delayed=*/true);
      if (emission.family > 0)
        add_emission(tally, offset, emission, Score::delayed_nu_fission, emission.neutron.weight);
    }
  }

  /// The current, at a crossing from one place into another.
  KOKKOS_FORCEINLINE_FUNCTION void score_crossing(const FilteredTally& tally,
                                                  double distance) const {
    const std::int64_t offset = tally.offset_at(ray, distance, time_at(distance));
    for (int i = 0; i < tally.combinations && offset >= 0; ++i) {
      const Bin bin = tally.match({history, ray.direction, particle.energy}, i);
      if (bin.index >= 0) buffer.add(bin.index + offset, bin.factor * weight);
    }
  }

  /// The partial currents through the faces of the mesh, from TallyMesh::nudge beyond the start of
  /// `span` to its end.
  QUINTET_OUT_OF_LINE void score_faces(const FilteredTally& tally, RayInterval span) const {
    const RayInterval within = tally.has_body ? tally.body.intersect(ray) : RayInterval{};
    for (int i = 0; i < tally.combinations; ++i) {
      const Bin bin = tally.match({history, ray.direction, particle.energy}, i);
      if (bin.index < 0) continue;
      const auto add = [&](std::int64_t cell, int face, double distance) {
        const int time = time_bin(tally.time_edges, time_at(distance));
        if (time < 0 || !within.holds(distance)) return;
        buffer.add(bin.index + cell + face * tally.face_stride + time, bin.factor * weight);
      };
      tally.mesh.follow(ray, span, [](std::int64_t, double) {}, add);
    }
  }

 private:
  /// The bins that an event has reached. They are gathered, so that each multiplier is found once.
  struct Pending {
    static constexpr int capacity = 8;

    int family = 0;
    int count = 0;
    Kokkos::Array<std::int64_t, capacity> indices;
    Kokkos::Array<double, capacity> fluxes;
    Kokkos::Array<double, capacity> counts;  ///< what the score `events` gets
  };

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double time_at(double distance) const {
    return particle.time + distance * inverse_speed;
  }

  /// Calls `spread(bin, pending)` for each bin that the filters give, and scores what it keeps.
  template <class Spread>
  KOKKOS_FORCEINLINE_FUNCTION void score_flux(const FilteredTally& tally,
                                              const Spread& spread) const {
    Pending pending;
    for (int family = tally.last_family > 0 ? 1 : 0; family <= tally.last_family; ++family) {
      pending.family = family;
      for (int i = 0; i < tally.combinations; ++i) {
        const Bin bin = tally.match({history, ray.direction, particle.energy, 0, 0, family}, i);
        if (bin.index >= 0) spread(bin, pending);
      }
      if (pending.count > 0) add_pending(tally, pending);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void keep(const FilteredTally& tally, const Bin& bin, double flux,
                                        Pending& pending) const {
    if (pending.count == Pending::capacity) add_pending(tally, pending);
    pending.indices[pending.count] = bin.index;
    pending.fluxes[pending.count] = bin.factor * flux;
    pending.counts[pending.count++] = bin.factor;
  }

  QUINTET_OUT_OF_LINE void add_pending(const FilteredTally& tally, Pending& pending) const {
    const NuclideBins& nuclides = tally.nuclides;
    const TallyBuffer into = buffer;
    const auto add = [&](int nuclide, int score, double multiplier) {
      if (multiplier == 0) return;
      const auto& amounts = tally.scores[score] == Score::events ? pending.counts : pending.fluxes;
      for (int i = 0; i < pending.count; ++i)
        into.add(pending.indices[i] + nuclide * nuclides.stride + score, multiplier * amounts[i]);
    };
    for (int score = 0; score < tally.scores.size; ++score) {
      const bool is_shared = !is_of_reactions(tally.scores[score]);
      if (nuclides.whole < 0 && !is_shared) continue;
      const int index = tally.first_score_index + score;
      const double multiplier =
          pending.family == 0 ? physics.score_multiplier(index, material, macro_xs, particle)
                              : delayed_multiplier(physics, index, tally.scores[score],
                                                   pending.family, material, macro_xs, particle);
      if (!is_shared) add(nuclides.whole, score, multiplier);
      // A score without a cross section is the same for every nuclide.
      for (int nuclide = 0; is_shared && nuclide < nuclides.count; ++nuclide)
        add(nuclide, score, multiplier);
    }
    if (!nuclides.bin_of.empty())
      score_nuclides(physics, tally, pending.family, material, particle, add);
    pending.count = 0;
  }

  QUINTET_OUT_OF_LINE void add_emission(const FilteredTally& tally, std::int64_t offset,
                                        const Emission& emission, Score wanted,
                                        double value) const {
    int score = 0;
    while (score < tally.scores.size && tally.scores[score] != wanted) ++score;
    if (value == 0 || score == tally.scores.size) return;
    const NuclideBins& nuclides = tally.nuclides;
    const int own = nuclides.bin_of.empty() ? -1 : nuclides.bin_of[emission.nuclide];
    const double scale =
        own < 0 || nuclides.scales.empty() ? 1 : nuclides.scales[material * nuclides.count + own];
    const double cosine = clamp(fused_dot(ray.direction, emission.neutron.direction), -1, 1);
    for (int i = 0; i < tally.combinations; ++i) {
      const Bin bin = tally.match({history, ray.direction, particle.energy, emission.neutron.energy,
                                   cosine, emission.family},
                                  i);
      if (bin.index < 0) continue;
      const std::int64_t index = bin.index + offset + score;
      if (nuclides.whole >= 0)
        buffer.add(index + nuclides.whole * nuclides.stride, bin.factor * value);
      if (own >= 0) buffer.add(index + own * nuclides.stride, scale * bin.factor * value);
    }
  }
};

}  // namespace quintet::mc

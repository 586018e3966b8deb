// The uncollided flux on a structured grid, for the first-collision source
// (docs/transport-methods.md, eq. 12). A ray is a row of doubles, `values`, whose fields lie at the
// offsets in namespace `ray`.

#include "physics/transport/grid/rays/first_collision.hpp"

#include <algorithm>
#include <numeric>

#include "physics/transport/grid/rays/track_scorer.hpp"

namespace quintet::transport {
namespace {

/// A box within one cell, on the sweep's axes, from which rays start.
struct GridEmitter {
  Index3 cell;
  Box bounds;
  std::vector<double> rates;  ///< by group
  int face = -1;              ///< 2 * axis + side, if an isotropic flux enters there
  std::uint64_t rays = 0;

  [[nodiscard]] double rate() const { return std::accumulate(rates.begin(), rates.end(), 0.0); }
};

void add_volume_emitters(const GridSpace& space, const GridEmission& emission,
                         std::vector<GridEmitter>& emitters) {
  const SweepGrid& grid = space.grid;
  const std::size_t count = emission.cells.size();
  for (std::size_t i = 0; i < count; ++i) {
    const Box bounds = emission.point ? Box{*emission.point, *emission.point} : emission.bounds[i];
    GridEmitter& emitter = emitters.emplace_back();
    emitter.cell = grid.local.cell(emission.cells[i]);
    emitter.bounds = {grid.reordered(bounds.low), grid.reordered(bounds.high)};
    for (int g = 0; g < space.layout.groups(); ++g) {
      emitter.rates.push_back(emission.rates[g * count + i]);
    }
  }
}

void add_face_emitters(const GridSpace& space, int face, const Array2<double>& incoming,
                       std::vector<GridEmitter>& emitters) {
  if (incoming.size() == 0) return;
  const int axis = face / 2;
  const IndexBox edge_cells = space.grid.boundary_cells(axis, face % 2);
  const std::vector<double> flux = to_host(incoming);
  const std::vector<double> areas = space.grid.face_areas(axis);
  for (std::int64_t n = 0; n < edge_cells.size(); ++n) {
    GridEmitter emitter{
        edge_cells.cell(n), cell_bounds(space.grid.whole, edge_cells.cell(n)), {}, face};
    Box& box = emitter.bounds;
    box.low[axis] = box.high[axis] = face % 2 == 0 ? box.low[axis] : box.high[axis];
    for (int g = 0; g < space.layout.groups(); ++g) {
      // An isotropic flux sends a quarter of its value through a unit area.
      emitter.rates.push_back(0.25 * areas[n] * flux[g * edge_cells.size() + n]);
    }
    emitters.push_back(std::move(emitter));
  }
}

WeightedDirection sample_direction(const GridEmitter& emitter, int dimensions,
                                   std::uint64_t sample) {
  if (emitter.face < 0) {
    return dimensions == 2 ? spread_in_plane(sample)
                           : WeightedDirection{spread_direction(sample, std::nullopt)};
  }
  Vector3 inward{};
  inward[emitter.face / 2] = emitter.face % 2 == 0 ? 1 : -1;
  return {spread_direction(sample, inward)};
}

/// Makes the rays one at a time. An emitter's place in the quasi-random sequence follows from its
/// cell's global number, so that neighbouring cells of equal strength together cover the directions
/// evenly.
class RayGenerator {
 public:
  RayGenerator(const SweepGrid& grid, const std::vector<GridEmitter>& emitters)
      : grid_(grid), next_(emitters.begin()), end_(emitters.end()) {}

  /// Adds one ray. Returns false, and adds none, once all have been made.
  bool add_to(RayQueue& queue) {
    if (next_ == end_) return false;
    const GridEmitter& emitter = *next_;
    const std::uint64_t count = emitter.rays;
    const std::uint64_t sample = grid_.whole.all().number(emitter.cell) * count + made_;
    // Coordinates 0 and 1 of the sequence give the direction, and the next the position.
    Vector3 position{};
    for (int axis = 0; axis < grid_.dimensions; ++axis) {
      position[axis] =
          emitter.bounds.low[axis] + quasi_random(sample, 2 + axis) * emitter.bounds.width(axis);
    }
    if (made_ == 0) total_weight_ = weight_of(emitter, sample);
    const auto [direction, weight] = sample_direction(emitter, grid_.dimensions, sample);
    double* const values = queue.add(position, direction, emitter.cell);
    const double share = weight / total_weight_;
    std::ranges::transform(emitter.rates, values + ray::weights,
                           [&](double r) { return r * share; });
    values[ray::target] = emitter.rate() * share;
    if (++made_ == count) {
      made_ = 0;
      ++next_;
    }
    return true;
  }

 private:
  /// The sum of the weights of an emitter's rays, which start at `first` in the sequence.
  [[nodiscard]] double weight_of(const GridEmitter& emitter, std::uint64_t first) const {
    if (grid_.dimensions != 2 || emitter.face >= 0) return static_cast<double>(emitter.rays);
    double sum = 0;
    for (std::uint64_t n = first; n < first + emitter.rays; ++n) sum += spread_in_plane(n).weight;
    return sum;
  }

  const SweepGrid& grid_;
  double total_weight_ = 0;  ///< of the emitter next_
  std::vector<GridEmitter>::const_iterator next_;
  std::vector<GridEmitter>::const_iterator end_;
  std::uint64_t made_ = 0;  ///< the rays that the emitter next_ has had so far
};

/// Sets the moments, by (moment, group, cell), from a GridTrackScorer's tracks.
void tracks_to_flux(const GridSpace& space, const Array3<double>& tracks,
                    const Array3<double>& moments) {
  const Vector volumes = space.volumes;
  const int groups = space.layout.groups();
  const std::int64_t cells = space.layout.cells();
  // A block of cells fills whole cache lines of the moments.
  constexpr int block = gpu_loops ? 1 : 16;
  Kokkos::parallel_for(
      "transport::tracks_to_flux", Range(0, (cells + block - 1) / block),
      KOKKOS_LAMBDA(std::int64_t n) {
        for (int m = 0; m < moments.extent_int(0); ++m) {
          for (int g = 0; g < groups; ++g) {
            for (std::int64_t cell = n * block; cell < (n + 1) * block && cell < cells; ++cell)
              moments(m, g, cell) = tracks(cell, m, g) / volumes(cell);
          }
        }
      });
}

/// Sets the current out of one side, by (group, face cell), from a GridTrackScorer's escapes.
void escapes_to_leakage(const Array2<double>& escapes, const Vector& areas,
                        const Array2<double>& leakage) {
  Kokkos::parallel_for(
      "transport::escapes_to_leakage", Range(0, leakage.extent(1)),
      KOKKOS_LAMBDA(std::int64_t cell) {
        for (int g = 0; g < leakage.extent_int(0); ++g)
          leakage(g, cell) = escapes(cell, g) / areas(cell);
      });
}

/// The total cross section by (mixture, group), with zeros from the last group to `columns`.
Array2<double> total_by_mixture(const GridSpace& space, const Array2<double>& total, int columns) {
  const std::vector<Mixture>& mixtures = space.medium.mixtures().distinct;
  const auto& of_cell = space.medium.mixtures().of_cell;
  const std::vector<double> by_cell = to_host(total);
  std::vector<double> values(mixtures.size() * columns);
  for (int g = 0; g < space.layout.groups(); ++g) {
    for (std::int64_t cell = 0; cell < space.layout.cells(); ++cell)
      values[std::int64_t{of_cell[cell]} * columns + g] = by_cell[g * total.extent(1) + cell];
  }
  const Array2<double> result("transport::mixture_total", mixtures.size(), columns);
  copy_to_device(result, values);
  return result;
}

/// Traces the emitters' rays, and sets the moments and the leakage of `result`. Collective.
template <class Value>
void trace_emitters(const GridSpace& space, const std::vector<GridEmitter>& emitters,
                    const Array2<double>& total, UncollidedFlux& result) {
  using Scorer = GridTrackScorer<Value>;
  const int columns = Scorer::is_packed ? padded(space.layout.groups()) : space.layout.groups();
  const std::int64_t cells = space.layout.cells();
  const bool is_shared = Device().concurrency() > 1;
  Kokkos::Array<Array2<double>, 6> escapes;
  for (int face = 0; face < 6; ++face)
    escapes[face] = Array2<double>("transport::escapes", result.leakage[face].extent(1), columns);
  const Scorer scorer{space.harmonics,
                      to_device("transport::mixture", space.medium.mixtures().of_cell),
                      total_by_mixture(space, total, columns),
                      Array3<double>("transport::tracks", cells, space.harmonics.count(), columns),
                      is_shared,
                      Array1<int>("transport::locks", Scorer::is_packed ? cells : 0),
                      escapes,
                      transmission_cutoff(space)};
  RayGenerator generator(space.grid, emitters);
  RayQueue queue(space, columns);
  queue.run([&] { return generator.add_to(queue); }, scorer);
  tracks_to_flux(space, scorer.tracks, result.moments);
  for (int face = 0; face < 6; ++face)
    escapes_to_leakage(escapes[face], space.areas[face / 2], result.leakage[face]);
}

}  // namespace

UncollidedFlux trace_uncollided(const GridSpace& space, const std::vector<GridEmission>& emissions,
                                const FaceValues& incoming, const Array2<double>& total,
                                const std::vector<double>& rays) {
  UncollidedFlux result{space.layout.make_moments("transport::uncollided", space.harmonics.count()),
                        {},
                        space.open_faces("transport::uncollided_leakage")};
  std::vector<GridEmitter> emitters;
  std::vector<GridEmission> swept;
  for (std::size_t part = 0; part < emissions.size(); ++part) {
    if (rays[part] == 0) {
      swept.push_back(emissions[part]);
      continue;
    }
    const std::size_t first = emitters.size();
    add_volume_emitters(space, emissions[part], emitters);
    result.balance.source += share_rays(emitters, first, rays[part], space.communicator);
  }
  if (rays.back() > 0) {
    const std::size_t first = emitters.size();
    for (int face = 0; face < 6; ++face) add_face_emitters(space, face, incoming[face], emitters);
    result.balance.inflow = share_rays(emitters, first, rays.back(), space.communicator);
  }
  result.swept_source = source_density(space, swept);

  if (space.layout.groups() > 1) {
    trace_emitters<Pack>(space, emitters, total, result);
  } else {
    trace_emitters<double>(space, emitters, total, result);
  }
  result.balance.leakage = space.outflow(result.leakage, nullptr);
  return result;
}

std::vector<SourceSpots> spots_of(const GridSpace& space,
                                  const std::vector<GridEmission>& emissions,
                                  const FaceValues& incoming) {
  std::vector<SourceSpots> parts(emissions.size() + 1);
  std::vector<double> rates(space.layout.groups());
  for (std::size_t part = 0; part < emissions.size(); ++part) {
    const GridEmission& emission = emissions[part];
    for (std::size_t i = 0; i < emission.cells.size(); ++i) {
      for (std::size_t g = 0; g < rates.size(); ++g)
        rates[g] = emission.rates[g * emission.cells.size() + i];
      parts[part].add(cell_bounds(space.xyz_grid, space.partition.local().cell(emission.cells[i])),
                      rates);
    }
  }
  std::vector<GridEmitter> faces;
  for (int face = 0; face < 6; ++face) add_face_emitters(space, face, incoming[face], faces);
  for (const GridEmitter& face : faces) {
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
      box.low[space.grid.deck_axis[axis]] = face.bounds.low[axis];
      box.high[space.grid.deck_axis[axis]] = face.bounds.high[axis];
    }
    parts.back().add(box, face.rates);
  }
  return parts;
}

}  // namespace quintet::transport

#include "physics/imc/run/tallies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <utility>

#include "core/temporary.hpp"
#include "physics/common/source_cells.hpp"
#include "physics/common/tally_restart.hpp"

// The integration of cell values over the spatial, energy and time bins of the deck's tallies. A
// TallyWeight is the volume that one cell has in one spatial bin, and a "density" is any functor
// that gives the integrand in a cell.
namespace quintet::imc {
namespace {

bool holds_heat(const Model& model, std::span<const Piece> pieces) {
  return std::ranges::any_of(pieces, [&](const Piece& piece) {
    const deck::Value* entry = model.materials[piece.fill.material].thermal;
    return entry != nullptr && entry->has("specific_heat");
  });
}

/// Returns the weight of each cell in each spatial bin. A point takes the value of its cell, or the
/// mean of the cells that meet there. Cells without a specific heat, such as void, are left out of
/// that mean unless there are no others.
std::vector<TallyWeight> weights_of(const Model& model, const Tally& tally,
                                    const CellPieces& pieces) {
  std::vector<TallyWeight> weights = tally_weights(model, tally, model.grid.all(), pieces);
  for (int bin = 0; bin < std::ssize(tally.points); ++bin) {
    const SourceCells near = source_cells(model, {.point = tally.points[bin]}, model.grid.all(),
                                          Communicator(MPI_COMM_SELF));
    const auto is_cold = [&](std::int64_t cell) { return !holds_heat(model, pieces.of(cell)); };
    std::vector<std::int64_t> cells = near.cells;
    if (!std::ranges::all_of(cells, is_cold)) std::erase_if(cells, is_cold);
    for (const std::int64_t cell : cells)
      weights.push_back({cell, bin, /*material=*/0, 1 / static_cast<double>(cells.size())});
  }
  if (!tally.average) return weights;
  std::vector<double> volumes(tally.place_bins);
  for (const TallyWeight& weight : weights) volumes[weight.bin] += weight.volume;
  for (TallyWeight& weight : weights) weight.volume /= volumes[weight.bin];
  return weights;
}

/// The value of a tally's formula in a cell, for the groups in [low, high).
struct FormulaDensity {
  CellQuantities quantities;
  DeviceExpressions formulas;
  int number;  ///< the index in `formulas`
  double time;

  KOKKOS_FUNCTION double operator()(int cell, int low, int high) const {
    const auto inputs = quantities.evaluate(cell, low, high);
    FieldPoint point = quantities.materials.conditions(cell, time).point;
    point.inputs = inputs.data();
    return formulas[number](point);
  }
};

/// The flux or the leakage of a cell per volume and time, for the groups in [low, high).
struct ScoreDensity {
  CellQuantities quantities;
  Score score;
  double dt;

  KOKKOS_FUNCTION double operator()(int cell, int low, int high) const {
    const RadiationTallies& radiation = quantities.radiation;
    const double volume = quantities.materials.volume(cell);
    if (score == Score::flux)
      return light_speed * radiation.sum(radiation.layout.track_length(cell, 0), low, high) /
             volume;
    const Index3 place = quantities.materials.cells.all.cell(cell);
    double leaked = 0;
    for (int face = 0; face < 6; ++face) {
      if (radiation.layout.leaks_through(face, place))
        leaked += radiation.sum(radiation.layout.leaked(face, place, 0), low, high);
    }
    return leaked / (volume * dt);
  }
};

/// Sums weight times density for each spatial bin (`place`) and energy bin. The weights must be
/// sorted by spatial bin.
template <class Density>
struct Integrate {
  static constexpr std::int64_t run = 256;

  Density density;
  Array1<TallyWeight> weights;
  Array1<int> first_groups;  ///< of each energy bin, then one past the last group
  Array2<double> sums;       ///< by spatial bin and energy bin

  [[nodiscard]] KOKKOS_FUNCTION double term(std::int64_t i, int bin) const {
    return weights(i).volume *
           density(static_cast<int>(weights(i).cell), first_groups(bin), first_groups(bin + 1));
  }

  /// On a CPU, a thread sums `run` consecutive weights, with one atomic addition for each spatial
  /// bin among them.
  KOKKOS_FUNCTION void operator()(std::int64_t task) const {
    const int bins = sums.extent_int(1);
    const auto bin = static_cast<int>(task % bins);
    const auto end = math::min<std::int64_t>((task / bins + 1) * run, weights.size());
    double sum = 0;
    for (std::int64_t i = task / bins * run; i < end; ++i) {
      sum += term(i, bin);
      if (i + 1 < end && weights(i + 1).bin == weights(i).bin) continue;
      Kokkos::atomic_add(&sums(weights(i).bin, bin), sum);
      sum = 0;
    }
  }

  /// On a GPU, one team computes each sum, so that the sum has the same bits in every run.
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const int place = team.league_rank() / sums.extent_int(1);
    const int bin = team.league_rank() % sums.extent_int(1);
    double total = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, first_weight(place), first_weight(place + 1)),
        [&](std::int64_t i, double& sum) { sum += term(i, bin); }, total);
    if (team.team_rank() == 0) sums(place, bin) = total;
  }

  /// The index of the first weight whose spatial bin is at least `place`, by binary search.
  [[nodiscard]] KOKKOS_FUNCTION std::int64_t first_weight(int place) const {
    std::int64_t low = 0;
    for (auto high = static_cast<std::int64_t>(weights.size()); low < high;) {
      const std::int64_t middle = (low + high) / 2;
      if (weights(middle).bin < place) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
};

template <class Density>
std::vector<double> integrate(const Density& density, const Array1<TallyWeight>& weights,
                              const Array1<int>& first_groups, int places) {
  const std::int64_t count = std::ssize(weights);
  const int bins = first_groups.extent_int(0) - 1;
  const Integrate<Density> kernel{density, weights, first_groups,
                                  zeroed_temporary<double>("imc::tally", places, bins)};
  if constexpr (gpu_loops) {
    const auto width = static_cast<int>(count / std::max(places, 1));
    Kokkos::parallel_for("imc::integrate", teams(std::ssize(kernel.sums), width), kernel);
  } else {
    const std::int64_t runs = (count + kernel.run - 1) / kernel.run;
    Kokkos::parallel_for("imc::integrate", Range(0, runs * bins), kernel);
  }
  return to_host(kernel.sums);
}

/// Integrates `rates` over the overlap of a step with each of the tally's time bins.
void add_step(const Tally& tally, const std::vector<double>& rates, double start, double dt,
              std::vector<double>& integrals) {
  assert(rates.size() * tally.time_bins() <= integrals.size());
  const auto add = [&](std::ptrdiff_t bin, double from, double to) {
    for (std::size_t i = 0; i < rates.size(); ++i)
      integrals[i * tally.time_bins() + bin] += (to - from) * rates[i];
  };
  if (tally.time_edges.empty()) add(0, 0, dt);
  for_each_overlap(tally.time_edges, start, start + dt, add);
}

std::string checkpoint_key(const std::string& prefix, std::size_t tally, const char* kind,
                           std::size_t number) {
  return fmt::format("{}tally_{}_{}_{}", prefix, tally, kind, number);
}

}  // namespace

Tallies::Tallies(const Model& model, const std::vector<TallyPlan>& plans, const CellPieces& pieces)
    : model_(model) {
  for (const TallyPlan& plan : plans) {
    const Tally& tally = plan.tally;
    Entry entry{.plan = &plan,
                .weights = to_device("imc::tally_weights", weights_of(model, tally, pieces)),
                .first_groups = to_device("imc::tally_groups", plan.first_groups),
                .formulas = {"imc::tally_formulas", plan.formulas},
                .integrals = std::vector(tally.scores.size(), std::vector<double>(tally.size()))};
    for (const auto& [name, formula] : tally.formulas)
      entry.series.emplace_back(tally, name, *formula);
    entries_.push_back(std::move(entry));
  }
}

void Tallies::accumulate(const CellQuantities& quantities, double time, double dt) {
  for (Entry& entry : entries_) {
    const Tally& tally = entry.plan->tally;
    const auto sums = [&](const auto& density) {
      return integrate(density, entry.weights, entry.first_groups, tally.place_bins);
    };
    for (int i = 0; i < std::ssize(entry.series); ++i) {
      entry.series[i].record(sums(FormulaDensity{quantities, entry.formulas, i, time}), time, dt);
    }
    for (std::size_t i = 0; i < tally.scores.size() && dt > 0; ++i) {
      add_step(tally, sums(ScoreDensity{quantities, tally.scores[i], dt}), time - dt, dt,
               entry.integrals[i]);
    }
  }
}

void Tallies::hold() {
  for (Entry& entry : entries_) {
    entry.held_series = entry.series;
    entry.held_integrals = entry.integrals;
  }
}

void Tallies::rewind() {
  for (Entry& entry : entries_) {
    entry.series = entry.held_series;
    entry.integrals = entry.held_integrals;
  }
}

std::vector<std::string> Tallies::column_names() const {
  std::vector<std::string> names;
  for (const Entry& entry : entries_) {
    for (const TallySeries& series : entry.series) {
      for (std::string& name : series.column_names()) names.push_back(std::move(name));
    }
  }
  return names;
}

void Tallies::append_columns(std::vector<double>& row) const {
  for (const Entry& entry : entries_) {
    for (const TallySeries& series : entry.series) series.append_columns(row);
  }
}

std::vector<TallyResult> Tallies::results(double time) const {
  std::vector<TallyResult> results;
  for (const Entry& entry : entries_) {
    const Tally& tally = entry.plan->tally;
    const auto unit = [&](const char* at_a_point) {
      return unit_of_tally(tally, model_.grid, at_a_point);
    };
    for (std::size_t i = 0; i < entry.series.size(); ++i) {
      results.push_back(entry.series[i].result(model_, time, "s"));
      const auto quantity =
          std::ranges::find(CellQuantities::names, tally.formulas[i].second->spelling());
      if (quantity != CellQuantities::names.end())
        results.back().unit = unit(CellQuantities::units[quantity - CellQuantities::names.begin()]);
    }
    for (std::size_t i = 0; i < tally.scores.size(); ++i) {
      const bool is_flux = tally.scores[i] == Score::flux;
      results.push_back(blank_result(model_, tally, is_flux ? "flux" : "leakage",
                                     unit(is_flux ? "erg/cm2" : "erg/cm3"), "s"));
      results.back().mean = entry.integrals[i];
    }
  }
  for (TallyResult& result : results) {
    for (TallyAxis& axis : result.axes) {
      if (axis.name == "energy") axis.unit = "keV";
    }
  }
  return results;
}

void Tallies::save(CheckpointWriter& checkpoint, const std::string& prefix) const {
  for (std::size_t tally = 0; tally < entries_.size(); ++tally) {
    const Entry& entry = entries_[tally];
    for (std::size_t i = 0; i < entry.series.size(); ++i)
      entry.series[i].save(checkpoint_key(prefix, tally, "formula", i), checkpoint);
    for (std::size_t i = 0; i < entry.integrals.size(); ++i)
      checkpoint.write_list(checkpoint_key(prefix, tally, "score", i), entry.integrals[i]);
  }
}

void Tallies::restore(const CheckpointReader& checkpoint, const std::string& prefix,
                      const Continuation& continuation) {
  for (Entry& entry : entries_) {
    const std::optional<std::size_t> position = saved_position(entry.plan->tally, continuation);
    if (!position) continue;
    const std::size_t tally = *position;
    for (std::size_t i = 0; i < entry.series.size(); ++i)
      entry.series[i].restore(checkpoint_key(prefix, tally, "formula", i), checkpoint);
    for (std::size_t i = 0; i < entry.integrals.size(); ++i)
      entry.integrals[i] = checkpoint.read_list(checkpoint_key(prefix, tally, "score", i));
  }
}

}  // namespace quintet::imc

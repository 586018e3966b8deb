#include <fmt/format.h>

#include "io/grid_axes.hpp"
#include "physics/common/formula.hpp"
#include "physics/pic/diagnostics/quantities.hpp"
#include "physics/pic/read/sections.hpp"

// The schema and the reader of `pic.histograms`.

namespace quintet::pic::sections {
namespace {

using deck::Value;
namespace is = dimensions;

/// The limit on the bins of one histogram, over all its snapshots together.
constexpr double most_bins = 1e8;

/// `which` is an index in `quantity`, where the three coordinates come first, before the momentum.
Histogram::Axis read_axis(const Value& entry, int which, const Options& options, bool is_repeated) {
  Histogram::Axis axis{which, entry["bins"].integer(), entry["log"].boolean()};
  if (which < quantity::momentum && !options.model->grid.active[which])
    entry.fail("the mesh has no such axis; remove it");
  if (const Value* range = entry.find("range")) {
    const double unit = which == quantity::kinetic_energy ? si::elementary_charge : 1;
    axis.range = {unit * range->at(0).number(), unit * range->at(1).number()};
    if (range->at(0).number() >= range->at(1).number()) range->fail("must rise");
    if (axis.is_logarithmic && range->at(0).number() <= 0)
      range->fail("must start above zero, for `log`");
  } else if (which < quantity::momentum) {
    if (axis.is_logarithmic) entry.fail("needs a `range`, for `log`");
    axis.range = {options.model->grid.edges[which].front(),
                  options.model->grid.edges[which].back()};
  } else if (is_repeated) {
    entry.fail("needs a `range`, so that the snapshots of `every` share their bins");
  }
  return axis;
}

Histogram read_histogram(const Value& entry, Options& options) {
  check_name(entry);
  Histogram histogram{entry.key(), find_species(entry["species"], options)};
  if (const Value* where = entry.find("where"))
    histogram.where = {bind_formula(*where, quantity::formula_inputs(), options.warnings), where};
  histogram.entry = &entry;
  if (const Value* every = entry.find("every")) {
    histogram.every = every->number();
    // The snapshots: at most one in each step, and those at the start and at the end.
    histogram.snapshots = 2 + std::min(options.step_count(), options.duration() / every->number());
  }
  double bins = histogram.snapshots;
  // The quantities after the charge, which are the weight and the level, cannot be axes.
  for (int which = 0; which <= quantity::charge; ++which) {
    const Value* axis = entry.find(quantity::names[which]);
    if (axis == nullptr) continue;
    histogram.axes.push_back(read_axis(*axis, which, options, entry.has("every")));
    bins *= histogram.axes.back().bins;
  }
  if (histogram.axes.empty() || histogram.axes.size() > 2)
    entry.fail("needs one or two axes, such as `kinetic_energy: {bins: 100}`");
  if (bins > most_bins)
    entry.fail(
        fmt::format("would hold {:.3g} values, above the limit of {:g}; use fewer bins or "
                    "snapshots, or check time.end",
                    bins, most_bins));
  return histogram;
}

std::vector<Histogram> default_histograms(const Options& options) {
  const int along = options.window ? options.frame.deck_axis(options.frame.window_axis)
                                   : active_axes(options.model->grid).front();
  const std::vector<double>& edges = options.model->grid.edges[along];
  std::vector<Histogram> histograms;
  for (int i = 0; i < std::ssize(options.species); ++i) {
    const std::string& name = options.species[i].name;
    histograms.push_back({name + "_spectrum", i, {{quantity::kinetic_energy, /*bins=*/100}}});
    if (!options.species[i].is_mobile) continue;
    const Histogram::Axis position{along,
                                   /*bins=*/std::min(96, options.model->grid.cells(along)),
                                   /*is_logarithmic=*/false,
                                   {{edges.front(), edges.back()}}};
    histograms.push_back(
        {name + "_phase_space", i, {position, {quantity::momentum + along, /*bins=*/64}}});
  }
  return histograms;
}

}  // namespace

schema::Schema histogram_schema() {
  using schema::defaulted, schema::optional;
  std::vector<schema::Key> keys{
      schema::required("species", schema::text(), "The species whose particles are counted."),
      optional("where", schema::formula(),
               "Only particles for which this formula is true are counted."),
      optional("every", schema::number(is::time).above(0),
               "Takes a snapshot at each multiple of this time, besides the one at the end.")};
  for (int which = 0; which <= quantity::charge; ++which) {
    const bool is_energy = which == quantity::kinetic_energy;
    const schema::Schema edge =
        is_energy ? schema::number(is::energy).in("eV")
                  : schema::number(which < quantity::momentum ? is::length : is::none);
    const schema::Schema axis =
        schema::map({defaulted("bins", schema::integer().at_least(1), "100", "The number of bins."),
                     optional("range", schema::list(edge).size(2),
                              "The lowest and the highest edge. By default a position spans the "
                              "mesh, and any other quantity all the particles."),
                     defaulted("log", schema::boolean(), "false",
                               "If true, the bins are spaced logarithmically.")});
    keys.push_back(optional(quantity::names[which], axis,
                            which < quantity::momentum
                                ? "Bins the particles by this coordinate, measured within the "
                                  "moving window if there is one."
                                : "Bins the particles by this quantity."));
  }
  return schema::map(keys);
}

std::vector<Histogram> read_histograms(const Value& section, Options& options) {
  if (!section.has("histograms")) return default_histograms(options);
  std::vector<Histogram> histograms;
  for (const Value& entry : section["histograms"].items())
    histograms.push_back(read_histogram(entry, options));
  return histograms;
}

}  // namespace quintet::pic::sections

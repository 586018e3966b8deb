#include "physics/common/tally_result.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "physics/common/tally_filters.hpp"
#include "physics/common/uniform_axes.hpp"

namespace quintet {
namespace {

using Json = nlohmann::ordered_json;

/// Labels a lattice cell as in "core[0,1][16,3]": the region's name, then the cell's position in
/// the map of each nested lattice.
std::string leaf_label(const Model& model, const LatticeLeaf& leaf) {
  std::string label = model.region_names[leaf.region];
  for (const std::vector<int>& place : leaf.places) {
    label += fmt::format("[{}]", fmt::join(place, ","));
  }
  return label;
}

/// Labels the spatial bins of a tally by shape, region, material or points.
std::vector<std::string> place_labels(const Model& model, const Tally& tally) {
  if (tally.place == TallyPlace::shape) return {tally.name};
  if (tally.place == TallyPlace::region) return model.region_names;
  std::vector<std::string> labels;
  for (int bin = 0; bin < tally.place_bins; ++bin) {
    if (tally.place == TallyPlace::material) {
      labels.push_back(model.materials[bin].name);
      continue;
    }
    std::vector<double> coordinates;
    for (int axis = 0; axis < 3; ++axis) {
      if (!model.has_mesh || model.grid.active[axis])
        coordinates.push_back(tally.points[bin][axis]);
    }
    labels.push_back(fmt::format("({:.10g})", fmt::join(coordinates, ", ")));
  }
  return labels;
}

void add_place_axes(const Model& model, const Tally& tally, TallyResult& result) {
  if (tally.place == TallyPlace::mesh) {
    for (int axis = 0; axis < 3; ++axis) {
      if (!tally.mesh.active[axis]) continue;
      result.axes.push_back({tally.mesh.axis_name(axis), {}, tally.mesh.edges[axis], "cm"});
    }
  } else if (tally.place == TallyPlace::lattice) {
    TallyAxis& axis = result.axes.emplace_back(TallyAxis{"lattice"});
    for (const LatticeLeaf& leaf : model.geometry.leaves()) {
      axis.labels.push_back(leaf_label(model, leaf));
      result.lattice_cells.push_back(leaf.bounds);
    }
  } else {
    // In the order of TallyPlace.
    constexpr std::array names{"material", "region", "lattice", "shape", "point"};
    result.axes.push_back(
        {names.at(static_cast<std::size_t>(tally.place)), place_labels(model, tally)});
  }
}

/// Builds a score's unit from its power of cm. A flux starts at -2 and a reaction rate at -3.
/// Integrating over a bin adds 1 for each axis along which the model is not infinite and uniform.
std::string unit_of(const Model& model, const Tally& tally, Score score, bool transient) {
  int power = score == Score::flux || score == Score::response ? -2 : -3;
  if (!tally.average && tally.place != TallyPlace::points) {
    for (int axis = 0; axis < 3; ++axis) power += is_uniform_along(model, axis) ? 0 : 1;
  }
  std::string unit = score == Score::response ? tally.response_unit : "1";
  if (score >= Score::kappa_fission && score <= Score::fission_q_recoverable) unit = "eV";
  // The area in a response's unit, such as pSv*cm2, cancels against that of the flux.
  if (unit.ends_with("*cm2") || unit.ends_with(" cm2")) {
    unit.resize(unit.size() - 4);
    power += 2;
  }
  if (power > 0) {
    unit = (unit == "1" ? "" : unit + "*") + (power == 1 ? "cm" : fmt::format("cm{}", power));
  }
  if (power < 0) unit += power == -1 ? "/cm" : fmt::format("/cm{}", -power);
  // A flux over a speed is a density, and a decay constant is itself a rate.
  if (score == Score::inverse_velocity) return transient ? "s" + unit.substr(1) : unit;
  if (score == Score::decay_rate) return unit + (transient ? "/s" : "/s2");
  return transient ? unit : unit + "/s";
}

/// Turns a flat array, with the last axis fastest, into nested JSON lists.
Json nested(std::span<const double> values, std::span<const TallyAxis> axes) {
  if (axes.empty()) return values[0];
  Json list = Json::array();
  const std::size_t stride = values.size() / std::max<std::size_t>(axes[0].size(), 1);
  for (std::size_t i = 0; i < axes[0].size(); ++i) {
    list.push_back(nested(values.subspan(i * stride, stride), axes.subspan(1)));
  }
  return list;
}

Json axis_to_json(const TallyAxis& axis) {
  if (axis.edges.empty()) return {{"name", axis.name}, {"labels", axis.labels}};
  return {{"name", axis.name}, {"edges", axis.edges}, {"unit", axis.unit}};
}

}  // namespace

TallyAxis energy_axis(const Tally& tally) {
  if (!tally.energy_edges.empty()) return {"energy", {}, tally.energy_edges, "eV"};
  TallyAxis axis{"group"};
  for (int group = 0; group < tally.energy_bins; ++group)
    axis.labels.push_back(std::to_string(group));
  return axis;
}

TallyResult blank_result(const Model& model, const Tally& tally, Score score, bool transient) {
  return blank_result(model, tally, score_names()[static_cast<std::size_t>(score)],
                      unit_of(model, tally, score, transient), "s");
}

TallyResult blank_result(const Model& model, const Tally& tally, const std::string& score,
                         const std::string& unit, const std::string& time_unit) {
  TallyResult result{
      .tally = tally.name, .score = score, .unit = unit, .mean = std::vector<double>(tally.size())};
  if (tally.filters) {
    for (const TallyFilter& filter : tally.filters->list) result.axes.push_back(filter.axis);
    result.lattice_cells = tally.filters->lattice_cells;
    return result;
  }
  add_place_axes(model, tally, result);
  if (tally.by_energy) result.axes.push_back(energy_axis(tally));
  if (!tally.time_edges.empty()) result.axes.push_back({"time", {}, tally.time_edges, time_unit});
  return result;
}

Json tallies_to_json(std::span<const TallyResult> results) {
  Json tallies = Json::object();
  for (const TallyResult& result : results) {
    Json& entry = tallies[result.tally][result.score];
    entry["unit"] = result.unit;
    if (result.scored_from) entry["scored_from"] = *result.scored_from;
    if (!result.scored_batches.empty()) entry["scored_batches"] = result.scored_batches;
    if (result.mean.size() > max_json_tally_values) {
      entry["note"] = fmt::format("its {} values are in the HDF5 file only", result.mean.size());
      continue;
    }
    for (const TallyAxis& axis : result.axes) entry["axes"].push_back(axis_to_json(axis));
    entry["mean"] = nested(result.mean, result.axes);
    if (!result.sigma.empty()) entry["sigma"] = nested(result.sigma, result.axes);
    if (!result.error.empty()) entry["error"] = nested(result.error, result.axes);
  }
  return tallies;
}

}  // namespace quintet

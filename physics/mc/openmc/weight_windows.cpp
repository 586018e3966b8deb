// Translates OpenMC's weight windows, from the settings or from a weight_windows.h5.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/hdf5/file.hpp"
#include "physics/mc/openmc/translation.hpp"

namespace quintet::mc::openmc {
namespace {

/// One set of windows for neutrons, as OpenMC has them.
struct WindowSet {
  const Element* origin = nullptr;
  Mesh mesh;
  std::vector<double> energies;
  /// As [energy][z][y][x]. A cell without a window has a negative bound.
  std::vector<double> lower;
  std::vector<double> upper;
  double survival_ratio = 3;
  double max_split = 10;
};

WindowSet windows_from_xml(const Element& element, const Translation& model) {
  WindowSet set{&element, model.mesh(element["mesh"])};
  if (element.has("energy_bounds")) set.energies = element["energy_bounds"].numbers();
  set.lower = element["lower_ww_bounds"].numbers();
  set.upper = element["upper_ww_bounds"].numbers();
  if (element.has("survival_ratio")) set.survival_ratio = element["survival_ratio"].number();
  if (element.has("max_split")) set.max_split = element["max_split"].number();
  element.ignore({"id", "max_lower_bound_ratio", "weight_cutoff"});
  return set;
}

/// A mesh that is neither regular nor rectilinear is returned as an empty cylindrical one, which
/// put_windows() refuses.
Mesh mesh_from_hdf5(const hdf5::Group& group) {
  const std::string type = group.dataset("type").read_text();
  Mesh mesh{.kind = Mesh::Kind::rectilinear};
  if (type == "rectilinear") {
    for (std::size_t axis = 0; axis < 3; ++axis)
      mesh.edges.at(axis) = group.dataset(fmt::format("{}_grid", "xyz"[axis])).read<double>();
    return mesh;
  }
  if (type != "regular") return {.kind = Mesh::Kind::cylindrical};
  const std::vector<int> cells = group.dataset("dimension").read<int>();
  const std::vector<double> low = group.dataset("lower_left").read<double>();
  const std::vector<double> high = group.dataset("upper_right").read<double>();
  if (cells.empty() || cells.size() > 3 || low.size() != cells.size() ||
      high.size() != cells.size() || std::ranges::min(cells) < 1 ||
      std::ranges::max(cells) > 10'000'000)
    throw Error(group.name() + " is no valid mesh");
  mesh.kind = Mesh::Kind::regular;
  for (std::size_t axis = 0; axis < cells.size(); ++axis)
    mesh.edges.at(axis) = regular_edges(low[axis], high[axis], cells[axis]);
  return mesh;
}

void add_windows_from_hdf5(const Element& name, std::vector<WindowSet>& sets) {
  const std::filesystem::path path = file_path(name);
  try {
    const hdf5::File file = hdf5::File::open(path);
    const hdf5::Group all = file.group("weight_windows");
    for (const std::string& member : all.members()) {
      const hdf5::Group group = all.group(member);
      const auto numbers = [&](const char* key) {
        std::vector<double> values = group.dataset(key).read<double>();
        if (values.empty()) throw Error(fmt::format("{}/{} is empty", group.name(), key));
        return values;
      };
      if (group.dataset("particle_type").read_text() != "neutron") continue;
      sets.push_back(
          {&name, mesh_from_hdf5(file.group(fmt::format("meshes/mesh {:.0f}", numbers("mesh")[0]))),
           numbers("energy_bounds"), numbers("lower_ww_bounds"), numbers("upper_ww_bounds"),
           numbers("survival_ratio")[0], numbers("max_split")[0]});
    }
  } catch (const Error& error) {
    name.fail(error.what());
  }
}

/// A deck has one ratio for all its windows, so it gets the median.
double median_upper_ratio(const WindowSet& set) {
  std::vector<double> ratios;
  for (std::size_t i = 0; i < set.lower.size(); ++i) {
    if (set.lower[i] > 0) ratios.push_back(set.upper[i] / set.lower[i]);
  }
  if (ratios.empty()) return 5;
  const auto middle = ratios.begin() + std::ssize(ratios) / 2;
  std::ranges::nth_element(ratios, middle);
  return std::max({*middle, set.survival_ratio, 2.0});
}

void put_windows(WindowSet set, Translation& model) {
  const Element& origin = *set.origin;
  if (set.mesh.kind != Mesh::Kind::regular && set.mesh.kind != Mesh::Kind::rectilinear)
    origin.unsupported("weight windows on a mesh that is neither regular nor rectilinear");
  const std::array along{set.mesh.cells_along(0), set.mesh.cells_along(1), set.mesh.cells_along(2)};
  const std::size_t bins = std::max<std::size_t>(set.energies.size(), 2) - 1;
  const double count =
      1.0 * static_cast<double>(along[0] * along[1]) * static_cast<double>(along[2] * bins);
  if (static_cast<double>(set.lower.size()) != count || set.upper.size() != set.lower.size())
    origin.fail(
        fmt::format("needs {} lower and upper bounds, one for each cell and energy", count));
  const std::size_t cells = set.lower.size() / bins;
  // OpenMC has no windows beyond its energies, whereas a deck's outermost bins have no end.
  const bool adds_low = set.energies.size() > 1 && set.energies.front() > 1e-5;
  const bool adds_high = set.energies.size() > 1 && set.energies.back() < 2e7;
  if (adds_low) set.energies.insert(set.energies.begin(), 0);
  if (adds_high) set.energies.push_back(2e7);
  std::vector<double> table;
  for (std::size_t cell = 0; cell < cells; ++cell) {
    const std::size_t x = cell / along[2] / along[1];
    const std::size_t theirs =
        (cell % along[2] * along[1] + cell / along[2] % along[1]) * along[0] + x;
    if (adds_low) table.push_back(0);
    for (std::size_t bin = 0; bin < bins; ++bin)
      table.push_back(std::max(set.lower[bin * cells + theirs], 0.0));
    if (adds_high) table.push_back(0);
  }
  deck::Node& windows = put(model.deck, "mc.weight_windows", origin,
                            fmt::format("{{mesh: {{{}}}, relative: true, survival_ratio: {:.6g}, "
                                        "upper_ratio: {:.6g}, max_split: {:.0f}}}",
                                        set.mesh.axes(), set.survival_ratio,
                                        median_upper_ratio(set), std::min(set.max_split, 1000.0)));
  if (set.energies.size() > 2) put(windows, "energy", origin, list_of(set.energies));
  put(windows, "table", origin, list_of(table));
}

}  // namespace

void translate_weight_windows(Translation& model) {
  const Element& settings = model.settings;
  if (settings.has("weight_window_generators"))
    settings["weight_window_generators"].unsupported("the generation of weight windows");
  // These say when and how often to split, which changes no mean.
  settings.ignore({"weight_window_checkpoints", "max_history_splits", "max_splits"});
  const bool is_on = settings.has("weight_windows_on") ? settings["weight_windows_on"].boolean()
                                                       : settings.has("weight_windows");
  if (!is_on) return settings.ignore({"weight_windows", "weight_windows_file"});
  std::vector<WindowSet> sets;
  for (const Element* element : settings.all("weight_windows")) {
    // No other particles are followed.
    if ((*element)["particle_type"].word() == "neutron") {
      sets.push_back(windows_from_xml(*element, model));
    } else {
      element->ignore();
    }
  }
  if (const Element* name = settings.find("weight_windows_file"))
    add_windows_from_hdf5(*name, sets);
  if (sets.size() > 1) sets[1].origin->unsupported("several sets of weight windows for neutrons");
  if (!sets.empty()) put_windows(std::move(sets.front()), model);
}

}  // namespace quintet::mc::openmc

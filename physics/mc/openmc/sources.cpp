// Translates OpenMC's sources.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/deck/file_name.hpp"
#include "physics/mc/openmc/distributions.hpp"
#include "physics/mc/openmc/source_space.hpp"
#include "physics/mc/openmc/translation.hpp"

namespace quintet::mc::openmc {
namespace {

/// OpenMC's default spectrum, without the braces around it.
constexpr const char* default_spectrum = "watt: {a: 0.988 MeV, b: 2.249 / MeV}";

double source_strength(const Element& source) {
  const double strength = source.has("strength") ? source["strength"].number() : 1;
  if (strength < 0) source["strength"].fail("is negative; give 0 or above");
  return strength;
}

std::string source_type(const Element& source) {
  if (source.has("type")) return source["type"].word();
  if (source.has("file")) return "file";
  return source.has("library") ? "compiled" : "independent";
}

/// Older files have the constraints in the source itself.
const Element& constraints_of(const Element& source) {
  return source.has("constraints") ? source["constraints"] : source;
}

bool kills_rejected(const Element& constraints) {
  const Element* strategy = constraints.find("rejection_strategy");
  if (strategy == nullptr) return false;
  if (strategy->word() != "kill" && strategy->word() != "resample")
    strategy->fail("give 'kill' or 'resample'");
  return strategy->word() == "kill";
}

void add_domains(const Element& constraints, Translation& model, deck::Node& entry) {
  if (const Element* flag = constraints.find("fissionable"); flag != nullptr && flag->boolean())
    put(entry, "only.fissile", *flag, "true");
  if (!constraints.has("domain_type")) return;
  const std::string type = constraints["domain_type"].word();
  if (type != "cell" && type != "material" && type != "universe")
    constraints["domain_type"].fail("give 'cell', 'material' or 'universe'");
  const Element& ids = constraints["domain_ids"];
  deck::Node names = yaml(ids, "[]");
  for (const std::int64_t id : ids.integers()) {
    if (type == "universe" && id == model.root_universe) return;
    for (const std::string& name :
         type == "material" ? model.material_names(id, ids) : std::vector{std::to_string(id)})
      names.items.push_back(text_node(ids, name));
  }
  if (!names.items.empty()) put(entry, "only." + type + "s", std::move(names));
}

/// A deck has no infinite numbers.
std::vector<double> constraint_bounds(const Element& constraints, const char* name) {
  if (!constraints.has(name)) return {};
  std::vector<double> bounds = constraints[name].numbers(2);
  for (double& bound : bounds) bound = std::clamp(bound, -1e300, 1e300);
  return bounds;
}

void add_direction(const Element& angle, deck::Node& entry) {
  const std::string type = angle["type"].word();
  if (type == "isotropic") return angle.ignore({"reference_uvw"});
  const std::vector<double> axis =
      angle.has("reference_uvw") ? angle["reference_uvw"].numbers(3) : std::vector{0.0, 0.0, 1.0};
  if (type == "monodirectional") {
    put(entry, "direction", angle, list_of(axis));
    return;
  }
  if (type != "mu-phi")
    angle["type"].unsupported(fmt::format("the angular distribution '{}'", type));
  put(entry, "direction.axis", angle, list_of(axis));
  const Element* mu = angle.find("mu");
  put(entry, "direction.mu", mu != nullptr ? *mu : angle,
      mu != nullptr ? distribution_yaml(*mu, Variate::other) : "[-1, 1]");
  if (const Element* phi = angle.find("phi"))
    put(entry, "direction.phi", *phi, distribution_yaml(*phi, Variate::other));
  // The azimuth starts at x by default, which cannot be if that is the axis.
  const std::vector<double> zero =
      angle.has("reference_vwu") ? angle["reference_vwu"].numbers(3) : std::vector{1.0, 0.0, 0.0};
  if (zero != std::vector{1.0, 0.0, 0.0} || std::hypot(axis[1], axis[2]) > 1e-5 * std::abs(axis[0]))
    put(entry, "direction.phi_zero", angle, list_of(zero));
}

/// `position` replaces the source's own <space>, unless it is empty.
deck::Node independent_source(const Element& source, double rate, const std::string& position,
                              Translation& model) {
  if (const Element* kind = source.find("particle"); kind != nullptr && kind->word() != "neutron")
    kind->unsupported(fmt::format("a source of {}s", kind->word()));
  deck::Node entry = yaml(source, fmt::format("{{rate: {}}}", rate));
  const Element* space = source.find("space");
  if (space != nullptr && position.empty()) {
    put(entry, "position", *space, position_yaml(*space, model));
  } else {
    put(entry, "position", source, position.empty() ? "{x: 0, y: 0, z: 0}" : position);
    source.ignore({"space"});
  }
  if (space != nullptr && (*space)["type"].word() == "fission")
    put(entry, "only.fissile", *space, "true");
  if (const Element* angle = source.find("angle")) add_direction(*angle, entry);
  const Element& constraints = constraints_of(source);
  const std::vector<double> between = constraint_bounds(constraints, "energy_bounds");
  if (const Element* energy = source.find("energy")) {
    put(entry, "energy", *energy, distribution_yaml(*energy, Variate::energy, between));
  } else {
    put(entry, "energy", source,
        fmt::format("{{{}{}}}", default_spectrum,
                    between.empty() ? "" : ", between: " + list_of(between)));
  }
  if (const Element* time = source.find("time"))
    put(entry, "birth_time", *time, distribution_yaml(*time, Variate::other));
  add_domains(constraints, model, entry);
  // OpenMC applies these two only to the sites of a file.
  constraints.ignore({"time_bounds", "rejection_strategy"});
  return entry;
}

deck::Node file_source(const Element& source, Translation& model) {
  deck::Node entry = yaml(source, fmt::format("{{rate: {}}}", source_strength(source)));
  put(entry, "file", source["file"], file_name(source["file"]));
  // The sites themselves say which particles they are.
  source.ignore({"particle"});
  const Element& constraints = constraints_of(source);
  add_domains(constraints, model, entry);
  for (const std::string name : {"energy", "time"}) {
    const std::vector<double> bounds = constraint_bounds(constraints, (name + "_bounds").c_str());
    if (!bounds.empty()) put(entry, "only." + name, constraints, list_of(bounds));
  }
  if (kills_rejected(constraints)) put(entry, "only.rejected", constraints, "kill");
  return entry;
}

/// Each cell of the mesh becomes a source of its own.
void add_mesh_source(const Element& source, Translation& model, deck::Node& sources) {
  const Element& constraints = constraints_of(source);
  if (constraints.has("domain_type") || constraints.has("energy_bounds") ||
      constraints.has("time_bounds") ||
      (constraints.has("fissionable") && constraints["fissionable"].boolean()))
    constraints.unsupported("constraints on a whole mesh source, unlike those on its elements");
  constraints.ignore({"rejection_strategy"});
  const Mesh mesh = model.mesh(source["mesh"]);
  const std::vector<const Element*> elements = source.all("source");
  if (static_cast<double>(elements.size()) != source_cell_count(mesh)) {
    source.fail(fmt::format("has {} source(s); give one for each of the mesh's {} elements",
                            elements.size(), source_cell_count(mesh)));
  }
  double total = 0;
  for (const Element* element : elements) total += source_strength(*element);
  const double strength = source_strength(source);
  for (std::size_t number = 0; number < elements.size(); ++number) {
    const Element& element = *elements[number];
    if (source_type(element) != "independent") element.fail("must be an independent source");
    if (source_strength(element) == 0) {
      element.ignore();
      continue;
    }
    sources.items.push_back(independent_source(element, strength * source_strength(element) / total,
                                               cell_position_yaml(mesh, number), model));
  }
  if (total == 0) source.fail("its elements all have zero strength; give one a strength");
}

}  // namespace

void translate_sources(Translation& model) {
  const Element& settings = model.settings;
  deck::Node sources = yaml(settings, "[]");
  for (const Element* source : settings.all("source")) {
    const std::string type = source_type(*source);
    if (type == "independent") {
      sources.items.push_back(independent_source(*source, source_strength(*source), "", model));
    } else if (type == "file") {
      sources.items.push_back(file_source(*source, model));
    } else if (type == "mesh") {
      add_mesh_source(*source, model, sources);
    } else {
      source->unsupported(fmt::format("a source of the type '{}'", type));
    }
  }
  if (const Element* surface = settings.find("surf_source_read")) {
    const std::filesystem::path usual =
        std::filesystem::absolute(surface->where().file).parent_path() / "surface_source.h5";
    const std::string file = surface->has("path") ? file_name((*surface)["path"])
                                                  : literal(deck::escape_dollars(usual.string()));
    sources.items.push_back(yaml(*surface, "{rate: 1}"));
    put(sources.items.back(), "file", *surface, file);
  }
  if (sources.items.empty()) {
    sources.items.push_back(
        yaml(settings, fmt::format("{{rate: 1, position: {{x: 0, y: 0, z: 0}}, energy: {{{}}}}}",
                                   default_spectrum)));
  }
  put(model.deck, "sources", std::move(sources));
  // Neither of these changes a mean.
  settings.ignore({"uniform_source_sampling", "source_rejection_fraction"});
  translate_weight_windows(model);
}

}  // namespace quintet::mc::openmc

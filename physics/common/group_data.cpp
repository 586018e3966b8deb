#include "physics/common/group_data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "physics/common/group_reach.hpp"

namespace quintet {
namespace {

std::vector<const Material*> materials_in_regions(const Model& model) {
  std::vector<const Material*> used;
  for (const Region& region : model.geometry.regions) {
    if (region.material < 0) continue;
    const Material* material = &model.materials[region.material];
    if (std::ranges::count(used, material) == 0) used.push_back(material);
  }
  return used;
}

/// For each group, the way in which neutrons first get there, or nothing if they never do.
class GroupRoutes {
 public:
  GroupRoutes(int groups, std::vector<const Material*> materials)
      : materials_(std::move(materials)), routes_(groups), is_reached_(groups) {}

  void add(int group, const std::string& route) {
    if (!routes_[group].empty()) return;
    routes_[group] = route;
    reached_.push_back(group);
  }
  void add(std::span<const Expression> strengths, const std::string& route) {
    for (int g = 0; g < std::ssize(strengths); ++g) {
      if (may_emit(strengths[g])) add(g, route);
    }
  }
  /// Adds the group `to` if fission feeds it, and returns whether it does. A library's fission
  /// spectrum may have a negligible tail beyond its cross sections.
  bool add_fission(const Material& material, int from, int to) {
    const double yield = material.nu_fission[from];
    if (!(yield > 0 && material.production(from, to) > 1e-6 * yield)) return false;
    if (routes_[to].empty()) add(to, fmt::format("fission in '{}' emits", material.name));
    return true;
  }
  /// Adds all that scattering and fission lead to.
  void follow() {
    const auto feeds = [&](int from, int to) {
      return std::ranges::any_of(materials_, [&](const Material* material) {
        if (!(material->scatter[0][from][to] > 0)) return add_fission(*material, from, to);
        add(to, fmt::format("'{}' scatters", material->name));
        return true;
      });
    };
    for (const int start : std::vector(reached_)) mark_reached_groups(start, feeds, is_reached_);
  }

  /// The groups, in the order in which they were reached.
  [[nodiscard]] const std::vector<int>& reached() const { return reached_; }
  [[nodiscard]] const std::string& route(int group) const { return routes_[group]; }

 private:
  std::vector<const Material*> materials_;
  std::vector<std::string> routes_;
  std::vector<char> is_reached_;
  std::vector<int> reached_;
};

GroupRoutes routes_of(const Model& model, const std::vector<const Material*>& materials,
                      std::span<const Expression> initial) {
  GroupRoutes routes(model.groups, materials);
  for (const Source& source : model.sources)
    routes.add(source.strength, fmt::format("the source '{}' emits", source.name));
  for (int face = 0; face < 6; ++face)
    routes.add(model.boundaries[face / 2][face % 2].flux, "an incoming flux brings");
  for (const auto& [surface, boundary] : model.surface_boundaries)
    routes.add(boundary.flux, "an incoming flux brings");
  routes.add(initial, "the initial flux puts");
  const bool starts_from_fission = routes.reached().empty();
  for (const Material* material : materials) {
    for (int g = 0; starts_from_fission && g < model.groups; ++g) {
      for (int to = 0; to < model.groups; ++to) routes.add_fission(*material, g, to);
    }
  }
  routes.follow();
  return routes;
}

/// A zero that the deck itself gives is a datum, and a library that is all zeros is a void.
void require_reached_groups(const Model& model, const Material& material,
                            const GroupRoutes& routes) {
  const bool has_library = material.temperature > 0;
  if (!has_library || total_of(material.total) == 0) return;
  for (const int g : routes.reached()) {
    if (material.total[g] > 0) continue;
    const GroupVector& edges = model.group_edges;
    throw InputError(
        material.where,
        fmt::format("{} neutrons into group {}{}, where the library of '{}' has no data, so they "
                    "would cross it as a void; use a library that covers this group, or keep "
                    "neutrons out of it",
                    routes.route(g), g,
                    edges.empty() ? "" : fmt::format(" ({:g} to {:g} eV)", edges[g + 1], edges[g]),
                    material.name));
  }
}

}  // namespace

void require_group_data(const Model& model, std::span<const Expression> initial) {
  if (model.groups == 0) return;
  const std::vector<const Material*> materials = materials_in_regions(model);
  const GroupRoutes routes = routes_of(model, materials, initial);
  for (const Material* material : materials) require_reached_groups(model, *material, routes);
}

}  // namespace quintet

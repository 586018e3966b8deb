#include "physics/common/idle_input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "physics/common/read/shapes.hpp"

namespace quintet {
namespace {

bool is_constant_zero(const Expression& expression) {
  return expression.is_constant() && expression() == 0;
}

}  // namespace

std::string TimeUnit::text(double time) const {
  return fmt::format("{:.4g}{}{}", time / size, name.empty() ? "" : " ", name);
}

std::string TimeUnit::advice() const {
  return name.empty() ? "a bare number is in code units"
                      : fmt::format("a bare number is in {}, so a unit may be missing", name);
}

bool UnreachedTimes::contains(double time) const {
  constexpr double nearly = 1 - 1e-9;
  return time >= nearly * end && time < nearly * until;
}

std::string UnreachedTimes::warning(const std::string& what, double time,
                                    const std::string& outcome) const {
  return fmt::format("{} at t = {}, but the run ends by t = {}, so {}; {}", what, unit.text(time),
                     unit.text(end), outcome, unit.advice());
}

bool is_plainly_idle(const Source& source) {
  // The strength of a black body on a face is its temperature.
  return source.end < 0 || (source.face >= 0 && source.temperature
                                ? is_constant_zero(*source.temperature)
                                : std::ranges::all_of(source.strength, is_constant_zero));
}

bool is_plainly_idle(const Boundary& boundary) {
  return std::ranges::all_of(boundary.flux, is_constant_zero);
}

std::string source_key(const Model& model, const Source& source) {
  const auto found = std::ranges::find(model.sources, source.name, &Source::name);
  return found == model.sources.end() ? ""
                                      : fmt::format("sources.{}", found - model.sources.begin());
}

std::vector<std::string> fission_tally_warnings(const Model& model) {
  std::vector<std::string> warnings;
  for (const Tally& tally : model.tallies) {
    if (std::ranges::none_of(tally.scores, is_of_fission)) continue;
    warnings.push_back(
        fmt::format("{}: the tally '{}' scores fission, but no material is fissile, so that score "
                    "holds only zeros",
                    tally.where.text(), tally.name));
  }
  return warnings;
}

std::vector<const Boundary*> boundaries_with_flux(const Model& model) {
  std::vector<const Boundary*> found;
  const auto add = [&](const Boundary& boundary) {
    if (boundary.kind != BoundaryKind::incoming || boundary.flux.empty()) return;
    if (std::ranges::count(found, boundary.entry, &Boundary::entry) == 0)
      found.push_back(&boundary);
  };
  for (const auto& sides : model.boundaries) std::ranges::for_each(sides, add);
  for (const auto& [surface, boundary] : model.surface_boundaries) add(boundary);
  return found;
}

void warn_of_idle_input(Model& model) {
  for (const Source& source : model.sources) {
    if (!is_plainly_idle(source)) continue;
    model.warnings.push_back(fmt::format(
        "{}: the source '{}' {}, so it never acts", source.where.text(), source.name,
        source.end < 0 ? "is switched off before the run starts at t = 0" : "has zero strength"));
  }
  for (const Boundary* boundary : boundaries_with_flux(model)) {
    if (!is_plainly_idle(*boundary)) continue;
    model.warnings.push_back(fmt::format(
        "{}: the incoming flux is zero in every group, so nothing enters", boundary->where.text()));
  }
  const auto has_fission = [](const Material& material) {
    return material.is_fissile() || total_of(material.fission) > 0;
  };
  if (model.groups > 0 && std::ranges::none_of(model.materials, has_fission))
    std::ranges::move(fission_tally_warnings(model), std::back_inserter(model.warnings));
  for (const Tally& tally : model.tallies) {
    if (model.groups > 0 && std::ranges::max(tally.energy_bin_of_group) < 0) {
      model.warnings.push_back(
          fmt::format("{}: the energy bins of the tally '{}' hold no group, so it holds only "
                      "zeros; a bare energy is in eV",
                      tally.where.text(), tally.name));
    }
    if (read::may_reach_domain(Shape::box(read::mesh_bounds(tally.mesh)), model)) continue;
    model.warnings.push_back(
        fmt::format("{}: the mesh of the tally '{}' lies outside the domain, so it holds only "
                    "zeros; check its edges, and that a bare length is meant in cm",
                    tally.where.text(), tally.name));
  }
}

std::vector<std::string> late_input_warnings(const Model& model, const UnreachedTimes& unreached) {
  std::vector<std::string> warnings;
  for (const Source& source : model.sources) {
    if (!unreached.contains(source.start)) continue;
    warnings.push_back(unreached.warning(
        fmt::format("{}: the source '{}' starts", source.where.text(), source.name), source.start,
        "it never acts"));
  }
  for (const Tally& tally : model.tallies) {
    if (tally.time_edges.empty()) continue;
    const double last = tally.time_edges[tally.time_edges.size() - 2];
    // Bins that fit `time.end` are sound, even if `time.steps` cuts the run short.
    const std::optional<double> end = model.time ? model.time->end : std::nullopt;
    if (!unreached.contains(last) || (end && !UnreachedTimes{.end = *end}.contains(last))) continue;
    warnings.push_back(unreached.warning(
        fmt::format("{}: the tally '{}' has time bins after the end: the last starts",
                    tally.where.text(), tally.name),
        last, "they hold zero"));
  }
  return warnings;
}

}  // namespace quintet

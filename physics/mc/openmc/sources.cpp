// Translates OpenMC's sources.

#include <fmt/format.h>

#include "physics/mc/openmc/translation.hpp"

namespace quintet::mc::openmc {

void translate_sources(Translation& model) {
  deck::Node sources = yaml(model.settings, "[]");
  for (const Element* source : model.settings.all("source")) {
    for (const auto& [name, usual] : {std::pair("type", "independent"), {"particle", "neutron"}}) {
      if (const Element* given = source->find(name); given != nullptr && given->word() != usual)
        given->unsupported(fmt::format("'{}' sources", given->text()));
    }
    const Element& space = (*source)["space"];
    const std::string type = space["type"].word();
    if (type != "point" && type != "box" && type != "fission")
      space.unsupported(fmt::format("the distribution '{}'", type));
    const std::vector<double> at = space["parameters"].numbers(type == "point" ? 3 : 6);
    const double strength = source->has("strength") ? (*source)["strength"].number() : 1;
    const Element* constraints = source->find("constraints");
    if (type == "fission" || (constraints != nullptr && (*constraints)["fissionable"].boolean())) {
      // The first batch of a deck without sources is spread over the fissile materials.
      if (!model.is_eigenvalue) source->unsupported("a fixed source in fissile materials");
      continue;
    }
    const std::string place = type == "point"
                                  ? "point: " + list_of(at)
                                  : fmt::format("box: {{x: [{}, {}], y: [{}, {}], z: [{}, {}]}}",
                                                at[0], at[3], at[1], at[4], at[2], at[5]);
    sources.items.push_back(
        yaml(*source, fmt::format("{{{}, rate: {}, energy: {{watt: {{a: 988000, b: 2.249e-6}}}}}}",
                                  place, strength)));
  }
  if (!sources.items.empty()) put(model.deck, "sources", std::move(sources));
}

}  // namespace quintet::mc::openmc

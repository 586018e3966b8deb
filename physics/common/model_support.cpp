#include "physics/common/model_support.hpp"

#include <algorithm>

#include "io/deck/deck.hpp"
#include "physics/common/idle_input.hpp"
#include "physics/common/read/region_checks.hpp"
#include "physics/common/read/sections.hpp"

namespace quintet {

bool ModelSupport::takes(const std::string& section) const {
  return std::ranges::count(sections, section, &schema::Key::name) > 0;
}

std::vector<schema::Key> general_keys() {
  return schema::joined(
      {{schema::changeable(schema::optional(
           "title", schema::text(),
           "A title for the run, shown on the screen and in the report and the summary."))},
       deck::reader_keys()});
}

Model read_model(const deck::Value& deck, const ModelSupport& support, const Communicator& ranks) {
  // A reader that is given an empty deck leaves its part of the model at the default.
  const deck::Value nothing;
  const auto deck_for = [&](const char* section) -> const deck::Value& {
    return support.takes(section) ? deck : nothing;
  };
  Model model{.has_thermal_photons = support.has_thermal_photons};
  if (const deck::Value* title = deck.find("title")) model.title = title->text();
  read::mesh(deck_for("mesh"), model);
  if (support.has_unstructured_meshes) read::elements(deck, ranks, model);
  read::blocks(deck_for("mesh"), model);
  read::materials(deck_for("materials"), model);
  read::geometry(deck_for("regions"), model);
  read::boundaries(deck_for("boundaries"), support, model);
  read::warn_of_regions_beyond_first(deck_for("regions"), model);
  read::time(deck_for("time"), model);
  read::sources(deck_for("sources"), support, model);
  read::tallies(deck_for("tallies"), support.has_tally_filters, model);
  warn_of_idle_input(model);
  return model;
}

}  // namespace quintet

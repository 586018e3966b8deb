#include "src/problem.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cassert>

#include "core/suggest.hpp"
#include "io/deck/comparison.hpp"
#include "io/deck/deck.hpp"
#include "io/deck/override.hpp"
#include "physics/common/table_ranges.hpp"
#include "src/ignored_input.hpp"
#include "src/shared_sections.hpp"
#include "src/written_deck.hpp"

namespace quintet {
namespace {

std::vector<std::string> names_of(const std::vector<PackageType>& packages) {
  std::vector<std::string> names(packages.size());
  std::ranges::transform(packages, names.begin(), &PackageType::name);
  return names;
}

const PackageType* find_package(const std::string& name, const std::vector<PackageType>& packages) {
  const auto found = std::ranges::find(packages, name, &PackageType::name);
  return found != packages.end() ? &*found : nullptr;
}

/// Chooses the package from the unchecked deck, because its units are needed to check the deck's
/// numbers. If `physics` is missing or malformed, any package will do: the schema then reports the
/// error.
const PackageType& choose_package(const deck::Node* physics,
                                  const std::vector<PackageType>& packages) {
  const std::string name = physics != nullptr ? lower_case(physics->text) : "";
  if (const PackageType* found = find_package(name, packages)) return *found;
  return packages.front();
}

/// Finds the coupling of the packages that `physics` lists. Their order matters unless they have
/// the same units.
const Coupling& choose_coupling(const deck::Node& physics, const Catalogue& catalogue) {
  std::vector<std::string> names;
  for (const deck::Node& item : physics.items) names.push_back(lower_case(item.text));
  std::vector<std::string> pairs;
  for (const Coupling& coupling : catalogue.couplings) {
    pairs.push_back(fmt::format("[{}]", fmt::join(coupling.members, ", ")));
    if (!std::ranges::is_permutation(names, coupling.members)) continue;
    if (names == coupling.members || coupling.shares_units) return coupling;
    throw InputError(physics.where,
                     fmt::format("physics: write {}, since the model is in the units of the first",
                                 pairs.back()));
  }
  throw InputError(
      physics.where,
      fmt::format("physics: [{:.100}] cannot be coupled; {}name one package: {}",
                  fmt::format("{}", fmt::join(names, ", ")),
                  pairs.empty() ? "" : fmt::format("choose {}, or ", fmt::join(pairs, ", ")),
                  fmt::join(names_of(catalogue.packages), ", ")));
}

/// Returns the section `coupling`. It holds the keys of all couplings, so that a deck stays valid
/// when it is run with other `physics`.
schema::Key coupling_key(const Catalogue& catalogue, const std::vector<std::string>& chosen) {
  std::vector<schema::Key> keys;
  for (const Coupling& coupling : catalogue.couplings) {
    for (schema::Key key : coupling.keys) {
      key.description =
          fmt::format("With [{}]. {}", fmt::join(coupling.members, ", "), key.description);
      if (!chosen.empty() && chosen != coupling.members) key.default_yaml.clear();
      keys.push_back(std::move(key));
    }
  }
  return schema::defaulted("coupling", schema::map(std::move(keys)), chosen.size() > 1 ? "{}" : "",
                           "Options for a coupled run, in which `physics` names two packages.");
}

}  // namespace

schema::Schema deck_schema(const Catalogue& catalogue, const std::vector<std::string>& chosen) {
  const schema::Schema name = schema::choice(names_of(catalogue.packages));
  std::vector<schema::Key> keys{schema::required(
      "physics", schema::either({name, schema::list(name).size(2)}),
      "The physics package that solves the problem, or a list of two packages to couple.")};
  keys = schema::joined(
      {keys, general_keys(), shared_sections(catalogue.packages, chosen), schedule_keys()});
  for (const PackageType& package : catalogue.packages) {
    keys.push_back(std::ranges::count(chosen, package.name) > 0
                       ? schema::defaulted(package.name, package.section, "{}", package.description)
                       : schema::optional(package.name, package.section, package.description));
  }
  if (!catalogue.couplings.empty()) keys.push_back(coupling_key(catalogue, chosen));
  return schema::map(std::move(keys));
}

Problem::Problem(const std::filesystem::path& deck_file,
                 const std::vector<std::string>& deck_overrides, const Catalogue& catalogue,
                 const Communicator& ranks, const std::vector<std::string>& kept_defaults)
    : offered(catalogue), file(deck_file), overrides(deck_overrides) {
  deck::Node written = read_or_import(file, overrides, catalogue, includes);
  const deck::Node* asked = written.find("physics");
  if (asked != nullptr && asked->kind == deck::Node::Kind::list)
    coupling = &choose_coupling(*asked, catalogue);
  physics = coupling != nullptr ? coupling->members
                                : std::vector{choose_package(asked, catalogue.packages).name};
  type = find_package(physics.front(), catalogue.packages);
  assert(type != nullptr);
  std::vector<std::string> own_files;
  for (const std::string& name : physics) {
    const PackageType& package = *find_package(name, catalogue.packages);
    own_files.insert(own_files.end(), package.own_files.begin(), package.own_files.end());
  }
  for (const PackageType& package : catalogue.packages) {
    package_files.insert(package_files.end(), package.own_files.begin(), package.own_files.end());
  }
  schema = deck_schema(catalogue, physics);
  units = type->units_of_deck ? type->units_of_deck(written) : type->units;
  const deck::Node chosen = written;
  for (const std::string& assignment : kept_defaults) deck::apply_override(written, assignment);
  deck = check(written);
  defaults = deck::defaulted_keys(chosen, deck);
  if (coupling != nullptr) {
    const auto model_of = [&](const std::string& name, const deck::Value& own_deck) {
      return read_model(own_deck, find_package(name, catalogue.packages)->model);
    };
    const auto schema_of = [&](const std::string& name) { return deck_schema(catalogue, {name}); };
    CoupledPlan both = coupling->plan({written, deck, units, model_of, schema_of});
    model = std::move(both.model);
    plan = std::move(both.plan);
    field_units = both.field_units;
  } else {
    model = read_model(deck, type->model, ranks);
    plan = type->plan(deck, model);
    field_units = units;
  }
  model.warnings.insert(model.warnings.end(), deck.warnings().begin(), deck.warnings().end());
  model.warnings.insert(model.warnings.end(), plan.warnings.begin(), plan.warnings.end());
  if (plan.time_dependent && !model.time) {
    deck[type->name].fail("a time-dependent run needs a `time` section, such as time: {end: 1}");
  }
  streams = read_streams(deck, plan, own_files, field_units, model);
  std::ranges::copy(table_range_warnings(deck, model), std::back_inserter(model.warnings));
  warn_of_ignored_input(*this, chosen, catalogue);
  checkpoints = read_checkpoint_options(deck, plan);
}

deck::Value Problem::check(deck::Node& written) const {
  return deck::check(written, schema, units,
                     coupling != nullptr ? coupling->prepare(written, units) : deck::SharedUnits());
}

std::string Problem::physics_text() const {
  return fmt::format("{}", fmt::join(physics, " + "));
}

std::string Problem::time_text(double time, int digits) const {
  return fmt::format("{:.{}g}{}{}", time, digits, type->time_unit.empty() ? "" : " ",
                     type->time_unit);
}

std::string Problem::title() const {
  return model.title.empty() ? file.filename().string() : model.title;
}

}  // namespace quintet

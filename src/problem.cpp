#include "src/problem.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "core/suggest.hpp"
#include "io/deck/deck.hpp"

namespace quintet {
namespace {

/// The sections that a deck may hold whether or not this executable can run them.
constexpr std::array reserved_sections{"transport", "eigen", "mhd", "mc", "imc", "pic", "coupling"};

std::vector<std::string> names_of(const std::vector<PackageType>& packages) {
  std::vector<std::string> names(packages.size());
  std::ranges::transform(packages, names.begin(), &PackageType::name);
  return names;
}

/// The package comes first, from the unchecked deck, because it says what bare numbers mean. If
/// `physics` is missing or malformed, any package will do to let the schema say so.
const PackageType& choose_package(const deck::Node& deck,
                                  const std::vector<PackageType>& packages) {
  const deck::Node* physics = deck.find("physics");
  if (physics == nullptr) return packages.front();
  const std::string available = fmt::format("{}", fmt::join(names_of(packages), ", "));
  if (physics->kind == deck::Node::Kind::list && physics->items.size() > 1) {
    throw InputError(
        physics->where,
        "physics: this build of Quintet has no coupled runs; choose one of: " + available);
  }
  const std::string name = lower_case(physics->text);
  const auto found = std::ranges::find(packages, name, &PackageType::name);
  if (found != packages.end()) return *found;
  if (std::ranges::count(reserved_sections, name) > 0) {
    throw InputError(
        physics->where,
        fmt::format("physics: this build of Quintet has no '{}' package; choose one of: {}", name,
                    available));
  }
  return packages.front();
}

}  // namespace

schema::Schema deck_schema(const std::vector<PackageType>& packages, const PackageType* chosen) {
  const std::vector<std::string> names = names_of(packages);
  std::vector<schema::Key> keys{
      schema::required("physics", schema::choice(names), "The package that solves the problem.")};
  for (const auto& shared : {model_keys(), schedule_keys()}) {
    keys.insert(keys.end(), shared.begin(), shared.end());
  }
  for (const PackageType& package : packages) {
    keys.push_back(&package == chosen
                       ? schema::defaulted(package.name, package.section, "{}", package.description)
                       : schema::optional(package.name, package.section, package.description));
  }
  for (const char* name : reserved_sections) {
    if (std::ranges::count(names, name) > 0) continue;
    keys.push_back(schema::optional(name, schema::unchecked(), "Not in this build; kept unread."));
  }
  return schema::map(std::move(keys));
}

Problem::Problem(const std::filesystem::path& deck_file,
                 const std::vector<std::string>& deck_overrides,
                 const std::vector<PackageType>& packages)
    : file(deck_file), overrides(deck_overrides) {
  const deck::Node written = deck::read(file, overrides);
  type = &choose_package(written, packages);
  schema = deck_schema(packages, type);
  units = type->units_of_deck ? type->units_of_deck(written) : type->units;
  deck = deck::check(written, schema, units);
  model = read_model(deck);
  plan = type->plan(deck, model);
  model.warnings.insert(model.warnings.end(), plan.warnings.begin(), plan.warnings.end());
  if (plan.time_dependent && !model.time) {
    deck[type->name].fail("a time-dependent run needs a `time` section, such as time: {end: 1}");
  }
  streams = read_streams(deck, plan);
  checkpoints = read_checkpoint_options(deck, plan);
}

std::string Problem::time_text(double time, int digits) const {
  return fmt::format("{:.{}g}{}{}", time, digits, type->time_unit.empty() ? "" : " ",
                     type->time_unit);
}

std::string Problem::title() const {
  return model.title.empty() ? file.filename().string() : model.title;
}

}  // namespace quintet

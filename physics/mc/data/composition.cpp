#include "physics/mc/data/composition.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/suggest.hpp"
#include "physics/mc/data/elements.hpp"

namespace quintet::mc {
namespace {

using deck::Value;

/// Isotopes that a library lacks may make up this much of an element. Many lack O18, for one.
constexpr double negligible_share = 0.005;

/// Expands an element into its natural or enriched isotopes, as far as the library has them.
class ElementExpander {
 public:
  ElementExpander(const Value& material, const Library& library, const MassOf& mass_of,
                  std::vector<std::string>& warnings)
      : material_(&material), library_(&library), mass_of_(&mass_of), warnings_(&warnings) {}

  /// The nuclides that an entry stands for, with their shares of its atoms as abundances.
  [[nodiscard]] std::vector<Isotope> expand(const Value& entry) const {
    const std::string& name = entry.key();
    std::vector<Isotope> isotopes = natural_isotopes(name);
    const std::vector<const Value*> enriched = enrichments_of(name);
    if (isotopes.empty() && enriched.empty()) {
      require(name, entry);
      return {{.name = name, .abundance = 1}};
    }
    const auto is_there = [&](const Isotope& isotope) { return has(isotope.name); };
    // A library that lacks some isotope may have the natural element, under a name such as C0.
    if (enriched.empty() && !std::ranges::all_of(isotopes, is_there) && has(name + "0")) {
      return {{.name = name + "0", .abundance = 1}};
    }
    if (enriched.empty()) return available(std::move(isotopes), entry);
    std::erase_if(isotopes,
                  [&](const Isotope& one) { return (*material_)["enrichment"].has(one.name); });
    return enrich(std::move(isotopes), enriched, entry);
  }

  [[nodiscard]] double mean_mass(const std::vector<Isotope>& isotopes, const Value& entry) const {
    double mass = 0;
    for (const Isotope& isotope : isotopes)
      mass += isotope.abundance * (*mass_of_)(isotope.name, entry);
    return mass;
  }

 private:
  [[nodiscard]] bool has(const std::string& name) const {
    return library_->nuclides().contains(name);
  }

  void require(const std::string& name, const Value& entry) const {
    if (has(name)) return;
    std::string plain = lower_case(name);
    std::erase(plain, '-');
    std::vector<std::string> others;
    for (const auto& [other, file] : library_->nuclides()) {
      if (lower_case(other) == plain) entry.fail(fmt::format("write this nuclide as {}", other));
      if (lower_case(element_of(other)) == element_of(plain)) others.push_back(other);
    }
    entry.fail(fmt::format("{} has no nuclide {}{}. {}", library_->index().string(), name,
                           others.empty() ? "" : fmt::format(", only {}", fmt::join(others, ", ")),
                           where_to_get_data));
  }

  [[nodiscard]] std::vector<const Value*> enrichments_of(const std::string& element) const {
    std::vector<const Value*> found;
    if (!material_->has("enrichment")) return found;
    for (const Value& item : (*material_)["enrichment"].items()) {
      if (element_of(item.key()) == element) found.push_back(&item);
    }
    return found;
  }

  /// Keeps the isotopes that the library has, and scales their abundances to sum to 1.
  [[nodiscard]] std::vector<Isotope> available(std::vector<Isotope> isotopes,
                                               const Value& entry) const {
    double total = 0;
    double missing = 0;
    std::vector<std::string> names;
    for (const Isotope& isotope : isotopes) {
      total += isotope.abundance;
      if (has(isotope.name)) continue;
      missing += isotope.abundance;
      names.push_back(isotope.name);
    }
    const std::string lack =
        fmt::format("{} lacks {} ({:.3g}% of this element)", library_->index().string(),
                    fmt::join(names, ", "), 100 * missing);
    if (missing > negligible_share * total) {
      entry.fail(fmt::format("{}; name the isotopes that it has, or use another. {}", lack,
                             where_to_get_data));
    }
    if (missing > 0) {
      warnings_->push_back(fmt::format("{}: {}: {}; the other isotopes take their place",
                                       entry.where().text(), entry.path(), lack));
    }
    std::erase_if(isotopes, [&](const Isotope& isotope) { return !has(isotope.name); });
    for (Isotope& isotope : isotopes) isotope.abundance /= total - missing;
    return isotopes;
  }

  /// Gives the `enriched` isotopes their stated shares, and divides the remainder among the `rest`
  /// by natural abundance.
  [[nodiscard]] std::vector<Isotope> enrich(std::vector<Isotope> rest,
                                            const std::vector<const Value*>& enriched,
                                            const Value& entry) const {
    const Value* basis = material_->find("enrichment_by");
    const bool by_weight = basis == nullptr || basis->text() == "weight";
    std::vector<Isotope> isotopes;
    double left = 1;
    for (const Value* item : enriched) {
      require(item->key(), *item);
      left -= item->number();
      isotopes.push_back(
          {.name = item->key(),
           .abundance = item->number() / (by_weight ? (*mass_of_)(item->key(), *item) : 1)});
    }
    if (left < -1e-9)
      enriched.back()->fail(
          "the shares of this element sum to more than 1; they are not percentages");
    if (left > 1e-9) {
      if (rest.empty())
        enriched.back()->fail(
            "no other natural isotope can make up the rest; make the shares sum to 1");
      rest = available(std::move(rest), entry);
      const double atoms = left / (by_weight ? mean_mass(rest, entry) : 1);
      for (const Isotope& isotope : rest)
        isotopes.push_back({.name = isotope.name, .abundance = atoms * isotope.abundance});
    }
    double total = 0;
    for (const Isotope& isotope : isotopes) total += isotope.abundance;
    for (Isotope& isotope : isotopes) isotope.abundance /= total;
    return isotopes;
  }

  const Value* material_;
  const Library* library_;
  const MassOf* mass_of_;
  std::vector<std::string>* warnings_;
};

}  // namespace

std::vector<Constituent> constituents(const Value& material, const Library& library,
                                      const MassOf& mass_of, std::vector<std::string>& warnings) {
  const bool by_weight = material.has("weight_fractions");
  const Value& amounts = material[by_weight                  ? "weight_fractions"
                                  : material.has("nuclides") ? "nuclides"
                                                             : "atom_fractions"];
  if (const Value* enrichment = material.find("enrichment")) {
    for (const Value& item : enrichment->items()) {
      if (amounts.has(element_of(item.key())) && element_of(item.key()) != item.key()) continue;
      item.fail(fmt::format("this must be an isotope of an element in `{}`, as U235 is of U",
                            amounts.key()));
    }
  }
  const ElementExpander expander(material, library, mass_of, warnings);
  std::vector<Constituent> result;
  double density = 0;
  for (const Value& entry : amounts.items()) {
    if (entry.number() == 0) continue;
    const std::vector<Isotope> isotopes = expander.expand(entry);
    const double mass = expander.mean_mass(isotopes, entry);
    const double atoms = entry.number() / (by_weight ? mass : 1);
    density += mass_density(atoms, mass);
    for (const Isotope& isotope : isotopes) {
      if (isotope.abundance == 0) continue;
      auto same = std::ranges::find(result, isotope.name, &Constituent::nuclide);
      if (same == result.end()) same = result.insert(same, {isotope.name, 0, &entry});
      same->density += atoms * isotope.abundance;
    }
  }
  if (const Value* wanted = material.find("density")) {
    for (Constituent& constituent : result) constituent.density *= wanted->number() / density;
    // No element is as dense as 30 g/cm3, so both warnings point to a mistake in the units.
    if (wanted->number() > 100) {
      warnings.push_back(
          fmt::format("{}: {}: is {:g} g/cm3; for other units, write them, as in 1000 kg/m3",
                      wanted->where().text(), wanted->path(), wanted->number()));
    }
  } else if (const Value* atoms = material.find("atom_density")) {
    double total = 0;
    for (const Constituent& constituent : result) total += constituent.density;
    for (Constituent& constituent : result) constituent.density *= atoms->number() / total;
  } else if (density > 30) {
    warnings.push_back(
        fmt::format("{}: {}: these make {:.3g} g/cm3; they are read as atoms per barn-cm",
                    amounts.where().text(), amounts.path(), density));
  }
  return result;
}

}  // namespace quintet::mc

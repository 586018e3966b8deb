#include "physics/common/read/distribution.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "physics/common/read/values.hpp"

namespace quintet::read {
namespace {

using deck::Value;

/// The keys of a distribution that is no mixture.
std::vector<schema::Key> form_keys(const schema::Schema& value, bool is_energy) {
  using schema::list, schema::map, schema::number, schema::optional, schema::required;
  const schema::Schema table = list(value).size(2, 1'000'000);
  schema::Schema width = value.above(0);
  width.upper.reset();
  std::vector<schema::Key> keys{
      is_energy
          ? optional("lines", list(value.above(0)).not_empty(),
                     "The energies of discrete lines, in ascending order.")
          : optional("values", list(value).not_empty(), "Discrete values, in ascending order."),
      optional("edges", table,
               "The bin edges of a histogram, in ascending order. Each bin's weight is spread "
               "evenly over the bin."),
      optional("points", table, "The points of a piecewise-linear density, in ascending order."),
      optional("weights", list(number().at_least(0)),
               "The relative weight of each discrete value or bin, or the density at each point; "
               "by default all equal."),
      optional("normal",
               map({required("mean", value, "The mean."),
                    required("sigma", width, "The standard deviation.")}),
               "A normal (Gaussian) distribution."),
      optional("power_law",
               map({required("range", list(value).size(2), "The least and the greatest value."),
                    required("exponent", number(), "The power of the variable in the density.")}),
               "A density that is proportional to a power of the variable.")};
  if (!is_energy) return keys;
  const schema::Schema watt =
      map({required("a", width, "The Watt spectrum's temperature, such as 0.988 MeV."),
           required("b", number().in("1/eV").at_least(0),
                    "The Watt spectrum's parameter b, such as 2.249 / MeV. A value of 0 gives a "
                    "Maxwell spectrum.")});
  keys.push_back(optional(
      "watt", watt, "The Watt fission spectrum, proportional to exp(-E / a) sinh(sqrt(b E))."));
  keys.push_back(optional("maxwell", width,
                          "The temperature kT of a Maxwell spectrum, sqrt(E) exp(-E / kT)."));
  return keys;
}

Distribution read_formula(const Value& form) {
  using enum Distribution::Kind;
  if (form.key() == "maxwell") return {.kind = watt, .a = form.number()};
  if (form.key() == "normal")
    return {.kind = normal, .a = form["mean"].number(), .b = form["sigma"].number()};
  if (form.key() == "power_law") {
    Distribution law{.kind = power_law, .values = rising(form["range"])};
    law.a = form["exponent"].number();
    if (law.values[0] < 0) form["range"].fail("a power law has no values below 0; start it higher");
    if (law.values[0] == 0 && law.a <= -1)
      form["range"].fail("this power has no finite integral from 0; start it above 0");
    return law;
  }
  const double a = form["a"].number();
  const double b = form["b"].number();
  // A fission spectrum has a ≈ 1e6 eV and a × b ≈ 2. These bounds catch a parameter that was
  // meant in MeV but written without its unit.
  if (a * b > 1e4 || (b > 0 && a < 1e3))
    form.fail("bare numbers are in eV; write the units, as in {a: 0.988 MeV, b: 2.249 / MeV}");
  return {.kind = watt, .a = a, .b = b};
}

Distribution read_tabulated(const Value& form, const Value* weights) {
  Distribution table{.values = rising(form)};
  if (form.key() == "edges") table.kind = Distribution::Kind::histogram;
  if (form.key() == "points") table.kind = Distribution::Kind::linear;
  const std::size_t count = form.size() - (table.kind == Distribution::Kind::histogram ? 1 : 0);
  table.weights.assign(count, 1);
  if (weights == nullptr) return table;
  if (weights->size() != count) {
    weights->fail(fmt::format("has {} item(s), but {} {} need {}", weights->size(), form.size(),
                              form.key(), count));
  }
  table.weights = weights->numbers();
  if (total_of(table.weights) == 0) weights->fail("are all zero; give at least one a weight");
  return table;
}

Distribution read_form(const Value& map) {
  const Value* form = at_most_one(map, {"lines", "values", "edges", "points", "normal", "power_law",
                                        "watt", "maxwell", "mixture"});
  if (form == nullptr) map.fail("has no distribution; give one, such as `edges` or `normal`");
  const Value* weights = map.find("weights");
  const bool is_mixture = form->key() == "mixture";
  if (form->is_list() && !is_mixture) return read_tabulated(*form, weights);
  if (weights != nullptr) weights->fail(fmt::format("cannot go with '{}'; remove it", form->key()));
  if (!is_mixture) return read_formula(*form);
  Distribution mixture{.kind = Distribution::Kind::mixture};
  for (const Value& part : form->items()) {
    mixture.parts.push_back(read_form(part));
    mixture.weights.push_back(part["weight"].number());
  }
  if (total_of(mixture.weights) == 0) form->fail("has only zero weights; give a part a weight");
  return mixture;
}

}  // namespace

schema::Schema distribution_map(const schema::Schema& value, bool is_energy) {
  using schema::joined, schema::list, schema::map, schema::number, schema::optional;
  const std::vector<schema::Key> forms = form_keys(value, is_energy);
  const schema::Key weight = schema::defaulted("weight", number().at_least(0), "1",
                                               "The relative probability of this part.");
  return map(
      joined({forms,
              {optional("mixture", list(map(joined({{weight}, forms}))).not_empty(),
                        "Several distributions, of which one is picked by its `weight`."),
               optional("between", list(value).size(2),
                        "Cuts the distribution to the values strictly between [low, high].")}}));
}

schema::Schema distribution_schema(const schema::Schema& value) {
  return schema::either(
      {value, schema::list(value).size(2), distribution_map(value, /*is_energy=*/false)});
}

Distribution distribution(const Value& value, std::array<double, 2> possible) {
  if (value.is_number()) return Distribution::fixed(value.number());
  if (value.is_list()) {
    const std::vector<double> ends = rising(value);
    return Distribution::even(ends[0], ends[1]);
  }
  Distribution law = read_form(value);
  const Value* between = value.find("between");
  if (between != nullptr) {
    const std::vector<double> ends = rising(*between);
    law.low = ends[0];
    law.high = ends[1];
  }
  if (law.has(Distribution::Kind::normal)) {
    // The cut leaves out its ends, at which a mixture may have a discrete value.
    law.low = std::max(law.low, std::nextafter(possible[0], -unbounded));
    law.high = std::min(law.high, std::nextafter(possible[1], unbounded));
  }
  // What is cut away is sampled and rejected, so too little must not be left.
  if (const double kept = law.kept_fraction(); !(kept >= 1e-4)) {
    (between != nullptr ? *between : value)
        .fail(fmt::format("keeps only {:.2g} of the distribution; check the units, or give that "
                          "part as a table",
                          kept));
  }
  return law;
}

}  // namespace quintet::read

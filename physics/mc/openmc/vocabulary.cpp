#include "physics/mc/openmc/vocabulary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>

#include "physics/common/reaction_names.hpp"

namespace quintet::mc::openmc {
namespace {

std::string with_replaced(std::string word, char from, char to) {
  std::ranges::replace(word, from, to);
  return word;
}

/// OpenMC's names for reactions, by MT.
std::map<int, std::string> names_by_mt() {
  std::map<int, std::string> names{
      {1, "(n,total)"}, {2, "(n,elastic)"},     {3, "(n,nonelastic)"}, {18, "(n,fission)"},
      {19, "(n,f)"},    {20, "(n,nf)"},         {21, "(n,2nf)"},       {38, "(n,3nf)"},
      {152, "(n,5n)"},  {101, "(n,disappear)"}, {203, "(n,Xp)"},       {204, "(n,Xd)"},
      {205, "(n,Xt)"},  {206, "(n,X3He)"},      {207, "(n,Xa)"}};
  for (const auto& [name, mt] : reaction_names()) names.emplace(mt, with_replaced(name, '_', '-'));
  for (int level = 1; level <= 40; ++level) names[50 + level] = fmt::format("(n,n{})", level);
  int first = 600;
  for (const char* particle : {"p", "d", "t", "3He", "a"}) {
    for (int level = 0; level < 49; ++level)
      names[first + level] = fmt::format("(n,{}{})", particle, level);
    names[first + 49] = fmt::format("(n,{}c)", particle);
    first += 50;
  }
  return names;
}

/// The MT of a reaction that is given by a name or by a number; zero if it is neither.
int mt_of(std::string_view word, const std::map<int, std::string>& names) {
  for (const auto& [mt, name] : names) {
    if (name == word) return mt;
  }
  for (const auto& [name, mt] : reaction_names()) {
    if (with_replaced(name, '_', '-') == word) return mt;
  }
  if (word.starts_with("MT=")) word.remove_prefix(3);
  int mt = 0;
  const char* const last = word.data() + word.size();
  return std::from_chars(word.data(), last, mt).ptr == last ? mt : 0;
}

}  // namespace

std::span<const FilterType> filter_types() {
  using enum FilterType::Bins;
  static constexpr std::array types{
      FilterType{"material", "material", "material", ids},
      FilterType{"cell", "cell", "cell", ids},
      FilterType{"universe", "universe", "universe", ids},
      FilterType{"cellborn", "cell_born", "cell_born", ids},
      FilterType{"cellfrom", "cell_from", "cell_from", ids},
      FilterType{"materialfrom", "material_from", "material_from", ids},
      FilterType{"surface", "surface", "surface", ids},
      FilterType{"distribcell", "instances", "instance", other},
      FilterType{"cellinstance", "instances", "instance", other},
      FilterType{"mesh", "mesh", "", other},
      FilterType{"meshsurface", "mesh", "", other},
      FilterType{"particle", "", "", other},
      FilterType{"energy", "energy", "energy", edges},
      FilterType{"energyout", "energy_out", "energy_out", edges},
      FilterType{"mu", "mu", "mu", edges},
      FilterType{"polar", "polar", "polar", edges},
      FilterType{"azimuthal", "azimuthal", "azimuthal", edges},
      FilterType{"time", "time", "time", edges},
      FilterType{"legendre", "legendre", "legendre", other},
      FilterType{"delayedgroup", "delayed_group", "delayed_group", counts},
      FilterType{"collision", "collision", "collision", counts},
      FilterType{"energyfunction", "energy_function", "", other}};
  return types;
}

const FilterType* find_filter_type(std::string_view name) {
  const auto found = std::ranges::find(filter_types(), name, &FilterType::name);
  return found != filter_types().end() ? &*found : nullptr;
}

std::optional<ScoreNames> find_score(std::string word) {
  constexpr std::array words{"flux",
                             "total",
                             "absorption",
                             "scatter",
                             "nu-scatter",
                             "fission",
                             "nu-fission",
                             "prompt-nu-fission",
                             "delayed-nu-fission",
                             "decay-rate",
                             "kappa-fission",
                             "fission-q-prompt",
                             "fission-q-recoverable",
                             "inverse-velocity",
                             "events",
                             "current"};
  if (word == "(n,total)") word = "total";
  if (std::ranges::count(words, word) > 0) return ScoreNames{word, with_replaced(word, '-', '_')};
  if (word == "n2n" || word == "n3n" || word == "n4n") word = fmt::format("(n,{})", word.substr(1));
  static const std::map<int, std::string> names = names_by_mt();
  const int mt = mt_of(word, names);
  if (mt < 1) return std::nullopt;
  const std::string name = names.contains(mt) ? names.at(mt) : fmt::format("MT={}", mt);
  if (mt == 1 || mt == 18) return ScoreNames{name, mt == 1 ? "total" : "fission"};
  const auto known = std::ranges::find(reaction_names(), mt, &ReactionName::mt);
  if (known != reaction_names().end()) return ScoreNames{name, known->name};
  return ScoreNames{name, fmt::format("mt{}", mt), mt};
}

}  // namespace quintet::mc::openmc

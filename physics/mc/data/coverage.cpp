#include "physics/mc/data/coverage.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/suggest.hpp"
#include "physics/common/read/shapes.hpp"
#include "physics/common/tally_filters.hpp"
#include "physics/mc/data/library.hpp"

namespace quintet::mc {
namespace {

/// The share of a material below which a nuclide is a trace, whose missing data earn a warning.
constexpr double trace_share = 1e-3;

/// Where neutrons are born, and with what energies.
struct Births {
  std::string name;
  Location where;
  Spectrum spectrum;

  /// Watt's spectrum and a normal one have no end, so a little of them may lie beyond the data; any
  /// other is allowed only rounding.
  [[nodiscard]] bool reaches(double energy, double allowed_tail = 1e-3) const {
    const double allowed = spectrum.has_tail() ? allowed_tail : 1e-12;
    return spectrum.cumulative_fraction(energy) < 1 - allowed;
  }
};

class CoverageCheck {
 public:
  CoverageCheck(const deck::Value& deck, const Model& model, const NuclearData& data,
                std::vector<std::string>& warnings)
      : data_(&data), warnings_(&warnings) {
    for (const Source& source : model.sources)
      births_.push_back(
          {fmt::format("the source '{}'", source.name), source.where, *source.energy});
    if (std::ranges::any_of(data.materials, &MaterialRecord::is_fissile)) {
      // That of uranium 235 stands for all.
      const Spectrum fission{.kind = Spectrum::Kind::watt, .a = 0.988e6, .b = 2.249e-6};
      births_.push_back({"the fission spectrum", deck["materials"].where(), fission});
    }
  }

  void check_energies() const {
    for (const Births& births : births_) {
      for (const MaterialRecord& material : data_->materials) check_energies(births, material);
      const double cut = data_->physics.highest_energy;
      if (!births.spectrum.has_tail() || !births.reaches(cut)) continue;
      throw InputError(births.where,
                       fmt::format("{} reaches above {:g} eV, where the data of some nuclide end; "
                                   "lower its energy",
                                   births.name, cut));
    }
    for (const auto& [name, nuclide] : data_->nuclides) {
      // Evaluations start at 1e-5 eV, and fewer than 0.1% of thermal neutrons are below this.
      if (nuclide.lowest_energy <= 1e-3) continue;
      warnings_->push_back(
          fmt::format("the data of {} start at {:g} eV; slower neutrons see the cross sections "
                      "of that energy",
                      name, nuclide.lowest_energy));
    }
  }

  void check_reaction(const Tally& tally, int mt, const std::set<std::string>& names) const {
    std::vector<std::string> unknown;
    std::vector<std::string> doubtful;
    for (const std::string& name : names) {
      const TalliedReaction& reaction = data_->nuclides.at(name).tallied.at(mt);
      const double start = reaction.unknown_above;
      if (!tally.energy_edges.empty() && tally.energy_edges.back() <= start) continue;
      if (start == unbounded || (start > 0 && !is_reached(start))) continue;
      (reaction.may_be_complete ? doubtful : unknown)
          .push_back(fmt::format("{} {}{}", name, reaction.reason,
                                 start > 0 ? fmt::format(" above {:g} eV", start) : ""));
    }
    if (!unknown.empty()) {
      throw InputError(
          tally.where,
          fmt::format("the tally '{}' would leave out part of MT {}: {}. Remove that reaction, "
                      "confine the tally to other materials or energies, or use data that have "
                      "it. {}",
                      tally.name, mt, fmt::join(unknown, "; "), where_to_get_data));
    }
    const auto has_it = [&](const auto& one) { return !one.second.tallied.at(mt).terms.empty(); };
    if (std::ranges::none_of(data_->nuclides, has_it)) {
      const std::string fact =
          fmt::format("no nuclide of the materials has the reaction MT {}", mt);
      // A number is more likely to be a slip than a name, which may be one of a standard set.
      if (std::ranges::count(tally.reaction_names, fmt::format("mt{}", mt)) > 0)
        throw InputError(tally.where,
                         fmt::format("{}; remove it from the tally '{}'", fact, tally.name));
      warnings_->push_back(fmt::format("{}, so the tally '{}' has zeros for it", fact, tally.name));
    }
    if (doubtful.empty()) return;
    warnings_->push_back(fmt::format("the tally '{}' may leave out part of MT {}: {}", tally.name,
                                     mt, fmt::join(doubtful, "; ")));
  }

  /// Refuses a run that needs `what` of the fissile nuclides, if those that lack it are more than a
  /// trace of a material's fissile atoms. If `among` is given, only those nuclides need it.
  template <class Lacks>
  void check_fission(const Location& where, const char* what, const char* fix, const Lacks& lacks,
                     const std::set<std::string>* among = nullptr) const {
    std::set<std::string> names;
    bool is_trace = true;
    for (const MaterialRecord& material : data_->materials) {
      double all = 0;
      double lacking = 0;
      for (const MaterialRecord::Entry& entry : material.entries) {
        const NuclideRecord& nuclide = data_->nuclides.at(entry.nuclide);
        if (!nuclide.is_fissile) continue;
        all += entry.density;
        if (!lacks(nuclide) || (among != nullptr && !among->contains(entry.nuclide))) continue;
        lacking += entry.density;
        names.insert(entry.nuclide);
      }
      // Even a small share of the atoms may have most of the fissions.
      if (lacking > 0.01 * trace_share * all) is_trace = false;
    }
    if (names.empty()) return;
    const std::string lack = fmt::format("the data of {} have no {}", fmt::join(names, ", "), what);
    if (!is_trace && fix != nullptr)
      throw InputError(where,
                       fmt::format("{}; {}, or use other data. {}", lack, fix, where_to_get_data));
    warnings_->push_back(lack + ", so the results leave that out");
  }

 private:
  [[nodiscard]] bool is_reached(double energy) const {
    return std::ranges::any_of(births_, [&](const Births& births) {
      const bool is_cut =
          births.spectrum.has_tail() && energy >= data_->physics.highest_energy * (1 - 1e-6);
      return !is_cut && births.reaches(energy, /*allowed_tail=*/1e-5);
    });
  }

  /// Above its data a nuclide keeps its last cross sections, which will do only for a trace.
  void check_energies(const Births& births, const MaterialRecord& material) const {
    double total = 0;
    double reached = 0;
    std::vector<std::string> ends;
    for (const MaterialRecord::Entry& entry : material.entries) {
      const NuclideRecord& nuclide = data_->nuclides.at(entry.nuclide);
      const double share = entry.density * nuclide.last_total;
      total += share;
      if (births.reaches(nuclide.highest_energy)) reached += share;
      if (!births.reaches(nuclide.highest_energy, /*allowed_tail=*/1e-5)) continue;
      ends.push_back(
          fmt::format("{:g} eV, where the data of {} end", nuclide.highest_energy, entry.nuclide));
    }
    if (ends.empty()) return;
    const std::string fact =
        fmt::format("{} reaches above {}", births.name, fmt::join(ends, ", and "));
    if (reached > trace_share * total) {
      throw InputError(
          births.where,
          fmt::format(
              "{}; give the material '{}' data that reach higher, or keep the neutrons below that",
              fact, material.name));
    }
    warnings_->push_back(fmt::format("{}; in the material '{}', the last cross sections hold there",
                                     fact, material.name));
  }

  const NuclearData* data_;
  std::vector<std::string>* warnings_;
  std::vector<Births> births_;
};

/// By material, whether a tally may score in it.
std::vector<char> tallied_materials(const Tally& tally, const Model& model,
                                    const VolumeCalculator& volume_calculator) {
  std::vector<char> is_inside(model.materials.size());
  const Shape shape =
      tally.mesh.dimensions() > 0 ? Shape::box(read::mesh_bounds(tally.mesh)) : tally.shape;
  const std::optional<Box> box = volume_calculator.box_around(shape);
  if (tally.place == TallyPlace::points) {
    for (const Vector3& point : tally.points) is_inside[model.geometry.locate(point).material] = 1;
  } else if (box && shape != Shape()) {
    // A tally that shares a surface with a region can hold a sliver of its neighbour, by rounding.
    std::vector<double> volumes(model.materials.size());
    volume_calculator.for_each_fill(
        *box, shape, [&](const Fill& fill, double volume) { volumes[fill.material] += volume; });
    for (std::size_t i = 0; i < volumes.size(); ++i)
      is_inside[i] = static_cast<char>(volumes[i] > 1e-6 * total_of(volumes));
  } else {
    for (const Region& region : model.geometry.regions) {
      if (region.material >= 0) is_inside[region.material] = 1;
    }
  }
  for (std::size_t i = 0; tally.filters && i < is_inside.size(); ++i) {
    if (tally.filters->materials[i] == 0) is_inside[i] = 0;
  }
  return is_inside;
}

/// The entries of a tally's `nuclides`.
std::set<std::string> listed_nuclides(const Tally& tally) {
  const TallyFilter* filter = tally.filters ? tally.filters->find(FilterKind::nuclide) : nullptr;
  if (filter == nullptr) return {all_nuclides};
  return {filter->axis.labels.begin(), filter->axis.labels.end()};
}

/// The nuclides whose reactions a tally may score.
std::set<std::string> tallied_nuclides(const Tally& tally, const NuclearData& data,
                                       const std::vector<char>& is_inside) {
  const std::set<std::string> listed = listed_nuclides(tally);
  std::set<std::string> names;
  for (std::size_t i = 0; i < data.materials.size(); ++i) {
    for (const MaterialRecord::Entry& entry : data.materials[i].entries) {
      if (is_inside[i] != 0 && (listed.contains(all_nuclides) || listed.contains(entry.nuclide)))
        names.insert(entry.nuclide);
    }
  }
  return names;
}

/// Refuses a name in a tally's `nuclides` that is not the library's, and warns of one that scores
/// nothing.
void check_listed_nuclides(const Tally& tally, const NuclearData& data, const Library& library,
                           const std::vector<char>& is_inside, std::vector<std::string>& warnings) {
  const std::set<std::string> present = tallied_nuclides(tally, data, is_inside);
  std::vector<std::string> absent;
  for (const std::string& name : listed_nuclides(tally)) {
    if (name == all_nuclides) continue;
    if (!library.nuclides().contains(name)) {
      std::vector<std::string> known;
      for (const auto& [other, record] : data.nuclides) known.push_back(other);
      throw InputError(tally.where,
                       fmt::format("the tally '{}' lists {}, which is no nuclide of the library{}",
                                   tally.name, name, suggestion(name, known)));
    }
    if (!present.contains(name)) absent.push_back(name);
    for (std::size_t i = 0; tally.filters->is_microscopic && i < data.materials.size(); ++i) {
      const auto is_it = [&](const MaterialRecord::Entry& entry) {
        return entry.nuclide == name && entry.density > 0;
      };
      if (is_inside[i] == 0 || std::ranges::any_of(data.materials[i].entries, is_it)) continue;
      throw InputError(
          tally.where,
          fmt::format("the tally '{}' is microscopic, but the material '{}' has no {}; add "
                      "a trace of it, or confine the tally with `material`",
                      tally.name, data.materials[i].name, name));
    }
  }
  if (absent.empty()) return;
  warnings.push_back(
      fmt::format("no material of the tally '{}' has {}, so those bins hold only zeros", tally.name,
                  fmt::join(absent, ", ")));
}

/// Checks that the fissile nuclides among `names` have the data for a tally's scores of fission.
void check_fission_scores(const Tally& tally, const std::set<std::string>& names,
                          const CoverageCheck& check) {
  const std::string fix = fmt::format("remove that score from the tally '{}'", tally.name);
  for (const Score score : tally.scores) {
    const auto require = [&](const char* what, const auto& lacks) {
      check.check_fission(tally.where, what, fix.c_str(), lacks, &names);
    };
    if (score == Score::kappa_fission) {
      require("energy of fission (Q value)",
              [](const NuclideRecord& one) { return one.fission_energy <= 0; });
    } else if (score == Score::fission_q_prompt || score == Score::fission_q_recoverable) {
      require(
          "parts of the energy of fission (MT 458), for fission_q_prompt and fission_q_recoverable",
          [](const NuclideRecord& one) { return !one.has_fission_release; });
    } else if (score >= Score::prompt_nu_fission && score <= Score::decay_rate) {
      require(
          "precursors, to tell prompt neutrons from delayed ones",
          [](const NuclideRecord& one) { return one.delayed == NuclideRecord::Delayed::absent; });
    }
  }
}

}  // namespace

void check_coverage(const deck::Value& deck, const Model& model, const NuclearData& data,
                    const Options& options, const VolumeCalculator& volume_calculator,
                    std::vector<std::string>& warnings) {
  using Delayed = NuclideRecord::Delayed;
  const CoverageCheck check(deck, model, data, warnings);
  check.check_energies();
  for (const Tally& tally : model.tallies) {
    const bool has_nuclides = tally.filters && tally.filters->find(FilterKind::nuclide) != nullptr;
    if (tally.reactions.empty() && !has_nuclides &&
        std::ranges::max(tally.scores) <= Score::leakage)
      continue;
    const std::vector<char> is_inside = tallied_materials(tally, model, volume_calculator);
    if (has_nuclides)
      check_listed_nuclides(tally, data, Library(library_path(deck["mc"])), is_inside, warnings);
    const std::set<std::string> names = tallied_nuclides(tally, data, is_inside);
    check_fission_scores(tally, names, check);
    for (const int mt : tally.reactions) check.check_reaction(tally, mt, names);
  }
  const Location& where = deck["materials"].where();
  if (options.power) {
    check.check_fission(where, "energy of fission (Q value)", "remove `power`",
                        [](const NuclideRecord& one) { return one.fission_energy <= 0; });
  }
  if (!options.tracks_time) return;
  check.check_fission(where, "precursors for their delayed neutrons", "do not follow time",
                      [](const NuclideRecord& one) { return one.delayed == Delayed::absent; });
  check.check_fission(where, "delayed neutrons", /*fix=*/nullptr,
                      [](const NuclideRecord& one) { return one.delayed == Delayed::none; });
}

}  // namespace quintet::mc

#include "physics/mc/neutron/multigroup.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "physics/mc/neutron/negative_scattering.hpp"

namespace quintet::mc {
namespace {

/// Turns one material's multigroup cross sections into probabilities and sampling tables.
class MaterialBuilder {
 public:
  MaterialBuilder(const Material& material, bool is_signed, TableArena& arena)
      : material_(&material), is_signed_(is_signed), arena_(&arena) {
    prompt_spectrum_ = make_alias_table(material.prompt_chi, arena);
    for (const DelayedFamily& family : material.delayed) {
      delayed_spectra_.push_back(make_alias_table(family.chi, arena));
    }
  }

  Multigroup::Group group(int from, const std::vector<TallyScore>& tally_scores) {
    const Material& material = *material_;
    // Signed weights follow the absolute value of the scattering.
    GroupVector row = material.scatter[0][from];
    for (int to = 0; is_signed_ && to < material.groups(); ++to)
      row[to] = signed_transfer(material, from, to).magnitude;
    Multigroup::Group group{.total = material.total[from],
                            .nu_fission = material.nu_fission[from],
                            .scatter = make_alias_table(row, *arena_)};
    if (!material.inverse_speed.empty()) group.inverse_speed = material.inverse_speed[from];
    if (!material.kappa_fission.empty()) {
      group.fission_energy = material.kappa_fission[from] / fission_energy_unit;
    }
    std::vector<double> score_multipliers;
    for (const TallyScore& tally_score : tally_scores) {
      const bool is_rate = tally_score.score != Score::leakage;
      score_multipliers.push_back(
          is_rate ? tally_score.tally->factor(tally_score.score, material, from) : 0);
    }
    group.score_multipliers = arena_->keep(score_multipliers);
    if (group.total == 0) return group;

    const double scattered = group.scatter.slots.empty() ? 0 : total_of(row);
    group.absorption_probability = std::max(1 - scattered / group.total, 0.0);
    group.multiplicity = std::max(scattered / group.total, 1.0);
    group.fission_spectra = fission_spectra(from);
    if (!group.fission_spectra.empty()) group.yield = group.nu_fission / group.total;
    // The absorption estimator of k scores at absorptions only if each would score fewer than 10
    // neutrons. Where they are rarer, it scores at every collision.
    const double absorbed = is_signed_ ? 1 - total_of(material.scatter[0][from]) / group.total
                                       : group.absorption_probability;
    if (group.yield > 0 && group.yield < 10 * absorbed)
      group.absorption_yield = group.yield / absorbed;
    if ((material.scatter_order() > 0 || is_signed_) && scattered > 0) add_series(from, row, group);
    return group;
  }

  /// The largest share of a group's scattering whose moments had to be changed.
  double worst_changed_share = 0;

 private:
  TableView<Multigroup::FissionSpectrum> fission_spectra(int from) {
    const Material& material = *material_;
    std::vector<Multigroup::FissionSpectrum> fission_spectra;
    const auto add = [&](double rate, double decay, const AliasTable& spectrum, int family = 0) {
      if (rate <= 0 || spectrum.slots.empty()) return;
      fission_spectra.push_back({rate / material.nu_fission[from], decay, spectrum, family});
    };
    add(material.prompt_nu_fission[from], 0,
        material.prompt_production_matrix.empty()
            ? prompt_spectrum_
            : make_alias_table(material.prompt_production_matrix[from], *arena_));
    for (std::size_t i = 0; i < material.delayed.size(); ++i) {
      add(material.delayed[i].nu_fission[from], material.delayed[i].decay, delayed_spectra_[i],
          static_cast<int>(i) + 1);
    }
    return arena_->keep(fission_spectra);
  }

  /// Adds the Legendre series of the scattering cosine, for each outgoing group from the first to
  /// the last that `from` scatters into.
  void add_series(int from, const GroupVector& row, Multigroup::Group& group) {
    const Material& material = *material_;
    const auto is_open = [](double value) { return value > 0; };
    const auto end = row.rend() - std::find_if(row.rbegin(), row.rend(), is_open);
    group.first_group = static_cast<int>(std::ranges::find_if(row, is_open) - row.begin());
    group.is_signed = is_signed_;
    std::vector<std::vector<double>> all;
    std::vector<double> scales;
    double changed = 0;
    for (int to = group.first_group; to < end; ++to) {
      if (is_signed_) {
        const SignedSeries series = signed_transfer(material, from, to);
        all.push_back(series.coefficients);
        scales.push_back(is_open(row[to]) ? series.bound / row[to] : 0);
      } else {
        const PositiveSeries series = positive_transfer(material, from, to);
        if (series.order < material.scatter_order() ||
            std::abs(material.scatter[1][from][to]) > row[to]) {
          changed += row[to];
        }
        all.push_back(series.coefficients);
        scales.push_back(series.bound);
      }
      group.terms = std::max(group.terms, static_cast<int>(all.back().size()));
    }
    std::vector<double> packed;
    for (std::vector<double>& series : all) {
      series.resize(group.terms);
      packed.insert(packed.end(), series.begin(), series.end());
    }
    group.series = arena_->keep(packed);
    group.series_scales = arena_->keep(scales);
    worst_changed_share = std::max(worst_changed_share, changed / total_of(row));
  }

  const Material* material_;
  bool is_signed_;
  TableArena* arena_;
  AliasTable prompt_spectrum_;
  std::vector<AliasTable> delayed_spectra_;
};

}  // namespace

void check_probabilities(const Model& model) {
  for (const Material& material : model.materials) {
    for (int from = 0; from < material.groups(); ++from) {
      const GroupVector& row = material.scatter[0][from];
      const auto refuse = [&](const char* problem) {
        throw InputError(material.where, fmt::format("in group {} of material '{}', {}", from,
                                                     material.name, problem));
      };
      // A transport correction can make the in-group entry negative, but never the sum.
      if (total_of(row) < -1e-9 * material.total[from])
        refuse("the summed scattering cross section is negative; check `scatter`");
      if (material.total[from] <= 0 &&
          (std::ranges::count(row, 0.0) < std::ssize(row) || material.nu_fission[from] > 0)) {
        refuse("neutrons scatter or cause fission but `total` is not above zero; raise it");
      }
      if (material.nu_fission[from] > 1000 * std::abs(material.total[from])) {
        refuse("a collision yields more than 1000 neutrons; check `nu_fission` and `total`");
      }
    }
  }
}

Multigroup make_multigroup(const Model& model, const std::vector<char>& is_signed,
                           const std::vector<TallyScore>& tally_scores, TableArena& arena,
                           std::vector<std::string>& remarks) {
  std::vector<Multigroup::Group> groups;
  for (const Material& material : model.materials) {
    MaterialBuilder builder(material, is_signed[&material - model.materials.data()] != 0, arena);
    for (int from = 0; from < model.groups; ++from)
      groups.push_back(builder.group(from, tally_scores));
    // A change to less than 1% of any group's scattering earns no warning.
    if (builder.worst_changed_share < 0.01) continue;
    remarks.push_back(fmt::format(
        "material '{}': no distribution of angles has the Legendre moments of up to {:.2g}% of a "
        "group's scattering, so the highest of those moments are not kept",
        material.name, 100 * builder.worst_changed_share));
  }
  return {.groups = arena.keep(groups), .group_count = model.groups};
}

}  // namespace quintet::mc

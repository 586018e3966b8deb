#include "physics/mc/tallies/reach.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "physics/common/bin_label.hpp"
#include "physics/common/group_reach.hpp"
#include "physics/common/open_faces.hpp"
#include "physics/common/tally_filters.hpp"
#include "physics/common/uniform_axes.hpp"
#include "physics/mc/data/reaction_numbers.hpp"
#include "physics/mc/tallies/tally_setup.hpp"

namespace quintet::mc {
namespace {

/// A smaller share of a bin is taken for the rounding of two surfaces that coincide.
constexpr double sliver = 1e-10;

bool lies_outside(const Shape& shape, const Shape& domain) {
  const Box own = shape.bounding_box();
  const Box shared = own.intersection(domain.bounding_box());
  return std::ranges::any_of(std::array{0, 1, 2}, [&](int axis) {
    return shared.width(axis) <= (std::isfinite(own.width(axis)) ? sliver * own.width(axis) : 0);
  });
}

/// Whether each group is a source's, or one that scattering, and if `by_fission` fission, leads to.
std::vector<char> spread_over_groups(const Model& model, const std::vector<char>& emits,
                                     bool by_fission) {
  const auto feeds = [&](int from, int to) {
    return std::ranges::any_of(model.materials, [&](const Material& material) {
      return material.scatter[0][from][to] != 0 ||
             (by_fission && material.production(from, to) != 0);
    });
  };
  std::vector<char> reached(model.groups);
  for (int group = 0; group < model.groups; ++group) {
    if (emits[group] != 0) mark_reached_groups(group, feeds, reached);
  }
  return reached;
}

/// The groups in which the neutrons of a steady run start.
std::vector<char> source_groups(const Model& model, Mode mode) {
  std::vector<char> emits(model.groups);
  const auto add = [&](const std::vector<Expression>& strength) {
    for (std::size_t group = 0; group < strength.size(); ++group) {
      if (may_emit(strength[group])) emits[group] = 1;
    }
  };
  if (mode == Mode::eigenvalue) {
    for (const Material& material : model.materials) {
      for (int group = 0; material.is_fissile() && group < model.groups; ++group) {
        if (material.chi[group] > 0) emits[group] = 1;
      }
    }
    return emits;
  }
  for (const Source& source : model.sources) add(source.strength);
  for (const auto& faces : model.boundaries) {
    for (const Boundary& face : faces) add(face.flux);
  }
  return emits;
}

bool needs_fission(const TallyScore& tally_score) {
  return is_of_fission(tally_score.score) || is_part_of(tally_score.mt, 18);
}

bool has_no_way_out(const Model& model) {
  const Shape& domain = model.geometry.domain;
  const auto is_closed_along = [&](int axis) {
    return !geometry_varies_along(model.geometry, axis) ||
           (std::isfinite(domain.bounds.width(axis)) && open_face_count(model, axis) == 0);
  };
  // A model that varies along no axis may be an endless void, into which neutrons leak.
  const bool may_be_void = model.geometry.locate({}).material == model.geometry.void_material;
  return domain.kind == ShapeKind::box && !may_be_void &&
         std::ranges::all_of(std::array{0, 1, 2}, is_closed_along);
}

}  // namespace

bool traps_neutrons(const Model& model, Mode mode) {
  if (model.groups == 0 || mode == Mode::transient || !has_no_way_out(model)) return false;
  const std::vector<char> reached =
      spread_over_groups(model, source_groups(model, mode), /*by_fission=*/false);
  for (int group = 0; group < model.groups; ++group) {
    const auto conserves = [&](const Material& material) {
      const double total = material.total[group];
      return std::abs(total - total_of(material.scatter[0][group])) <= 1e-14 * total;
    };
    if (reached[group] != 0 && !std::ranges::all_of(model.materials, conserves)) return false;
  }
  return true;
}

ScoringBins::ScoringBins(const Model& model, const Inputs& inputs)
    : model_(model), inputs_(inputs), is_group_reached_(model.groups, 1) {
  const Mode mode = inputs.options.mode;
  if (model.groups == 0 || mode == Mode::transient) return;
  is_group_reached_ = spread_over_groups(model, source_groups(model, mode), /*by_fission=*/true);
}

std::vector<char> ScoringBins::materials_in(const Tally& tally, int place) {
  const VolumeCalculator& calculator = inputs_.volume_calculator;
  const bool has_shape = tally.place >= TallyPlace::shape;
  const Shape shape =
      has_shape && tally.place != TallyPlace::points ? place_shape(model_, tally, place) : Shape{};
  if (lies_outside(shape, model_.geometry.domain))
    return std::vector<char>(model_.materials.size());
  const std::optional<Box> box = calculator.box_around(shape);
  // Where volumes cannot tell, a bin may hold anything.
  const bool is_unknown =
      !box || tally.place == TallyPlace::points || (inputs_.options.on_mesh && has_shape);
  std::vector<char> holds(model_.materials.size(), is_unknown ? 1 : 0);
  if (is_unknown && tally.place == TallyPlace::material) {
    std::ranges::fill(holds, 0);
    holds[place] = 1;
  }
  if (is_unknown) return holds;
  if (has_shape) {
    calculator.for_each_fill(*box, shape, [&](const Fill& fill, double volume) {
      if (volume > sliver * VolumeCalculator::size(*box)) holds[fill.material] = 1;
    });
    return holds;
  }
  if (!fills_) {
    fills_.emplace();
    calculator.for_each_fill(*box, {}, [&](const Fill& fill, double volume) {
      if (volume > 0) fills_->push_back(fill);
    });
  }
  for (const Fill& fill : *fills_) {
    if (bin_of_fill(tally, fill) == place) holds[fill.material] = 1;
  }
  return holds;
}

bool ScoringBins::scores_in(const TallyScore& tally_score, int material, int energy_bin) const {
  const Tally& tally = *tally_score.tally;
  const Score score = tally_score.score;
  for (int group = 0; group < model_.groups; ++group) {
    if (is_group_reached_[group] == 0 ||
        (tally.by_energy && tally.energy_bin_of_group[group] != energy_bin))
      continue;
    if (score == Score::leakage || tally.factor(score, model_.materials[material], group) != 0)
      return true;
  }
  if (model_.groups > 0) return false;
  if (needs_fission(tally_score)) return inputs_.fissile[material] != 0;
  return !is_of_reactions(score) || material + 1 < std::ssize(model_.materials);
}

bool ScoringBins::can_score_filtered(const TallyScore& tally_score, std::int64_t bin) const {
  const TallyFilters& filters = *tally_score.tally->filters;
  int only_material = -1;
  int energy_bin = 0;
  std::string nuclide = all_nuclides;
  std::int64_t stride = tally_score.tally->size();
  for (const TallyFilter& filter : filters.list) {
    stride /= filter.bins();
    const auto own = static_cast<int>(bin / stride % filter.bins());
    if (filter.kind == FilterKind::energy) energy_bin = own;
    if (filter.kind == FilterKind::nuclide && is_of_reactions(tally_score.score))
      nuclide = filter.axis.labels[own];
    if (filter.kind != FilterKind::place || filter.material_of_bin.empty()) continue;
    const int material = filter.material_of_bin[own];
    if (material >= 0 && only_material >= 0 && material != only_material) return false;
    only_material = std::max(only_material, material);
  }
  const auto has_nuclide = [&](int material) {
    if (nuclide == all_nuclides) return true;
    const NuclearData& data = inputs_.data.value();
    return material < std::ssize(data.materials) &&
           std::ranges::count(data.materials[material].entries, nuclide,
                              &MaterialRecord::Entry::nuclide) > 0 &&
           (!needs_fission(tally_score) || data.nuclides.at(nuclide).is_fissile);
  };
  for (int material = 0; material < std::ssize(filters.materials); ++material) {
    if (filters.materials[material] != 0 && (only_material < 0 || material == only_material) &&
        scores_in(tally_score, material, energy_bin) && has_nuclide(material))
      return true;
  }
  return false;
}

bool ScoringBins::can_score(const TallyScore& tally_score, std::int64_t bin) {
  const Tally& tally = *tally_score.tally;
  if (tally.filters) return can_score_filtered(tally_score, bin);
  if (tally_score.score == Score::leakage && tally.place == TallyPlace::shape &&
      tally.shape == Shape{} && has_no_way_out(model_))
    return false;
  const auto without_time = static_cast<int>(bin / tally.time_bins());
  const std::vector<char> holds = materials_in(tally, without_time / tally.energy_bins);
  for (int material = 0; material < std::ssize(holds); ++material) {
    if (holds[material] != 0 && scores_in(tally_score, material, without_time % tally.energy_bins))
      return true;
  }
  return false;
}

std::string describe_bin(const Model& model, const TallyScore& tally_score, std::int64_t bin) {
  const TallyResult blank = blank_result(model, tally_score, /*transient=*/false);
  return fmt::format("{} ({})", bin_label(blank.axes, bin), blank.score);
}

}  // namespace quintet::mc

#include "src/tally_slices.hpp"

#include <algorithm>
#include <set>
#include <string>

#include "physics/common/bin_label.hpp"

namespace quintet {
namespace {

/// The offset among a result's values of the bin `number` over some of its axes, the last fastest.
std::size_t offset_along(const TallyResult& result, const std::vector<int>& axes,
                         std::size_t number) {
  std::size_t offset = 0;
  for (std::size_t left = axes.size(); left > 0; --left) {
    const int axis = axes[left - 1];
    std::size_t stride = 1;
    for (std::size_t i = axis + 1; i < result.axes.size(); ++i) stride *= result.axes[i].size();
    offset += number % result.axes[axis].size() * stride;
    number /= result.axes[axis].size();
  }
  return offset;
}

}  // namespace

TallySlices::TallySlices(const TallyResult& result) : result_(result) {
  // Any other axis with edges is a mesh's, or a histogram's.
  static const std::set<std::string> angles_and_energy{"energy_out", "mu", "polar", "azimuthal"};
  std::vector<int> across;
  for (int i = 0; i < std::ssize(result.axes); ++i) {
    const TallyAxis& axis = result.axes[i];
    if (axis.name == "group" || axis.name == "energy" || axis.name == "time") {
      across.push_back(i);
    } else {
      (axis.edges.empty() || angles_and_energy.contains(axis.name) ? fixed_ : kept_).push_back(i);
    }
  }
  if (kept_.empty() && !fixed_.empty()) {
    const auto longest =
        std::ranges::max_element(fixed_, {}, [&](int i) { return result.axes[i].size(); });
    kept_.push_back(*longest);
    fixed_.erase(longest);
  }
  kept_.insert(kept_.end(), across.begin(), across.end());
  for (const int i : fixed_) count_ *= static_cast<int>(result.axes[i].size());
}

TallyResult TallySlices::operator[](int number) const {
  std::vector<TallyAxis> fixed;
  for (const int i : fixed_) {
    if (result_.axes[i].name != "shape") fixed.push_back(result_.axes[i]);
  }
  TallyResult slice{.tally = result_.tally, .score = result_.score, .unit = result_.unit};
  if (!fixed.empty()) slice.tally += " [" + bin_label(fixed, number) + "]";
  for (const int i : kept_) slice.axes.push_back(result_.axes[i]);
  if (slice.axes.front().name == "lattice") slice.lattice_cells = result_.lattice_cells;
  const std::size_t first = offset_along(result_, fixed_, number);
  for (std::size_t i = 0; i < result_.mean.size() / count_; ++i) {
    const std::size_t at = first + offset_along(result_, kept_, i);
    slice.mean.push_back(result_.mean[at]);
    if (!result_.sigma.empty()) slice.sigma.push_back(result_.sigma[at]);
  }
  return slice;
}

}  // namespace quintet

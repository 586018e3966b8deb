#include "physics/coupling/importance_spreading.hpp"

#include <algorithm>
#include <cmath>

#include "io/grid_axes.hpp"
#include "mesh/geometry/mixing.hpp"
#include "physics/common/diffusion_length.hpp"
#include "physics/common/monte_carlo/tracking_grid.hpp"
#include "physics/common/open_faces.hpp"
#include "physics/coupling/gap_probe.hpp"

namespace quintet::coupling {
namespace {

/// The removal cross section is at least this share of the total, so that every group decays.
constexpr double min_removal_share = 1e-3;
/// The iteration ends when no value rises by more than this factor, or after so many rounds.
constexpr double settled_rise = 1.1;
constexpr int max_rounds = 12;

/// The resistance to diffusion between the centre of a cell and a face, times the face's area. The
/// diffusion coefficient is that which gives the decay rate of transport theory on cells of this
/// width, however thick. In a gap it is at most a third of the gap's width (Knudsen diffusion).
double half_cell_resistance(double kappa, double removal, double width, double gap_width) {
  constexpr double opaque = 100;  // diffusion lengths; the cap avoids an overflow
  const double rate = 2 * std::sinh(0.5 * std::min(kappa * width, opaque)) / width;
  return 0.5 * width * ((removal > 0 ? rate * rate / removal : 0) + 3 / gap_width);
}

}  // namespace

/// The finite-volume diffusion equations of one group.
struct ImportanceSpreading::Equations {
  std::array<int, 3> strides;
  Index3 cells;
  std::vector<double> losses;  ///< by cell, the diagonal of the matrix
  /// By axis and cell, the conductance to the next cell; zero for the last.
  std::array<std::vector<double>, 3> links;

  /// Line Gauss-Seidel iteration from zero. It only ever adds positive terms, so values that are
  /// many decades below the peak keep their precision.
  [[nodiscard]] std::vector<double> solve(const std::vector<double>& sources) const {
    const auto size = static_cast<int>(sources.size());
    std::vector<double> values(size);
    std::vector<std::array<double, 2>> factors(std::ranges::max(cells));
    bool has_risen = true;
    for (int round = 0; round < max_rounds && has_risen; ++round) {
      has_risen = false;
      for (int axis = 0; axis < 3; ++axis) {
        const int lines = size / cells[axis];
        for (int i = 0; i < lines && cells[axis] > 1; ++i) {
          const int line = round % 2 == 0 ? i : lines - 1 - i;
          const int first =
              line / strides[axis] * strides[axis] * cells[axis] + line % strides[axis];
          has_risen |= solve_line(axis, first, sources, factors, values);
        }
      }
    }
    return values;
  }

  /// The Thomas algorithm on the line from the cell `first`. Returns whether a value has risen far.
  bool solve_line(int axis, int first, const std::vector<double>& sources,
                  std::vector<std::array<double, 2>>& factors, std::vector<double>& values) const {
    // A cell's value is factors[0] + factors[1] * the next cell's.
    std::array<double, 2> before{};
    double link_before = 0;
    for (int i = 0; i < cells[axis]; ++i) {
      const int cell = first + i * strides[axis];
      double gain = sources[cell] + link_before * before[0];
      for (const int other : {(axis + 1) % 3, (axis + 2) % 3}) {
        const int step = strides[other];
        if (cell >= step) gain += links[other][cell - step] * values[cell - step];
        if (links[other][cell] > 0) gain += links[other][cell] * values[cell + step];
      }
      const double pivot = losses[cell] - link_before * before[1];
      const double inverse = pivot > 0 ? 1 / pivot : 0;
      link_before = links[axis][cell];
      before = factors[i] = {gain * inverse, link_before * inverse};
    }
    bool has_risen = false;
    double next = 0;
    for (int i = cells[axis] - 1; i >= 0; --i) {
      double& value = values[first + i * strides[axis]];
      next = factors[i][0] + factors[i][1] * next;
      has_risen |= next > settled_rise * value;
      value = next;
    }
    return has_risen;
  }
};

ImportanceSpreading::ImportanceSpreading(const Model& model, Solution solution,
                                         const mc::ImportanceMap& map)
    : model_(&model),
      solution_(solution),
      map_(&map),
      strides_{map.mesh.cells(1) * map.mesh.cells(2), map.mesh.cells(2), 1},
      medium_of_cell_(map.mesh.all().size()) {
  const IndexBox all = map.mesh.all();
  const Mixtures mixtures =
      distinct_mixtures(compute_volume_fractions(model.geometry, map.mesh, all));
  for (std::int64_t i = 0; i < all.size(); ++i)
    medium_of_cell_[flat_cell_index(map.mesh, all.cell(i))] = mixtures.of_cell[i];
  const GroupVector zeros(map.bins);
  for (const Mixture& mixture : mixtures.distinct) {
    Medium& medium = media_.emplace_back(Medium{zeros, zeros, GroupMatrix(map.bins, zeros)});
    for (const auto& [index, fraction] : mixture) {
      const Material& material = model.materials[index];
      for (int from = 0; from < map.bins; ++from) {
        medium.total[from] += fraction * material.total[from];
        if (material.scatter_order() > 0)
          medium.forward[from] += fraction * material.scatter[1][from][from];
        // Upscatter counts as scattering within the group.
        for (int to = 0; to < map.bins; ++to)
          medium.scatter[from][std::max(from, to)] += fraction * material.scatter[0][from][to];
      }
    }
  }
  find_gap_widths();
}

void ImportanceSpreading::find_gap_widths() {
  const StructuredGrid& mesh = map_->mesh;
  double greatest = 0;
  for (const Medium& medium : media_) greatest = std::max(greatest, medium.total.front());
  const auto is_thin = [&](int cell) {
    return media_[medium_of_cell_[cell]].total.front() <= greatest / wall_contrast;
  };
  gap_widths_.assign(medium_of_cell_.size(), unbounded);
  for (const int axis : active_axes(mesh)) {
    const int stride = strides_[axis];
    for (int cell = 0; cell < std::ssize(gap_widths_); ++cell) {
      const int first = cell / stride % mesh.cells(axis);
      if (!is_thin(cell) || (first > 0 && is_thin(cell - stride))) continue;
      int count = 1;
      while (first + count < mesh.cells(axis) && is_thin(cell + count * stride)) ++count;
      const double width = mesh.edges[axis][first + count] - mesh.edges[axis][first];
      for (int i = 0; i < count; ++i)
        gap_widths_[cell + i * stride] = std::min(gap_widths_[cell + i * stride], width);
    }
  }
}

ImportanceSpreading::Equations ImportanceSpreading::equations_of(int group) const {
  const StructuredGrid& mesh = map_->mesh;
  std::vector<double> removals;
  std::vector<double> kappas;
  for (const Medium& medium : media_) {
    const double total = medium.total[group];
    const double removal = removals.emplace_back(
        std::max(total - medium.scatter[group][group], min_removal_share * total));
    kappas.push_back(
        inverse_diffusion_length(std::max(total - medium.forward[group], removal), removal));
  }
  const std::vector<double> zeros(medium_of_cell_.size());
  Equations equations{
      strides_, {mesh.cells(0), mesh.cells(1), mesh.cells(2)}, zeros, {zeros, zeros, zeros}};
  std::array resistances{zeros, zeros, zeros};
  for (int cell = 0; cell < std::ssize(zeros); ++cell) {
    const Index3 index = cell_from_flat_index(mesh, cell);
    const int medium = medium_of_cell_[cell];
    equations.losses[cell] += removals[medium] * mesh.volume(index);
    for (int axis = 0; axis < 3; ++axis) {
      if (!mesh.active[axis]) continue;
      const double width = mesh.width(axis, index[axis]);
      const double area = mesh.volume(index) / width;
      const double own = resistances[axis][cell] =
          half_cell_resistance(kappas[medium], removals[medium], width, gap_widths_[cell]);
      for (int side = 0; side < 2; ++side) {
        // By Marshak's condition, the current through an open face is half the flux on it.
        if (index[axis] == side * (mesh.cells(axis) - 1) &&
            is_open_face(model_->boundaries[axis][side]))
          equations.losses[cell] += area / (own + 2);
      }
      if (index[axis] == 0) continue;
      const int before = cell - strides_[axis];
      const double link = equations.links[axis][before] = area / (own + resistances[axis][before]);
      equations.losses[cell] += link;
      equations.losses[before] += link;
    }
  }
  return equations;
}

std::vector<double> ImportanceSpreading::scattered(const std::vector<double>& collisions) const {
  const int bins = map_->bins;
  std::vector<double> result(collisions.size());
  std::vector<double> sources(medium_of_cell_.size());
  // The flux passes from fast groups to slow ones, and the importance the other way.
  const bool is_forward = solution_ == Solution::forward;
  const auto group_at = [&](int turn) { return is_forward ? turn : bins - 1 - turn; };
  for (int turn = 0; turn < bins; ++turn) {
    const int group = group_at(turn);
    for (int cell = 0; cell < std::ssize(sources); ++cell) {
      const Medium& medium = media_[medium_of_cell_[cell]];
      double gained = 0;
      // The group's own scattered part is still zero.
      for (int earlier = 0; earlier <= turn; ++earlier) {
        const int other = group_at(earlier);
        const std::int64_t i = std::int64_t{cell} * bins + map_->group_of(other);
        if (!(medium.total[other] > 0)) continue;
        gained += (is_forward ? medium.scatter[other][group] : medium.scatter[group][other]) *
                  (collisions[i] / medium.total[other] + result[i]);
      }
      sources[cell] = gained * map_->mesh.volume(cell_from_flat_index(map_->mesh, cell));
    }
    if (std::ranges::max(sources) <= 0) continue;
    const std::vector<double> values = equations_of(group).solve(sources);
    for (std::int64_t cell = 0; cell < std::ssize(values); ++cell)
      result[cell * bins + map_->group_of(group)] = values[cell];
  }
  return result;
}

}  // namespace quintet::coupling

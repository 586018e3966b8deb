#include "physics/eigen/solvers/lanczos.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "core/error.hpp"
#include "physics/eigen/solvers/tall.hpp"

namespace quintet::eigen {
namespace {

/// A random unit vector's weight on a given state is below 1 / (this x dimension) once in 10,000.
constexpr double certainty = 1e8;

}  // namespace

void Lanczos::start(const Rows& guesses) {
  locked_values_.clear();
  rows_ = new_rows("eigen::lanczos", 0, task_.distribution);
  begin_search(guesses);
}

void Lanczos::iterate() {
  if (phase_ == Phase::probe) {
    probe();
    return;
  }
  // A large basis is reviewed less often, since that costs the cube of its size.
  int steps = 1 + size_ * size_ / 1600;
  do {
    extend();
  } while (--steps > 0 && size_ < projected_.rows);
  review();
}

/// The energy up to which states are sought, or infinity while too few are known.
double Lanczos::ceiling(const std::vector<double>& more_values) const {
  std::vector<double> values = locked_values_;
  values.insert(values.end(), more_values.begin(), more_values.end());
  if (std::ssize(values) < task_.count) return std::numeric_limits<double>::infinity();
  std::ranges::sort(values);
  const bool is_full =
      count_with_level(values, task_.count, task_.tolerance) == task_.count + Task::most_extra;
  return values[task_.count - 1] + (is_full ? -task_.tolerance : task_.tolerance);
}

void Lanczos::make_room(int count) {
  if (count > count_of(rows_)) rows_ = resized(rows_, count_of(rows_), count);
}

/// Against the others of the first `count` rows. Those before `first_near` should hold little of
/// it, so a first pass leaves them out. `rest` is 0 if nothing is left.
Lanczos::Split Lanczos::orthonormalise(int index, int count, int first_near) {
  Split split{std::vector<double>(count), 1};
  for (int pass = 0, first = first_near; pass < 6; ++pass, first = 0) {
    const Rows others = some_rows(rows_, first, count - first);
    std::vector<double> dots = dot_rows(others, count - first, row(rows_, index));
    task_.world.sum(dots);
    const double before = std::exchange(dots[index - first], 0.0);
    if (!std::isfinite(before)) throw SolveError("the product with the matrix overflowed");
    if (before == 0) break;
    const double after = before - std::inner_product(dots.begin(), dots.end(), dots.begin(), 0.0);
    const double norm = std::sqrt(std::max(after, 1e-14 * before));
    subtract_rows(row(rows_, index), 1 / norm, others, dots);
    for (int i = first; i < count; ++i) split.overlaps[i] += split.rest * dots[i - first];
    split.rest *= norm;
    if (first == 0 && after > 0.25 * before) return split;
  }
  split.rest = 0;
  return split;
}

/// Makes a row a random unit vector at right angles to those before it.
void Lanczos::draw(int index) {
  randomise(row(rows_, index), task_.distribution, draws_++);
  orthonormalise(index, index + 1, 0);
}

void Lanczos::begin_search(const Rows& guesses) {
  const auto depth = static_cast<int>(
      std::min<std::int64_t>(depth_for(task_.count), task_.distribution.dimension - locked()));
  make_room(locked() + depth + 1);
  projected_ = Dense(depth, depth);
  phase_ = Phase::search;
  size_ = 0;
  if (count_of(guesses) == 0) {
    draw(locked());
    return;
  }
  Dense weights(1, count_of(guesses));
  std::ranges::fill(weights.values, 1 / std::sqrt(weights.columns));
  recombine(some_rows(rows_, locked(), 1), weights, guesses);
}

void Lanczos::extend() {
  const int last = locked() + size_;
  task_.matrix->apply(some_rows(rows_, last, 1), some_rows(rows_, last + 1, 1));
  const Split split = orthonormalise(last + 1, last + 2, std::max(0, last - 1));
  for (int i = 0; i <= size_; ++i) {
    projected_(i, size_) = projected_(size_, i) = split.overlaps[locked() + i];
  }
  ++size_;
  const bool spans_all = last + 1 == task_.distribution.dimension;
  beta_ = spans_all ? 0 : split.rest;
  if (!spans_all && beta_ == 0) draw(last + 1);
}

void Lanczos::review() {
  const SymmetricEigenpairs ritz = symmetric_eigenpairs(projected_.corner(size_, size_));
  const double top = ceiling(ritz.values);
  const auto below = std::ranges::upper_bound(ritz.values, top) - ritz.values.begin();
  const int sought = std::clamp(static_cast<int>(below), 1, task_.count + Task::most_extra);
  residual_ = 0;
  for (int i = 0; i < sought; ++i) {
    residual_ = std::max(residual_, std::abs(beta_ * ritz.vectors(i, size_ - 1)));
  }
  if (std::isfinite(top) && residual_ <= task_.tolerance) {
    lock(ritz, sought);
  } else if (size_ == projected_.rows) {
    const int kept = std::min(size_ - 2, sought + (size_ - sought) * 2 / 5);
    const int next = locked() + size_;
    keep(ritz, kept);
    copy_array(row(rows_, locked() + kept), row(rows_, next));
  }
}

/// Shrinks the basis to its lowest Ritz vectors.
void Lanczos::keep(const SymmetricEigenpairs& ritz, int count) {
  const Rows basis = some_rows(rows_, locked(), size_);
  recombine(basis, ritz.vectors.corner(count, size_), basis);
  std::ranges::fill(projected_.values, 0);
  for (int i = 0; i < count; ++i) projected_(i, i) = ritz.values[i];
  size_ = count;
}

void Lanczos::lock(const SymmetricEigenpairs& ritz, int count) {
  const double top = ceiling(ritz.values);
  const bool spans_all = locked() + size_ == task_.distribution.dimension;
  // The probe is quicker if it also avoids the next states. One of them may hide a missed state,
  // which it raises by at most residual^2 / gap.
  int avoided = count;
  for (; avoided < size_; ++avoided) {
    const double residual = beta_ * ritz.vectors(avoided, size_ - 1);
    if (residual * residual > 0.1 * task_.tolerance * (ritz.values[avoided] - top)) break;
  }
  keep(ritz, avoided);
  locked_values_.insert(locked_values_.end(), ritz.values.begin(), ritz.values.begin() + count);
  size_ -= count;
  phase_ = spans_all ? Phase::done : Phase::probe;
  if (spans_all) return;

  const int first = locked() + size_;
  make_room(first + 3);
  draw(first);
  clear(row(rows_, first + 2));
  probe_ = {};
}

void Lanczos::probe() {
  const int first = locked() + size_;
  const int from = first + probe_.steps % 3;
  const int to = first + ++probe_.steps % 3;
  task_.matrix->apply(some_rows(rows_, from, 1), some_rows(rows_, to, 1));
  const Split split = orthonormalise(to, first + 3, first);
  const double next =
      (split.overlaps[from] - ceiling({})) * probe_.current - probe_.beta * probe_.previous;
  if (next <= 0) {
    begin_search({});
    return;
  }
  probe_.beta = split.rest;
  probe_.previous = std::exchange(probe_.current, next / split.rest);
  probe_.sum += probe_.current * probe_.current;
  if (probe_.sum > certainty * static_cast<double>(task_.distribution.dimension)) {
    phase_ = Phase::done;
  }
}

Rows Lanczos::take_vectors() {
  std::vector<double> values = locked_values_;
  if (phase_ == Phase::search && size_ > 0) {
    const SymmetricEigenpairs ritz = symmetric_eigenpairs(projected_.corner(size_, size_));
    keep(ritz, std::min(size_, task_.count));
    values.insert(values.end(), ritz.values.begin(), ritz.values.begin() + size_);
  }
  std::vector<int> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int i) { return values[i]; });
  std::ranges::sort(values);
  const int count = count_with_level(values, task_.count, task_.tolerance);
  Rows vectors = new_rows("eigen::states", count, task_.distribution);
  for (int i = 0; i < count; ++i) copy_array(row(vectors, i), row(rows_, order[i]));
  rows_ = {};
  return vectors;
}

void Lanczos::save(CheckpointWriter& checkpoint) {
  const int used = locked() + size_ + (phase_ == Phase::search ? 1 : 3);
  save_rows(checkpoint, "lanczos.rows", some_rows(rows_, 0, used), task_.distribution, task_.world);
  checkpoint.write_list("lanczos.locked", locked_values_);
  checkpoint.write_list("lanczos.projected", projected_.values);
  checkpoint.write_integer("lanczos.depth", projected_.rows);
  checkpoint.write_integer("lanczos.phase", static_cast<int>(phase_));
  checkpoint.write_integer("lanczos.size", size_);
  checkpoint.write_integer("lanczos.draws", draws_);
  checkpoint.write_real("lanczos.tolerance", task_.tolerance);
  checkpoint.write_real("lanczos.beta", beta_);
  checkpoint.write_real("lanczos.residual", residual_);
  checkpoint.write_integer("lanczos.probe.steps", probe_.steps);
  checkpoint.write_real("lanczos.probe.beta", probe_.beta);
  checkpoint.write_real("lanczos.probe.previous", probe_.previous);
  checkpoint.write_real("lanczos.probe.current", probe_.current);
  checkpoint.write_real("lanczos.probe.sum", probe_.sum);
}

void Lanczos::restore(const CheckpointReader& checkpoint) {
  rows_ = restore_rows(checkpoint, "lanczos.rows", task_.distribution, task_.world);
  locked_values_ = checkpoint.read_list("lanczos.locked");
  const auto whole = [&](const std::string& name) {
    return static_cast<int>(checkpoint.read_integer("lanczos." + name));
  };
  const auto real = [&](const std::string& name) {
    return checkpoint.read_real("lanczos." + name);
  };
  phase_ = static_cast<Phase>(whole("phase"));
  size_ = whole("size");
  projected_ = Dense(whole("depth"), whole("depth"));
  projected_.values = checkpoint.read_list("lanczos.projected");
  draws_ = whole("draws");
  beta_ = real("beta");
  residual_ = real("residual");
  probe_ = {whole("probe.steps"), real("probe.beta"), real("probe.previous"), real("probe.current"),
            real("probe.sum")};
  if (phase_ == Phase::search) make_room(locked() + projected_.rows + 1);
  // What is locked, and what a probe has learnt, hold only for the old tolerance.
  if (locked() > 0 && real("tolerance") != task_.tolerance) start(take_vectors());
}

}  // namespace quintet::eigen

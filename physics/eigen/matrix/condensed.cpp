#include "physics/eigen/matrix/condensed.hpp"

#include <cmath>

#include "physics/eigen/solvers/levels.hpp"

namespace quintet::eigen {
namespace {

/// Sets to_i = factor from_i in the rows whose diagonal element is at least `least`.
void set_penalty_rows(const Vector& to, double factor, const Vector& from, const Vector& diagonal,
                      double least) {
  Kokkos::parallel_for(
      "eigen::set_penalty_rows", Range(0, static_cast<std::int64_t>(to.size())),
      KOKKOS_LAMBDA(std::int64_t i) {
        if (diagonal(i) >= least) to(i) = factor * from(i);
      });
}

/// Takes a Jacobi step on (H - E) x = 0 in those rows, given the image H x.
void relax_penalty_rows(const Vector& x, const Vector& image, double energy, const Vector& diagonal,
                        double least) {
  Kokkos::parallel_for(
      "eigen::relax_penalty_rows", Range(0, static_cast<std::int64_t>(x.size())),
      KOKKOS_LAMBDA(std::int64_t i) {
        if (diagonal(i) >= least) x(i) -= (image(i) - energy * x(i)) / (diagonal(i) - energy);
      });
}

Vector capped_copy(const Vector& values, double cap) {
  const auto copy = uninitialised<Vector>("eigen::condensed_diagonal", values.size());
  Kokkos::parallel_for(
      "eigen::cap_diagonal", Range(0, static_cast<std::int64_t>(values.size())),
      KOKKOS_LAMBDA(std::int64_t i) { copy(i) = math::min(values(i), cap); });
  return copy;
}

}  // namespace

CondensedMatrix::CondensedMatrix(const SolveRequest& whole, const PenaltyRows& rows)
    : whole_(whole),
      least_penalty_(rows.least),
      uncoupled_value_(2 * rows.norm_of_rest),
      work_(new_block("eigen::condensed_work", 1, whole.distribution)) {}

/// Gives one vector the values in its penalty rows that follow from its others. `image` is scratch.
void CondensedMatrix::fill_penalty_rows(const VectorBlock& x, const VectorBlock& image,
                                        double energy, int sweeps) {
  set_penalty_rows(row(x, 0), 0, row(x, 0), whole_.diagonal, least_penalty_);
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    whole_.matrix->apply(x, image);
    relax_penalty_rows(row(x, 0), row(image, 0), energy, whole_.diagonal, least_penalty_);
  }
}

void CondensedMatrix::apply(const VectorBlock& x, const VectorBlock& y) {
  for (int i = 0; i < vector_count(x); ++i) {
    copy_array(row(work_, 0), row(x, i));
    fill_penalty_rows(work_, sub_block(y, i, 1), /*energy=*/0, /*sweeps=*/1);
    whole_.matrix->apply(work_, sub_block(y, i, 1));
    set_penalty_rows(row(y, i), uncoupled_value_, row(x, i), whole_.diagonal, least_penalty_);
  }
}

Vector CondensedMatrix::diagonal() const {
  return capped_copy(whole_.diagonal, uncoupled_value_);
}

VectorBlock CondensedMatrix::expanded(const VectorBlock& vectors) {
  const int count = vector_count(vectors);
  const Dense energies = project(whole_.world, *this, vectors);
  VectorBlock result = resized(vectors, count, count);
  for (int i = 0; i < count; ++i) {
    // The second sweep takes in the couplings among the penalty rows.
    fill_penalty_rows(sub_block(result, i, 1), work_, energies(i, i), /*sweeps=*/2);
    const Vector x = row(result, i);
    const double norm = std::sqrt(whole_.world.sum(dot(x, x)));
    if (norm > 0) combine(x, 1 / norm, x, 0, x);
  }
  return result;
}

}  // namespace quintet::eigen

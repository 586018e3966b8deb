#include "physics/eigen/apply/costs.hpp"

#include <algorithm>

#include "physics/eigen/apply/factorised.hpp"
#include "physics/eigen/apply/jobs.hpp"
#include "physics/eigen/apply/strategy.hpp"

namespace quintet::eigen {
namespace {

double choices(int count, int chosen) {
  double ways = 1;
  for (int i = 0; i < chosen; ++i) ways *= (count - i) / (i + 1.0);
  return ways;
}

/// The pairs of states that a term joins. The Pauli principle is taken to block the same share of
/// the groups beside every remainder.
double connections(const Term& term, const Space& space, double dimension) {
  double groups = 0;
  double squares = 0;
  for (const Term::Remainder& remainder : term.remainders()) {
    const auto count = static_cast<double>(remainder.groups);
    groups += remainder.size() * count;
    squares += remainder.size() * count * count;
  }
  const double open = dimension * choices(space.active[proton], term.taken()[proton]) *
                      choices(space.active[neutron], term.taken()[neutron]) / groups;
  return squares * open * open;
}

}  // namespace

Costs::Costs(const Census& census, const Basis& basis, const std::vector<int>& ranks)
    : dimension(basis.dimension), has_limits(!census.space().limits.empty()) {
  for (const int rank : ranks) {
    double joined = 0;
    for (const Term& term : Term::all(census, basis, rank)) {
      joined += connections(term, census.space(), basis.dimension);
      for (const Term::Channel& channel : term.channels()) {
        const auto size = static_cast<double>(channel.size);
        group_matrix_bytes += sizeof(float) * size * size;
      }
      for (const Term::Remainder& remainder : term.remainders()) {
        job_bytes += sizeof(Job) + 2.0 * sizeof(JobPiece) * remainder.pieces;
      }
      const Strategy strategy(census, term);
      const int outer = strategy.families.empty() ? proton : strategy.outer;
      fetched += basis.dimension * choices(census.space().active[outer], term.taken()[outer]);
      least_window += strategy.least_entries;
      factorised_seconds += 1e-9 * strategy.cost;
      scratch_bytes = std::max(scratch_bytes, strategy.scratch_bytes);
    }
    elements = std::max(elements, std::min(joined, basis.dimension * (basis.dimension + 1)) / 2);
  }
  double strips = 0;
  for (const BasisBlock& block : basis.blocks) {
    strips += static_cast<double>(census.size(block, proton));
    least_window += static_cast<double>(census.size(block, proton) + census.size(block, neutron));
  }
  const double width = basis.dimension / strips;
  build_seconds = 50e-9 * elements + 1e-9 * strips * (strips + width * width);
  stored_seconds = 1.2e-9 * elements;
}

/// Equal shares of the work do not fetch equally, so the largest may have three times the mean.
/// Limits make them so uneven that the census gives no bound but the whole.
double Costs::window(double ranks) const {
  return has_limits ? dimension : std::min(dimension, 3 * fetched / ranks + least_window);
}

double Costs::window_bytes(double ranks) const {
  const double lent = std::min(dimension, fetched / ranks);
  return Factorised::work_bytes(dimension, window(ranks), (window(ranks) + lent) * (1 - 1 / ranks));
}

}  // namespace quintet::eigen

// Sets up the Hamiltonian of each solve with its penalties (docs/eigen-methods.md, eq. 10), and
// identifies the states that the eigensolver finds. Each stage solves for one target: the lowest
// states of one basis, or those with J = M. An attempt is one solve of a stage, which is repeated
// if spurious states or those of higher J are among the result.

#include "physics/eigen/run/nuclear_problem.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cassert>
#include <cmath>

#include "core/machine.hpp"
#include "physics/common/results.hpp"
#include "physics/eigen/apply/factorised.hpp"
#include "physics/eigen/apply/matrix_builder.hpp"
#include "physics/eigen/basis/nuclide.hpp"
#include "physics/eigen/forces/oscillator.hpp"
#include "physics/eigen/run/memory_estimate.hpp"

namespace quintet::eigen {
namespace {

// Each attempt makes the penalties four times as strong.
constexpr int max_spin_raises = 6;
constexpr int max_center_of_mass_raises = 2;

/// Returns j, given j (j + 1).
double root_of(double square) {
  return std::sqrt(std::max(square, 0.0) + 0.25) - 0.5;
}

bool is_spurious(const Eigenstate& state) {
  return state.center_of_mass_quanta > 0.5;
}

}  // namespace

Estimate NuclearProblem::estimate(const NuclearInputs& inputs, int ranks) {
  return MemoryEstimate(inputs, ranks, memory_here(ranks).bytes).estimate;
}

NuclearProblem::NuclearProblem(std::shared_ptr<const NuclearInputs> inputs,
                               const RunContext& run_context)
    : inputs_(std::move(inputs)),
      world_(run_context.communicator),
      log_(run_context.log),
      bases_(bases_in_use(*inputs_)),
      tables_(inputs_->sector_table, bases_),
      is_stored_(MemoryEstimate(*inputs_, world_.size(), memory_of_rank(world_).bytes).is_stored),
      center_of_mass_can_move_(has_dipole(inputs_->sector_table.space())) {
  for (const Basis& basis : bases_) {
    for (const BasisBlock& block : basis.blocks) {
      const auto size = std::max(inputs_->sector_table.size(block, proton),
                                 inputs_->sector_table.size(block, neutron));
      if (static_cast<double>(size) < Jump::max_indices) continue;
      throw InputError("one species has more than 2^30 determinants of one M; add `limits`");
    }
  }
}

Distribution NuclearProblem::distribution(int stage) const {
  return {static_cast<std::int64_t>(bases_[stage].dimension), world_.size(), world_.rank()};
}

double NuclearProblem::center_of_mass_weight() const {
  const int raises =
      inputs_->may_raise_center_of_mass ? std::min(attempt_, max_center_of_mass_raises) : 0;
  return center_of_mass_can_move_ ? inputs_->center_of_mass * std::pow(4, raises) : 0;
}

/// Returns the factor of J^2 in MeV, which on the first attempt lifts the next J by 4 MeV.
double NuclearProblem::spin_weight() const {
  return target().has_fixed_spin ? 4.0 / (target().basis.two_m + 2) * std::pow(4, attempt_) : 0;
}

std::vector<MSchemeForce> NuclearProblem::uncoupled_hamiltonian() {
  const TwoBodyBasis& pairs = inputs_->forces.two_body_basis();
  auto [sum, three_body] = inputs_->forces.hamiltonian();
  if (center_of_mass_weight() > 0) sum.add(center_of_mass_weight(), center_of_mass_quanta(pairs));
  // Sums in single precision lose least when the eigenvalues that are sought lie near 0.
  const int two_m = target().basis.two_m;
  shift_ = sum.lowest_monopole_energy() + spin_weight() * two_m * (two_m + 2) / 4;
  sum.move_to_constant(shift_);
  if (spin_weight() > 0) sum.add(spin_weight(), total_spin_squared(pairs));
  std::vector<MSchemeForce> forces;
  forces.emplace_back(tables_, bases_[stage_], sum.as_force());
  for (const CoupledForce& force : three_body) forces.emplace_back(tables_, bases_[stage_], force);
  return forces;
}

SolveRequest NuclearProblem::set_up(int stage, int attempt) {
  assert(stage >= 0 && stage < stages());
  stage_ = stage;
  attempt_ = attempt;
  matrix_.reset();
  const bool for_blocks = inputs_->solver.method == SolverMethod::lobpcg;
  const std::vector<MSchemeForce> forces = uncoupled_hamiltonian();
  SolveRequest request{world_,          distribution(stage), /*matrix=*/nullptr,
                       /*diagonal=*/{}, target().count,      inputs_->solver.tolerance};
  if (for_blocks)
    request.diagonal = SlaterCondon(tables_, forces).diagonal(bases_[stage], request.distribution);
  if (is_stored_) {
    auto stored = std::make_unique<StoredMatrix<float>>(
        world_, request.distribution,
        build_block_rows(world_, request.distribution, tables_, bases_[stage],
                         SlaterCondon(tables_, forces)),
        for_blocks);
    stored_elements_ = std::max(stored_elements_, stored->elements());
    stored_bytes_ = std::max(stored_bytes_, stored->bytes());
    matrix_ = std::move(stored);
  } else {
    auto product = std::make_unique<FactorisedOperator>(world_, tables_, bases_[stage], forces);
    import_size_ = std::max(import_size_, product->import_size());
    matrix_ = std::move(product);
  }
  request.matrix = matrix_.get();
  return request;
}

/// Returns the matrix of an operator among the vectors, by a factorised product.
Dense NuclearProblem::operator_matrix(const ScalarOperator& observable,
                                      const VectorBlock& vectors) const {
  std::vector<MSchemeForce> forces;
  forces.emplace_back(tables_, bases_[stage_], observable.as_force());
  FactorisedOperator product(world_, tables_, bases_[stage_], forces);
  Dense matrix = project(world_, product, vectors);
  for (int i = 0; i < matrix.rows; ++i) matrix(i, i) += observable.constant;
  return matrix;
}

/// Finds the energy, J, T and centre-of-mass quanta of each vector, with the penalties taken off.
std::vector<Eigenstate> NuclearProblem::identify(const VectorBlock& vectors,
                                                 bool& has_other_spin) const {
  const TwoBodyBasis& pairs = inputs_->forces.two_body_basis();
  const bool has_isospin = pairs.space().has_isospin();
  // A degenerate level is resolved by diagonalising a weighted sum of J^2, T^2 and the centre of
  // mass's quanta. The weights differ so that different labels give different sums.
  std::vector<CommutingOperator> labels{{operator_matrix(total_spin_squared(pairs), vectors), 100}};
  if (has_isospin) labels.push_back({operator_matrix(total_isospin_squared(pairs), vectors), 1});
  if (center_of_mass_can_move_)
    labels.push_back({operator_matrix(center_of_mass_quanta(pairs), vectors), 1e3 / 7});
  const SolveRequest request{world_,          distribution(stage_), matrix_.get(),
                             /*diagonal=*/{}, target().count,       inputs_->solver.tolerance};
  const Levels levels = resolve_levels(request, vectors, labels);

  const int two_m = bases_[stage_].two_m;
  std::vector<Eigenstate> states;
  for (int i = 0; i < std::min(vector_count(vectors), request.count); ++i) {
    const double square = levels.labels[0][i];
    // This is J - M, rounded.
    const int above = std::max(0, static_cast<int>(std::lround(root_of(square) - two_m / 2.0)));
    has_other_spin = has_other_spin || (above > 0 && target().has_fixed_spin);
    Eigenstate state{
        stage_,
        {&bases_[stage_], two_m + 2 * (target().has_fixed_spin ? 0 : above),
         sub_block(vectors, i, 1)},
        levels.values[i] + shift_ + inputs_->forces.zero_body() - spin_weight() * square,
        levels.residuals[i]};
    state.has_sharp_spin = std::abs(root_of(square) - state.wave_function.two_j / 2.0) < 0.05;
    if (has_isospin) state.isospin = std::round(1e4 * root_of(levels.labels[1][i])) / 1e4;
    if (center_of_mass_can_move_) {
      state.center_of_mass_quanta = levels.labels.back()[i];
      // A spurious state keeps its Lawson energy, and so its place above the physical ones.
      if (!is_spurious(state)) state.energy -= center_of_mass_weight() * levels.labels.back()[i];
    }
    states.push_back(state);
  }
  return states;
}

bool NuclearProblem::accept(const VectorBlock& vectors, bool converged) {
  assert(matrix_ != nullptr && "set_up() comes first");
  bool has_other_spin = false;
  const std::vector<Eigenstate> states = identify(vectors, has_other_spin);
  matrix_.reset();
  if (converged && has_other_spin) {
    if (attempt_ < max_spin_raises) return false;
    throw SolveError(fmt::format(
        "states of higher spin still lie among those with J = {} under a penalty of {:g} J^2 MeV",
        half_integer(target().basis.two_m), spin_weight()));
  }
  if (converged && inputs_->may_raise_center_of_mass && attempt_ < max_center_of_mass_raises &&
      std::ranges::any_of(states, is_spurious)) {
    return false;
  }
  if (converged && vector_count(vectors) > target().count)
    log_.note(level_note(vector_count(vectors) - target().count));
  states_.insert(states_.end(), states.begin(), states.end());
  const double worst = std::ranges::max(states, {}, &Eigenstate::residual).residual;
  if (converged && worst > 3 * inputs_->solver.tolerance && why_unsolved().empty()) {
    log_.warn(fmt::format(
        "rounding in single precision leaves a residual of {:.1e} MeV, above the tolerance",
        worst));
  }
  strongest_center_of_mass_ = std::max(strongest_center_of_mass_, center_of_mass_weight());
  return true;
}

std::string NuclearProblem::why_unsolved() const {
  // Rounding in single precision stays far below this, in MeV, unless the elements are huge.
  constexpr double most_rounding = 1e-2;
  const double worst = std::ranges::max(states_, {}, &Eigenstate::residual).residual;
  if (worst <= std::max(10 * inputs_->solver.tolerance, most_rounding)) return {};
  return fmt::format(
      "a state has a residual of {:.1e} MeV, far above the tolerance; the Hamiltonian has changed "
      "since a checkpoint, or its elements or `center_of_mass` are too large for single precision",
      worst);
}

void NuclearProblem::warn_of_mixed_states() const {
  std::vector<int> moving;
  std::vector<int> mixed;
  for (int number = 1; const Eigenstate& state : spectrum_.states) {
    if (state.center_of_mass_quanta > 0.05) moving.push_back(number);
    if (!state.has_sharp_spin) mixed.push_back(number);
    ++number;
  }
  if (!moving.empty()) {
    log_.warn(
        fmt::format("the centre of mass moves in these states, so they are spurious: {}; raise "
                    "`center_of_mass` or ask for fewer states",
                    fmt::join(moving, ", ")));
  }
  if (!mixed.empty()) {
    log_.warn(fmt::format(
        "these states have no sharp J, so their spins, moments and strengths mean little: {}; "
        "they have not converged, or belong to a level that is too large to follow. Ask for "
        "states by spin, as in `states: {{0+: 2}}`",
        fmt::join(mixed, ", ")));
  }
}

Results NuclearProblem::results() {
  matrix_.reset();
  // Either every target has its basis with M + 1 after those of the targets, or none has.
  std::map<const Basis*, const Basis*> raised;
  for (int i = stages(); i < std::ssize(bases_); ++i) raised[&bases_[i - stages()]] = &bases_[i];
  DensityCalculator calculator(world_, tables_, raised);
  spectrum_ = observe(states_, *inputs_, calculator);
  spectrum_.center_of_mass = strongest_center_of_mass_;
  warn_of_mixed_states();

  Results results = summarise(spectrum_, *inputs_);
  results.method =
      fmt::format("{} with {}; {}", results.values["nucleus"].get<std::string>(),
                  inputs_->forces.name(), is_stored_ ? "stored matrix" : "factorised product");
  results.performance["apply"] = is_stored_ ? "stored" : "factorised";
  if (!is_stored_) results.performance["window"] = world_.max(static_cast<double>(import_size_));
  if (stored_elements_ > 0) {
    results.performance["stored_elements"] = stored_elements_;
    results.performance["bytes_per_element"] =
        static_cast<double>(stored_bytes_) / static_cast<double>(stored_elements_);
  }
  return results;
}

void NuclearProblem::write_states(const std::filesystem::path& path) {
  if (!spectrum_.states.empty()) write_spectrum(path, spectrum_, *inputs_, tables_, world_);
}

}  // namespace quintet::eigen

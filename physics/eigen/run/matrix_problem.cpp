#include "physics/eigen/run/matrix_problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "physics/common/results.hpp"
#include "physics/eigen/run/state_file.hpp"

namespace quintet::eigen {
namespace {

/// How often a solve may be repeated. Each such attempt makes the tolerance 100 times smaller.
constexpr int max_tightenings = 2;

/// Sorts this rank's entries into square blocks. The diagonal is halved, because every element is
/// also applied transposed.
std::vector<BlockRow<double>> own_block_rows(const MatrixFile& matrix,
                                             const Distribution& distribution) {
  const RankGrid grid(distribution);
  const int side = distribution.chunk;
  std::map<std::int64_t, std::map<std::int64_t, std::vector<StoredElement<double>>>> blocks;
  for (auto [row, column, value] : matrix.entries) {
    if (!RankGrid::is_stored(row / side, column / side)) std::swap(row, column);
    if (!grid.has_row(row / side) || !grid.has_column(column / side)) continue;
    blocks[row / side][column / side].push_back({static_cast<std::uint16_t>(row % side),
                                                 static_cast<std::uint16_t>(column % side),
                                                 row == column ? value / 2 : value});
  }
  std::vector<BlockRow<double>> block_rows;
  for (auto& [row_chunk, parts] : blocks) {
    BlockRow<double> block_row{.row_chunk = row_chunk};
    std::vector<StoredElement<double>> elements;
    for (const auto& [column_chunk, part] : std::exchange(parts, {})) {
      block_row.parts.push_back({column_chunk, std::ssize(part)});
      elements.insert(elements.end(), part.begin(), part.end());
    }
    block_row.elements = to_device("eigen::elements", elements);
    block_rows.push_back(std::move(block_row));
  }
  return block_rows;
}

Vector own_diagonal(const MatrixFile& matrix, const Distribution& distribution) {
  const int side = distribution.chunk;
  std::vector<double> values(distribution.length);
  for (const auto& [row, column, value] : matrix.entries) {
    if (row != column || row / side % distribution.ranks != distribution.rank) continue;
    values[row / side / distribution.ranks * side + row % side] = value;
  }
  return to_device("eigen::diagonal", values);
}

/// Whether some residual is above `fraction` of its eigenvalue. An eigenvalue near 0 is judged by
/// the largest one found instead, or by a typical row if that is smaller.
bool is_coarser_than(double fraction, const Levels& levels, const MatrixFile& matrix) {
  const double size =
      std::min(std::max(-levels.values.front(), levels.values.back()), matrix.median_row_sum);
  for (std::size_t i = 0; i < levels.values.size(); ++i) {
    if (levels.residuals[i] > fraction * std::max(std::abs(levels.values[i]), size)) return true;
  }
  return false;
}

/// Whether every eigenvalue is 0 to within a residual that is tiny beside a typical row, as for a
/// singular matrix.
bool is_null_space(const Levels& levels, const MatrixInputs& inputs) {
  const double worst = std::ranges::max(levels.residuals);
  const double rounding = 1e-14 * inputs.scale;
  return std::max(-levels.values.front(), levels.values.back()) <= std::max(worst, rounding) &&
         worst <= 1e-6 * inputs.matrix.median_row_sum;
}

}  // namespace

MatrixProblem::MatrixProblem(std::shared_ptr<const MatrixInputs> inputs,
                             const RunContext& run_context)
    : inputs_(std::move(inputs)),
      log_(run_context.log),
      request_{run_context.communicator,
               {inputs_->matrix.dimension, run_context.communicator.size(),
                run_context.communicator.rank()},
               /*matrix=*/nullptr,
               /*diagonal=*/{},
               inputs_->count,
               inputs_->solver.tolerance} {}

Estimate MatrixProblem::estimate(const MatrixInputs& inputs, int ranks) {
  const Distribution distribution(inputs.matrix.dimension, ranks, 0);
  const auto entries = static_cast<double>(inputs.matrix.entries.size());
  const SolverMethod method = inputs.solver.method;
  // Every rank holds the whole file, and its own elements twice while it sorts them into blocks.
  // Reading needs the file's entries twice, as they are sorted.
  const double file = inputs.matrix.entries_read * sizeof(MatrixFile::Entry);
  const double solve =
      entries * 2.0 * sizeof(StoredElement<double>) / ranks +
      StoredMatrix<double>::work_bytes(distribution, method == SolverMethod::lobpcg) +
      solver_bytes(method, inputs.count, distribution) +
      (inputs.penalty_rows ? 2.0 * sizeof(double) * static_cast<double>(distribution.length) : 0);
  return {{{"dimension", 1.0 * inputs.matrix.dimension},
           {"elements", entries},
           {"states", 1.0 * inputs.count}},
          file + std::max(file, solve)};
}

SolveRequest MatrixProblem::set_up(int /*stage*/, int attempt) {
  attempt_ = attempt;
  request_.tolerance = inputs_->solver.tolerance * std::pow(1e-2, attempt);
  condensed_.reset();
  matrix_.reset();
  matrix_ = std::make_unique<StoredMatrix<double>>(
      request_.world, request_.distribution, own_block_rows(inputs_->matrix, request_.distribution),
      inputs_->solver.method == SolverMethod::lobpcg);
  request_.matrix = matrix_.get();
  request_.diagonal = own_diagonal(inputs_->matrix, request_.distribution);
  if (!inputs_->penalty_rows) return request_;
  condensed_ = std::make_unique<CondensedMatrix>(request_, *inputs_->penalty_rows);
  SolveRequest request = request_;
  request.matrix = condensed_.get();
  request.diagonal = condensed_->diagonal();
  return request;
}

bool MatrixProblem::accept(const VectorBlock& vectors, bool converged) {
  const int count = std::min(vector_count(vectors), request_.count);
  VectorBlock sought = sub_block(vectors, 0, count);
  if (condensed_) sought = condensed_->expanded(sought);
  Levels levels = resolve_levels(request_, sought, /*labels=*/{});
  // Large entries make the first tolerance too loose for small eigenvalues.
  if (converged && inputs_->may_tighten && attempt_ < max_tightenings &&
      is_coarser_than(1e-4, levels, inputs_->matrix)) {
    return false;
  }
  vectors_ = sought;
  levels_ = std::move(levels);
  if (!converged || !why_unsolved().empty()) return true;
  if (is_coarser_than(1e-3, levels_, inputs_->matrix)) {
    const bool may_lower = !inputs_->may_tighten && request_.tolerance > 1e-13 * inputs_->scale;
    log_.warn(
        fmt::format("the eigenvalues are not large beside the residual, and may be off by {:.1e}{}",
                    std::ranges::max(levels_.residuals),
                    may_lower ? "; if that matters, lower `tolerance` or leave it out" : ""));
  }
  if (vector_count(vectors) > count) log_.note(level_note(vector_count(vectors) - count));
  return true;
}

std::string MatrixProblem::why_unsolved() const {
  const double worst = std::ranges::max(levels_.residuals);
  if (worst > std::max(10 * inputs_->solver.tolerance, 1e-9 * inputs_->scale)) {
    return fmt::format(
        "a state has a residual of {:.1e}, far above the tolerance; run again without restarting, "
        "or with the other `solver`",
        worst);
  }
  if (!inputs_->may_tighten || !is_coarser_than(1e-3, levels_, inputs_->matrix) ||
      is_null_space(levels_, *inputs_)) {
    return {};
  }
  return fmt::format(
      "the eigenvalues may be off by {:.1e}, since rounding in rows that sum to {:.1e} hides "
      "them; make the largest entries smaller, or eliminate the unknowns that they constrain. To "
      "accept this error, give `tolerance: {:.1e}`",
      worst, inputs_->scale, request_.tolerance);
}

Results MatrixProblem::results() {
  Results results{.method = "Stored matrix in double precision"};
  results.values["dimension"] = inputs_->matrix.dimension;
  results.values["states"] = nlohmann::ordered_json::array();
  ResultTable table{"Eigenvalues", {"State", "Eigenvalue", "Residual"}};
  for (std::size_t i = 0; i < levels_.values.size(); ++i) {
    const double value = levels_.values[i];
    results.values["states"].push_back({{"energy", value},
                                        {"excitation_energy", value - levels_.values[0]},
                                        {"residual", levels_.residuals[i]}});
    table.rows.push_back({std::to_string(i + 1), fmt::format("{:.12g}", value),
                          fmt::format("{:.1e}", levels_.residuals[i])});
    if (i < 5)
      results.headlines.push_back({fmt::format("Eigenvalue {}", i + 1), table.rows.back()[1]});
  }
  if (!table.rows.empty()) results.tables.push_back(table);
  return results;
}

void MatrixProblem::write_states(const std::filesystem::path& path) {
  if (levels_.values.empty()) return;
  StateFile file(path, request_.world);
  file.write(file.group("states"), "energy", levels_.values);
  file.write(file.group("states"), "residual", levels_.residuals);
  for (int i = 0; inputs_->solver.writes_vectors && i < vector_count(vectors_); ++i) {
    file.write_vector(i + 1, row(vectors_, i), request_.distribution);
  }
  file.commit();
}

}  // namespace quintet::eigen

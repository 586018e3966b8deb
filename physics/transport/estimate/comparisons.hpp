#pragma once

// Chooses the solves from which the discretisation error is estimated
// (docs/transport-errors.md).

#include <vector>

#include "physics/transport/options.hpp"

namespace quintet::transport {

/// One discretisation of the model. Solves are numbered from 0, which is the run's own; the others
/// are its companions.
struct Resolution {
  StructuredGrid grid;
  int element_order = 1;
  QuadratureOptions quadrature;
  int guess = 0;  ///< the earlier solve whose flux it starts from
  /// Whether its cells are larger than the run's, and so may not resolve the bins of a mesh tally.
  bool is_coarsened = false;

  /// Whether the two differ only in their directions.
  [[nodiscard]] bool has_space_of(const Resolution& other) const {
    return grid.edges == other.grid.edges && element_order == other.element_order;
  }
};

/// A term of the error: `factor` times the result of the solve `worse` minus that of `better`.
struct Comparison {
  enum class Part : std::uint8_t { space, angle };

  Part part;
  int worse;
  int better;
  double factor;
  /// The fraction by which the term itself may be wrong.
  double uncertainty;
};

/// How a companion gets its uncollided flux.
enum class Rays : std::uint8_t {
  borrowed,  ///< from the run, where its cells are joined and no error of mixing would go unseen
  fewer,     ///< as many cross each of its coarser cells as cross one of the run's
  own,       ///< as in a run by itself
};

/// A term is surer if it compares the run itself with a finer solve than if it is extrapolated from
/// coarser ones.
inline constexpr double direct_uncertainty = 0.1;
inline constexpr double extrapolated_uncertainty = 0.25;

/// The solves of one estimate, and the terms of the error that they give.
struct Comparisons {
  /// `has_mixed_elements` says whether a shape cuts any element. It is not collective.
  Comparisons(const Model& model, const Options& options, bool has_mixed_elements);

  /// The model and the options of one of the solves.
  [[nodiscard]] std::pair<Model, Options> problem(int solve, Model model, Options options) const;
  [[nodiscard]] Rays rays_of(int solve) const;

  std::vector<Resolution> solves;
  std::vector<Comparison> terms;
  /// Whether so many cells are alone in their region that a grid with them cut would be too large.
  bool omits_thin_regions = false;
  /// Whether a shape cuts elements that cannot be made again from another grid.
  bool omits_mixing = false;
  bool on_elements = false;
  bool nodal = false;  ///< whether all the solves on a grid use the nodal scheme
  double smear = 0;    ///< greatest_smear() of the run's grid
};

/// Whether the run has a result whose error it is to estimate.
[[nodiscard]] bool estimates_error(const Model& model, const Options& options);

/// A set with about twice the directions of `rule`, and a much smaller error.
[[nodiscard]] QuadratureOptions finer_quadrature(const Model& model, const QuadratureOptions& rule);

}  // namespace quintet::transport

#pragma once

#include <functional>
#include <string>
#include <vector>

#include "io/deck/deck.hpp"
#include "physics/common/package.hpp"

namespace quintet {

/// A deck that names two packages. It has passed its schema.
struct CoupledDeck {
  const deck::Node& written;
  const deck::Value& checked;  ///< outlives the plan
  UnitSystem units;            ///< of the first package
  /// The schema of a deck that names just one of them.
  std::function<schema::Schema(const std::string& package)> schema_of;
};

struct CoupledPlan {
  Plan plan;
  Model model;  ///< as the run loop and the outputs see it
  UnitSystem field_units;
};

/// Two packages that run as one, as the executable lists them.
struct Coupling {
  std::vector<std::string> members;  ///< the two names; the model is in the units of the first
  bool shares_units = false;         ///< if so, a deck may name them in either order
  std::vector<schema::Key> keys;     ///< in the section `coupling`
  /// Gives a deck that is not yet checked the defaults that differ in a coupled run, and says which
  /// of its sections are not in `units`.
  std::function<deck::Sharing(deck::Node& written, const UnitSystem& units)> prepare;
  /// Like PackageType::plan.
  std::function<CoupledPlan(const CoupledDeck&)> plan;
};

/// All that a deck's `physics` may name.
struct Catalogue {
  std::vector<PackageType> packages;
  std::vector<Coupling> couplings;
};

}  // namespace quintet

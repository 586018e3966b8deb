#pragma once

#include <functional>
#include <string>
#include <vector>

#include "io/deck/deck.hpp"
#include "physics/common/importer.hpp"
#include "physics/common/package.hpp"

// The interface between the application and a coupling, which runs two packages as one. It
// parallels that of a single package in package.hpp.

namespace quintet {

/// A deck whose `physics` names two packages, after it has been checked against its schema.
struct CoupledDeck {
  const deck::Node& written;   ///< the YAML tree, before checking
  const deck::Value& checked;  ///< the same deck after checking; outlives the plan
  UnitSystem units;            ///< the units of the first package
  /// Returns the model that the given package reads from its own checked deck.
  std::function<Model(const std::string& package, const deck::Value& deck)> model_of;
  /// Returns the schema of a deck that names only the given package.
  std::function<schema::Schema(const std::string& package)> schema_of;
};

/// The plan of a coupled run, with the model that the coupling has read for it.
struct CoupledPlan {
  Plan plan;
  Model model;             ///< the model that the run loop and the output files use
  UnitSystem field_units;  ///< the units of the fields in the output files
};

/// The description of a pair of packages that can run together, as registered in src/main.cpp.
struct Coupling {
  std::vector<std::string> members;  ///< the two names; the model is in the units of the first
  bool shares_units = false;         ///< if true, a deck may name the packages in either order
  std::vector<schema::Key> keys;     ///< this coupling's keys in the deck's section `coupling`
  /// Adds to an unchecked deck the defaults that differ in a coupled run. Returns which of the
  /// deck's sections use a unit system other than `units`.
  std::function<deck::SharedUnits(deck::Node& written, const UnitSystem& units)> prepare;
  /// Reads and cross-checks the options of both packages, as PackageType::plan does for one.
  std::function<CoupledPlan(const CoupledDeck&)> plan;
};

/// The packages and couplings that an executable offers, from which a deck's `physics` chooses.
struct Catalogue {
  std::vector<PackageType> packages;
  std::vector<Coupling> couplings;
  std::vector<Importer> importers;
};

}  // namespace quintet

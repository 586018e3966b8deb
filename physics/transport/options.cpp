// Reads the deck's `transport` section into Options, and checks it against the model. The words
// given to choice() are in the order of their enum.

#include "physics/transport/options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "physics/common/group_data.hpp"
#include "physics/common/neutron_model.hpp"
#include "physics/common/read/sections.hpp"
#include "physics/transport/angles/default_quadrature.hpp"
#include "physics/transport/stepping/transient_quadrature.hpp"

namespace quintet::transport {
namespace {

Mode read_mode(const deck::Value& value, const Model& model) {
  if (value.text() != "auto")
    return value.choice<Mode>({"fixed_source", "eigenvalue", "transient"});
  if (model.time) return Mode::transient;
  return model.has_external_source() || !is_fissile(model) ? Mode::fixed_source : Mode::eigenvalue;
}

/// Whether the deck leaves the quadrature to be chosen.
bool is_automatic(const deck::Value& quadrature) {
  return quadrature["type"].text() == "auto" && !quadrature.has("order") &&
         !quadrature.has("polar") && !quadrature.has("azimuthal");
}

QuadratureOptions read_quadrature(const deck::Value& value) {
  QuadratureOptions options;
  if (value["type"].text() != "auto") {
    options.type = value["type"].choice<QuadratureType>(
        {"level_symmetric", "product", "double_gauss", "quadruple_range", "graded"});
  }
  if (const auto* order = value.find("order")) {
    options.order = order->integer();
    if (options.order % 2 != 0) order->fail("the order of a quadrature must be even");
    if (options.type == QuadratureType::level_symmetric && options.order > 16) {
      order->fail("level-symmetric sets go up to order 16; for more, use type: product");
    }
  }
  const auto per_octant = [&](const char* key) {
    const auto* count = value.find(key);
    if (count != nullptr && options.type == QuadratureType::level_symmetric) {
      count->fail("a level-symmetric set has only an order; add type: product");
    }
    return count != nullptr ? count->integer() : options.order / 2;
  };
  options.polar = per_octant("polar");
  options.azimuthal = per_octant("azimuthal");
  return options;
}

int read_scattering_order(const deck::Value& section, const Model& model) {
  int order = 0;
  for (const Material& material : model.materials)
    order = std::max(order, material.scatter_order());
  const auto* limit = section.find("scattering_order");
  return limit != nullptr ? std::min(order, limit->integer()) : order;
}

/// The response is the tally (the detector) that serves as the adjoint source.
void read_response(const deck::Value& value, const Model& model, Options& options) {
  if (!options.adjoint || options.mode != Mode::fixed_source) {
    value.fail("only a fixed-source run with adjoint: true has a response");
  }
  const auto tally = std::ranges::find(model.tallies, value.text(), &Tally::name);
  if (tally == model.tallies.end()) value.fail(fmt::format("no tally is named '{}'", value.text()));
  options.response = static_cast<int>(tally - model.tallies.begin());
}

void read_power(const deck::Value& value, const Model& model, Options& options) {
  if (options.mode != Mode::eigenvalue || options.adjoint) {
    value.fail("only a forward eigenvalue run can be scaled to a power");
  }
  require_fission_energy(value, model);
  options.power = value.number();
}

void read_initial_state(const deck::Value& value, const Model& model, Options& options) {
  if (!value.is_map()) {
    options.initial = value.choice<InitialState>({"zero", "steady", "critical"});
    return;
  }
  options.initial = InitialState::given;
  options.initial_location = value["flux"].where();
  for (const auto& item : value["flux"].items()) options.initial_flux.push_back(item.field());
  if (std::ssize(options.initial_flux) != model.groups) {
    value["flux"].fail(fmt::format("expected a value for each of the {} groups, but found {}",
                                   model.groups, options.initial_flux.size()));
  }
}

void read_element_options(const deck::Value& section, const Model& model, Options& options) {
  const deck::Value* order = section.find("element_order");
  if (order != nullptr && !model.elements) {
    order->fail("a structured mesh has no elements; add mesh.elements, or give mesh.file");
  }
  if (!model.elements) return;
  constexpr std::size_t most_directions = 65'535;  // a SweepTask numbers them in 16 bits
  const int dimensions = model.grid.dimensions();
  if (first_octant(options.quadrature, dimensions).size() << dimensions > most_directions) {
    section["quadrature"].fail(
        fmt::format("elements take at most {} directions; use fewer", most_directions));
  }
  if (order != nullptr) options.element_order = order->integer();
  if (options.scheme != Scheme::automatic) {
    section["scheme"].fail(
        "belongs to structured grids; elements have element_order, so remove it");
  }
  if (options.fixup == Fixup::always) {
    section["fixup"].fail("belongs to structured grids; elements have none, so remove it");
  }
  options.fixup = Fixup::never;
}

void check_transient(const deck::Value& section, const Model& model, const Options& options) {
  if (options.adjoint) section["adjoint"].fail("only steady runs have an adjoint");
  require_kinetic_data(model);
  if (options.initial == InitialState::critical && !is_fissile(model)) {
    section["initial"].fail("no material is fissile, so there is no critical state");
  }
  // The states up to `steady` in the enum, `zero` and `steady`, have no neutrons of their own.
  if (!model.has_external_source() && options.initial <= InitialState::steady) {
    section["initial"].fail(
        "there would never be a neutron; add a source, an incoming flux, or "
        "an initial state");
  }
  if (model.time && !model.time->step && !model.time->end && !model.time->cfl) {
    throw InputError(model.time->where,
                     "the length of a step is unknown; add time.step or time.end");
  }
  if (model.time && !model.time->step && model.time->cfl && model.grid.dimensions() == 0) {
    throw InputError(model.time->where, "an infinite medium has no cell for cfl; give time.step");
  }
  if (options.reactivity.is_constant() && options.reactivity({}) >= 1) {
    section["reactivity"].fail("must be below 1; it is 1 - 1/k, not a number of dollars");
  }
  for (const Variable variable : {Variable::x, Variable::y, Variable::z}) {
    if (options.reactivity.depends_on(variable)) section["reactivity"].fail("may depend on t only");
  }
}

void check_steady(const deck::Value& section, const Model& model, const Options& options) {
  if (options.mode == Mode::eigenvalue && !is_fissile(model)) {
    section["mode"].fail(
        "no material is fissile; give one nu_fission and chi, or solve for a "
        "fixed source");
  }
  if (options.mode != Mode::fixed_source) return;
  if (!model.has_external_source() && !options.response) {
    section["mode"].fail("a fixed-source run needs `sources` or a boundary with incoming flux");
  }
  require_steady_sources(model, "transport");
}

void check_model(const deck::Value& section, const Model& model) {
  if (!model.has_mesh) {
    section.fail("transport needs a `mesh`; for an infinite medium, write mesh: {}");
  }
  if (model.groups == 0) section.fail("transport needs `materials`");
  require_incoming_flux(model);
  for (const Tally& tally : model.tallies) {
    for (const Score score : tally.scores) {
      if (score <= Score::leakage) continue;
      throw InputError(tally.where, fmt::format("only mc scores `{}`; remove this score",
                                                score_names()[static_cast<std::size_t>(score)]));
    }
    if (std::ranges::count(tally.scores, Score::leakage) == 0) continue;
    throw InputError(tally.where,
                     "only mc scores `leakage`; transport gives that of each face in "
                     "its balance, so remove this score");
  }
}

}  // namespace

bool is_fissile(const Model& model) {
  return std::ranges::any_of(model.materials, &Material::is_fissile);
}

Options read_options(const deck::Value& section, const Model& model) {
  check_model(section, model);
  Options options;
  options.mode = read_mode(section["mode"], model);
  options.adjoint = section["adjoint"].boolean();
  if (const auto* value = section.find("response")) read_response(*value, model, options);
  if (const auto* value = section.find("power")) read_power(*value, model, options);
  options.scattering_order = read_scattering_order(section, model);
  options.automatic_quadrature = is_automatic(section["quadrature"]);
  options.quadrature = options.automatic_quadrature
                           ? default_quadrature(model, options.scattering_order)
                           : read_quadrature(section["quadrature"]);
  if (section["first_collision"].is_text()) {
    options.automatic_first_collision =
        options.mode != Mode::eigenvalue && model.grid.dimensions() > 1;
  } else {
    options.first_collision = section["first_collision"].boolean();
  }
  if (const auto* value = section.find("rays")) options.rays = value->long_integer();
  if (options.first_collision &&
      (options.mode != Mode::fixed_source || model.grid.dimensions() == 0)) {
    section["first_collision"].fail("needs a fixed-source run on a mesh with at least one axis");
  }

  options.source_iteration = section["solver"].text() == "source_iteration";
  options.diffusion_acceleration =
      !options.source_iteration && section["acceleration"].text() == "diffusion";
  // The only text is "auto", which leaves the default, Fixup::if_negative.
  if (!section["fixup"].is_text()) {
    options.fixup = section["fixup"].boolean() ? Fixup::always : Fixup::never;
  }
  options.scheme = section["scheme"].choice<Scheme>({"auto", "diamond", "nodal"});
  read_element_options(section, model, options);
  options.error_estimate = section["error_estimate"].boolean();
  options.tolerance = section["tolerance"].number();
  options.automatic_floor = section["flux_floor"].is_text();
  options.flux_floor = options.automatic_floor ? 1e-6 : section["flux_floor"].number();
  options.max_sweeps = section["max_sweeps"].integer();
  options.krylov_vectors = section["krylov_vectors"].integer();

  options.time_scheme =
      section["time_scheme"].choice<TimeScheme>({"sdirk2", "diamond", "backward_euler"});
  options.time_tolerance = section["time_tolerance"].number();
  read_initial_state(section["initial"], model, options);
  require_group_data(model, options.initial_flux);
  read::refuse_general_boundary(model, "transport");
  options.reactivity = section["reactivity"].field();
  options.reactivity_location = section["reactivity"].where();
  if (options.mode == Mode::transient) {
    check_transient(section, model, options);
    if (options.automatic_quadrature)
      options.quadrature =
          transient_quadrature(model, options.quadrature, options.automatic_first_collision);
  } else {
    check_steady(section, model, options);
  }
  return options;
}

}  // namespace quintet::transport

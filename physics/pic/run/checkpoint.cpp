#include "physics/pic/run/checkpoint.hpp"

#include <cmath>

#include "physics/common/particles/checkpoint.hpp"
#include "physics/pic/neutrality.hpp"
#include "physics/pic/stepper.hpp"

namespace quintet::pic {
namespace {

constexpr const char* window_start_key = "pic.window_start";
constexpr const char* guide_fields_key = "pic.has_guide_fields";

std::string key_of(const Species& species) {
  return "pic.species." + species.name;
}

std::string neutraliser_key(const Species& species) {
  return "pic.neutraliser." + species.name;
}

/// A run whose checkpoint does not say began with no fields of its charges.
Neutraliser saved_neutraliser(const Options& options, const Species& species,
                              const CheckpointReader& checkpoint) {
  if (checkpoint.has(neutraliser_key(species)))
    return static_cast<Neutraliser>(checkpoint.read_integer(neutraliser_key(species)));
  return starts_charged(options, species) ? Neutraliser::fixed_background : Neutraliser::not_needed;
}

/// This rank's rows of an array's dataset. Arrays are saved block by block with their ghost cells,
/// which beyond a wall hold state of their own.
Block hyperslab_of(const BlockMesh& mesh, const PaddedArray& array) {
  const std::int64_t length = array.layout.variables * array.layout.variable_stride;
  return {{mesh.tree().size(), length}, {mesh.first_leaf(), 0}, {mesh.block_count(), length}};
}

struct SavedArray {
  const char* name;
  const PaddedArray* array;
  int step_power;  ///< its values in the solver's units vary as this power of the time step
};

std::array<SavedArray, 3> arrays_of(const Plasma& plasma) {
  return {{{"pic.fields", &plasma.fields, 1},
           {"pic.current", &plasma.current, 2},
           {"pic.residual", &plasma.residual, 2}}};
}

}  // namespace

void save_plasma(const Plasma& plasma, CheckpointWriter& checkpoint) {
  const Options& options = plasma.options();
  checkpoint.write_list("pic.block",
                        std::vector<double>(options.block.begin(), options.block.end()));
  checkpoint.write_real("pic.time_step", plasma.frame.time_step);
  checkpoint.write_real("pic.field_ahead", plasma.field_ahead);
  checkpoint.write_integer("pic.window_shift", plasma.frame.window_shift);
  if (options.window) checkpoint.write_real(window_start_key, options.window->start);
  if (options.has_guide_fields) checkpoint.write_integer(guide_fields_key, 1);
  for (int i = 0; i < plasma.species_count(); ++i) {
    checkpoint.write_integer(neutraliser_key(options.species[i]),
                             static_cast<int>(plasma.neutralisers[i]));
  }
  for (const auto& [name, array, step_power] : arrays_of(plasma)) {
    const Block block = hyperslab_of(plasma.mesh(), *array);
    const std::vector<double> values = to_host(array->values);
    checkpoint.write_array(name, block, std::span(values).first(block.local[0] * block.local[1]));
  }
  for (int i = 0; i < plasma.species_count(); ++i)
    particles::save(plasma.stores[i], key_of(options.species[i]), checkpoint);
  if (plasma.departing && plasma.ranks().any(plasma.departing->size() > 0))
    particles::save(*plasma.departing, "pic.departing", checkpoint);
}

double step_ratio(const Options& options, const CheckpointReader& checkpoint) {
  // A checkpoint that does not give its step has the momenta half of it behind.
  return options.frame.time_step / (checkpoint.has("pic.time_step")
                                        ? checkpoint.read_real("pic.time_step")
                                        : 2 * checkpoint.read_real("pic.lag"));
}

std::unique_ptr<Plasma> restore_plasma(Options& options, const Communicator& ranks,
                                       const CheckpointReader& checkpoint) {
  const std::vector<double> cells = checkpoint.read_list("pic.block");
  options.set_block_size({static_cast<int>(cells.at(0)), static_cast<int>(cells.at(1)),
                          static_cast<int>(cells.at(2))});
  // A restart may change the lasers, but not the window that has waited for them.
  if (options.window && checkpoint.has(window_start_key))
    options.window->start = checkpoint.read_real(window_start_key);
  options.has_guide_fields = checkpoint.has(guide_fields_key);
  // The saved particles of each block give the loads by which the blocks are shared among the
  // ranks.
  std::vector<double> counts(IndexBox{{}, options.roots.count}.size());
  for (const Species& species : options.species) {
    std::ranges::transform(counts, particles::saved_counts(key_of(species), checkpoint),
                           counts.begin(), std::plus());
  }
  auto plasma = std::make_unique<Plasma>(options, ranks, loads_of(options, counts));
  plasma->frame.window_shift = static_cast<int>(checkpoint.read_integer("pic.window_shift"));
  for (const Species& species : options.species)
    plasma->neutralisers.push_back(saved_neutraliser(options, species, checkpoint));
  const double ratio = step_ratio(options, checkpoint);
  if (checkpoint.has("pic.field_ahead"))
    plasma->field_ahead = ratio * checkpoint.read_real("pic.field_ahead");
  for (const auto& [name, array, step_power] : arrays_of(*plasma)) {
    const Block block = hyperslab_of(plasma->mesh(), *array);
    std::vector<double> values(array->values.size());
    checkpoint.read_array(name, block, std::span(values).first(block.local[0] * block.local[1]));
    const double factor = std::pow(ratio, step_power);
    for (double& value : values) value *= factor;
    copy_to_device(array->values, values);
  }
  for (int i = 0; i < plasma->species_count(); ++i)
    particles::restore(plasma->stores[i], key_of(options.species[i]), checkpoint, ratio * ratio);
  if (plasma->departing && checkpoint.has("pic.departing.counts"))
    particles::restore(*plasma->departing, "pic.departing", checkpoint, ratio * ratio);
  return plasma;
}

}  // namespace quintet::pic

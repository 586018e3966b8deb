#pragma once

#include <vector>

#include "physics/common/model.hpp"

/// What the model's materials and sources may say to thermal photons alone.
namespace quintet::read {

/// Adds the keys of such a material, which shares `absorption` with neutrons.
void add_thermal_material_keys(std::vector<schema::Key>& keys);
[[nodiscard]] schema::Schema opacity_schema();
/// Fails unless the material's keys suit the model.
void check_material_kind(const deck::Value& entry, const Model& model);

[[nodiscard]] std::vector<schema::Key> thermal_source_keys();
/// Likewise for a source.
void check_source_kind(const deck::Value& entry, const Model& model);
/// Reads all of a source but its place and time.
void read_thermal_source(const deck::Value& entry, const Model& model, Source& source);

}  // namespace quintet::read

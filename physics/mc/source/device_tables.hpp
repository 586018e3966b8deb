#pragma once

#include <map>
#include <memory>
#include <vector>

#include "physics/mc/source/device_source.hpp"
#include "physics/mc/source/source_terms.hpp"

namespace quintet::mc {

/// Makes DeviceSources. Their tables lie in an arena, or without one in this object, where the host
/// can sample them.
class SourceTables {
 public:
  explicit SourceTables(TableArena* arena = nullptr) : arena_(arena) {}

  /// `highest_energy` cuts off a spectrum that has no end.
  [[nodiscard]] DeviceSource make(const Model& model, const SourceTerm& source_term,
                                  double highest_energy);

 private:
  template <class T>
  TableView<T> keep(std::vector<T> values);
  DeviceDistribution::Part make_part(const Distribution& law);
  DeviceDistribution make(const Distribution& law);
  DevicePosition make(const PositionLaw& law);

  TableArena* arena_;
  std::vector<std::shared_ptr<const void>> on_host_;
  std::map<const void*, TableView<char>> paths_;  ///< those that several terms share
};

/// The bytes of one copy of the tables of the model's sources that can be large.
[[nodiscard]] double source_table_bytes(const Model& model);

}  // namespace quintet::mc

#pragma once

#include <array>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "physics/common/model.hpp"

/// Values that several sections share, read with the checks that need the rest of the model.
namespace quintet::read {

inline constexpr std::array<const char*, 3> axis_names{"x", "y", "z"};

/// Whether the model's mesh leaves out an axis.
[[nodiscard]] inline bool is_omitted(const Model& model, int axis) {
  return model.has_mesh && !model.grid.active[axis];
}

/// Fails if `map` has a key of an axis, such as `r` or `x_low`, that is of other coordinates than
/// the model's.
void check_coordinates(const deck::Value& map, const Model& model);

void warn(Model& model, const deck::Value& value, const std::string& message);

/// The entry of `map` that has one of `keys`; null if there is none. Fails if there are two.
[[nodiscard]] const deck::Value* at_most_one(const deck::Value& map,
                                             std::initializer_list<std::string_view> keys);

/// The index of the text `name` among `names`, which are those of a `kind` of thing.
[[nodiscard]] int index_of(const deck::Value& name, const std::vector<std::string>& names,
                           const std::string& kind);
[[nodiscard]] std::vector<std::string> material_names(const Model& model);

/// The `name` of an item of a list, or else its path. Fails if it is among `taken`.
[[nodiscard]] std::string unique_name(const deck::Value& item,
                                      const std::vector<std::string>& taken);

/// A list of numbers that must rise.
[[nodiscard]] std::vector<double> rising(const deck::Value& list);

/// Fails unless `list` has an item for each of `groups`.
void check_group_count(const deck::Value& list, int groups);
[[nodiscard]] GroupVector by_group(const deck::Value& list, int groups);

/// A field, which may not use the coordinate of an omitted axis.
[[nodiscard]] Expression field(const deck::Value& value, const Model& model);
[[nodiscard]] bool varies_in_space(const Expression& expression);
/// The items of a list, or the entries of a map, as such fields.
[[nodiscard]] std::vector<Expression> fields(const deck::Value& list, const Model& model);

}  // namespace quintet::read

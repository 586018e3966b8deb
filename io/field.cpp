#include "io/field.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace quintet {

std::vector<std::string> FieldDeclaration::row_names() const {
  if (components.empty()) return {name};
  std::vector<std::string> names = components;
  for (std::string& component : names) component = fmt::format("{}_{}", name, component);
  return names;
}

std::vector<std::string> vector_components() {
  return {"x", "y", "z"};
}

std::vector<std::string> group_components(int groups) {
  std::vector<std::string> names(groups);
  for (int group = 0; group < groups; ++group) names[group] = fmt::format("g{}", group);
  return names;
}

std::vector<std::string> names_of_fields(const std::vector<FieldDeclaration>& fields) {
  std::vector<std::string> names(fields.size());
  std::ranges::transform(fields, names.begin(), &FieldDeclaration::name);
  return names;
}

}  // namespace quintet

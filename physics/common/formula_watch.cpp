#include "physics/common/formula_watch.hpp"

#include <fmt/format.h>

#include <utility>

namespace quintet {

FormulaWatch::FormulaWatch(std::span<const Expression> components) {
  for (std::size_t i = 0; i < components.size(); ++i) {
    if (!components[i].is_constant()) {
      waiting_.push_back({i, components[i].depends_on(Variable::t)});
    } else if (components[i]() != 0) {
      has_acted_ = true;
    }
  }
}

void FormulaWatch::update(const std::function<bool(std::size_t)>& acts) {
  is_updated_ = true;
  for (const Component& component : std::exchange(waiting_, {})) {
    if (acts(component.index)) {
      has_acted_ = true;
    } else {
      waiting_.push_back(component);
    }
  }
  if (has_acted_)
    std::erase_if(waiting_, [](const Component& component) { return !component.depends_on_time; });
}

IdleInput FormulaWatch::finding(const Location& where, const std::string& key) {
  return {key, fmt::format("{}: {}: a formula in it {}", where.text(), key, stayed_zero)};
}

}  // namespace quintet

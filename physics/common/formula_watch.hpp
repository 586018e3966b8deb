#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/expression.hpp"
#include "physics/common/idle_input.hpp"

namespace quintet {

/// Notes whether the formulas of a prescribed scalar or vector, such as a force, have ever been
/// other than zero. It looks at a component only until then, so a sound run pays almost nothing.
///
/// Beside a component that acts, only those that depend on t are watched, since the others may
/// well vanish by symmetry, as the radial field does on an axis.
class FormulaWatch {
 public:
  explicit FormulaWatch(std::span<const Expression> components);

  /// Calls `acts(component)` for each component that has been zero so far. It must return whether
  /// that is now other than zero anywhere, with the same answer on all ranks.
  void update(const std::function<bool(std::size_t)>& acts);
  /// Whether update() has found a component that is not a constant to be zero every time.
  [[nodiscard]] bool is_idle() const { return is_updated_ && !waiting_.empty(); }
  /// The warning for when is_idle(), about the deck's `key`.
  [[nodiscard]] static IdleInput finding(const Location& where, const std::string& key);

 private:
  struct Component {
    std::size_t index = 0;
    bool depends_on_time = false;
  };

  std::vector<Component> waiting_;
  bool has_acted_ = false;  ///< in any component
  bool is_updated_ = false;
};

}  // namespace quintet

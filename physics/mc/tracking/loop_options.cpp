#include "physics/mc/tracking/loop_options.hpp"

#include "core/kokkos.hpp"

namespace quintet::mc {

std::vector<schema::Key> with_loop_keys(std::vector<schema::Key> keys) {
  keys.push_back(schema::defaulted(
      "tracking", schema::choice({"auto", "history", "event"}), "auto",
      "Both give the same histories. `auto` is history on a CPU and event on a GPU."));
  keys.push_back(schema::optional(
      "chunk", schema::integer().at_least(1).at_most(1e8),
      "The particles that a rank tracks at once. By default 2097152 on a GPU; on a CPU, "
      "for each thread, 32768 by history and 2048 by event."));
  return keys;
}

LoopOptions read_loop_options(const deck::Value& section) {
  const std::string& tracking = section["tracking"].text();
  const bool by_event = tracking == "auto" ? gpu_loops : tracking == "event";
  LoopOptions options{.tracking = by_event ? Tracking::event : Tracking::history};
  options.chunk =
      device_is_host ? (by_event ? 2048 : 32768) * std::int64_t{Device().concurrency()} : 1 << 21;
  if (const deck::Value* chunk = section.find("chunk")) options.chunk = chunk->integer();
  return options;
}

}  // namespace quintet::mc

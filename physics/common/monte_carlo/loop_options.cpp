#include "physics/common/monte_carlo/loop_options.hpp"

#include "core/kokkos.hpp"

namespace quintet {

std::int64_t max_event_tracks() {
  // A GPU's loops run on the host only in the `gpu-like` test build.
  if (gpu_loops) return device_is_host ? 256 : 1 << 20;
  // That many tracks for each thread of a CPU.
  return 2048 * std::int64_t{Device().concurrency()};
}

std::vector<schema::Key> with_loop_keys(std::vector<schema::Key> keys) {
  keys.push_back(schema::changeable(
      schema::defaulted("tracking", schema::choice({"auto", "history", "event"}), "auto",
                        "`history` follows each particle from birth to end; `event` advances many "
                        "together, with a kernel for each kind of event. Both give the same "
                        "histories. `auto` is `history`, which is the faster on CPUs and GPUs.")));
  keys.push_back(schema::changeable(
      schema::optional("chunk", schema::integer().at_least(1).at_most(1e8),
                       "The number of particles that a rank tracks at once, before any secondaries "
                       "that they make. It affects only memory and speed. By default 16777216 on a "
                       "GPU, and 32768 for each thread of a CPU.")));
  return keys;
}

LoopOptions read_loop_options(const deck::Value& section) {
  LoopOptions options{
      .tracking = section["tracking"].text() == "event" ? Tracking::event : Tracking::history,
      .chunk = gpu_loops ? 1 << 24 : 32768 * std::int64_t{Device().concurrency()}};
  if (const deck::Value* chunk = section.find("chunk")) options.chunk = chunk->integer();
  return options;
}

}  // namespace quintet

#include "physics/common/monte_carlo/table_arena.hpp"

#include <algorithm>
#include <cstring>

namespace quintet {
namespace {

constexpr std::size_t block_bytes = std::size_t{1} << 18;
constexpr std::size_t alignment = 8;
constexpr std::size_t cache_line = 64;

}  // namespace

const void* TableArena::keep_bytes(const void* values, std::size_t count) {
  if (count == 0) return nullptr;
  bytes_ += static_cast<double>(count);
  if (!Kokkos::is_initialized()) return nullptr;
  // A large table gets a block of its own and is copied at once. Small ones are gathered on the
  // host in `staged_`, until sync_to_device() copies them to the block that they share.
  if (count > block_bytes / 8) {
    const Array1<char> block = take(count);
    copy_to_device(Array1<char>(block.data(), count), {static_cast<const char*>(values), count});
    return block.data();
  }
  if (staged_.size() + count > shared_block_.size()) {
    sync_to_device();
    staged_.clear();
    shared_block_ = take(block_bytes);
  }
  const std::size_t start = staged_.size();
  staged_.resize(start + (count + alignment - 1) / alignment * alignment);
  std::memcpy(&staged_[start], values, count);
  return shared_block_.data() + start;
}

Array1<char> TableArena::take(std::size_t count) {
  count = (count + cache_line - 1) / cache_line * cache_line;
  if (blocks_.empty() || taken_ + count > blocks_.back().size()) {
    // Tables are read at random, so on a CPU they gain much from huge pages, which only large
    // allocations get. What is not used of one is never touched, and takes no memory.
    constexpr std::size_t large = std::size_t{1} << 25;
    const bool wants_huge_pages = !gpu_loops && bytes_ > 4 * block_bytes;
    blocks_.push_back(uninitialised<Array1<char>>(
        "monte_carlo::tables", wants_huge_pages ? std::max(count, large) : count));
    taken_ = 0;
  }
  taken_ += count;
  return Array1<char>(blocks_.back().data() + taken_ - count, count);
}

void TableArena::sync_to_device() {
  if (!staged_.empty()) copy_to_device(Array1<char>(shared_block_.data(), staged_.size()), staged_);
}

}  // namespace quintet

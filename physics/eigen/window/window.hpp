#pragma once

#include "physics/eigen/solvers/distribution.hpp"

namespace quintet::eigen {

/// Neighbouring entries of a vector, by their global indices.
struct Extent {
  std::int64_t first;
  std::int64_t count;
};

/// The extents of a vector that this rank works on, laid end to end in single precision, and the
/// messages that join them to their owners. They may overlap. All but size() is collective.
class Window {
 public:
  Window(const Communicator& world, const Distribution& distribution,
         const std::vector<Extent>& extents);

  [[nodiscard]] std::int64_t size() const { return size_; }

  /// Fills size() values on the device from `x`.
  void gather(const Vector& x, float* values) const;
  /// Adds size() values from `offset` in each row of `copies` to the owners' `y`, and clears them.
  /// The order of the sums is fixed.
  void add_back(const Array2<float>& copies, std::int64_t offset, const Vector& y) const;

  /// Values that travel together, by their places nearer to their owner and further from it.
  struct Move {
    std::int64_t near;
    std::int64_t far;
    int count;
  };
  /// Those of different groups do not overlap on the near side.
  struct Moves {
    Array1<Move> moves;
    Array1<std::int64_t> first;  ///< by group, and one past the last
  };

 private:
  /// The entries that other ranks own, or want.
  struct Wire {
    Moves moves;
    Array1<float> values;
    std::vector<int> counts;  ///< by rank
  };

  void transfer(const Wire& from, const Wire& to) const;

  Communicator world_;
  std::int64_t size_ = 0;
  Moves own_;
  Wire lent_;
  Wire borrowed_;
};

}  // namespace quintet::eigen

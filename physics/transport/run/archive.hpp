#pragma once

#include <functional>
#include <string>

#include "io/checkpoint.hpp"
#include "physics/transport/discretisation.hpp"

namespace quintet::transport {

/// Writes a solver's state to a checkpoint or reads it back, so that one list of calls does both.
/// Arrays are stored by global cell and without padding, whatever the ranks and the SIMD width.
class Archive {
 public:
  Archive(const Discretisation& space, CheckpointWriter& writer)
      : space_(&space), writer_(&writer) {}
  Archive(const Discretisation& space, const CheckpointReader& reader)
      : space_(&space), reader_(&reader) {}

  [[nodiscard]] bool reading() const { return reader_ != nullptr; }

  /// Values that are the same on all ranks.
  void list(const std::string& name, std::vector<double>& values);
  void numbers(const std::string& name, const std::vector<double*>& places);
  /// (row, cell)
  void cell_rows(const std::string& name, const Array2<double>& rows);
  /// The moments and the lagged faces.
  void state(const Vector& state);
  void angular_flux(const Array3<double>& flux);

 private:
  /// An array of `rows` x the cells of `box` x `inner` values, within a grid of `extents`.
  struct Part {
    int rows;
    IndexBox box;
    Index3 extents;
    int inner;
  };
  /// Where the value (row, cell, inner index) lies in memory.
  using Place = std::function<std::size_t(int, std::int64_t, int)>;

  void array(const std::string& name, const Part& part, const Vector& memory, const Place& place);
  void lagged_face(const Vector& state, int axis, int side);

  const Discretisation* space_;
  CheckpointWriter* writer_ = nullptr;
  const CheckpointReader* reader_ = nullptr;
};

}  // namespace quintet::transport

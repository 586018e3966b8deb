#pragma once

#include <string>

#include "core/linear/vector.hpp"
#include "core/pack.hpp"

namespace quintet::transport {

/// The parts of the vector that the iterations work on: the moments of the flux, the angular flux
/// entering through lagged faces, and 1/k. Padding is zero. The views returned own nothing.
class StateLayout {
 public:
  StateLayout(std::int64_t cells, int groups, int moments, std::size_t lagged_values);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] int groups() const { return groups_; }
  /// The rows of one moment, with their padding.
  [[nodiscard]] static int rows_of(int groups, int moments) {
    return moments > 1 && groups % 8 == 0 ? groups + 1 : groups;
  }
  [[nodiscard]] int rows() const { return rows_; }
  [[nodiscard]] std::int64_t cells() const { return cells_; }
  /// The length of a row of cells, with its padding.
  [[nodiscard]] std::int64_t stride() const { return stride_; }

  /// A new array of zeros shaped as moments(), but with `count` moments.
  [[nodiscard]] Array3<double> make_moments(const std::string& label, int count) const {
    return Array3<double>(label, count, rows_, stride_);
  }
  /// (moment, group, cell)
  [[nodiscard]] Array3<double> moments(const Vector& state) const {
    return Array3<double>(state.data(), moments_, rows_, stride_);
  }
  /// (group, cell), of a state or of any array that starts as one does.
  template <class View>
  [[nodiscard]] Array2<double> scalar_flux(const View& state) const {
    return Array2<double>(state.data(), groups_, stride_);
  }
  /// In an order and a scale that the discretisation chooses.
  [[nodiscard]] Vector lagged(const Vector& state) const {
    return Vector(state.data() + stride_ * rows_ * moments_, lagged_values_);
  }
  /// One value, the same on all ranks. It is zero in a residual.
  [[nodiscard]] Vector inverse_k(const Vector& state) const {
    return Vector(state.data() + size_ - 1, 1);
  }
  /// 1/k with the padding before it, which no sweep writes.
  [[nodiscard]] Vector tail(const Vector& state) const {
    return Vector(state.data() + size_ - pack_width, pack_width);
  }

 private:
  int groups_;
  int moments_;
  int rows_;
  std::int64_t cells_;
  std::int64_t stride_;
  std::size_t lagged_values_;
  std::size_t size_;
};

}  // namespace quintet::transport

#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

namespace quintet {

struct Interpolant;

/// A function of one to three arguments, given by its values on a rectilinear grid: an entry of a
/// deck's `tables`. It owns the arrays that an Interpolant (core/interpolant.hpp) reads.
class TabulatedFunction {
 public:
  /// The points of each axis must be finite, and rise or fall strictly. `values` has the last axis
  /// fastest. A logarithmic table keeps the logarithms of both, so they must be positive, and its
  /// Interpolant relates the logarithms.
  TabulatedFunction(std::vector<std::vector<double>> axes, std::vector<double> values,
                    bool is_logarithmic);
  TabulatedFunction(const TabulatedFunction&) = delete;
  TabulatedFunction& operator=(const TabulatedFunction&) = delete;
  ~TabulatedFunction();

  [[nodiscard]] std::size_t arguments() const;
  [[nodiscard]] bool is_logarithmic() const { return is_logarithmic_; }
  /// The least and the greatest point of an argument, which are both zero if it has only one.
  [[nodiscard]] std::array<double, 2> range(std::size_t argument) const;
  /// The memory that it takes.
  [[nodiscard]] double bytes() const;
  [[nodiscard]] const Interpolant* on_host() const;
  /// The first call copies the table to the device, where it stays. Only the main thread may call
  /// this.
  [[nodiscard]] const Interpolant* on_device() const;

  [[nodiscard]] bool operator==(const TabulatedFunction& other) const;

 private:
  struct Arrays;

  std::unique_ptr<Arrays> arrays_;
  bool is_logarithmic_;
};

}  // namespace quintet

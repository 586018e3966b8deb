#include "core/tabulated_function.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>

#include "core/interpolant.hpp"

namespace quintet {
namespace {

/// An axis with its buckets.
struct IndexedAxis {
  InterpolationAxis axis;
  std::vector<std::int64_t> start_of_bucket;
};

IndexedAxis index_points(const std::vector<double>& points, bool is_by_exponent) {
  // With two buckets to an interval, evenly spaced points never share one.
  constexpr std::int64_t max_buckets = 1 << 20;
  const std::int64_t buckets = std::min(2 * std::ssize(points), max_buckets);
  InterpolationAxis axis{.points = points.data(),
                         .intervals = std::ssize(points) - 1,
                         .is_by_exponent = is_by_exponent,
                         .first = points.front(),
                         .last = points.back()};
  axis.origin = axis.key(points.front());
  axis.buckets_per_key = static_cast<double>(buckets) / (axis.key(points.back()) - axis.origin);
  if (!std::isnormal(axis.buckets_per_key)) axis.buckets_per_key = 0;
  std::vector<std::int64_t> starts(buckets + 1);
  std::int64_t next = 0;
  for (std::int64_t bucket = 0; bucket <= buckets; ++bucket) {
    const std::int64_t first = next;
    starts[bucket] = std::clamp<std::int64_t>(first - 1, 0, axis.intervals - 1);
    while (next <= axis.intervals && axis.bucket(points[next]) == bucket) ++next;
    const auto step = std::bit_floor(static_cast<std::uint64_t>(next - first));
    axis.first_step = std::max(axis.first_step, static_cast<std::int64_t>(step));
  }
  return {axis, std::move(starts)};
}

/// Chooses the kind of bucket that leaves the shorter bisection.
IndexedAxis index_points(const std::vector<double>& points) {
  IndexedAxis even = index_points(points, /*is_by_exponent=*/false);
  if (even.axis.first_step == 1 || points.front() <= 0) return even;
  IndexedAxis by_exponent = index_points(points, /*is_by_exponent=*/true);
  return std::move(by_exponent.axis.first_step < even.axis.first_step ? by_exponent : even);
}

void take_logarithms(std::vector<double>& numbers) {
  for (double& number : numbers) number = std::log(number);
}

}  // namespace

struct TabulatedFunction::Arrays {
  std::vector<std::vector<double>> points;
  std::vector<std::vector<std::int64_t>> start_of_bucket;
  std::vector<double> values;
  Interpolant interpolant;

  std::vector<Array1<double>> device_numbers;
  std::vector<Array1<std::int64_t>> device_buckets;
  Array1<Interpolant> device_interpolant;
};

TabulatedFunction::TabulatedFunction(std::vector<std::vector<double>> axes,
                                     std::vector<double> values, bool is_logarithmic)
    : arrays_(std::make_unique<Arrays>()), is_logarithmic_(is_logarithmic) {
  assert(!axes.empty() && axes.size() <= 3);
  Arrays& own = *arrays_;
  own.points = std::move(axes);
  own.values = std::move(values);
  own.start_of_bucket.resize(own.points.size());
  if (is_logarithmic) {
    std::ranges::for_each(own.points, take_logarithms);
    take_logarithms(own.values);
  }
  own.interpolant.values = own.values.data();
  std::int64_t stride = std::ssize(own.values);
  for (std::size_t i = 0; i < own.points.size(); ++i) {
    std::vector<double>& points = own.points[i];
    stride /= std::ssize(points);
    std::int64_t own_stride = stride;
    if (points.size() == 1) {
      // A lone point becomes an interval with the same value at both ends.
      points = {0, 1};
      own_stride = 0;
    } else if (points.front() > points.back()) {
      std::ranges::reverse(points);
      own.interpolant.values += (std::ssize(points) - 1) * stride;
      own_stride = -stride;
    }
    auto [axis, starts] = index_points(points);
    own.start_of_bucket[i] = std::move(starts);
    axis.start_of_bucket = own.start_of_bucket[i].data();
    axis.stride = own_stride;
    own.interpolant.axes.at(i) = axis;
  }
  assert(stride == 1);
}

TabulatedFunction::~TabulatedFunction() = default;

std::size_t TabulatedFunction::arguments() const {
  return arrays_->points.size();
}

std::array<double, 2> TabulatedFunction::range(std::size_t argument) const {
  const InterpolationAxis& axis = arrays_->interpolant.axes.at(argument);
  if (axis.stride == 0) return {};
  return is_logarithmic_ ? std::array{std::exp(axis.first), std::exp(axis.last)}
                         : std::array{axis.first, axis.last};
}

double TabulatedFunction::bytes() const {
  std::size_t words = arrays_->values.size();
  for (std::size_t i = 0; i < arguments(); ++i)
    words += arrays_->points[i].size() + arrays_->start_of_bucket[i].size();
  return static_cast<double>(words * sizeof(double));
}

const Interpolant* TabulatedFunction::on_host() const {
  return &arrays_->interpolant;
}

const Interpolant* TabulatedFunction::on_device() const {
  if constexpr (!gpu_loops) return on_host();
  Arrays& own = *arrays_;
  if (own.device_interpolant.size() == 0) {
    const auto upload = [](auto& kept, const auto& numbers) {
      return kept.emplace_back(to_device("core::table", numbers)).data();
    };
    Interpolant copy = own.interpolant;
    copy.values = upload(own.device_numbers, own.values) + (copy.values - own.values.data());
    for (std::size_t i = 0; i < arguments(); ++i) {
      copy.axes.at(i).points = upload(own.device_numbers, own.points[i]);
      copy.axes.at(i).start_of_bucket = upload(own.device_buckets, own.start_of_bucket[i]);
    }
    own.device_interpolant = to_device("core::table", std::vector{copy});
  }
  return own.device_interpolant.data();
}

bool TabulatedFunction::operator==(const TabulatedFunction& other) const {
  const auto strides = [](const TabulatedFunction& table) {
    const auto& [first, second, third] = table.on_host()->axes;
    return std::array{first.stride, second.stride, third.stride};
  };
  return this == &other ||
         (is_logarithmic_ == other.is_logarithmic_ && strides(*this) == strides(other) &&
          arrays_->points == other.arrays_->points && arrays_->values == other.arrays_->values);
}

}  // namespace quintet

#include "physics/transport/stepping/forcing.hpp"

#include <algorithm>
#include <cmath>
#include <queue>

#include "physics/common/read/values.hpp"

namespace quintet::transport {
namespace {

/// The most intervals that one search of a signal looks at. Bounds that do not tighten, as beside a
/// pole, would otherwise hold it for ever.
constexpr int most_intervals = 4000;

Box bounds_of_mesh(const Model& model) {
  Box box;
  for (int axis = 0; axis < 3; ++axis) {
    box.low[axis] = model.grid.edges[axis].front();
    box.high[axis] = model.grid.edges[axis].back();
  }
  return box;
}

/// Every combination of five places along each axis that the expression depends on.
std::vector<Vector3> probes_in(const Box& box, const Expression& expression) {
  std::vector<Vector3> probes{box.centre()};
  for (int axis = 0; axis < 3; ++axis) {
    if (!expression.depends_on(static_cast<Variable>(axis)) || !(box.width(axis) > 0)) continue;
    for (Vector3 probe : std::vector(probes)) {
      for (const double fraction : {0.01, 0.27, 0.73, 0.99}) {
        probe[axis] = box.low[axis] + fraction * box.width(axis);
        probes.push_back(probe);
      }
    }
  }
  return probes;
}

}  // namespace

double Forcing::Signal::at(double time) const {
  const double value = expression({place[0], place[1], place[2], time});
  return std::isfinite(value) ? value : 0;
}

Interval Forcing::Signal::over(const Interval& times) const {
  return range_of(expression,
                  {{{place[0], place[0]}, {place[1], place[1]}, {place[2], place[2]}, times}});
}

double Forcing::Signal::allowance(double a, double b) const {
  return relative * std::max(std::abs(a), std::abs(b)) + absolute;
}

/// Branch and bound, to within a factor of two.
double Forcing::Signal::peak_time() const {
  std::priority_queue<std::array<double, 3>> open;  // a bound of the magnitude, and its interval
  double best = span.middle();
  open.push({unbounded, span.low, span.high});
  for (int n = 0; n < most_intervals && open.top()[0] > 2 * std::abs(at(best)); ++n) {
    const Interval whole{open.top()[1], open.top()[2]};
    open.pop();
    for (const Interval half :
         {Interval{whole.low, whole.middle()}, {whole.middle(), whole.high}}) {
      if (std::abs(at(half.middle())) > std::abs(at(best))) best = half.middle();
      const Interval range = over(half);
      const bool is_spent = half.width() < resolution(half.high);
      open.push({is_spent ? 0 : std::max(-range.low, range.high), half.low, half.high});
    }
  }
  return best;
}

/// Halves the interval, earliest part first, until the bounds of each part lie along the line.
double Forcing::Signal::departure(double before, const Interval& ahead) const {
  const double start = at(ahead.low);
  const double slope = before < ahead.low ? (start - at(before)) / (ahead.low - before) : 0;
  const double allowed = allowance(start, at(before));
  const auto line = [&](double time) { return start + slope * (time - ahead.low); };
  std::vector<Interval> open{ahead};
  for (int n = 0; !open.empty(); ++n) {
    const Interval part = open.back();
    open.pop_back();
    const double offset = std::abs(at(part.high) - line(part.high));
    if (offset <= allowed) {
      const Interval range = over(part);
      const auto [least, most] = std::minmax({line(part.low), line(part.high)});
      if (n > most_intervals || (range.low >= least - allowed && range.high <= most + allowed))
        continue;
    }
    // The end of a step need be exact only at a jump.
    const bool is_spent = part.width() < resolution(part.high) / 8;
    if (offset > allowed && (is_spent || over(part).width() < allowed / 8)) return part.high;
    if (is_spent) continue;
    open.push_back({part.middle(), part.high});
    open.push_back({part.low, part.middle()});
  }
  return ahead.high;
}

Forcing::Forcing(const Model& model, const Options& options) {
  const TimeOptions& time = model.time.value();
  // A run that gives no end has a number of steps, which are about as long as the first.
  const Interval whole{0, time.end ? *time.end
                                   : static_cast<double>(time.steps.value_or(1)) *
                                         (time.step ? time.step->length(0) : 0)};
  if (options.reactivity.depends_on(Variable::t)) {
    Signal reactivity{.expression = options.reactivity, .span = whole, .relative = 3e-3};
    reactivity.absolute = std::min(1e-5, 3e-3 * std::abs(reactivity.at(reactivity.peak_time())));
    signals_.push_back(reactivity);
  }
  const Box mesh = bounds_of_mesh(model);
  for (const Source& source : model.sources) {
    const Interval span{std::max(source.start, 0.0), std::min(source.end, whole.high)};
    if (!(span.width() > 0)) continue;
    switches_.insert(switches_.end(), {source.start, source.end});
    if (span.width() < whole.width()) peak_times_.push_back(span.middle());
    for (const Expression& strength : source.strength)
      add_factors(strength, source.shape.bounding_box().intersection(mesh), span);
  }
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    Box side = mesh;
    side.low[axis] = side.high[axis] = face % 2 == 0 ? mesh.low[axis] : mesh.high[axis];
    for (const Expression& flux : model.boundaries[axis][face % 2].flux)
      add_factors(flux, side, whole);
  }
  for (const auto& [surface, boundary] : model.surface_boundaries) {
    for (const Expression& flux : boundary.flux) add_factors(flux, mesh, whole);
  }
}

/// The factors of a product are followed separately, as most are shared by all groups and places.
void Forcing::add_factors(const Expression& expression, const Box& bounds, const Interval& span) {
  if (!expression.depends_on(Variable::t)) return;
  const std::vector<Expression> operands = operands_of(expression);
  const Operation last = expression.code().back().operation;
  const auto in_time = [](const Expression& each) { return each.depends_on(Variable::t); };
  if ((last == Operation::multiply && std::ranges::count_if(operands, in_time) == 1) ||
      (last == Operation::divide && !in_time(operands[1]))) {
    add_factors(*std::ranges::find_if(operands, in_time), bounds, span);
    return;
  }
  for (const Vector3& probe : probes_in(bounds, expression)) add_signal(expression, probe, span);
  if (read::varies_in_space(expression)) add_parts_in_time(expression, span);
}

/// A source may be zero at every probe, so its greatest parts that depend on t alone count too.
void Forcing::add_parts_in_time(const Expression& expression, const Interval& span) {
  if (!expression.depends_on(Variable::t)) return;
  if (!read::varies_in_space(expression)) return add_signal(expression, {}, span);
  for (const Expression& operand : operands_of(expression)) add_parts_in_time(operand, span);
}

void Forcing::add_signal(const Expression& expression, const Vector3& place, const Interval& span) {
  const auto is_same = [&](const Signal& other) {
    return other.place == place && other.span.low == span.low && other.span.high == span.high &&
           std::ranges::equal(other.expression.code(), expression.code());
  };
  if (std::ranges::any_of(signals_, is_same)) return;
  Signal signal{expression, place, span, /*relative=*/0.01};
  const double time = signal.peak_time();
  signal.absolute = 1e-7 * std::abs(signal.at(time));
  if (signal.absolute == 0) return;
  signals_.push_back(signal);
  constexpr std::size_t most_peak_times = 16;
  if (peak_times_.size() < most_peak_times && std::ranges::count(peak_times_, time) == 0)
    peak_times_.push_back(time);
}

bool Forcing::jumps_at(double time) const {
  const double margin = resolution(time);
  const auto is_now = [&](double other) { return std::abs(other - time) <= margin; };
  return std::ranges::any_of(switches_, is_now) ||
         std::ranges::any_of(signals_, [&](const Signal& signal) {
           if (time < signal.span.low || time > signal.span.high) return false;
           const double before = signal.at(time - margin);
           const double after = signal.at(time + margin);
           return std::abs(after - before) > signal.allowance(before, after) / 2;
         });
}

double Forcing::next_departure(double before, double now, double limit) const {
  // Each time is taken just after any jump at it.
  before += resolution(before);
  now += resolution(now);
  for (const double time : switches_) {
    if (time > now) limit = std::min(limit, time);
  }
  for (const Signal& signal : signals_) {
    if (signal.span.low <= now && now < std::min(signal.span.high, limit))
      limit = signal.departure(before, {now, limit});
  }
  return limit;
}

}  // namespace quintet::transport

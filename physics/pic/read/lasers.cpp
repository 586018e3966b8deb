#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "io/grid_axes.hpp"
#include "physics/common/new_input.hpp"
#include "physics/common/read/values.hpp"
#include "physics/pic/read/sections.hpp"

// The schema and the reader of `pic.lasers`, which turn each entry into a GaussianBeam and its
// injection plane.

namespace quintet::pic::sections {
namespace {

using deck::Value;
using std::numbers::pi;
namespace is = dimensions;

/// Returns the solver's axis for a name that starts with x, y or z, such as "x_low".
int axis_named(const std::string& name, const Value& where, const SolverFrame& frame) {
  const int axis = frame.solver_axis(name[0] - 'x');
  if (axis >= frame.dimensions)
    where.fail(fmt::format("the mesh has no {} axis; choose one that it has", name[0]));
  return axis;
}

/// Sets the injection plane. Returns the sign of the inward normal if the plane is a face, else
/// zero.
int read_plane(const Value& entry, const Options& options, Laser& laser) {
  const SolverFrame& frame = options.frame;
  const Value* place = read::at_most_one(entry, {"face", "plane"});
  if (place == nullptr)
    entry.fail("needs a `face`, such as x_low, or a `plane`, such as {x: 2 um}");
  if (place->key() == "face") {
    laser.axis = axis_named(place->text(), *place, frame);
    const int side = place->text().ends_with("low") ? 0 : 1;
    if (options.faces[laser.axis][side].fields != FaceBoundary::Fields::absorb) {
      place->fail(
          "light enters only through a face that absorbs fields; change `boundaries`, or use "
          "`plane`");
    }
    laser.node = side * frame.domain.extent(laser.axis);
    return 1 - 2 * side;
  }
  if (place->size() != 1) place->fail("give one coordinate, such as {x: 2 um}");
  const Value& coordinate = place->at(0);
  laser.axis = axis_named(coordinate.key(), coordinate, frame);
  const double node =
      std::round((coordinate.number() - frame.corner[laser.axis]) / frame.cell_size[laser.axis]);
  if (node < 1 || node >= frame.domain.extent(laser.axis))
    coordinate.fail("must lie a cell or more inside the mesh; at its edge, use `face`");
  laser.node = static_cast<int>(node);
  return 0;
}

Vector3 unit_vector(const Vector3& vector, const Value& origin, const std::string& complaint) {
  const double size = std::sqrt(dot(vector, vector));
  if (!(size > 1e-6)) origin.fail(complaint);
  return (1 / size) * vector;
}

Vector3 read_unit_vector(const Value& list, const SolverFrame& frame) {
  const std::vector<double> parts = list.numbers();
  const double size = std::hypot(parts[0], parts[1], parts[2]);
  if (size == 0) list.fail("must not be zero");
  return frame.from_deck(Vector3{parts[0] / size, parts[1] / size, parts[2] / size});
}

/// `axis` is the normal of the injection plane, and `inward` is the result of read_plane().
Vector3 read_direction(const Value& entry, const Options& options, int axis, int inward) {
  const SolverFrame& frame = options.frame;
  Vector3 direction{};
  direction[axis] = inward < 0 ? -1 : 1;
  const Value* given = read::at_most_one(entry, {"direction", "angle"});
  if (given == nullptr) return direction;
  if (given->key() == "direction") {
    direction = read_unit_vector(*given, frame);
  } else if (given->number() != 0) {
    std::vector<int> others = active_axes(options.model->grid);
    std::erase(others, frame.deck_axis(axis));
    if (others.empty()) given->fail("a 1D mesh has no room for an angle; remove it");
    if (std::abs(given->number()) >= pi / 2)
      given->fail("is in radians unless it has a unit, and must be below 90 deg");
    direction[axis] *= std::cos(given->number());
    direction[frame.solver_axis(others.front())] = std::sin(given->number());
  }
  for (int omitted = frame.dimensions; omitted < 3; ++omitted) {
    if (direction[omitted] != 0) given->fail("must have no part along an axis that the mesh omits");
  }
  // The beam must be at least 0.05 rad, about 3 degrees, from grazing the plane.
  if ((inward == 0 ? std::abs(direction[axis]) : inward * direction[axis]) < 0.05) {
    given->fail("must point through the plane, and from a face into the mesh");
  }
  return direction;
}

/// Returns the peak field in V/m of a linearly polarised wave with the laser's intensity.
double read_peak_field(const Value& entry, const GaussianBeam& beam) {
  const Value* size = read::at_most_one(entry, {"a0", "pulse_energy", "intensity"});
  if (size == nullptr) entry.fail("needs `a0`, `pulse_energy` or `intensity`");
  if (size->key() == "a0")
    return size->number() * si::electron_rest_energy * beam.wavenumber / si::elementary_charge;
  double intensity = size->number();
  if (size->key() == "pulse_energy") {
    if (beam.inverse_waist == 0) size->fail("needs a `waist`");
    // The effective area and duration of a Gaussian intensity turn the energy into its peak.
    const double area = pi / 2 / (beam.inverse_waist * beam.inverse_waist);
    intensity /= area * std::sqrt(pi / 2) * beam.duration / si::light_speed;
  }
  return std::sqrt(2 * intensity / (si::permittivity * si::light_speed));
}

void set_polarization(const Value& entry, const SolverFrame& frame, double field, Laser& laser) {
  GaussianBeam& beam = laser.beam;
  const Value* given = entry.find("polarization");
  Vector3 axis{};
  axis[frame.dimensions == 2 ? 2 : (laser.axis + 1) % 3] = 1;
  if (given != nullptr) axis = read_unit_vector(*given, frame);
  axis = unit_vector(axis - dot(axis, beam.direction) * beam.direction,
                     given != nullptr ? *given : entry,
                     "light is polarised across its direction, not along it");
  const double ellipticity = entry["ellipticity"].number();
  beam.major = (field / frame.electric_unit() / std::hypot(1, ellipticity)) * axis;
  beam.minor = ellipticity * cross(beam.direction, beam.major);
}

/// A pulse crosses its plane within the time `reach` of `peak_time`, both in s.
struct PulseTiming {
  double peak_time = 0;
  double reach = 0;
};

PulseTiming timing_of(const Value& entry, const Laser& laser) {
  const GaussianBeam& beam = laser.beam;
  const double fwhm = entry["duration_fwhm"].number();
  // An oblique pulse meets one side of the plane early, and the other late. `tilt` is the tangent
  // of the angle of incidence, and `lead` is the head start, in s, two waists from the beam's axis.
  const double cosine = beam.direction[laser.axis];
  const double tilt = std::sqrt(1 / (cosine * cosine) - 1);
  const double lead =
      beam.inverse_waist > 0 ? 2 * tilt / (beam.inverse_waist * si::light_speed) : 0;
  // At 1.5 full widths from its peak, the intensity is 0.2% of the peak's.
  return {entry.has("peak_time") ? entry["peak_time"].number() : 2.5 * fwhm + lead,
          std::hypot(1.5 * fwhm, lead)};
}

/// Warns if the start of the run cuts the pulse off.
void check_timing(const Value& entry, const Laser& laser, Options& options) {
  const auto [peak_time, reach] = timing_of(entry, laser);
  // At twice its reach from the peak, the intensity is 1e-11 of the peak's.
  if (options.warn_if_late(entry, "by its `peak_time`, the pulse arrives", peak_time - 2 * reach,
                           "it never acts"))
    return;
  if (peak_time < -2 * reach) {
    options.warn(entry["peak_time"],
                 fmt::format("the pulse has passed before the run starts at "
                             "t = 0, so it never acts; make this {:.3g} s or more",
                             reach));
  } else if (peak_time < reach) {
    options.warn(entry["peak_time"], fmt::format("the pulse is already strong at t = 0, so its "
                                                 "front is cut off; make this {:.3g} s or more",
                                                 reach));
  }
}

/// Warns if the beam misses its injection plane, or if its focus is so far away that almost none of
/// it passes through the mesh.
void check_aim(const Value& entry, const Laser& laser, double plane, Options& options) {
  const GaussianBeam& beam = laser.beam;
  if (!entry.has("focus") || beam.inverse_waist == 0) return;
  const SolverFrame& frame = options.frame;
  const double distance = (plane - beam.focus[laser.axis]) / beam.direction[laser.axis];
  // The beam widens by this factor between its focus and the plane.
  const double widening =
      std::hypot(1, 2 * distance * beam.inverse_waist * beam.inverse_waist / beam.wavenumber);
  // Four radii from the beam's axis, the intensity is 1e-14 of that on it.
  const double reach = 4 * widening / (beam.inverse_waist * std::abs(beam.direction[laser.axis]));
  bool misses = frame.dimensions > 1 && widening > 1e3;
  for (int axis = 0; axis < frame.dimensions; ++axis) {
    if (axis == laser.axis || (options.window && axis == frame.window_axis)) continue;
    const double centre = beam.focus[axis] + distance * beam.direction[axis] - frame.corner[axis];
    misses = misses || centre < -reach ||
             centre > frame.domain.extent(axis) * frame.cell_size[axis] + reach;
  }
  if (misses) {
    options.warn(entry["focus"],
                 "is so far off that almost no light enters the mesh; a bare number is in m");
  }
}

void check_scales(const Value& entry, const GaussianBeam& beam, Options& options) {
  const SolverFrame& frame = options.frame;
  const Value& wavelength = entry["wavelength"];
  double widest = 0;
  double longest = 0;
  for (int axis = 0; axis < frame.dimensions; ++axis) {
    widest = std::max(widest, std::abs(beam.direction[axis]) * frame.cell_size[axis]);
    longest = std::max(longest, frame.domain.extent(axis) * frame.cell_size[axis]);
  }
  // The limit is just below 16, so that rounding does not warn about exactly 16 cells.
  if (const double cells = wavelength.number() / widest; cells < 15.99) {
    options.warn(wavelength, fmt::format("the laser wavelength is under-resolved, with {:.3g} "
                                         "cells; use 16 or more, or the pulse will lag",
                                         cells));
  }
  if (wavelength.number() > 100 * longest)
    options.warn(wavelength, "is far longer than the mesh; a bare number is in m");
  // A waist is often far wider than a thin mesh, but no focus is wider than a few centimetres.
  if (entry.has("waist") && entry["waist"].number() > std::max(100 * longest, 0.05))
    options.warn(entry["waist"], "is far wider than the mesh; a bare number is in m");
  if (beam.duration * beam.wavenumber > 1e9)
    options.warn(entry["duration_fwhm"], "is many millions of periods; a bare number is in s");
  if (std::abs(beam.phase) > 2 * pi + 1e-9)
    options.warn(entry["phase"], "is in radians unless it has a unit, such as deg");
  if (frame.dimensions > 1 && beam.inverse_waist * wavelength.number() > 1) {
    options.warn(entry["waist"],
                 "is below a wavelength, where the paraxial beam that Quintet launches is inexact");
  }
}

}  // namespace

schema::Schema laser_schema() {
  using schema::defaulted, schema::list, schema::map, schema::number, schema::optional,
      schema::required;
  const schema::Schema length = number(is::length);
  return map({
      optional("name", schema::text(), "A name by which an override can refer to this laser."),
      optional("face", schema::choice({"x_low", "x_high", "y_low", "y_high", "z_low", "z_high"}),
               "The absorbing face through which the laser enters."),
      optional(
          "plane",
          map({optional("x", length, "The position of a plane normal to x."),
               optional("y", length, "The position of a plane normal to y."),
               optional("z", length, "The position of a plane normal to z.")}),
          "In place of `face`, a plane inside the mesh that emits the laser in one direction."),
      required("wavelength", length.above(0), "The wavelength in vacuum."),
      optional("a0", number().at_least(0),
               "The normalised amplitude e E / (m c omega) at the focus, for linear polarisation "
               "with the same intensity."),
      optional("pulse_energy", number(is::energy).at_least(0),
               "The pulse's energy as a round beam in three dimensions, even on a 1D or 2D mesh."),
      optional("intensity", number(is::energy / is::time / is::area).at_least(0),
               "The peak intensity at the focus, averaged over a cycle."),
      optional(
          "waist", length.above(0),
          "The radius at which the field falls to 1/e, at the focus; a plane wave if left out."),
      required("duration_fwhm", number(is::time).above(0),
               "The full width at half maximum in time of the Gaussian intensity."),
      optional("peak_time", number(is::time),
               "When the peak passes the face or plane; by default 2.5 durations, and more at an "
               "angle."),
      optional("focus", list(length).size(1, 3),
               "The position of the focus along the mesh's axes; by default the middle of the face "
               "or plane."),
      optional("angle", number(),
               "The angle of incidence, from the plane's normal toward the first other axis of the "
               "mesh."),
      optional("direction", list(number()).size(3),
               "The direction of propagation, in place of `angle`. By default it points into the "
               "mesh from a face, or along the positive normal of a plane."),
      optional("polarization", list(number()).size(3),
               "The direction of E, or of its major axis. By default it points out of a 2D mesh, "
               "and else along the next axis after the normal."),
      defaulted("ellipticity", number().at_least(-1).at_most(1), "0",
                "The minor over the major axis of the polarisation: 0 is linear, and 1 circular. "
                "Above 0, E turns in a right-handed way about the direction."),
      defaulted(
          "phase", number(), "0",
          "The carrier-envelope phase at the focus. With 0, E is largest at the pulse's peak."),
  });
}

Laser read_laser(const Value& entry, Options& options) {
  const SolverFrame& frame = options.frame;
  Laser laser;
  const int inward = read_plane(entry, options, laser);
  const int normal = laser.axis;
  const double plane = frame.corner[normal] + laser.node * frame.cell_size[normal];
  const double fwhm = entry["duration_fwhm"].number();

  GaussianBeam& beam = laser.beam;
  beam.direction = read_direction(entry, options, normal, inward);
  beam.transverse_axes = frame.dimensions - 1;
  beam.wavenumber = 2 * pi / entry["wavelength"].number();
  beam.inverse_waist = entry.has("waist") ? 1 / entry["waist"].number() : 0;
  // From the intensity's full width at half maximum to the field's 1/e half width, times c.
  beam.duration = si::light_speed * fwhm / std::sqrt(2 * std::numbers::ln2);
  beam.phase = entry["phase"].number();
  for (int axis = 0; axis < frame.dimensions; ++axis) {
    beam.focus[axis] = axis == normal ? plane
                                      : frame.corner[axis] +
                                            0.5 * frame.domain.extent(axis) * frame.cell_size[axis];
  }
  if (entry.has("focus")) beam.focus = read_point(entry["focus"], options);
  const double peak_time = timing_of(entry, laser).peak_time;
  beam.focus_time =
      si::light_speed * peak_time + (beam.focus[normal] - plane) / beam.direction[normal];

  const double field = read_peak_field(entry, beam);
  set_polarization(entry, frame, field, laser);

  check_timing(entry, laser, options);
  if (field == 0) options.warn(entry, "has zero strength, so it never acts");
  check_aim(entry, laser, plane, options);
  check_scales(entry, beam, options);
  return laser;
}

void fit_window_to_lasers(const Value& section, Options& options) {
  const SolverFrame& frame = options.frame;
  const double cell = frame.cell_size[frame.window_axis];
  MovingWindow& window = options.window.value();
  double through = 0;             // when the window may start without losing a pulse
  double near_front = unbounded;  // when the head of the first pulse reaches the front
  for (std::size_t i = 0; i < options.lasers.size(); ++i) {
    const Laser& laser = options.lasers[i];
    if (laser.axis != frame.window_axis) continue;
    const Value& entry = section["lasers"].items()[i];
    const auto [peak_time, reach] = timing_of(entry, laser);
    // The window moves for a while before its rear has passed the plane.
    const double earliest = peak_time + reach - (laser.node + 1) * cell / window.speed;
    through = std::max(through, earliest);
    if (laser.beam.direction[laser.axis] > 0) {
      const double way = (frame.domain.extent(laser.axis) - laser.node) * cell;
      near_front = std::min(near_front, peak_time - 2 * reach + way / si::light_speed);
    }
    if (!window.waits_for_lasers && window.start < earliest) {
      options.warn(entry,
                   fmt::format("the window leaves this laser's plane behind before the pulse "
                               "is through; set pic.window.start to {:.3g} s or more",
                               earliest));
    }
  }
  if (window.waits_for_lasers && through > 0)
    window.start = near_front < unbounded ? std::max(through, near_front) : through;
}

void warn_of_missed_lasers(const Value& deck, const Options& options,
                           const Continuation& continuation, Log& log) {
  if (continuation.new_changes().empty()) return;
  const double now = continuation.new_changes().front().time;
  const Value* earlier = value_at(continuation.earlier_deck, "pic.lasers");
  for (std::size_t i = 0; i < options.lasers.size(); ++i) {
    if (!is_new_input(fmt::format("pic.lasers.{}", i), deck, continuation.earlier_deck)) continue;
    const Value& entry = deck["pic"]["lasers"].at(i);
    const auto [peak_time, reach] = timing_of(entry, options.lasers[i]);
    const bool has_passed = peak_time + 2 * reach < now;
    // To change a pulse while it is under way may be meant.
    const bool is_added = earlier == nullptr || i >= earlier->size();
    if (!has_passed && !(is_added && now > 0 && peak_time - reach < now)) continue;
    log.warn_for_now(fmt::format(
        "{}: {}: the pulse {} the restart at t = {:.4g} s, so {}; `peak_time` counts from t = 0, "
        "so make it {:.3g} s or more",
        entry.where().text(), entry.path(), has_passed ? "has passed before" : "has begun before",
        now, has_passed ? "it never acts as now given" : "its front is cut off", now + reach));
  }
}

}  // namespace quintet::pic::sections

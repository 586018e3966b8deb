#pragma once

#include <vector>

#include "physics/transport/discretisation.hpp"
#include "physics/transport/sweep/face_link.hpp"
#include "physics/transport/sweep/schedule.hpp"

namespace quintet::transport {

/// What a sweep includes beside its source and the lagged faces.
struct SweepTerms {
  /// The incoming boundary flux and the flux of the previous time. Only such a sweep counts
  /// leakage.
  bool driven = true;
  bool fixup = false;
  /// Whether to store the angular flux at the end of the time step.
  bool commit = false;
};

/// Inverts streaming and collision, for all cells, directions and groups once.
class Sweeper {
 public:
  /// Only a `transient` sweeper stores the angular flux. `space` must outlive it.
  Sweeper(const Discretisation& space, bool transient);

  /// Sets the moments and the lagged faces of `after`, from `source` and those faces of `before`.
  void sweep(const Array3<double>& source, const Vector& before, const Vector& after,
             const SweepTerms& terms);

  /// Adds the time derivative, with `rates` = 1 / (speed theta dt) by group.
  void set_time_step(const std::vector<double>& rates, double theta);
  /// (group * sets * octants + set * octants + octant, cell, direction within the set)
  [[nodiscard]] const Array3<double>& angular_flux() const { return stage_.angular; }
  /// The scalar flux outside the incoming boundaries.
  void set_incoming(const FaceValues& flux) { incoming_ = flux; }
  [[nodiscard]] const FaceValues& incoming() const { return incoming_; }
  /// The current out of the open boundaries, in the last driven sweep.
  [[nodiscard]] const FaceValues& leakage() const { return leakage_; }

 private:
  void allocate_faces(int axis);
  void connect_face(int axis, const Vector& before, const Vector& after, bool driven);
  void sweep_groups(int set_begin, int set_end);
  void sweep_chunks();
  void swap_periodic_faces(const Vector& after);

  const Discretisation* space_;
  Schedule schedule_;
  Stage stage_;
  bool in_time_step_ = false;
  std::vector<FaceLink> links_;
  FaceValues incoming_;
  FaceValues leakage_;
};

}  // namespace quintet::transport

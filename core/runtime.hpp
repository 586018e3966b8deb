#pragma once

#include "core/communicator.hpp"

namespace quintet {

/// Keeps MPI running while it lives. Only the main thread may call MPI.
class MpiScope {
 public:
  MpiScope();
  ~MpiScope();
  MpiScope(const MpiScope&) = delete;
  MpiScope& operator=(const MpiScope&) = delete;
};

/// Keeps Kokkos running while it lives. The ranks of a node share out its cores and GPUs.
class KokkosScope {
 public:
  /// Collective. `threads` of 0 means OMP_NUM_THREADS if that is set, else this rank's share.
  KokkosScope(const Communicator& world, int threads);
  ~KokkosScope();
  KokkosScope(const KokkosScope&) = delete;
  KokkosScope& operator=(const KokkosScope&) = delete;
};

/// The ranks of `world` that share this rank's memory.
class NodeCommunicator {
 public:
  explicit NodeCommunicator(const Communicator& world);
  ~NodeCommunicator();
  NodeCommunicator(const NodeCommunicator&) = delete;
  NodeCommunicator& operator=(const NodeCommunicator&) = delete;

  const Communicator* operator->() const { return &ranks_; }

 private:
  Communicator ranks_;
};

}  // namespace quintet

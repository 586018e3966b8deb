#include "core/linear/halo.hpp"

namespace quintet {

VectorHalo::VectorHalo(const Communicator& communicator, int owned,
                       const std::vector<Ghost>& ghosts)
    : communicator_(communicator), owned_(owned) {
  std::vector<std::vector<double>> wanted(communicator.size());
  for (const Ghost& ghost : ghosts) wanted[ghost.rank].push_back(ghost.index);
  const auto asked = exchange_lists(communicator, wanted);
  std::vector<int> shared;
  for (const auto& list : asked) {
    for (const double index : list) shared.push_back(static_cast<int>(index));
  }
  shared_ = to_device("halo::shared", shared);
  owner_side_ = make_side(asked);
  ghost_side_ = make_side(wanted);
}

VectorHalo::Side VectorHalo::make_side(const std::vector<std::vector<double>>& lists) {
  Side side;
  int total = 0;
  for (int rank = 0; rank < std::ssize(lists); ++rank) {
    const auto count = static_cast<int>(lists[rank].size());
    if (count > 0) side.stretches.push_back({rank, total, count});
    total += count;
  }
  side.buffer = MessageBuffer("halo::buffer", total);
  return side;
}

void VectorHalo::transfer(Side& from, Side& to) const {
  constexpr int tag = 1;
  std::vector<MPI_Request> requests;
  for (const auto& [rank, first, count] : to.stretches) {
    check_mpi(MPI_Irecv(to.buffer.wire() + first, count, MPI_DOUBLE, rank, tag,
                        communicator_.handle(), &requests.emplace_back()),
              "MPI_Irecv");
  }
  from.buffer.publish(from.buffer.device().size());
  for (const auto& [rank, first, count] : from.stretches) {
    check_mpi(MPI_Isend(from.buffer.wire() + first, count, MPI_DOUBLE, rank, tag,
                        communicator_.handle(), &requests.emplace_back()),
              "MPI_Isend");
  }
  check_mpi(MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE),
            "MPI_Waitall");
  to.buffer.collect(to.buffer.device().size());
}

void VectorHalo::update(const Vector& values) {
  if (communicator_.size() == 1) return;
  const auto shared = shared_;
  const auto sent = owner_side_.buffer.device();
  const auto received = ghost_side_.buffer.device();
  const int owned = owned_;
  Kokkos::parallel_for(
      "halo::pack_owned", Range(0, sent.size()),
      KOKKOS_LAMBDA(std::int64_t i) { sent(i) = values(shared(i)); });
  transfer(owner_side_, ghost_side_);
  Kokkos::parallel_for(
      "halo::set_ghosts", Range(0, received.size()),
      KOKKOS_LAMBDA(std::int64_t i) { values(owned + i) = received(i); });
}

void VectorHalo::accumulate(const Vector& values) {
  if (communicator_.size() == 1) return;
  const auto shared = shared_;
  const auto sent = ghost_side_.buffer.device();
  const auto received = owner_side_.buffer.device();
  const int owned = owned_;
  Kokkos::parallel_for(
      "halo::pack_ghosts", Range(0, sent.size()),
      KOKKOS_LAMBDA(std::int64_t i) { sent(i) = values(owned + i); });
  transfer(ghost_side_, owner_side_);
  Kokkos::parallel_for(
      "halo::add_to_owned", Range(0, received.size()),
      KOKKOS_LAMBDA(std::int64_t i) { Kokkos::atomic_add(&values(shared(i)), received(i)); });
}

}  // namespace quintet

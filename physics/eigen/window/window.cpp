#include "physics/eigen/window/window.hpp"

#include <algorithm>
#include <utility>

#include "core/messages.hpp"
#include "core/narrow.hpp"

namespace quintet::eigen {
namespace {

using Move = Window::Move;
using Moves = Window::Moves;

/// A move must stay within one chunk, unless no two overlap.
Moves in_groups(std::vector<Move> moves, int chunk) {
  const auto group = [&](const Move& move) { return move.near / chunk; };
  std::ranges::stable_sort(moves, {}, group);
  std::vector<std::int64_t> first;
  for (std::int64_t i = 0; i < std::ssize(moves); ++i) {
    if (i == 0 || group(moves[i]) != group(moves[i - 1])) first.push_back(i);
  }
  first.push_back(std::ssize(moves));
  return {to_device("eigen::moves", moves), to_device("eigen::first_move", first)};
}

template <class Near>
void copy_out(const Moves& list, const Near* near, float* far) {
  Kokkos::parallel_for(
      "eigen::fill_window", teams(std::ssize(list.moves), 256), KOKKOS_LAMBDA(const Team& team) {
        const Move move = list.moves(team.league_rank());
        const Near* from = near + move.near;
        float* to = far + move.far;
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, move.count),
                             [&](int i) { to[i] = static_cast<float>(from[i]); });
      });
}

template <class Near>
void drain(const Moves& list, const Array2<float>& far, std::int64_t offset, Near* near) {
  Kokkos::parallel_for(
      "eigen::drain_window", teams(std::ssize(list.first) - 1, 256),
      KOKKOS_LAMBDA(const Team& team) {
        const int group = team.league_rank();
        for (std::int64_t n = list.first(group); n < list.first(group + 1); ++n) {
          const Move move = list.moves(n);
          Near* to = near + move.near;
          for (std::size_t copy = 0; copy < far.extent(0); ++copy) {
            float* from = &far(copy, offset + move.far);
            Kokkos::parallel_for(Kokkos::TeamThreadRange(team, move.count), [&](int i) {
              to[i] += from[i];
              from[i] = 0;
            });
          }
          team.team_barrier();
        }
      });
}

/// By owner, with the near side in its part of the vector.
std::vector<std::vector<Move>> cut_at_chunks(const std::vector<Extent>& extents,
                                             const Distribution& distribution) {
  const std::int64_t chunk = distribution.chunk;
  std::vector<std::vector<Move>> moves(distribution.ranks);
  std::int64_t far = 0;
  for (const Extent& extent : extents) {
    const std::int64_t end = extent.first + extent.count;
    for (std::int64_t index = extent.first; index < end;) {
      const auto count = static_cast<int>(std::min(end - index, chunk - index % chunk));
      moves[index / chunk % distribution.ranks].push_back(
          {index / chunk / distribution.ranks * chunk + index % chunk, far, count});
      index += count;
      far += count;
    }
  }
  return moves;
}

}  // namespace

Window::Window(const Communicator& world, const Distribution& distribution,
               const std::vector<Extent>& extents)
    : world_(world) {
  for (const Extent& extent : extents) size_ += extent.count;
  std::vector<std::vector<Move>> wanted = cut_at_chunks(extents, distribution);
  own_ = in_groups(std::exchange(wanted[world.rank()], {}), distribution.chunk);

  // On a wire the values lie rank by rank, in the order in which they were asked for.
  const auto lay = [&](const std::vector<std::vector<Move>>& by_rank, std::int64_t Move::* place) {
    Wire wire;
    std::vector<Move> moves;
    std::int64_t size = 0;
    for (const std::vector<Move>& list : by_rank) {
      const std::int64_t start = size;
      for (const Move& move : list) {
        moves.emplace_back(move).*place = size;
        size += move.count;
      }
      wire.counts.push_back(narrow(size - start, "entries of a vector in one message"));
    }
    wire.moves = in_groups(std::move(moves), distribution.chunk);
    wire.values = Array1<float>("eigen::wire", size);
    return wire;
  };
  borrowed_ = lay(wanted, &Move::near);

  std::vector<std::vector<double>> requests(world.size());
  for (int rank = 0; rank < world.size(); ++rank) {
    for (const Move& move : std::exchange(wanted[rank], {}))
      requests[rank].insert(requests[rank].end(),
                            {static_cast<double>(move.near), static_cast<double>(move.count)});
  }
  requests = exchange_lists(world, requests);
  for (int rank = 0; rank < world.size(); ++rank) {
    for (std::size_t i = 0; i < requests[rank].size(); i += 2) {
      wanted[rank].push_back({static_cast<std::int64_t>(requests[rank][i]), 0,
                              static_cast<int>(requests[rank][i + 1])});
    }
  }
  lent_ = lay(wanted, &Move::far);
}

void Window::transfer(const Wire& from, const Wire& to) const {
  if (world_.size() == 1) return;
  const auto exchange = [&](const float* outgoing, float* incoming) {
    std::vector<MPI_Request> requests;
    for (int rank = 0; rank < world_.size(); ++rank) {
      if (to.counts[rank] > 0) {
        check_mpi(MPI_Irecv(incoming, to.counts[rank], MPI_FLOAT, rank, 0, world_.handle(),
                            &requests.emplace_back()),
                  "MPI_Irecv");
      }
      if (from.counts[rank] > 0) {
        check_mpi(MPI_Isend(outgoing, from.counts[rank], MPI_FLOAT, rank, 0, world_.handle(),
                            &requests.emplace_back()),
                  "MPI_Isend");
      }
      incoming += to.counts[rank];
      outgoing += from.counts[rank];
    }
    check_mpi(MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE),
              "MPI_Waitall");
  };
  if (mpi_takes_device_arrays()) {
    Device().fence();
    exchange(from.values.data(), to.values.data());
  } else {
    std::vector<float> incoming(to.values.size());
    exchange(to_host(from.values).data(), incoming.data());
    copy_to_device(to.values, incoming);
  }
}

void Window::gather(const Vector& x, float* values) const {
  copy_out(lent_.moves, x.data(), lent_.values.data());
  transfer(lent_, borrowed_);
  copy_out(own_, x.data(), values);
  copy_out(borrowed_.moves, borrowed_.values.data(), values);
}

void Window::add_back(const Array2<float>& copies, std::int64_t offset, const Vector& y) const {
  fill_array(borrowed_.values, 0);
  drain(borrowed_.moves, copies, offset, borrowed_.values.data());
  drain(own_, copies, offset, y.data());
  transfer(borrowed_, lent_);
  drain(lent_.moves, Array2<float>(lent_.values.data(), 1, lent_.values.size()), 0, y.data());
}

}  // namespace quintet::eigen

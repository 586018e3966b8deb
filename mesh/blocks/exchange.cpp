#include "mesh/blocks/exchange.hpp"

#include <algorithm>
#include <climits>
#include <cstring>
#include <utility>

namespace quintet {
namespace {

constexpr int message_tag = 7;

/// The mean of 2^count values that lie `steps` apart, summed in pairs so that a mirror image
/// gives the same bits.
template <int count>
KOKKOS_FORCEINLINE_FUNCTION double mean(const double* first, const Index3& steps) {
  if constexpr (count == 0) {
    return *first;
  } else {
    return 0.5 * (mean<count - 1>(first, steps) + mean<count - 1>(first + steps[count - 1], steps));
  }
}

template <Arrival arrival>
struct Move {
  Array1<const Transfer> transfers;
  const double* source;
  double* target;
  int variables;

  KOKKOS_FORCEINLINE_FUNCTION static void put(double& place, double value) {
    place = arrival == Arrival::adds ? place + value : value;
  }

  template <int averaged>
  KOKKOS_FORCEINLINE_FUNCTION void fill(const Team& team, const Transfer& transfer,
                                        const Window& from, const Index3& steps) const {
    const Index3 extent = transfer.extent;
    const Window to = transfer.to;
    const auto sign = [&](int variable) {
      return variable < 32 && (transfer.negated >> variable & 1U) != 0 ? -1.0 : 1.0;
    };
    if constexpr (gpu_loops) {
      const int cells = extent[0] * extent[1] * extent[2];
      Kokkos::parallel_for(Kokkos::TeamThreadRange(team, cells), [&](int number) {
        const Index3 cell = cell_in(extent, number);
        for (int v = 0; v < variables; ++v) {
          put(target[to.at(v, cell)], sign(v) * mean<averaged>(source + from.at(v, cell), steps));
        }
      });
    } else {
      for (int v = 0; v < variables; ++v) {
        const double factor = sign(v);
        for (int k = 0; k < extent[2]; ++k) {
          const double* in = source + from.at(v, {0, 0, k});
          double* out = target + to.at(v, {0, 0, k});
          if (extent[0] < 8) {  // across x, where the long loop is along y
            for (int i = 0; i < extent[0]; ++i, in += from.stride[0], out += to.stride[0]) {
              line<averaged>(in, from.stride[1], out, to.stride[1], extent[1], factor, steps);
            }
            continue;
          }
          for (int j = 0; j < extent[1]; ++j, in += from.stride[1], out += to.stride[1]) {
            line<averaged>(in, from.stride[0], out, to.stride[0], extent[0], factor, steps);
          }
        }
      }
    }
  }

  template <int averaged>
  KOKKOS_FORCEINLINE_FUNCTION static void line(const double* __restrict in, std::int64_t in_stride,
                                               double* __restrict out, std::int64_t out_stride,
                                               int count, double factor, const Index3& steps) {
    if (averaged == 0 && in_stride == 1 && out_stride == 1) {
      for (int i = 0; i < count; ++i) put(out[i], factor * in[i]);
    } else if (averaged > 0 && in_stride == 2 && out_stride == 1 && steps[0] == 1) {
      const Index3 known{1, steps[1], steps[2]};
      for (std::int64_t i = 0; i < count; ++i) out[i] = factor * mean<averaged>(in + 2 * i, known);
    } else {
      for (int i = 0; i < count; ++i) {
        put(out[i * out_stride], factor * mean<averaged>(in + i * in_stride, steps));
      }
    }
  }

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const Transfer transfer = transfers(team.league_rank());
    Window from = transfer.from;
    Index3 steps{};
    int averaged = 0;
    for (int axis = 0; axis < 3; ++axis) {
      if (transfer.span[axis] == 2) steps[averaged++] = from.stride[axis];
      from.stride[axis] *= transfer.span[axis];
    }
    if (averaged == 0) fill<0>(team, transfer, from, steps);
    if constexpr (arrival == Arrival::replaces) {
      if (averaged == 1) fill<1>(team, transfer, from, steps);
      if (averaged == 2) fill<2>(team, transfer, from, steps);
      if (averaged == 3) fill<3>(team, transfer, from, steps);
    }
  }
};

void move(const std::string& label, const Array1<Transfer>& transfers, const Array1<double>& source,
          const Array1<double>& target, int variables, Arrival arrival) {
  if (transfers.size() == 0) return;
  const Teams policy = teams(static_cast<std::int64_t>(transfers.size()), 256);
  if (arrival == Arrival::adds) {
    Kokkos::parallel_for(label, policy,
                         Move<Arrival::adds>{transfers, source.data(), target.data(), variables});
    return;
  }
  Kokkos::parallel_for(label, policy,
                       Move<Arrival::replaces>{transfers, source.data(), target.data(), variables});
}

/// Sends each rank its list, and returns the lists that came.
std::vector<std::vector<Transfer>> swap_lists(const std::vector<std::vector<Transfer>>& lists,
                                              const Communicator& ranks) {
  static_assert(sizeof(Transfer) % sizeof(double) == 0);
  constexpr std::size_t words = sizeof(Transfer) / sizeof(double);
  std::vector<std::vector<double>> outgoing(lists.size());
  for (std::size_t rank = 0; rank < lists.size(); ++rank) {
    if (lists[rank].empty()) continue;
    outgoing[rank].resize(lists[rank].size() * words);
    std::memcpy(outgoing[rank].data(), lists[rank].data(), lists[rank].size() * sizeof(Transfer));
  }
  std::vector<std::vector<Transfer>> incoming;
  for (const std::vector<double>& message : exchange_lists(ranks, outgoing)) {
    std::vector<Transfer>& list = incoming.emplace_back(message.size() / words);
    if (list.empty()) continue;
    std::memcpy(static_cast<void*>(list.data()), message.data(), message.size() * sizeof(double));
  }
  return incoming;
}

std::vector<Transfer> joined(const std::vector<std::vector<Transfer>>& lists) {
  std::vector<Transfer> all;
  for (const std::vector<Transfer>& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

}  // namespace

Exchange::Exchange(const std::string& label, const std::vector<Request>& requests, int variables,
                   const Communicator& ranks, Arrival arrival)
    : label_(label), variables_(variables), arrival_(arrival), handle_(ranks.handle()) {
  std::vector<std::vector<Transfer>> wanted(ranks.size());
  for (const auto& [rank, transfer] : requests) wanted[rank].push_back(transfer);
  local_ = to_device(label + "::local", std::exchange(wanted[ranks.rank()], {}));

  // The sender averages and negates; the receiver only copies.
  std::vector<std::vector<Transfer>> owed = swap_lists(wanted, ranks);
  for (std::vector<Transfer>& list : wanted) {
    for (Transfer& transfer : list) transfer = {.to = transfer.to, .extent = transfer.extent};
  }
  outbox_ = MessageBuffer(label + "::outbox", line_up(owed, &Transfer::to, sends_));
  inbox_ = MessageBuffer(label + "::inbox", line_up(wanted, &Transfer::from, receives_));
  packing_ = to_device(label + "::packing", joined(owed));
  unpacking_ = to_device(label + "::unpacking", joined(wanted));
}

std::int64_t Exchange::line_up(std::vector<std::vector<Transfer>>& by_rank, Window Transfer::* end,
                               std::vector<Message>& messages) const {
  std::int64_t size = 0;
  for (int rank = 0; rank < std::ssize(by_rank); ++rank) {
    const std::int64_t first = size;
    for (Transfer& transfer : by_rank[rank]) {
      const IndexBox box{{}, transfer.extent};
      transfer.*end = Window::dense(size, box);
      size += variables_ * box.size();
    }
    // MPI counts in an int, so more than 17 GB go in parts.
    for (std::int64_t offset = first; offset < size; offset += INT_MAX) {
      messages.push_back({rank, offset, std::min<std::int64_t>(size - offset, INT_MAX)});
    }
  }
  return size;
}

void Exchange::start(const Array1<double>& source, const Array1<double>& target) {
  for (const auto& [rank, offset, count] : receives_) {
    check_mpi(MPI_Irecv(inbox_.wire() + offset, static_cast<int>(count), MPI_DOUBLE, rank,
                        message_tag, handle_, &pending_.emplace_back()),
              "MPI_Irecv");
  }
  move(label_ + "::pack", packing_, source, outbox_.device(), variables_, Arrival::replaces);
  if (!sends_.empty()) outbox_.publish(outbox_.device().size());
  for (const auto& [rank, offset, count] : sends_) {
    check_mpi(MPI_Isend(outbox_.wire() + offset, static_cast<int>(count), MPI_DOUBLE, rank,
                        message_tag, handle_, &pending_.emplace_back()),
              "MPI_Isend");
  }
  move(label_ + "::copy", local_, source, target, variables_, arrival_);
}

void Exchange::finish(const Array1<double>& target) {
  if (pending_.empty()) return;
  check_mpi(MPI_Waitall(static_cast<int>(pending_.size()), pending_.data(), MPI_STATUSES_IGNORE),
            "MPI_Waitall");
  pending_.clear();
  inbox_.collect(inbox_.device().size());
  move(label_ + "::unpack", unpacking_, inbox_.device(), target, variables_, arrival_);
}

}  // namespace quintet

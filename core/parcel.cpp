#include "core/parcel.hpp"

#include <algorithm>
#include <cstdint>

#include "core/error.hpp"

namespace quintet {
namespace {

/// MPI counts in an int, so a large parcel goes in parts, which arrive in order.
constexpr std::size_t part = std::size_t{1} << 27U;

int length_of_part(std::size_t left) {
  return static_cast<int>(std::min(left, part));
}

}  // namespace

void Parcel::carry_bytes(void* data, std::size_t size) {
  if (size == 0) return;
  if (!is_open_) {
    bytes_.append(static_cast<const char*>(data), size);
    return;
  }
  if (bytes_.copy(static_cast<char*>(data), size, taken_) < size)
    throw Error("more was taken out of a parcel than was put in");
  taken_ += size;
}

void send(const Communicator& ranks, int to, const Parcel& parcel) {
  const std::string& bytes = parcel.bytes();
  const std::uint64_t size = bytes.size();
  check_mpi(MPI_Send(&size, 1, MPI_UINT64_T, to, 0, ranks.handle()), "MPI_Send");
  for (std::size_t first = 0; first < size; first += part) {
    check_mpi(
        MPI_Send(&bytes[first], length_of_part(size - first), MPI_BYTE, to, 0, ranks.handle()),
        "MPI_Send");
  }
}

Parcel receive(const Communicator& ranks, int from) {
  std::uint64_t size = 0;
  check_mpi(MPI_Recv(&size, 1, MPI_UINT64_T, from, 0, ranks.handle(), MPI_STATUS_IGNORE),
            "MPI_Recv");
  std::string bytes(size, '\0');
  for (std::size_t first = 0; first < size; first += part) {
    check_mpi(MPI_Recv(&bytes[first], length_of_part(size - first), MPI_BYTE, from, 0,
                       ranks.handle(), MPI_STATUS_IGNORE),
              "MPI_Recv");
  }
  return Parcel(std::move(bytes));
}

}  // namespace quintet

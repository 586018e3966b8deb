#pragma once

#include <mpi.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace quintet {

/// Throws Error, naming `call`, unless `status` is MPI_SUCCESS.
void check_mpi(int status, const char* call);

/// A non-owning handle on a group of ranks. Every method but rank() and size() is collective.
class Communicator {
 public:
  explicit Communicator(MPI_Comm handle = MPI_COMM_WORLD);

  [[nodiscard]] MPI_Comm handle() const { return handle_; }
  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool is_root() const { return rank_ == 0; }

  void barrier() const;
  /// Replaces each value by its sum over the ranks.
  void sum(std::span<double> values) const;
  [[nodiscard]] double sum(double value) const;
  [[nodiscard]] std::int64_t sum(std::int64_t value) const;
  [[nodiscard]] double max(double value) const;
  [[nodiscard]] double min(double value) const;
  [[nodiscard]] bool any(bool value) const;
  void broadcast(std::string& text, int root = 0) const;
  /// The values of all ranks, joined in rank order.
  [[nodiscard]] std::vector<double> gather_all(std::span<const double> values) const;

 private:
  MPI_Comm handle_;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace quintet

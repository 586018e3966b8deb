#include "physics/eigen/apply/schedule.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "physics/eigen/solvers/workers.hpp"

namespace quintet::eigen {
namespace {

/// Turns the remainders of one term into jobs and sweeps.
class Builder {
 public:
  Builder(const Configurations& configurations, const Hand& hand, const Patches& patches,
          const std::vector<const float*>& matrices)
      : configurations_(configurations),
        term_(*hand.term),
        patches_(patches),
        matrices_(matrices),
        own_(term_.remainders().size()) {
    for (const Hand::Lot& lot : hand.lots) {
      for (const int i : lot.remainders) own_[i].reserve(term_.remainders()[i].pieces);
    }
    std::size_t count = 0;
    for (const Term::Piece& piece : term_.pieces()) {
      if (own_[piece.remainder].capacity() == 0) continue;
      own_[piece.remainder].push_back(piece);
      ++count;
    }
    stored_ = uninitialised<Array1<JobPiece>>("eigen::pieces", count);
  }

  Job job(int remainder, int outer) {
    const Term::Remainder& own = term_.remainders()[remainder];
    const JobPiece* first = stored_.data() + pieces_.size();
    for (const Term::Piece& piece : own_[remainder]) {
      const Patch& patch = patches_.of(*piece.block, outer);
      pieces_.push_back({patch.offset, static_cast<int>(piece.part->position),
                         side(piece, outer, patch), side(piece, 1 - outer, patch)});
      pieces_.back().outer.places = patch.places;
    }
    return {.count = static_cast<std::int64_t>(own.size()),
            .outer_size = static_cast<int>(own.sizes[outer]),
            .inner_size = static_cast<int>(own.sizes[1 - outer]),
            .pieces = first,
            .piece_count = own.pieces,
            .reach = static_cast<int>(own.reach),
            .matrix = matrices_[own.channel],
            .matrix_size = term_.channels()[own.channel].size};
  }

  Sweep sweep(const std::vector<int>& remainders, int outer) {
    Sweep sweep{};
    std::map<const BasisBlock*, std::int64_t> first_rows;
    for (const int remainder : remainders) {
      std::size_t next = pieces_.size();
      sweep.jobs.push_back(job(remainder, outer));
      for (const Term::Piece& source : own_[remainder]) {
        JobPiece& piece = pieces_[next++];
        const std::int64_t inner_size = configurations_.census().size(*source.block, 1 - outer);
        const auto [entry, is_new] = first_rows.try_emplace(source.block, sweep.rows);
        if (is_new) {
          sweep.sheets.push_back({piece.offset, piece.outer, piece.inner.stride,
                                  static_cast<int>(inner_size), sweep.rows});
          sweep.rows += piece.outer.groups * inner_size;
        }
        piece.offset = entry->second;
        piece.outer.stride = inner_size;
      }
    }
    sweep.outer_size = sweep.jobs.front().outer_size;
    return sweep;
  }

  /// What the jobs point to.
  Array1<JobPiece> finish() {
    copy_to_device(stored_, pieces_);
    return stored_;
  }

 private:
  [[nodiscard]] Side side(const Term::Piece& piece, int species, const Patch& patch) const {
    const int taken = term_.taken()[species];
    const int sector = piece.block->sectors[species];
    return {taken == 0 ? nullptr
                       : configurations_.links(species, taken).of(sector, piece.cuts[species]),
            species == proton ? patch.width : 1, term_.groups(piece, species),
            species == proton ? term_.groups(piece, neutron) : 1};
  }

  const Configurations& configurations_;
  const Term& term_;
  const Patches& patches_;
  const std::vector<const float*>& matrices_;
  std::vector<std::vector<Term::Piece>> own_;  ///< by remainder
  std::vector<JobPiece> pieces_;
  Array1<JobPiece> stored_;
};

}  // namespace

Schedule::Schedule() : jobs_(worker_count()), sweeps_(worker_count()) {}

void Schedule::add(const Configurations& configurations, const Hand& hand, const Patches& patches,
                   const std::vector<const float*>& matrices) {
  Builder builder(configurations, hand, patches, matrices);
  for (const Hand::Lot& lot : hand.lots) {
    if (lot.is_sweep) {
      Sweep sweep = builder.sweep(lot.remainders, lot.outer);
      for (const auto [worker, first, end] : lot.shares) {
        sweep.first = static_cast<int>(first);
        sweep.count = static_cast<int>(end - first);
        sweeps_[worker].push_back(sweep);
      }
      continue;
    }
    Job job = builder.job(lot.remainders[0], lot.outer);
    for (const auto [worker, first, end] : lot.shares) {
      job.first = first;
      job.count = end - first;
      if (job.count > 0) jobs_[worker].push_back(job);
    }
  }
  pieces_.push_back(builder.finish());
}

void Schedule::finish() {
  if (gpu_loops) team_jobs_ = TeamJobs(std::exchange(jobs_.front(), {}));
}

void Schedule::run(const Operands& operands) const {
#if QUINTET_PACK_WIDTH == 1
  team_jobs_.run(operands);
#else
  on_host_threads("eigen::apply_factorised", worker_count(), [&](std::int64_t worker) {
    run_sweeps(sweeps_[worker], operands, &operands.y(worker, 0));
    run_jobs(jobs_[worker], operands, &operands.y(worker, 0));
  });
#endif
}

}  // namespace quintet::eigen

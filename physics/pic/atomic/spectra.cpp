#include "physics/pic/atomic/spectra.hpp"

#include "core/temporary.hpp"

namespace quintet::pic {
namespace {

/// Sorts a cell's electrons into energy bins by counting. One thread takes one cell.
struct BinElectrons {
  ElectronSpectra spectra;
  particles::CellLists ions;
  Array1<std::uint8_t> bins;  ///< the energy bin of each entry

  struct IonMotion {
    Vector3 frame{};             ///< the mean momentum of a cell's ions
    double spread = 0;           ///< their largest rapidity in that frame
    double velocity_spread = 0;  ///< their largest difference from its velocity, in the lab
    double gamma = 1;            ///< their largest Lorentz factor
  };

  [[nodiscard]] KOKKOS_INLINE_FUNCTION static Vector3 velocity_of(const Vector3& u) {
    return (1 / lorentz_factor(u)) * u;
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION IonMotion ion_motion(std::int64_t cell) const {
    const std::int64_t begin = ions.starts(cell);
    const std::int64_t end = ions.starts(cell + 1);
    Vector3 sum{};
    double fastest = 0;
    for (std::int64_t entry = begin; entry < end; ++entry) {
      const Vector3 u = ions.momentum(entry);
      sum = sum + u;
      fastest = math::max(fastest, dot(u, u));
    }
    if (fastest == 0) return {};
    const Vector3 frame = (1 / static_cast<double>(end - begin)) * sum;
    double in_frame = 0;
    double in_lab = 0;
    for (std::int64_t entry = begin; entry < end; ++entry) {
      const Vector3 u = seen_from(frame, ions.momentum(entry));
      const Vector3 v = velocity_of(ions.momentum(entry)) - velocity_of(frame);
      in_frame = math::max(in_frame, dot(u, u));
      in_lab = math::max(in_lab, dot(v, v));
    }
    return {frame, math::log(math::sqrt(in_frame) + math::sqrt(1 + in_frame)), math::sqrt(in_lab),
            math::sqrt(1 + fastest)};
  }

  /// An upper bound on 1 - v_ion . v_electron for the electrons in [begin, end).
  [[nodiscard]] KOKKOS_INLINE_FUNCTION double flux_bound(std::int64_t begin, std::int64_t end,
                                                         const IonMotion& motion) const {
    const Vector3 v = velocity_of(motion.frame);
    const double speed = math::sqrt(dot(v, v));
    // Below this speed, a closer bound is not worth a pass over the electrons.
    constexpr double slow = 0.1;
    if (speed < slow) return 1 + speed + motion.velocity_spread;
    double largest = 0;
    for (std::int64_t entry = begin; entry < end; ++entry)
      largest = math::max(largest, 1 - dot(v, velocity_of(spectra.electrons.momentum(entry))));
    return largest + motion.velocity_spread;
  }

  /// A change of frame changes a rapidity by no more than its own, the `spread`.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION ElectronSpectra::Group group_of(int bin, int count,
                                                                       double spread) const {
    // A spread below this share of the rapidity is within the margin of the bounds.
    constexpr double negligible = 1e-6;
    const Array1<double>& edges = spectra.tables.rapidities;
    spread -= negligible * edges(bin);
    auto lowest = static_cast<std::uint8_t>(bin);
    auto highest = lowest;
    while (lowest > 0 && edges(bin) - edges(lowest) < spread) --lowest;
    while (highest + 1 < energy_bins && edges(highest + 1) - edges(bin + 1) < spread) ++highest;
    return {/*weight=*/0, count, static_cast<std::uint8_t>(bin), lowest, highest};
  }

  /// Fills `by_energy` and the groups but for their weights. Returns the number of groups.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION int sort(std::int64_t begin, std::int64_t end,
                                                const IonMotion& motion) const {
    // Each element first counts its bin, and then holds the next free place in it.
    Kokkos::Array<int, energy_bins> cursors{};
    int lowest = energy_bins;
    for (std::int64_t entry = begin; entry < end; ++entry) {
      const Vector3 u = seen_from(motion.frame, spectra.electrons.momentum(entry));
      const int bin = energy_bin(electron_rest_ev * kinetic_energy(u));
      bins(entry) = bin;
      ++cursors[bin];
      lowest = math::min(lowest, bin);
    }
    int groups = 0;
    for (int bin = lowest, placed = 0; placed < end - begin; ++bin) {
      const int count = cursors[bin];
      if (count == 0) continue;
      spectra.groups(begin + groups++) = group_of(bin, count, motion.spread);
      cursors[bin] = placed;
      placed += count;
    }
    for (std::int64_t entry = begin; entry < end; ++entry)
      spectra.by_energy(begin + cursors[bins(entry)]++) = entry;
    return groups;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t cell) const {
    const std::int64_t begin = spectra.electrons.starts(cell);
    const std::int64_t end = spectra.electrons.starts(cell + 1);
    spectra.cells(cell) = {};
    if (begin == end || ions.starts(cell) == ions.starts(cell + 1)) return;
    const IonMotion motion = ion_motion(cell);
    const int groups = sort(begin, end, motion);
    double sum = 0;
    std::int64_t place = begin;
    for (int i = 0; i < groups; ++i) {
      ElectronSpectra::Group& group = spectra.groups(begin + i);
      for (int j = 0; j < group.count; ++j, ++place) {
        const double weight = spectra.electrons.weight(spectra.by_energy(place));
        group.weight += weight;
        spectra.sums(place) = sum += weight;
      }
    }
    const double density = spectra.density_unit * sum;
    const double flux = flux_bound(begin, end, motion);
    spectra.cells(cell) = {groups, density, flux, density * motion.gamma * flux};
  }
};

}  // namespace

ElectronSpectra::ElectronSpectra(const Plasma& plasma,
                                 const std::vector<const particles::Store*>& stores,
                                 const particles::CellLists& ions, const RateTables& rate_tables,
                                 std::uint64_t salt)
    : electrons(stores, salt), tables(rate_tables), density_unit(plasma.frame.density_unit()) {
  const std::int64_t count = std::ssize(electrons.entries);
  by_energy = temporary<std::int64_t>("pic::by_energy", count);
  sums = temporary<double>("pic::weight_sums", count);
  groups = temporary<Group>("pic::energy_groups", count);
  cells = temporary<Cell>("pic::spectra", std::ssize(electrons.starts) - 1);
  Kokkos::parallel_for("pic::bin_electrons", Range(0, std::ssize(cells)),
                       BinElectrons{*this, ions, temporary<std::uint8_t>("pic::bins", count)});
}

}  // namespace quintet::pic

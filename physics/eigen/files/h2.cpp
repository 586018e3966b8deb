// Reads two-body matrix elements in MFDn's h2 format, versions 0, 15099 and 15200, as text or
// little-endian binary.

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <utility>

#include "physics/eigen/files/formats.hpp"
#include "physics/eigen/files/number_file.hpp"
#include "physics/eigen/forces/wigner.hpp"

namespace quintet::eigen {
namespace {

constexpr int version_15200 = 15200;
constexpr int version_15099 = 15099;

/// Supplies the numbers of an h2 header, so that one parser serves both text and binary files.
class H2Reader {
 public:
  H2Reader() = default;
  H2Reader(const H2Reader&) = delete;
  H2Reader& operator=(const H2Reader&) = delete;
  virtual ~H2Reader() = default;

  virtual int integer(const char* what, int least, int most) = 0;
  virtual double real(const char* what) = 0;
  /// Ends a Fortran record. In the older binary versions, each header line of the text form, apart
  /// from the orbits', is one record.
  virtual void end_record() {}
  /// Reads the number of elements in one section of the file.
  virtual double count() { return integer("the number of elements", 0, INT_MAX); }
  virtual void read_orbits(BySpecies<int> counts, Interaction& result) = 0;
  [[noreturn]] virtual void fail(const std::string& message) const = 0;

  int version = 0;

 protected:
  /// The file covers the pairs whose orbits' weights, such as their oscillator quanta, add up to at
  /// most its two-body limit.
  void add_orbit(const Orbit& orbit, double weight, Interaction& result) const {
    result.orbits.push_back(orbit);
    result.weights.push_back(weight);
    if (const std::string fault = why_last_orbit_is_invalid(result.orbits); !fault.empty())
      fail(fault);
  }
};

/// The numbers of pp, pn and nn elements.
using H2Counts = std::array<double, 3>;

/// Returns the order of the pp (0), pn (1) and nn (2) sections in a file.
std::array<int, 3> species_order(int version) {
  return version == version_15200 ? std::array{0, 1, 2} : std::array{0, 2, 1};
}

H2Counts read_version_0_header(H2Reader& reader, Interaction& result) {
  reader.integer("the number of species", 2, 2);
  result.orbits = for_both_species(oscillator_orbits(reader.integer("N1b", 0, max_shell)));
  for (const Orbit& orbit : result.orbits) result.weights.push_back(orbit.quanta());
  result.pair_limits.fill(reader.integer("N2b", 0, 2 * max_shell));
  const double like = reader.count();
  const double unlike = reader.count();
  reader.end_record();
  return {like, unlike, like};
}

H2Counts read_h2_header(H2Reader& reader, Interaction& result) {
  if (reader.version == 0) return read_version_0_header(reader, result);
  if (reader.version != version_15099 && reader.version != version_15200) {
    reader.fail(fmt::format("h2 version {} is not known; 0, 15099 and 15200 are", reader.version));
  }
  const BySpecies<int> orbits{reader.integer("the number of proton orbits", 0, max_orbits),
                              reader.integer("the number of neutron orbits", 0, max_orbits)};
  if (orbits == BySpecies<int>{}) reader.fail("the file has no orbits");
  reader.end_record();
  reader.read_orbits(orbits, result);
  for (const char* what : {"a Hamiltonian's J0", "a Hamiltonian's g0", "a Hamiltonian's Tz0"}) {
    reader.integer(what, 0, 0);
  }
  reader.end_record();
  if (reader.version == version_15099) {
    for (int i = 0; i < 2; ++i) reader.real("a one-body limit");
    reader.end_record();
  }
  for (const int i : species_order(reader.version)) {
    result.pair_limits[i] = reader.real("a two-body limit");
  }
  reader.end_record();
  if (reader.version == version_15099) {
    for (int i = 0; i < 3; ++i) reader.integer("2Jmax", 0, INT_MAX);
    reader.end_record();
  }
  H2Counts counts{};
  for (const int i : species_order(reader.version)) counts[i] = reader.count();
  reader.end_record();
  return counts;
}

/// Returns the orbit pairs of one charge, J and parity, in the order of the file.
std::vector<std::pair<int, int>> pairs_of(const Interaction& file, int neutrons, int j,
                                          int is_odd) {
  std::vector<std::pair<int, int>> pairs;
  for (int a = 0; a < std::ssize(file.orbits); ++a) {
    for (int b = a; b < std::ssize(file.orbits); ++b) {
      const Orbit& first = file.orbits[a];
      const Orbit& second = file.orbits[b];
      if (first.species + second.species == neutrons && (first.l + second.l) % 2 == is_odd &&
          file.weights[a] + file.weights[b] <= file.pair_limits[neutrons] + 1e-4 &&
          is_triangle(first.two_j, second.two_j, 2 * j) && (a != b || j % 2 == 0)) {
        pairs.emplace_back(a, b);
      }
    }
  }
  return pairs;
}

class H2TextReader final : public H2Reader {
 public:
  explicit H2TextReader(const std::filesystem::path& path) : file_(path) {}

  Interaction read() {
    version = integer("the version", 0, INT_MAX);
    Interaction result;
    const H2Counts counts = read_h2_header(*this, result);
    const auto all = static_cast<int>(result.orbits.size());
    const auto protons =
        static_cast<int>(std::ranges::count(result.orbits, proton, &Orbit::species));
    const double total = counts[0] + counts[1] + counts[2];
    while (file_.next_line()) {
      std::array<int, 4> orbits{};
      for (int& orbit : orbits) orbit = file_.integer("the orbit", 1, all) - 1;
      const int two_j = file_.integer("2J", 0, 8 * max_shell);
      if (two_j % 2 != 0) fail("2J should be even");
      if (version != 0) file_.integer("the second 2J", two_j, two_j);
      if (version != version_15200) {
        // The digits are the species of each pair's two nucleons: 1 for a proton, 2 for a neutron.
        // These versions number the orbits within each species.
        const int kinds = file_.integer("the species", 11, 22);
        if (kinds != 11 && kinds != 12 && kinds != 22) fail("the species should be 11, 12 or 22");
        for (int i = 0; i < 4; ++i) {
          const bool is_neutron = (i % 2 == 0 ? kinds / 10 : kinds % 10) == 2;
          if (orbits[i] >= (is_neutron ? all - protons : protons)) fail("there is no such orbit");
          orbits[i] += is_neutron ? protons : 0;
        }
      }
      result.tbmes.push_back(
          {orbits[0], orbits[1], orbits[2], orbits[3], two_j / 2, file_.number("the element")});
      file_.end_line();
      if (const std::string fault = result.why_forbidden(result.tbmes.back(), /*isospin=*/1);
          !fault.empty())
        fail(fault);
    }
    if (static_cast<double>(result.tbmes.size()) != total) {
      fail(fmt::format("the file has {} elements, but announces {}", result.tbmes.size(), total));
    }
    result.warnings = file_.warnings();
    return result;
  }

  int integer(const char* what, int least, int most) override {
    if (file_.words_left() == 0) file_.require_line(what);
    return file_.integer(what, least, most);
  }
  double real(const char* what) override {
    if (file_.words_left() == 0) file_.require_line(what);
    return file_.number(what);
  }
  void read_orbits(BySpecies<int> counts, Interaction& result) override {
    for (const int species : {proton, neutron}) {
      for (int i = 0; i < counts[species]; ++i) {
        integer("the orbit's number", 1, 2 * max_orbits);
        const Orbit orbit = file_.orbit(species);
        // Version 15200 labels protons and neutrons by 2tz, +1 and -1, and the older one by 1 and
        // 2.
        const int label = version == version_15200 ? phase(species) : species + 1;
        file_.integer("the species, with protons first,", label, label);
        add_orbit(orbit, file_.number("the weight"), result);
      }
    }
  }
  [[noreturn]] void fail(const std::string& message) const override { file_.fail(message); }

 private:
  NumberFile file_;
};

class H2BinaryReader final : public H2Reader {
 public:
  explicit H2BinaryReader(const std::filesystem::path& path) : file_(path) {}

  Interaction read() {
    version = integer("the version", 0, INT_MAX);
    end_record();
    has_records_ = version != version_15200;
    Interaction result;
    const H2Counts counts = read_h2_header(*this, result);
    const int most_j = std::ranges::max(result.orbits, {}, &Orbit::two_j).two_j;
    for (const int neutrons : species_order(version)) {
      const std::size_t before = result.tbmes.size();
      for (int j = 0; j <= most_j; ++j) {
        for (const int is_odd : {0, 1})
          read_channel(pairs_of(result, neutrons, j, is_odd), j, result);
      }
      if (static_cast<double>(result.tbmes.size() - before) != counts[neutrons]) {
        fail("the number of elements does not fit the orbits and limits");
      }
      end_record();
    }
    return result;
  }

  int integer(const char* what, int least, int most) override {
    const auto value = next<std::int32_t>(what);
    if (value < least || value > most) {
      fail(fmt::format("{} should be from {} to {}, not {}", what, least, most, value));
    }
    return value;
  }
  double real(const char* what) override {
    const auto value = next<float>(what);
    if (!std::isfinite(value)) fail(fmt::format("{} is not a number", what));
    return value;
  }
  double count() override {
    if (version != version_15200) return H2Reader::count();
    return static_cast<double>(next<std::int64_t>("the number of elements"));
  }
  /// A Fortran record has its length before and after it. An empty one has not been opened yet.
  void end_record() override {
    if (!has_records_) return;
    if (!record_) record_ = raw<std::int32_t>("a record");
    if (raw<std::int32_t>("the end of a record") != std::exchange(record_, std::nullopt)) {
      fail("a record has the wrong length, so the file is damaged or is not h2");
    }
  }
  void read_orbits(BySpecies<int> counts, Interaction& result) override {
    if (version == version_15200) {
      read_columns(counts, result);
    } else {
      read_columns({counts[proton], 0}, result);
      read_columns({0, counts[neutron]}, result);
    }
  }
  [[noreturn]] void fail(const std::string& message) const override {
    throw InputError({file_.name()}, message);
  }

 private:
  template <class T>
  T raw(const char* what) {
    T value{};
    if (file_.read(&value, sizeof(T)) < sizeof(T))
      fail(fmt::format("the file ends before {}", what));
    return value;
  }
  template <class T>
  T next(const char* what) {
    if (has_records_ && !record_) record_ = raw<std::int32_t>(what);
    return raw<T>(what);
  }

  void read_columns(BySpecies<int> counts, Interaction& result) {
    std::vector<Orbit> orbits(counts[proton], {proton});
    orbits.insert(orbits.end(), counts[neutron], {neutron});
    for (const auto column : {&Orbit::n, &Orbit::l, &Orbit::two_j}) {
      for (Orbit& orbit : orbits)
        orbit.*column = integer("an orbit's n, l or 2j", 0, 2 * max_shell);
      end_record();
    }
    for (std::size_t i = 0; version == version_15200 && i < orbits.size(); ++i) {
      integer("2tz, with protons first,", phase(orbits[i].species), phase(orbits[i].species));
    }
    for (const Orbit& orbit : orbits) add_orbit(orbit, real("an orbit's weight"), result);
    end_record();
  }

  void read_channel(const std::vector<std::pair<int, int>>& pairs, int j, Interaction& result) {
    for (auto bra = pairs.begin(); bra != pairs.end(); ++bra) {
      for (auto ket = bra; ket != pairs.end(); ++ket) {
        result.tbmes.push_back(
            {bra->first, bra->second, ket->first, ket->second, j, real("an element")});
      }
    }
  }

  ByteFile file_;
  bool has_records_ = true;
  std::optional<std::int32_t> record_;  ///< the length of the open Fortran record
};

}  // namespace

Interaction read_h2(const std::filesystem::path& path) {
  // A binary file begins with the length of its first record, which holds one 4-byte integer.
  std::uint32_t first = 0;
  ByteFile(path).read(&first, sizeof(first));
  if (first == 0x04000000)
    throw InputError({path.string()}, "big-endian h2 files are not read; write it as text");
  return first == sizeof(std::int32_t) ? H2BinaryReader(path).read() : H2TextReader(path).read();
}

}  // namespace quintet::eigen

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

constexpr int newest = 15200;
constexpr int middle = 15099;

/// A header's numbers, whether it is text or binary.
class Source {
 public:
  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  virtual int integer(const char* what, int least, int most) = 0;
  virtual double real(const char* what) = 0;
  /// Each line of text but the orbits' is a record of the older binary files.
  virtual void end_record() {}
  virtual double count() { return integer("the number of elements", 0, INT_MAX); }
  virtual void read_orbits(BySpecies<int> counts, Interaction& result) = 0;
  [[noreturn]] virtual void fail(const std::string& message) const = 0;

  int version = 0;

 protected:
  void add_orbit(const Orbit& orbit, double weight, Interaction& result) const {
    result.orbits.push_back(orbit);
    result.weights.push_back(weight);
    if (const std::string fault = fault_of_last(result.orbits); !fault.empty()) fail(fault);
  }
};

/// How many elements there are, by the number of neutrons.
using Counts = std::array<double, 3>;

/// The numbers of neutrons in the order of the file.
std::array<int, 3> species_order(int version) {
  return version == newest ? std::array{0, 1, 2} : std::array{0, 2, 1};
}

Counts read_oldest_header(Source& source, Interaction& result) {
  source.integer("the number of species", 2, 2);
  result.orbits = for_both_species(oscillator_orbits(source.integer("N1b", 0, most_shell)));
  for (const Orbit& orbit : result.orbits) result.weights.push_back(orbit.quanta());
  result.pair_limits.fill(source.integer("N2b", 0, 2 * most_shell));
  const double like = source.count();
  const double unlike = source.count();
  source.end_record();
  return {like, unlike, like};
}

Counts read_header(Source& source, Interaction& result) {
  if (source.version == 0) return read_oldest_header(source, result);
  if (source.version != middle && source.version != newest) {
    source.fail(fmt::format("h2 version {} is not known; 0, 15099 and 15200 are", source.version));
  }
  const BySpecies<int> orbits{source.integer("the number of proton orbits", 0, most_orbits),
                              source.integer("the number of neutron orbits", 1, most_orbits)};
  source.end_record();
  source.read_orbits(orbits, result);
  for (const char* what : {"a Hamiltonian's J0", "a Hamiltonian's g0", "a Hamiltonian's Tz0"}) {
    source.integer(what, 0, 0);
  }
  source.end_record();
  if (source.version == middle) {
    for (int i = 0; i < 2; ++i) source.real("a one-body limit");
    source.end_record();
  }
  for (const int i : species_order(source.version)) {
    result.pair_limits[i] = source.real("a two-body limit");
  }
  source.end_record();
  if (source.version == middle) {
    for (int i = 0; i < 3; ++i) source.integer("2Jmax", 0, INT_MAX);
    source.end_record();
  }
  Counts counts{};
  for (const int i : species_order(source.version)) counts[i] = source.count();
  source.end_record();
  return counts;
}

/// The pairs of one species, J and parity, in the order of the file.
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

class Text final : public Source {
 public:
  explicit Text(const std::filesystem::path& path) : file_(path) {}

  Interaction read() {
    version = integer("the version", 0, INT_MAX);
    Interaction result;
    const Counts counts = read_header(*this, result);
    const auto all = static_cast<int>(result.orbits.size());
    const auto protons =
        static_cast<int>(std::ranges::count(result.orbits, proton, &Orbit::species));
    const double total = counts[0] + counts[1] + counts[2];
    while (file_.next_line()) {
      std::array<int, 4> orbits{};
      for (int& orbit : orbits) orbit = file_.integer("the orbit", 1, all) - 1;
      const int two_j = file_.integer("2J", 0, 8 * most_shell);
      if (two_j % 2 != 0) fail("2J should be even");
      if (version != 0) file_.integer("the second 2J", two_j, two_j);
      if (version != newest) {
        const int kinds = file_.integer("the species", 11, 22);
        if (kinds != 11 && kinds != 12 && kinds != 22) fail("the species should be 11, 12 or 22");
        for (int i = 0; i < 4; ++i) {
          const bool is_neutron = (i % 2 == 0 ? kinds / 10 : kinds % 10) == 2;
          if (orbits[i] >= (is_neutron ? all - protons : protons)) fail("there is no such orbit");
          orbits[i] += is_neutron ? protons : 0;
        }
      }
      result.doubles.push_back(
          {orbits[0], orbits[1], orbits[2], orbits[3], two_j / 2, file_.number("the element")});
      file_.end_line();
      if (const std::string fault = result.fault_of(result.doubles.back()); !fault.empty())
        fail(fault);
    }
    if (static_cast<double>(result.doubles.size()) != total) {
      fail(fmt::format("the file has {} elements, but announces {}", result.doubles.size(), total));
    }
    return result;
  }

  int integer(const char* what, int least, int most) override {
    if (file_.left() == 0) file_.begin(what);
    return file_.integer(what, least, most);
  }
  double real(const char* what) override {
    if (file_.left() == 0) file_.begin(what);
    return file_.number(what);
  }
  void read_orbits(BySpecies<int> counts, Interaction& result) override {
    for (const int species : {proton, neutron}) {
      for (int i = 0; i < counts[species]; ++i) {
        integer("the orbit's number", 1, 2 * most_orbits);
        const Orbit orbit = file_.orbit(species);
        const int label = version == newest ? phase(species) : species + 1;
        file_.integer("the species, with protons first,", label, label);
        add_orbit(orbit, file_.number("the weight"), result);
      }
    }
  }
  [[noreturn]] void fail(const std::string& message) const override { file_.fail(message); }

 private:
  NumberFile file_;
};

class Binary final : public Source {
 public:
  explicit Binary(const std::filesystem::path& path) : file_(path) {}

  Interaction read() {
    version = integer("the version", 0, INT_MAX);
    end_record();
    has_records_ = version != newest;
    Interaction result;
    const Counts counts = read_header(*this, result);
    const int most_j = std::ranges::max(result.orbits, {}, &Orbit::two_j).two_j;
    for (const int neutrons : species_order(version)) {
      const std::size_t before = result.doubles.size();
      for (int j = 0; j <= most_j; ++j) {
        for (const int is_odd : {0, 1})
          read_channel(pairs_of(result, neutrons, j, is_odd), j, result);
      }
      if (static_cast<double>(result.doubles.size() - before) != counts[neutrons]) {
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
    if (version != newest) return Source::count();
    return static_cast<double>(next<std::int64_t>("the number of elements"));
  }
  void end_record() override {
    if (!has_records_) return;
    if (!record_) record_ = raw<std::int32_t>("a record");
    if (raw<std::int32_t>("the end of a record") != std::exchange(record_, std::nullopt)) {
      fail("a record has the wrong length, so the file is damaged or is not h2");
    }
  }
  void read_orbits(BySpecies<int> counts, Interaction& result) override {
    if (version == newest) {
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
        orbit.*column = integer("an orbit's n, l or 2j", 0, 2 * most_shell);
      end_record();
    }
    for (std::size_t i = 0; version == newest && i < orbits.size(); ++i) {
      integer("2tz, with protons first,", phase(orbits[i].species), phase(orbits[i].species));
    }
    for (const Orbit& orbit : orbits) add_orbit(orbit, real("an orbit's weight"), result);
    end_record();
  }

  void read_channel(const std::vector<std::pair<int, int>>& pairs, int j, Interaction& result) {
    for (auto bra = pairs.begin(); bra != pairs.end(); ++bra) {
      for (auto ket = bra; ket != pairs.end(); ++ket) {
        result.doubles.push_back(
            {bra->first, bra->second, ket->first, ket->second, j, real("an element")});
      }
    }
  }

  ByteFile file_;
  bool has_records_ = true;
  std::optional<std::int32_t> record_;  ///< the length of the one that is open
};

}  // namespace

Interaction read_h2(const std::filesystem::path& path) {
  std::uint32_t first = 0;
  ByteFile(path).read(&first, sizeof(first));
  if (first == 0x04000000)
    throw InputError({path.string()}, "big-endian h2 files are not read; write it as text");
  return first == sizeof(std::int32_t) ? Binary(path).read() : Text(path).read();
}

}  // namespace quintet::eigen

// The reader of OpenMC's multigroup libraries. A file has an HDF5 group for each material, and
// within that a group for each temperature, such as "294K".

#include "physics/common/mgxs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cassert>
#include <charconv>
#include <cmath>
#include <functional>

#include "core/suggest.hpp"

namespace quintet {
namespace {

constexpr int max_delayed_families = 100;
constexpr int max_legendre_order = 64;

[[noreturn]] void fail_in_library(const hdf5::Object& object, const std::string& reason) {
  throw Error(fmt::format("{}: {}", object.name(), reason));
}

int bounded_attribute(const hdf5::Object& object, const std::string& key, int least, int most) {
  const auto value = object.attribute<std::int64_t>(key);
  if (value >= least && value <= most) return static_cast<int>(value);
  fail_in_library(object, fmt::format("{} is {}, outside {} to {}", key, value, least, most));
}

/// Refuses a text attribute that does not begin with `wanted`, in any case and after any spaces, as
/// OpenMC compares them. A missing attribute is accepted.
void require_text(const hdf5::Object& object, const std::string& key, const std::string& wanted) {
  if (!object.has_attribute(key)) return;
  const std::string text = lower_case(object.text_attribute(key));
  if (text.find(lower_case(wanted)) == text.find_first_not_of(' ') && !text.empty()) return;
  fail_in_library(
      object, fmt::format("{} is '{}', but only '{}' is supported; export the library in that form",
                          key, object.text_attribute(key), wanted));
}

GroupMatrix rows_of(const GroupVector& flat, int columns) {
  assert(columns > 0 && std::ssize(flat) % columns == 0);
  GroupMatrix rows;
  for (auto row = flat.begin(); row != flat.end(); row += columns)
    rows.emplace_back(row, row + columns);
  return rows;
}

/// A delayed family has one spectrum, so it cannot hold its `production` [family][from][to] whole.
/// The prompt neutrons take up the difference, as far as they can without a negative entry, which
/// keeps the steady state that of the library.
void make_up_for_averaging(Material& material, const std::vector<GroupMatrix>& production) {
  GroupMatrix prompt = material.whole_prompt_production();
  for (int from = 0; from < material.groups(); ++from) {
    for (int to = 0; to < material.groups(); ++to) {
      for (std::size_t d = 0; d < production.size(); ++d) {
        const DelayedFamily& family = material.delayed[d];
        prompt[from][to] += production[d][from][to] - family.nu_fission[from] * family.chi[to];
      }
      prompt[from][to] = std::max(prompt[from][to], 0.0);
    }
    prompt[from] = normalised(prompt[from]);
    for (double& value : prompt[from]) value *= material.prompt_nu_fission[from];
  }
  material.set_prompt_production(std::move(prompt));
}

/// The data of one material at one temperature.
class DataSet {
 public:
  DataSet(hdf5::Group data, int groups, int families)
      : data_(std::move(data)), groups_(groups), families_(families) {}

  [[nodiscard]] bool has(const std::string& name) const { return data_.has(name); }
  [[nodiscard]] GroupVector by_group(const std::string& name) const {
    return read_non_negative(name, {groups_});
  }

  /// Returns the scattering moments as [l][from][to]. They already include the multiplicity of
  /// (n,xn) reactions.
  [[nodiscard]] std::vector<GroupMatrix> scatter(int order) const {
    return unpack("scatter_matrix", order + 1);
  }

  /// Returns the P0 matrix `emitted` divided by the multiplicities. As in OpenMC, one that is
  /// missing or zero stands for 1.
  [[nodiscard]] GroupMatrix scatterings(GroupMatrix emitted) const {
    if (!data_.group("scatter_data").has("multiplicity_matrix")) return emitted;
    const GroupMatrix multiplicity = unpack("multiplicity_matrix", /*terms=*/1).front();
    for (int from = 0; from < groups_; ++from) {
      for (int to = 0; to < groups_; ++to) {
        if (multiplicity[from][to] < 0) fail_in_library(data_, "a multiplicity is negative");
        if (multiplicity[from][to] > 0) emitted[from][to] /= multiplicity[from][to];
      }
    }
    return emitted;
  }

  /// Reads the fission production. A library gives it as a total or as prompt and delayed parts,
  /// and each may be a vector with a spectrum or a matrix. A total may come with the delayed
  /// fractions `beta`, which OpenMC then prefers to any parts.
  void read_production(Material& material, std::vector<std::string>& remarks) const {
    const bool has_parts = has_delayed_yields() && has("prompt-nu-fission");
    if (!has_parts && !has("nu-fission")) {
      fail_in_library(data_,
                      "it is fissionable but has no nu-fission, nor both prompt-nu-fission and "
                      "delayed-nu-fission with delayed_groups above 0");
    }
    const std::string name = has_parts ? "prompt-nu-fission" : "nu-fission";
    if (dimension_count(name) == 2) {
      material.set_prompt_production(rows_of(read_non_negative(name, {groups_, groups_}), groups_));
    } else {
      // `chi` is the spectrum of all fission neutrons, so it goes with their total.
      const bool own_spectrum = has("chi-prompt") && (has_delayed_yields() || !has("chi"));
      material.prompt_nu_fission = by_group(name);
      material.prompt_chi = normalised(by_group(own_spectrum ? "chi-prompt" : "chi"));
    }
    check_spectrum(material.prompt_nu_fission, material.prompt_chi);
    if (has_beta() || has_delayed_yields()) read_delayed(material, has_parts, remarks);
  }

 private:
  [[nodiscard]] bool has_beta() const { return families_ > 0 && has("beta") && has("nu-fission"); }
  [[nodiscard]] bool has_delayed_yields() const {
    return families_ > 0 && has("delayed-nu-fission") && !has_beta();
  }

  /// Unpacks a dataset of `scatter_data` as [term][from][to]. For each incident group the file
  /// stores the terms of the outgoing groups from g_min to g_max, which count from 1.
  [[nodiscard]] std::vector<GroupMatrix> unpack(const std::string& name, int terms) const {
    const hdf5::Group stored = data_.group("scatter_data");
    const GroupVector first = read(stored, "g_min", {groups_});
    const GroupVector last = read(stored, "g_max", {groups_});
    std::int64_t count = 0;
    for (int from = 0; from < groups_; ++from) {
      if (first[from] < 1 || last[from] > groups_ || first[from] > last[from] + 1) {
        fail_in_library(stored,
                        fmt::format("g_min and g_max of group {} are out of range", from + 1));
      }
      count += static_cast<int>(last[from]) - static_cast<int>(first[from]) + 1;
    }
    const GroupVector values = read(stored, name, {count * terms});
    std::vector matrices(terms, GroupMatrix(groups_, GroupVector(groups_)));
    auto value = values.begin();
    for (int from = 0; from < groups_; ++from) {
      for (int to = static_cast<int>(first[from]) - 1; to < static_cast<int>(last[from]); ++to) {
        for (GroupMatrix& matrix : matrices) matrix[from][to] = *value++;
      }
    }
    return matrices;
  }

  static GroupVector read(const hdf5::Group& parent, const std::string& name,
                          const hdf5::Shape& shape) {
    if (!parent.has(name))
      fail_in_library(parent, fmt::format("the dataset '{}' is missing", name));
    const hdf5::Dataset dataset = parent.dataset(name);
    if (dataset.shape() != shape) {
      fail_in_library(dataset,
                      fmt::format("its shape is [{}], but [{}] is expected",
                                  fmt::join(dataset.shape(), ", "), fmt::join(shape, ", ")));
    }
    GroupVector values = dataset.read<double>();
    if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
      fail_in_library(dataset, "it holds a value that is not finite");
    }
    return values;
  }

  /// Reads a dataset and refuses negative values, except in the absorption.
  [[nodiscard]] GroupVector read_non_negative(const std::string& name,
                                              const hdf5::Shape& shape) const {
    GroupVector values = read(data_, name, shape);
    // Libraries often subtract (n,xn) production from the absorption to keep the neutron balance,
    // which can make it negative.
    if (name != "absorption" && std::ranges::min(values) < 0) {
      fail_in_library(data_.dataset(name), "it holds a negative value");
    }
    return values;
  }

  [[nodiscard]] std::size_t dimension_count(const std::string& name) const {
    return data_.dataset(name).shape().size();
  }

  void check_spectrum(const GroupVector& nu_fission, const GroupVector& chi) const {
    if (total_of(nu_fission) > 0 && total_of(chi) == 0)
      fail_in_library(data_, "a fission spectrum is zero");
  }

  /// Returns the delayed fractions β as [family][group]. The library may hold only one per family.
  [[nodiscard]] GroupMatrix delayed_fractions() const {
    if (dimension_count("beta") == 2)
      return rows_of(read_non_negative("beta", {families_, groups_}), groups_);
    GroupMatrix result;
    for (const double beta : read_non_negative("beta", {families_}))
      result.emplace_back(groups_, beta);
    return result;
  }

  /// Whether OpenMC gives delayed neutrons the spectrum of all, as it does beside `beta`.
  [[nodiscard]] bool shares_spectrum() const {
    return has_beta() && (has("chi") || !has("chi-prompt"));
  }

  /// Returns the delayed spectra as [family][group]. The library may hold one spectrum for all
  /// families, or none, in which case `chi` or else the prompt spectrum is used.
  [[nodiscard]] GroupMatrix delayed_spectra(const GroupVector& prompt) const {
    if (!has("chi-delayed")) return GroupMatrix(families_, has("chi") ? by_group("chi") : prompt);
    if (dimension_count("chi-delayed") == 1) return GroupMatrix(families_, by_group("chi-delayed"));
    return rows_of(read_non_negative("chi-delayed", {families_, groups_}), groups_);
  }

  /// Returns the production of each delayed family as [family][from][to], or nothing if the library
  /// gives each family one spectrum. With `beta`, the prompt data of `material` still count all
  /// fission neutrons.
  [[nodiscard]] std::vector<GroupMatrix> delayed_matrices(const Material& material) const {
    const std::string name = "delayed-nu-fission";
    std::vector<GroupMatrix> matrices;
    if (!has_beta() && dimension_count(name) == 3) {
      for (const GroupVector& flat :
           rows_of(read_non_negative(name, {families_, groups_, groups_}), groups_ * groups_)) {
        matrices.push_back(rows_of(flat, groups_));
      }
    } else if (shares_spectrum() && !material.prompt_production_matrix.empty()) {
      for (const GroupVector& beta : delayed_fractions()) {
        GroupMatrix& matrix = matrices.emplace_back(material.prompt_production_matrix);
        for (int from = 0; from < groups_; ++from) {
          for (double& value : matrix[from]) value *= beta[from];
        }
      }
    }
    return matrices;
  }

  /// Reads the yields and spectra of the delayed families, where there are no delayed_matrices().
  void read_delayed_vectors(const Material& material, std::vector<DelayedFamily>& families) const {
    const GroupMatrix yields =
        has_beta()
            ? delayed_fractions()
            : rows_of(read_non_negative("delayed-nu-fission", {families_, groups_}), groups_);
    const GroupMatrix spectra = shares_spectrum() ? GroupMatrix(families_, material.prompt_chi)
                                                  : delayed_spectra(material.prompt_chi);
    for (int d = 0; d < families_; ++d) {
      GroupVector& yield = families[d].nu_fission = yields[d];
      if (has_beta()) {
        std::ranges::transform(yield, material.prompt_nu_fission, yield.begin(),
                               std::multiplies<>());
      }
      check_spectrum(yield, spectra[d]);
      families[d].chi = normalised(spectra[d]);
    }
  }

  /// Reads the delayed families. Unless the library `has_parts`, they are taken out of the prompt
  /// data.
  void read_delayed(Material& material, bool has_parts, std::vector<std::string>& remarks) const {
    if (shares_spectrum() && has("chi-delayed")) {
      remarks.emplace_back(
          "chi-delayed is not used, because beside beta OpenMC gives all fission neutrons one "
          "spectrum; to use it, export prompt-nu-fission and delayed-nu-fission in place of beta");
    }
    const std::string rate = has("decay rate") ? "decay rate" : "decay-rate";
    const GroupVector decay =
        has(rate) ? read_non_negative(rate, {families_}) : GroupVector(families_);
    const std::vector<GroupMatrix> production = delayed_matrices(material);
    std::vector<DelayedFamily> families(families_);
    if (production.empty()) read_delayed_vectors(material, families);
    bool exact = true;
    for (int d = 0; d < families_; ++d) {
      families[d].decay = decay[d];
      if (production.empty()) continue;
      exact = factorise(production[d], families[d].nu_fission, families[d].chi) && exact;
    }
    if (has_parts) {
      material.delayed = std::move(families);
    } else {
      move_to_delayed(material, std::move(families));
    }
    if (std::ranges::min(material.prompt_nu_fission) < 0) {
      fail_in_library(data_, "it has more delayed neutrons than nu-fission gives in all");
    }
    if (exact) return;
    remarks.emplace_back("the delayed spectra are averaged over the incident group");
    make_up_for_averaging(material, production);
  }

  hdf5::Group data_;
  int groups_;
  int families_;  ///< the number of delayed-neutron precursor families
};

}  // namespace

MgxsLibrary::MgxsLibrary(const std::filesystem::path& path) : file_(hdf5::File::open(path)) {
  if (!file_.has_attribute("filetype") || file_.text_attribute("filetype") != "mgxs") {
    fail_in_library(file_, "this is not an OpenMC multigroup library, whose filetype is 'mgxs'");
  }
  const std::vector<int> version = file_.attribute_list<int>("version");
  if (version.empty() || version[0] != 1) {
    fail_in_library(
        file_, fmt::format("its format is {}, but only 1 is supported", fmt::join(version, ".")));
  }
  groups_ = bounded_attribute(file_, "energy_groups", 1, max_groups);
  if (file_.has_attribute("delayed_groups")) {
    families_ = bounded_attribute(file_, "delayed_groups", 0, max_delayed_families);
  }
  edges_ = file_.attribute_list<double>("group structure");
  std::ranges::reverse(edges_);
  if (std::ssize(edges_) != groups_ + 1 ||
      std::ranges::adjacent_find(edges_, std::not_fn(std::greater<>())) != edges_.end()) {
    fail_in_library(file_,
                    fmt::format("its group structure is not {} rising energies", groups_ + 1));
  }
}

std::vector<int> MgxsLibrary::temperatures(const std::string& name) const {
  const hdf5::Group set = file_.group(name);
  std::vector<int> result;
  for (const std::string& member : set.members()) {
    int kelvin = 0;
    std::from_chars(member.data(), member.data() + member.size(), kelvin);
    if (member == fmt::format("{}K", kelvin)) result.push_back(kelvin);
  }
  if (result.empty()) fail_in_library(set, "it has no data at any temperature");
  std::ranges::sort(result);
  return result;
}

bool MgxsLibrary::is_microscopic(const std::string& name) const {
  // OpenMC itself marks the data of a material by a negative ratio.
  const hdf5::Group set = file_.group(name);
  const std::string key = "atomic_weight_ratio";
  return set.has_attribute(key) && set.attribute<double>(key) > 0;
}

MgxsData MgxsLibrary::read(const std::string& name, int temperature,
                           std::vector<std::string>& remarks) const {
  const hdf5::Group set = file_.group(name);
  require_text(set, "representation", "isotropic");
  require_text(set, "scatter_format", "legendre");
  require_text(set, "scatter_shape", "[G][G'][Order]");
  const DataSet data(set.group(fmt::format("{}K", temperature)), groups_, families_);

  Material material = empty_material(name, groups_);
  material.group_edges = edges_;
  material.temperature = temperature;
  material.scatter = data.scatter(bounded_attribute(set, "order", 0, max_legendre_order));
  material.absorption = data.by_group("absorption");
  // Without a stored total, it is the absorption plus the scattering.
  material.total = data.by_group(data.has("total") ? "total" : "absorption");
  for (int group = 0; group < groups_ && !data.has("total"); ++group) {
    material.total[group] += total_of(material.scatter[0][group]);
  }
  if (data.has("inverse-velocity")) material.inverse_speed = data.by_group("inverse-velocity");
  if (set.attribute<int>("fissionable") != 0) {
    if (data.has("fission")) material.fission = data.by_group("fission");
    if (data.has("kappa-fission")) material.kappa_fission = data.by_group("kappa-fission");
    data.read_production(material, remarks);
  }
  GroupMatrix scatterings = data.scatterings(material.scatter[0]);
  return {std::move(material), std::move(scatterings)};
}

}  // namespace quintet

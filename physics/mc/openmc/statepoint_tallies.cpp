#include "physics/mc/openmc/statepoint_tallies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <ranges>
#include <variant>

#include "physics/mc/openmc/datasets.hpp"
#include "physics/mc/openmc/vocabulary.hpp"

namespace quintet::mc::openmc {
namespace {

using deck::Value;

/// The datasets of a filter or a mesh, by name. They are gathered first, since a tally may turn out
/// not to fit, and several may share one filter.
using Contents = std::map<std::string, std::variant<int, std::string, std::vector<int>,
                                                    std::vector<double>, std::vector<std::string>>>;

void write_contents(const hdf5::Group& group, const Contents& contents) {
  for (const auto& [name, value] : contents) {
    if (const auto* number = std::get_if<int>(&value)) write_scalar(group, name, *number);
    if (const auto* text = std::get_if<std::string>(&value)) group.write_text(name, *text);
    if (const auto* list = std::get_if<std::vector<double>>(&value)) write_list(group, name, *list);
    if (const auto* texts = std::get_if<std::vector<std::string>>(&value))
      group.write_texts(name, *texts);
    const auto* ids = std::get_if<std::vector<int>>(&value);
    if (ids == nullptr) continue;
    if (std::get<std::string>(contents.at("type")) == "cellinstance") {
      group.write_whole<int>(name, {std::ssize(*ids) / 2, 2}, *ids);
    } else {
      write_list(group, name, *ids);
    }
  }
  if (contents.contains("law"))
    group.dataset("y").set_attribute("interpolation", std::get<int>(contents.at("law")));
}

/// Filters or meshes by id. If an override has changed one for a single tally, that gets a new id.
class SharedContents {
 public:
  int add(int id, const Contents& contents) {
    constexpr int apart = 1'000'000;
    while (by_id_.emplace(id, contents).first->second != contents) id += apart;
    return id;
  }

  void write(const hdf5::Group& group, const std::string& kind, const std::string& count) const {
    std::vector<int> ids;
    for (const auto& [id, contents] : by_id_) {
      write_contents(group.create_group(fmt::format("{} {}", kind, id)), contents);
      ids.push_back(id);
    }
    group.set_attribute(count, static_cast<int>(ids.size()));
    if (!ids.empty()) group.set_attribute_list("ids", ids);
  }

 private:
  std::map<int, Contents> by_id_;
};

/// Describes one of a deck's tallies as OpenMC would. Its constructor throws Indescribable.
class TallyWriter {
 public:
  TallyWriter(const Value& deck, const Value& record, std::span<const TallyResult> results)
      : options_(&deck["mc"]["statepoint"]),
        entry_(&deck["tallies"][record.key()]),
        record_(&record),
        id_(id_of(record.key())) {
    for (const Value& word : record["scores"].items()) {
      const std::string name = find_score(word.text()).value_or(ScoreNames{}).in_results;
      const auto found = std::ranges::find_if(results, [&](const TallyResult& result) {
        return result.tally == record.key() && result.score == name;
      });
      if (found == results.end()) continue;
      scores_.push_back(&*found);
      score_names_.push_back(word.text());
    }
    if (scores_.empty()) throw Indescribable("it has none of the scores");
    if (const Value* filters = record.find("filters")) {
      for (const Value& filter : filters->items()) add_filter(filter);
    }
    if (find_axis("nuclide") != nullptr) nuclides_ = take_axis("nuclide").labels;
    if (offsets_.size() != scores_[0]->mean.size()) throw Indescribable("it has other filters");
  }

  [[nodiscard]] int id() const { return id_; }

  void write(hdf5::NewFile& file, const hdf5::Group& group, SharedContents& filters,
             SharedContents& meshes, int realizations) {
    std::vector<int> filter_ids;
    for (auto& [id, contents] : filters_) {
      if (std::get<std::string>(contents["type"]).starts_with("mesh"))
        contents["bins"] = meshes.add(std::get<int>(contents["bins"]), mesh_);
      filter_ids.push_back(filters.add(id, contents));
    }
    const bool is_microscopic = entry_->has("microscopic") && (*entry_)["microscopic"].boolean();
    group.set_attribute("multiply_density", is_microscopic ? 0 : 1);
    group.write_text("name", record_->has("name") ? (*record_)["name"].text() : "");
    group.write_text("estimator", estimator());
    write_scalar(group, "n_realizations", realizations);
    write_scalar(group, "n_filters", static_cast<int>(filter_ids.size()));
    if (!filter_ids.empty()) write_list(group, "filters", filter_ids);
    group.write_texts("nuclides", nuclides_);
    write_scalar(group, "n_score_bins", static_cast<int>(scores_.size()));
    group.write_texts("score_bins", score_names_);
    std::vector<double> sums;
    sums.reserve(2 * offsets_.size() * scores_.size());
    for (const std::size_t at : offsets_) {
      for (const TallyResult* score : scores_) {
        const auto [sum, squares] =
            sums_for({score->mean[at], score->sigma.empty() ? 0 : score->sigma[at]}, realizations);
        sums.insert(sums.end(), {sum, squares});
      }
    }
    file.reserve(std::ssize(sums), /*datasets=*/20);
    group.write_whole<double>("results",
                              {std::ssize(offsets_) / std::ssize(nuclides_),
                               std::ssize(nuclides_) * std::ssize(scores_), 2},
                              sums);
  }

 private:
  [[nodiscard]] const TallyAxis* find_axis(const std::string& name) const {
    const auto found = std::ranges::find(scores_[0]->axes, name, &TallyAxis::name);
    return found != scores_[0]->axes.end() ? &*found : nullptr;
  }

  /// Makes an axis of the results the fastest of the file's so far.
  const TallyAxis& take_axis(const std::string& name) {
    const TallyAxis* axis = find_axis(name);
    if (axis == nullptr) throw Indescribable(fmt::format("it has no bins by {}", name));
    std::size_t stride = 1;
    for (const TallyAxis* later = &scores_[0]->axes.back(); later != axis; --later)
      stride *= later->size();
    std::vector<std::size_t> offsets;
    offsets.reserve(offsets_.size() * axis->size());
    for (const std::size_t offset : offsets_) {
      for (std::size_t bin = 0; bin < axis->size(); ++bin) offsets.push_back(offset + bin * stride);
    }
    offsets_ = std::move(offsets);
    return *axis;
  }

  [[nodiscard]] std::vector<int> ids_in(const Value& bins) const {
    std::vector<int> ids;
    for (const Value& bin : bins.items()) {
      if (bin.is_map()) {
        ids.insert(ids.end(), {id_of(bin["cell"].text()), bin["instance"].integer()});
      } else if (bin.is_number()) {
        ids.push_back(bin.integer());
      } else {
        const std::string& name = (bin.is_list() ? bin.at(0) : bin).text();
        const Value* root = options_->find("root_universe");
        ids.push_back(name == "root" && root != nullptr ? root->integer() : id_of(name));
      }
    }
    return ids;
  }

  /// A regular mesh is one whose every axis is a single interval that `cells` divides evenly.
  void describe_mesh(const Value& mesh, const std::vector<double>& shift) {
    const std::string system = mesh.has("coordinates") ? mesh["coordinates"].text() : "cartesian";
    std::vector<std::string> names{"x", "y", "z"};
    if (system == "cylindrical") names = {"r", "phi", "z"};
    if (system == "spherical") names = {"r", "theta", "phi"};
    while (system == "cartesian" && names.size() > 1 && !mesh.has(names.back())) names.pop_back();
    for (const std::string& name : std::views::reverse(names)) take_axis(name);
    std::vector<int> cells;
    std::array<std::vector<double>, 3> box;  // the low ends, the high ends, and the cells' widths
    std::vector<double> origin =
        mesh.has("center") ? mesh["center"].numbers() : std::vector(3, 0.0);
    bool is_regular = system == "cartesian";
    for (std::size_t i = 0; i < names.size(); ++i) {
      std::vector<double> edges = find_axis(names[i])->edges;
      for (double& edge : edges) edge -= system == "cartesian" ? shift[i] : 0;
      origin[i] -= shift[i];
      const Value& axis = mesh[names[i]];
      is_regular = is_regular && axis.has("cells") && axis["edges"].size() == 2 &&
                   axis["ratio"].at(0).number() == 1;
      cells.push_back(static_cast<int>(edges.size()) - 1);
      box[0].push_back(edges.front());
      box[1].push_back(edges.back());
      box[2].push_back((edges.back() - edges.front()) / cells.back());
      mesh_[names[i] + "_grid"] = std::move(edges);
    }
    mesh_["type"] = system == "cartesian" ? "rectilinear" : system;
    if (system != "cartesian") mesh_["origin"] = origin;
    if (!is_regular && names.size() < 3)
      throw Indescribable("its mesh is uneven, and lacks an axis");
    if (!is_regular) return;
    mesh_ = {{"type", "regular"},
             {"dimension", cells},
             {"lower_left", box[0]},
             {"upper_right", box[1]},
             {"width", box[2]}};
  }

  void describe_mesh_filter(const Value& mesh, Contents& contents) {
    std::vector<double> shift(3);
    if (const Value* translation = record_->find("translation"))
      contents["translation"] = shift = translation->numbers();
    describe_mesh(mesh, shift);
    if (find_axis("face") != nullptr) take_axis("face");
    contents["type"] = find_axis("face") != nullptr ? "meshsurface" : "mesh";
    contents["bins"] = record_->has("mesh") ? (*record_)["mesh"].integer() : id_;
  }

  static void describe_function(const Value& function, Contents& contents) {
    std::vector<double> values = function["values"].numbers();
    contents["energy"] = function["energies"].numbers();
    values.resize(function["energies"].size(), values.back());
    contents["y"] = values;
    // These are ENDF's numbers for the laws.
    const std::string& law = function["interpolation"].text();
    contents["law"] = law == "histogram" ? 1 : law == "linear" ? 2 : 5;
  }

  void describe_bins(const FilterType& type, const Value& bins, Contents& contents) {
    const TallyAxis& axis = take_axis(type.axis);
    if (type.bins == FilterType::Bins::edges) {
      contents["bins"] = bins.is_list() ? bins.numbers() : axis.edges;
    } else if (bins.is_number()) {
      contents["order"] = bins.integer();
    } else if (bins.key() == "instances" && bins.size() == 1 && bins.at(0).is_text()) {
      contents["type"] = "distribcell";
      contents["bins"] = ids_in(bins);
    } else {
      if (bins.key() == "instances") {
        if (!std::ranges::all_of(bins.items(), &Value::is_map))
          throw Indescribable("it has the instances of several cells");
        contents["type"] = "cellinstance";
      }
      contents["bins"] = ids_in(bins);
    }
  }

  void add_filter(const Value& filter) {
    const FilterType* type = find_filter_type(filter.key());
    if (type == nullptr) throw Indescribable(fmt::format("'{}' is no filter", filter.key()));
    Contents contents{{"type", filter.key()}};
    const std::size_t before = offsets_.size();
    if (filter.key() == "particle") {
      contents["bins"] = std::vector<std::string>{"neutron"};
    } else if (const Value* bins = entry_->find(type->key); bins == nullptr) {
      return;  // an override has removed it
    } else if (bins->key() == "mesh") {
      describe_mesh_filter(*bins, contents);
    } else if (bins->key() == "energy_function") {
      describe_function(*bins, contents);
    } else {
      describe_bins(*type, *bins, contents);
    }
    contents["n_bins"] = static_cast<int>(offsets_.size() / before);
    filters_.emplace_back(filter.integer(), std::move(contents));
  }

  [[nodiscard]] std::string estimator() const {
    if ((score_names_[0] == "current" && !entry_->has("mesh")) || entry_->has("energy_out") ||
        entry_->has("mu") || entry_->has("legendre"))
      return "analog";
    const Value* word = entry_->find("estimator");
    return word == nullptr || word->text() == "track_length" ? "tracklength" : word->text();
  }

  const Value* options_;
  const Value* entry_;
  const Value* record_;
  int id_;
  std::vector<const TallyResult*> scores_;
  std::vector<std::string> score_names_;
  std::vector<std::string> nuclides_{"total"};
  std::vector<std::pair<int, Contents>> filters_;
  Contents mesh_;
  std::vector<std::size_t> offsets_{0};  ///< in the results, of each bin of the file
};

}  // namespace

std::pair<double, double> sums_for(const Mean& mean, int count) {
  if (count == 0 || mean.value == 0) return {0, 0};
  const double sum = count * mean.value;
  const double square = (sum / count) * (sum / count);
  double squares = count * (square + (count - 1) * mean.sigma * mean.sigma);
  // Round-off must not make the variance that a reader computes negative.
  while (squares / count < square) squares = std::nextafter(squares, 2 * squares + 1);
  return {sum, squares};
}

std::vector<std::string> write_tallies(hdf5::NewFile& file, const Value& deck,
                                       std::span<const TallyResult> results, int realizations) {
  const hdf5::Group group = file.create_group("tallies");
  const Value* records = deck["mc"]["statepoint"].find("tallies");
  SharedContents filters;
  SharedContents meshes;
  std::vector<int> ids;
  std::vector<std::string> warnings;
  for (std::size_t i = 0; records != nullptr && i < records->size(); ++i) {
    const Value& record = records->at(i);
    if (std::ranges::count(results, record.key(), &TallyResult::tally) == 0) continue;
    try {
      TallyWriter tally(deck, record, results);
      tally.write(file, group.create_group(fmt::format("tally {}", tally.id())), filters, meshes,
                  realizations);
      ids.push_back(tally.id());
    } catch (const Indescribable& cause) {
      warnings.push_back(
          fmt::format("the statepoint lacks the tally '{}', which does not fit {}: {}",
                      record.key(), record.path(), cause.what()));
    }
  }
  filters.write(group.create_group("filters"), "filter", "n_filters");
  meshes.write(group.create_group("meshes"), "mesh", "n_meshes");
  file.set_attribute("tallies_present", ids.empty() ? 0 : 1);
  group.set_attribute("n_tallies", static_cast<int>(ids.size()));
  if (!ids.empty()) group.set_attribute_list("ids", ids);
  return warnings;
}

}  // namespace quintet::mc::openmc

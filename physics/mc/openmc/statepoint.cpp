#include "physics/mc/openmc/statepoint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "physics/mc/openmc/datasets.hpp"
#include "physics/mc/openmc/statepoint_tallies.hpp"

namespace quintet::mc::openmc {
namespace {

using deck::Value;

schema::Schema tally_record_schema() {
  using schema::integer, schema::list, schema::optional, schema::required, schema::text;
  return schema::map(
      {optional("name", text(), "The tally's name in the file."),
       optional("filters", schema::named(integer().at_least(0)),
                "The type and the id of each filter, in OpenMC's words and in the order of the "
                "file. Their bins are those of the tally."),
       optional("mesh", integer().at_least(0), "The id of the tally's mesh."),
       optional("translation", list(schema::number(dimensions::length)).size(3),
                "How far the tally's mesh has been moved from where the file has it."),
       required("scores", list(text()).not_empty(), "The scores, in OpenMC's words.")});
}

void write_k(const hdf5::Group& file, const RunRecord& run, int generations) {
  write_scalar(file, "n_inactive", run.inactive / generations);
  write_scalar(file, "generations_per_batch", generations);
  const auto& [collision, absorption, track_length] = run.k_by_batch;
  write_list(file, "k_generation", track_length);
  write_list(file, "k_generation_collision", collision);
  write_list(file, "k_generation_absorption", absorption);
  write_list(file, "entropy", run.entropy);
  write_list<double>(file, "k_combined", {run.k.value, run.k.sigma});
  // OpenMC keeps the sums, over the active batches, of the products of two estimators.
  const auto products = [&](const std::vector<double>& one, const std::vector<double>& other) {
    double sum = 0;
    for (int first = run.inactive; first + generations <= run.batches; first += generations) {
      sum += std::reduce(one.begin() + first, one.begin() + first + generations) *
             std::reduce(other.begin() + first, other.begin() + first + generations);
    }
    return sum / generations / generations;
  };
  write_scalar(file, "k_col_abs", products(collision, absorption));
  write_scalar(file, "k_col_tra", products(collision, track_length));
  write_scalar(file, "k_abs_tra", products(absorption, track_length));
}

void write_global_tallies(const hdf5::Group& file, const RunRecord& run, int realizations) {
  std::vector<double> rows;
  for (const Mean& mean :
       {run.k_by_estimator[0], run.k_by_estimator[1], run.k_by_estimator[2], run.leakage}) {
    const auto [sum, squares] = sums_for(mean, realizations);
    rows.insert(rows.end(), {0, sum, squares});
  }
  file.write_whole<double>("global_tallies", {4, 3}, rows);
  write_scalar(file, "n_realizations", realizations);
}

void write_runtime(const hdf5::Group& group, const RunRecord& run) {
  for (const char* name : {"simulation", "transport", "total"})
    write_scalar(group, name, run.seconds);
  write_scalar(group, "active batches", run.active_seconds);
  if (!run.entropy.empty())
    write_scalar(group, "inactive batches", std::max(run.seconds - run.active_seconds, 0.0));
}

}  // namespace

schema::Key statepoint_key() {
  using schema::defaulted, schema::integer, schema::named, schema::optional;
  const schema::Schema names = named(schema::text());
  const std::vector<schema::Key> keys{
      optional("batches", schema::one_or_list(integer().at_least(1)),
               "The batches after which a file is written, besides the last."),
      defaulted("generations_per_batch", integer().at_least(1), "1",
                "How many of the run's batches count as one, in the files and in `batches` here."),
      optional("tallies", named(tally_record_schema()),
               "The tallies that are written, whose names must be their ids."),
      optional("summary", schema::boolean(),
               "False leaves out summary.h5, which takes seconds for 1e4 cells."),
      optional("root_universe", integer().at_least(0),
               "The id of the root universe. With it, summary.h5 is written too, which describes "
               "the geometry and the materials."),
      optional("names",
               schema::map(
                   {optional("materials", names, "By id."), optional("cells", names, "By id."),
                    optional("surfaces", names, "By id."), optional("lattices", names, "By id.")}),
               "The names that things have in summary.h5.")};
  return optional("statepoint", schema::map(keys),
                  "Writes statepoint.N.h5, which OpenMC's Python package reads, at the end of a "
                  "steady run. `quintet import` fills this in.");
}

bool is_statepoint_due(const Value& deck, int batches) {
  const Value* options = deck["mc"].find("statepoint");
  if (options == nullptr || !options->has("batches")) return false;
  return std::ranges::any_of((*options)["batches"].items(), [&](const Value& batch) {
    return batch.number() * (*options)["generations_per_batch"].number() == batches;
  });
}

std::vector<std::string> write_statepoint(const std::filesystem::path& folder, const Value& deck,
                                          const RunRecord& run) {
  const Value& section = deck["mc"];
  const int generations = section["statepoint"]["generations_per_batch"].integer();
  if (run.batches % generations != 0) return {};
  const int planned = run.planned / generations;
  const int realizations = std::max(run.batches - run.inactive, 0) / generations;
  // OpenMC pads the number to the width of the last that the run may reach.
  hdf5::NewFile file(folder / fmt::format("statepoint.{:0{}}.h5", run.batches / generations,
                                          std::to_string(planned).size()),
                     Communicator(MPI_COMM_SELF));
  file.reserve(4 * std::ssize(run.entropy), /*datasets=*/30);
  write_file_type(file, "statepoint", 18);
  file.set_text_attribute("path", std::filesystem::absolute(folder).string());
  for (const char* feature : {"photon_transport", "source_present", "cmfd_on"})
    file.set_attribute(feature, 0);
  const std::vector<Value>& materials = deck["materials"].items();
  const bool has_groups = materials.front().has("library") || materials.front().has("total");
  file.write_text("energy_mode", has_groups ? "multi-group" : "continuous-energy");
  file.write_text("run_mode", run.entropy.empty() ? "fixed source" : "eigenvalue");
  write_scalar(file, "seed", section["seed"].long_integer());
  write_scalar<std::int64_t>(file, "stride", 0);
  write_scalar(file, "n_particles", section["particles"].long_integer());
  write_scalar(file, "n_batches", planned);
  write_scalar(file, "current_batch", run.batches / generations);
  if (!run.entropy.empty()) write_k(file, run, generations);
  write_global_tallies(file, run, realizations);
  write_runtime(file.create_group("runtime"), run);
  std::vector<std::string> warnings = write_tallies(file, deck, run.tallies, realizations);
  file.commit();
  return warnings;
}

}  // namespace quintet::mc::openmc

// A *stream* is one entry of the deck's `output` section. If it has a *cadence* (`every` or
// `every_steps`) it writes a numbered series of snapshots, and otherwise one file at the end.

#include "src/field_streams.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <iterator>
#include <limits>

#include "core/on_root.hpp"
#include "io/field_file.hpp"
#include "io/files.hpp"
#include "io/openpmd_links.hpp"
#include "io/xdmf.hpp"
#include "src/version.hpp"

namespace quintet {

FieldStreams::FieldStreams(const RunState& state, const OutputFolder& folder)
    : problem_(state.problem),
      package_(state.package),
      folder_(folder),
      decomposition_(state.decomposition),
      world_(state.world),
      log_(state.log),
      last_written_(problem_.streams.size(), -1),
      particles_written_(problem_.streams.size(), -1) {}

double FieldStreams::next_time(double now) const {
  double next = std::numeric_limits<double>::infinity();
  for (const StreamOptions& stream : problem_.streams) {
    next = std::min(next, stream.cadence.next_time(now));
  }
  return next;
}

bool FieldStreams::wants_start() const {
  // A steady solver has nothing to show before its first iteration.
  return problem_.plan.time_dependent &&
         std::ranges::any_of(problem_.streams,
                             [](const StreamOptions& stream) { return stream.cadence.is_set(); });
}

void FieldStreams::write_start(const std::vector<Field>& fields) {
  for (std::size_t i = 0; i < problem_.streams.size(); ++i) {
    if (problem_.streams[i].cadence.is_set()) write(i, fields, Clock{});
  }
}

void FieldStreams::write_due(const Clock& before, const Clock& after) {
  last_dt_ = after.time - before.time;
  std::vector<std::size_t> due;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < problem_.streams.size(); ++i) {
    const StreamOptions& stream = problem_.streams[i];
    if (!stream.cadence.is_due(before, after)) continue;
    due.push_back(i);
    std::ranges::copy(stream.fields, std::back_inserter(names));
  }
  if (due.empty()) return;
  const std::vector<Field> fields = package_.fields_among(names);
  for (const std::size_t stream : due) write(stream, fields, after);
}

void FieldStreams::write_end(std::size_t stream, const std::vector<Field>& fields, const Clock& now,
                             bool will_continue) {
  const StreamOptions& options = problem_.streams.at(stream);
  if (!options.cadence.is_set()) {
    write(stream, fields, now);
    return;
  }
  if (!will_continue && last_written_[stream] != now.steps) write(stream, fields, now);
  const std::vector<std::filesystem::path> snapshots = folder_.series(options.name, ".xdmf");
  if (snapshots.empty()) return;
  on_root(world_, [&] { write_file(folder_ / (options.name + ".xdmf"), xdmf::series(snapshots)); });
}

std::vector<Field> FieldStreams::fields_of(const StreamOptions& stream, std::vector<Field> fields,
                                           double time) {
  const auto is_at_hand = [&](const std::string& name) {
    return std::ranges::count(fields, name, &Field::name) > 0;
  };
  const auto is_missing = [&](const FieldDeclaration& field) {
    return !field.is_default && std::ranges::count(stream.fields, field.name) > 0 &&
           !is_at_hand(field.name);
  };
  if (std::ranges::any_of(problem_.plan.fields, is_missing))
    fields = package_.fields_among(stream.fields);
  std::vector<Field> chosen;
  std::ranges::copy_if(fields, std::back_inserter(chosen), [&](const Field& field) {
    return std::ranges::count(stream.fields, field.name) > 0;
  });

  std::erase_if(fields, [](const Field& field) { return !field.centring.empty(); });
  std::vector<std::string> sources;
  for (const DerivedField& derived : stream.derived)
    std::ranges::copy(derived.sources, std::back_inserter(sources));
  if (!std::ranges::all_of(sources, is_at_hand)) fields = package_.centred_fields(sources);
  const StructuredGrid grid = problem_.model.grid.shifted(package_.mesh_shift());
  const FieldCells cells(grid, decomposition_.local(), package_.refined_mesh(),
                         package_.nodal_mesh());
  for (const DerivedField& derived : stream.derived) {
    if (auto field = evaluate_derived_field(derived, fields, cells, time, world_, log_))
      chosen.push_back(std::move(*field));
  }
  return chosen;
}

void FieldStreams::add_requested(std::vector<Field>& fields, const Clock& now) {
  for (const StreamOptions& stream : problem_.streams) {
    for (Field& field : fields_of(stream, fields, now.time)) {
      if (std::ranges::count(fields, field.name, &Field::name) == 0)
        fields.push_back(std::move(field));
    }
  }
}

std::vector<IdleInput> FieldStreams::idle_inputs() const {
  std::vector<IdleInput> found;
  for (std::size_t i = 0; i < problem_.streams.size(); ++i) {
    const ParticleSelection& wanted = problem_.streams[i].particles;
    if ((!wanted.where && wanted.fraction == 1) || world_.any(particles_written_[i] != 0)) continue;
    const deck::Value& choice = problem_.deck["output"].at(i)[wanted.where ? "where" : "fraction"];
    found.push_back(
        {fmt::format("output.{}", i),
         fmt::format(
             "{}: {}: has chosen no particle for any file; {}", choice.where().text(),
             choice.path(),
             wanted.where ? "check its numbers, since a bare one may lack its unit" : "raise it")});
  }
  return found;
}

void FieldStreams::write(std::size_t stream, const std::vector<Field>& fields, const Clock& now) {
  assert(stream < problem_.streams.size());
  const StreamOptions& options = problem_.streams[stream];
  const StructuredGrid grid = problem_.model.grid.shifted(package_.mesh_shift());
  const std::vector<Field> chosen = fields_of(options, fields, now.time);
  const bool is_series = options.cadence.is_set();
  const Snapshot snapshot{.step = now.steps,
                          .time = now.time,
                          .dt = last_dt_,
                          .time_dependent = problem_.plan.time_dependent,
                          .series_pattern = is_series ? options.name + "_%T.h5" : "",
                          .units = problem_.field_units,
                          .length_unit = problem_.type->length_unit,
                          .software_version = version_number(),
                          .has_athdf_index = problem_.plan.has_athdf_index,
                          .ed_pic_attributes = problem_.plan.ed_pic_attributes
                                                   ? &*problem_.plan.ed_pic_attributes
                                                   : nullptr};
  const std::filesystem::path path =
      is_series ? folder_.numbered(options.name, now.steps) : folder_ / (options.name + ".h5");
  if (const BlockMesh* mesh = package_.refined_mesh(); mesh != nullptr && !chosen.empty()) {
    write_block_file(path, snapshot, chosen, *mesh, options.coarsen);
  } else if (const NodalMesh* nodes = package_.nodal_mesh()) {
    write_element_file(path, snapshot, chosen, *nodes);
  } else {
    const Coarsener cells(grid, decomposition_, world_, options.coarsen);
    const std::vector<ParticleSet> particles = package_.particles(options.particles);
    write_field_file(path, snapshot, chosen, cells, world_, particles);
    std::int64_t& written = particles_written_[stream];
    for (const ParticleSet& set : particles)
      written = std::max<std::int64_t>(written, 0) + set.count;
    if (is_openpmd_grid(cells.grid())) {
      link(stream, path);
    } else if (is_openpmd_grid(grid)) {
      log_.note(
          fmt::format("`coarsen` leaves the stream '{}' a narrower last cell, which openPMD "
                      "cannot describe; for openPMD-viewer, choose a divisor of the cells",
                      options.name));
    }
  }
  last_written_[stream] = now.steps;
}

void FieldStreams::link(std::size_t stream, const std::filesystem::path& path) {
  const StreamOptions& options = problem_.streams[stream];
  // A restart may have changed the stream's cadence, so the first file renews all its links.
  const bool is_first = last_written_[stream] < 0;
  const std::vector<std::filesystem::path> files = is_first && options.cadence.is_set()
                                                       ? folder_.series(options.name, ".h5")
                                                       : std::vector{path};
  if (!world_.is_root() || !can_link_) return;
  if (is_first) remove_openpmd_links(folder_.path(), options.name);
  for (const std::filesystem::path& file : files) {
    const std::error_code failure = add_openpmd_link(file, options.name);
    if (!failure) continue;
    log_.note(fmt::format("the links for openPMD-viewer cannot be made in {}: {}",
                          folder_.path().string(), failure.message()));
    can_link_ = false;
    return;
  }
}

}  // namespace quintet

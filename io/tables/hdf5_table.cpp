#include "io/tables/hdf5_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/machine.hpp"
#include "core/suggest.hpp"
#include "io/hdf5/file.hpp"

namespace quintet::tables {
namespace {

/// Opens the dataset at the path that `name` gives.
hdf5::Dataset open_named(const hdf5::Group& group, const std::filesystem::path& path,
                         const deck::Value& name) {
  const std::filesystem::path rest = path.relative_path();
  const std::string first = rest.empty() ? "" : rest.begin()->string();
  const std::vector<std::string> members = group.members();
  if (std::ranges::count(members, first) == 0)
    name.fail(fmt::format("{} has no '{}'{}", group.name(), first, suggestion(first, members)));
  if (!group.has_group(first)) return group.dataset(rest.string());
  return open_named(group.group(first), rest.string().substr(first.size()), name);
}

/// Names an item by its indices in a dataset.
RefuseItem refusal_in(const hdf5::Dataset& dataset, const deck::Value& name) {
  return [&](std::size_t item, const std::string& complaint) {
    hdf5::Shape indices = dataset.shape();
    auto rest = static_cast<std::int64_t>(item);
    for (std::size_t i = indices.size(); i-- > 0;)
      rest /= std::exchange(indices[i], rest % indices[i]);
    name.fail(fmt::format("in {}[{}], {}", dataset.name(), fmt::join(indices, ", "), complaint));
  };
}

TableGrid read_datasets(const deck::Value& entry, bool is_logarithmic) {
  const hdf5::File file = hdf5::File::open(entry["file"].file());
  const deck::Value& name = entry["dataset"];
  const deck::Value& axes = entry["axes"];
  const hdf5::Dataset dataset = open_named(file, name.text(), name);
  const hdf5::Shape shape = dataset.shape();
  const std::string described =
      fmt::format("{} has the shape ({})", dataset.name(), fmt::join(shape, ", "));
  if (shape.size() != axes.size())
    axes.fail(fmt::format("{}; name one dataset of positions for each index", described));
  double bytes = sizeof(double);
  for (const std::int64_t extent : shape) bytes *= static_cast<double>(extent);
  if (bytes == 0) name.fail(described + ", and so no values");
  if (bytes > std::min(node_memory(), process_memory())) {
    name.fail(
        fmt::format("{}, or {:.3g} GB on each rank, which is more than is available; "
                    "coarsen it",
                    described, bytes / 1e9));
  }
  TableGrid grid;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    const deck::Value& axis = axes.at(i);
    const hdf5::Dataset points = open_named(file, axis.text(), axis);
    if (points.shape() != hdf5::Shape{shape[i]}) {
      axis.fail(fmt::format(
          "{}, so its index {} needs {} positions, but '{}' has the shape ({}); list the axes in "
          "the order of the indices, and give the position of each value and not the cells' edges",
          described, i, shape[i], axis.text(), fmt::join(points.shape(), ", ")));
    }
    check_points(grid.axes.emplace_back(points.read<double>()), is_logarithmic,
                 refusal_in(points, axis));
  }
  grid.values = dataset.read<double>();
  check_numbers(grid.values, is_logarithmic, refusal_in(dataset, name));
  return grid;
}

}  // namespace

TableGrid read_hdf5_table(const deck::Value& entry, bool is_logarithmic) {
  try {
    return read_datasets(entry, is_logarithmic);
  } catch (const InputError&) {
    throw;
  } catch (const Error& error) {
    entry.fail(error.what());
  }
}

}  // namespace quintet::tables

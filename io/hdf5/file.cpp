// The datasets, groups and files of the HDF5 wrapper. Attributes are in object.cpp.

#include "io/hdf5/file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <hdf5.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <ranges>
#include <tuple>

#include "core/error.hpp"
#include "core/on_root.hpp"
#include "io/hdf5/crash_guard.hpp"
#include "io/hdf5/native_type.hpp"

namespace quintet::hdf5 {
namespace {

/// Large datasets of a parallel file start at a multiple of Lustre's default stripe size.
constexpr hsize_t stripe_bytes = 1 << 20;
constexpr hsize_t least_aligned_bytes = 8 * stripe_bytes;

/// Closes `file` first of all in MPI_Finalize, which deletes the attributes of MPI_COMM_SELF in the
/// reverse of the order in which they were set. HDF5 would close it only after ROMIO has ended,
/// which then crashes in the collective write of the metadata.
void close_when_mpi_ends(Handle file) {
  const auto close = [](MPI_Comm, int, void* handle, void*) {
    delete static_cast<Handle*>(handle);
    return MPI_SUCCESS;
  };
  // This runs in a destructor, during another failure, so there is nobody to tell of an error.
  int key = MPI_KEYVAL_INVALID;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, close, &key, nullptr);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, new Handle(std::move(file)));
  MPI_Comm_free_keyval(&key);
}

}  // namespace

Shape Dataset::shape() const {
  return shape_of(own(H5Dget_space(handle_.id()), "read the shape"));
}

std::int64_t Dataset::file_offset() const {
  return check(static_cast<std::int64_t>(H5Dget_offset(handle_.id())), "find the values");
}

Handle Dataset::select(const Block& block, std::size_t count) const {
  Handle space = own(H5Dget_space(handle_.id()), "read the shape");
  if (const Shape stored = shape_of(space); stored != block.global) {
    throw Error(fmt::format("{} has the shape [{}], not [{}]", name_, fmt::join(stored, ", "),
                            fmt::join(block.global, ", ")));
  }
  if (count == 0) {
    check(H5Sselect_none(space.id()), "select nothing");
    return space;
  }
  if (block.offset.size() != block.global.size() || block.local.size() != block.global.size() ||
      std::cmp_not_equal(element_count(block.local), count)) {
    throw Error(fmt::format("{}: {} values do not fill a block of [{}]", name_, count,
                            fmt::join(block.local, ", ")));
  }
  if (!block.global.empty()) {
    const std::vector<hsize_t> offset(block.offset.begin(), block.offset.end());
    const std::vector<hsize_t> local(block.local.begin(), block.local.end());
    check(H5Sselect_hyperslab(space.id(), H5S_SELECT_SET, offset.data(), nullptr, local.data(),
                              nullptr),
          "select a block");
  }
  return space;
}

template <class T>
void Dataset::read(const Block& block, std::span<T> values) const {
  const Handle stored = select(block, values.size());
  if (values.empty()) return;
  require_standard_number_type(own(H5Dget_type(handle_.id()), "read numbers"), "read numbers");
  const CrashGuard guard(name_);
  check(H5Dread(handle_.id(), native_type<T>(), make_space(block.local).id(), stored.id(),
                H5P_DEFAULT, values.data()),
        "read numbers");
}

template <class T>
std::vector<T> Dataset::read() const {
  const Shape extents = shape();
  const std::string action = "read numbers";
  const H5D_layout_t layout = H5Pget_layout(own(H5Dget_create_plist(handle_.id()), action).id());
  if (layout != H5D_CHUNKED && layout != H5D_VIRTUAL) {
    require_within_file(extents, own(H5Dget_type(handle_.id()), action), action);
  }
  std::vector<T> values(element_count(extents));
  read(Block{extents, Shape(extents.size(), 0), extents}, std::span(values));
  return values;
}

bool Dataset::has_member(const std::string& member) const {
  const Handle type = own(H5Dget_type(handle_.id()), "read the type");
  return H5Tget_class(type.id()) == H5T_COMPOUND &&
         H5Tget_member_index(type.id(), member.c_str()) >= 0;
}

std::vector<double> Dataset::read_member(const std::vector<std::string>& path) const {
  const std::string action = fmt::format("read the member '{}'", fmt::join(path, "/"));
  Handle stored = own(H5Dget_type(handle_.id()), action);
  const Shape extents = shape();
  require_within_file(extents, stored, action);
  for (const std::string& member : path) {
    const auto index = check(H5Tget_member_index(stored.id(), member.c_str()), action);
    stored = own(H5Tget_member_type(stored.id(), static_cast<unsigned>(index)), action);
  }
  require_standard_number_type(stored, action);
  // The library matches members by name, so a record of one member selects it.
  Handle wanted = own(H5Tcopy(H5T_NATIVE_DOUBLE), action);
  for (const std::string& member : path | std::views::reverse) {
    Handle record = own(H5Tcreate(H5T_COMPOUND, sizeof(double)), action);
    check(H5Tinsert(record.id(), member.c_str(), 0, wanted.id()), action);
    wanted = std::move(record);
  }
  std::vector<double> values(element_count(extents));
  if (values.empty()) return values;
  const CrashGuard guard(name_);
  check(H5Dread(handle_.id(), wanted.id(), H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()), action);
  return values;
}

std::string Dataset::read_text() const {
  const std::string action = "read a text";
  const Handle type = own(H5Dget_type(handle_.id()), action);
  if (H5Tget_class(type.id()) != H5T_STRING || H5Tis_variable_str(type.id()) != 0 ||
      element_count(shape()) != 1)
    throw Error(fmt::format("{} is not one text of fixed length", name_));
  require_within_file({}, type, action);
  std::string text(H5Tget_size(type.id()), '\0');
  const CrashGuard guard(name_);
  check(H5Dread(handle_.id(), type.id(), H5S_ALL, H5S_ALL, H5P_DEFAULT, text.data()), action);
  return text.substr(0, text.find('\0'));
}

template <class T>
void Dataset::write(const Block& block, std::span<const T> values) const {
  const Handle stored = select(block, values.size());
  if (element_count(block.global) == 0) return;
  const Handle memory = values.empty() ? select(block, 0) : make_space(block.local);
  const Handle transfer = own(H5Pcreate(H5P_DATASET_XFER), "prepare a write");
  if (ranks_.size() > 1) {
    check(H5Pset_dxpl_mpio(transfer.id(), H5FD_MPIO_COLLECTIVE), "prepare a write");
  }
  const T nothing{};  // a rank with no values still takes part, and must point at something
  check(H5Dwrite(handle_.id(), native_type<T>(), memory.id(), stored.id(), transfer.id(),
                 values.empty() ? &nothing : values.data()),
        "write");
}

std::string Group::name_of(const std::string& member) const {
  return name_ + (name_.ends_with(":/") ? "" : "/") + member;
}

std::vector<std::string> Group::members() const {
  const H5L_iterate_t keep = [](hid_t, const char* name, const H5L_info_t*, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return herr_t{0};
  };
  // The names are sorted here, because for any order but the native one the library builds a table,
  // and if the group is damaged, HDF5 1.14 frees entries that it never filled.
  std::vector<std::string> names;
  const CrashGuard guard(name_);
  check(H5Literate(handle_.id(), H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, keep, &names),
        "list the members");
  std::ranges::sort(names);
  return names;
}

bool Group::has(const std::string& member) const {
  const CrashGuard guard(name_);
  // H5Lexists fails, instead of returning false, when a group along the path is missing.
  return !member.empty() && H5Lexists(handle_.id(), member.c_str(), H5P_DEFAULT) > 0;
}

bool Group::has_group(const std::string& member) const {
  if (!has(member)) return false;
  const CrashGuard guard(name_);
  const Handle object =
      own(H5Oopen(handle_.id(), member.c_str(), H5P_DEFAULT), "open '" + member + "'");
  return H5Iget_type(object.id()) == H5I_GROUP;
}

Group Group::group(const std::string& member) const {
  if (!has_group(member)) throw Error(fmt::format("{} has no group '{}'", name_, member));
  const CrashGuard guard(name_);
  return {own(H5Gopen2(handle_.id(), member.c_str(), H5P_DEFAULT), "open '" + member + "'"),
          name_of(member), ranks_};
}

Dataset Group::dataset(const std::string& member) const {
  if (!has(member)) throw Error(fmt::format("{} has no dataset '{}'", name_, member));
  const CrashGuard guard(name_);
  return {own(H5Dopen2(handle_.id(), member.c_str(), H5P_DEFAULT), "open '" + member + "'"),
          name_of(member), ranks_};
}

Group Group::create_group(const std::string& member) const {
  return {own(H5Gcreate2(handle_.id(), member.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT),
              "create '" + member + "'"),
          name_of(member), ranks_};
}

void Group::link(const std::string& member, const std::string& alias) const {
  check(H5Lcreate_hard(handle_.id(), member.c_str(), handle_.id(), alias.c_str(), H5P_DEFAULT,
                       H5P_DEFAULT),
        "create '" + alias + "'");
}

template <class T>
Dataset Group::write(const std::string& member, const Block& block,
                     std::span<const T> values) const {
  const std::string action = "create '" + member + "'";
  const Handle layout = own(H5Pcreate(H5P_DATASET_CREATE), action);
  // For a gap between blocks, MPI-IO writes back what it read there, which is undefined past the
  // end of the file. Filling with zeros costs a second write, so only an array with gaps is filled.
  if (ranks_.sum(std::int64_t{std::ssize(values)}) < element_count(block.global)) {
    check(H5Pset_fill_time(layout.id(), H5D_FILL_TIME_ALLOC), action);
  }
  Dataset dataset(
      own(H5Dcreate2(handle_.id(), member.c_str(), native_type<T>(), make_space(block.global).id(),
                     H5P_DEFAULT, layout.id(), H5P_DEFAULT),
          action),
      name_of(member), ranks_);
  dataset.write(block, values);
  return dataset;
}

template <class T>
Dataset Group::write_whole(const std::string& member, const Shape& shape,
                           std::span<const T> values) const {
  return write(member, Block{shape, Shape(shape.size(), 0), shape},
               ranks_.is_root() ? values : std::span<const T>());
}

void Group::write_texts(const std::string& member, const std::vector<std::string>& texts) const {
  write_strings(member, {std::ssize(texts)}, texts);
}

void Group::write_text(const std::string& member, const std::string& text) const {
  write_strings(member, {}, {text});
}

void Group::write_strings(const std::string& member, const Shape& shape,
                          const std::vector<std::string>& texts) const {
  const std::string action = "write '" + member + "'";
  const auto [padded, type] = pad_strings(texts);
  const Handle dataset =
      own(H5Dcreate2(handle_.id(), member.c_str(), type.id(), make_space(shape).id(), H5P_DEFAULT,
                     H5P_DEFAULT, H5P_DEFAULT),
          action);
  if (!ranks_.is_root() || texts.empty()) return;
  check(H5Dwrite(dataset.id(), type.id(), H5S_ALL, H5S_ALL, H5P_DEFAULT, padded.data()), action);
}

void Group::create_virtual_stack(const std::string& member, const Shape& shape,
                                 const std::string& file,
                                 const std::vector<std::string>& sources) const {
  assert(ranks_.size() == 1);
  const std::string action = "create '" + member + "'";
  Shape stacked = shape;
  stacked.insert(stacked.begin(), std::ssize(sources));
  const Handle space = make_space(stacked);
  const Handle layout = own(H5Pcreate(H5P_DATASET_CREATE), action);
  std::vector<hsize_t> offset(stacked.size(), 0);
  std::vector<hsize_t> count(stacked.begin(), stacked.end());
  count[0] = 1;
  for (const std::string& source : sources) {
    check(H5Sselect_hyperslab(space.id(), H5S_SELECT_SET, offset.data(), nullptr, count.data(),
                              nullptr),
          action);
    check(H5Pset_virtual(layout.id(), space.id(), file.c_str(), source.c_str(),
                         make_space(shape).id()),
          action);
    ++offset[0];
  }
  std::ignore = own(H5Dcreate2(handle_.id(), member.c_str(), H5T_NATIVE_DOUBLE, space.id(),
                               H5P_DEFAULT, layout.id(), H5P_DEFAULT),
                    action);
}

File File::open(const std::filesystem::path& path) {
  start_library();
  const std::string name = path.string();
  File file(Handle(), name + ":/", Communicator(MPI_COMM_SELF));
  const CrashGuard guard(name);
  file.handle_ = Handle(H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
  if (file.handle_.id() < 0) {
    throw Error(fmt::format("cannot open {} as HDF5: {}", name, last_failure()));
  }
  return file;
}

NewFile::NewFile(const std::filesystem::path& path, const Communicator& ranks)
    : Group(Handle(), path.string() + ":/", ranks), path_(path) {
  start_library();
  reserve(0);
  const std::string action = "create the file";
  const Handle access = own(H5Pcreate(H5P_FILE_ACCESS), action);
  // This format checksums its metadata, and every reader since HDF5 1.8 knows it. Only a virtual
  // dataset needs 1.10.
  check(H5Pset_libver_bounds(access.id(), H5F_LIBVER_V18, H5F_LIBVER_V110), action);
  if (ranks.size() > 1) {
    check(H5Pset_fapl_mpio(access.id(), ranks.handle(), MPI_INFO_NULL), action);
    // A parallel file system is slow with small writes from many ranks, and with writes that
    // straddle its stripes. No metadata need be read collectively, since the file is new.
    check(H5Pset_coll_metadata_write(access.id(), true), action);
    check(H5Pset_alignment(access.id(), least_aligned_bytes, stripe_bytes), action);
  }
  handle_ =
      own(H5Fcreate(partial_path(path).c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access.id()), action);
}

NewFile::~NewFile() {
  // Closing is collective, and a rank that is failing alone would wait there for ever. If all have
  // failed, they reach the end of MPI together. A file that ran out of room closes at once, to give
  // its space to the other outputs.
  if (ranks_.size() > 1 && handle_.id() >= 0 && !is_out_of_room_)
    close_when_mpi_ends(std::move(handle_));
  std::error_code already_committed;
  if (ranks_.is_root()) std::filesystem::remove(partial_path(path_), already_committed);
}

void NewFile::reserve(std::int64_t count, int datasets) {
  constexpr double header_bytes = 1024;
  constexpr double metadata_bytes = 16384;  // of the groups, which no caller counts
  constexpr double slack_bytes = 65536;
  const double data = sizeof(double) * static_cast<double>(count);
  const double aligned = std::min<double>(datasets, std::floor(data / least_aligned_bytes));
  const double bytes =
      data + datasets * header_bytes + (ranks_.size() > 1 ? aligned * stripe_bytes : 0);
  // The check of the disk asks for twice the slack: one share spares later small datasets a check
  // of their own, and the other is kept for the file's metadata.
  const bool needs_room = bytes > room_;
  try {
    on_root(ranks_, [&] {
      require_size_allowed(path_, reserved_ + bytes + metadata_bytes);
      if (needs_room) require_space(path_, bytes + 2 * slack_bytes);
    });
  } catch (const Error&) {
    is_out_of_room_ = true;
    throw;
  }
  if (needs_room) room_ = bytes + slack_bytes;
  room_ -= bytes;
  reserved_ += bytes;
}

void NewFile::commit(Durability durability) {
  // Under MPI-IO a flush makes every node send its part to the disk.
  if (durability == Durability::machine) check(H5Fflush(handle_.id(), H5F_SCOPE_GLOBAL), "write");
  check(H5Fclose(handle_.release()), "write");
  ranks_.barrier();
  on_root(ranks_, [&] { rename_into_place(path_, durability); });
}

#define QUINTET_INSTANTIATE(T)                                                               \
  template std::vector<T> Dataset::read() const;                                             \
  template void Dataset::read(const Block&, std::span<T>) const;                             \
  template Dataset Group::write(const std::string&, const Block&, std::span<const T>) const; \
  template Dataset Group::write_whole(const std::string&, const Shape&, std::span<const T>) const;
QUINTET_FOR_HDF5_TYPES(QUINTET_INSTANTIATE)
#undef QUINTET_INSTANTIATE

}  // namespace quintet::hdf5

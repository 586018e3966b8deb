#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/communicator.hpp"
#include "io/files.hpp"
#include "io/hdf5/handle.hpp"

// A checked C++ wrapper of HDF5. Every failure throws Error, naming the file, the object and the
// library's reason. Numbers are converted on reading, so T need not be the stored type. T is
// double, int, std::int64_t, std::uint64_t, std::uint32_t or char.
//
// Each rank reads a file independently. Writing is collective, through MPI-IO: every rank makes the
// same calls with the same names, shapes and attributes.

namespace quintet::hdf5 {

/// The extents of an array, slowest index first. A scalar has none.
using Shape = std::vector<std::int64_t>;

[[nodiscard]] std::int64_t element_count(const Shape& shape);

/// One rank's hyperslab of a global array. A rank that holds nothing has a zero in `local`.
struct Block {
  Shape global;
  Shape offset;
  Shape local;
};

/// A group or a dataset: anything with attributes.
class Object {
 public:
  /// "file:/path/within", for messages.
  [[nodiscard]] const std::string& name() const { return name_; }

  [[nodiscard]] bool has_attribute(const std::string& key) const;
  /// An attribute of exactly one number. Enumerations, such as h5py's booleans, are numbers too.
  template <class T>
  [[nodiscard]] T attribute(const std::string& key) const;
  /// An attribute of any number of numbers.
  template <class T>
  [[nodiscard]] std::vector<T> attribute_list(const std::string& key) const;
  /// An attribute of one string, of fixed or variable length.
  [[nodiscard]] std::string text_attribute(const std::string& key) const;
  [[nodiscard]] std::vector<std::string> text_attribute_list(const std::string& key) const;

  template <class T>
  void set_attribute(const std::string& key, T value) const;
  template <class T>
  void set_attribute_list(const std::string& key, const std::vector<T>& values) const;
  /// Strings are written with a fixed length, which is what openPMD readers accept.
  void set_text_attribute(const std::string& key, const std::string& text) const;
  void set_text_attribute_list(const std::string& key, const std::vector<std::string>& texts) const;

 protected:
  Object(Handle handle, std::string name, Communicator ranks)
      : handle_(std::move(handle)), name_(std::move(name)), ranks_(ranks) {}

  /// Returns `status`, or throws "cannot <action>" if it is negative.
  std::int64_t check(std::int64_t status, const std::string& action) const;
  /// Checks an identifier that the library has just returned, and takes ownership of it.
  [[nodiscard]] Handle own(std::int64_t id, const std::string& action) const {
    return Handle(check(id, action));
  }
  [[nodiscard]] Handle make_space(const Shape& shape) const;
  [[nodiscard]] Shape shape_of(const Handle& space) const;

  // HDF5's default format has no checksums, so in a damaged file a shape or a type may be anything.
  /// Throws if the file is too small to hold this many uncompressed values. Call it before
  /// allocating them.
  void require_within_file(const Shape& shape, const Handle& type, const std::string& action) const;
  /// Throws unless `type` is a standard integer or real. The library overruns its buffers when it
  /// converts a type whose bits do not fit its bytes.
  void require_standard_number_type(const Handle& type, const std::string& action) const;

  /// Pads strings to one width, and returns them concatenated, with their fixed-length HDF5 type.
  [[nodiscard]] std::pair<std::string, Handle> pad_strings(
      const std::vector<std::string>& texts) const;

  Handle handle_;
  std::string name_;
  Communicator ranks_;  ///< the ranks that have the file open together

 private:
  [[nodiscard]] Handle open_attribute(const std::string& key) const;
  void write_attribute(const std::string& key, std::int64_t type, const Shape& shape,
                       const void* values) const;
};

class Dataset : public Object {
 public:
  [[nodiscard]] Shape shape() const;
  /// The offset in bytes of the values within the file. The dataset's layout must be contiguous.
  [[nodiscard]] std::int64_t file_offset() const;
  /// Reads all the values, last index fastest. If they may be compressed, check shape() first,
  /// since their number is then not bounded by the file's size.
  template <class T>
  [[nodiscard]] std::vector<T> read() const;
  template <class T>
  void read(const Block& block, std::span<T> values) const;

  /// Whether the values are compound records that have this member.
  [[nodiscard]] bool has_member(const std::string& member) const;
  /// Reads one number of each record. `path` leads to it through nested records.
  [[nodiscard]] std::vector<double> read_member(const std::vector<std::string>& path) const;
  /// Reads one string of fixed length.
  [[nodiscard]] std::string read_text() const;

 private:
  friend class Group;
  using Object::Object;

  template <class T>
  void write(const Block& block, std::span<const T> values) const;
  /// The dataset's space with `block` selected, after checking that `count` values fill it.
  [[nodiscard]] Handle select(const Block& block, std::size_t count) const;
};

class Group : public Object {
 public:
  /// The names of the groups and datasets directly inside, in alphabetical order.
  [[nodiscard]] std::vector<std::string> members() const;
  [[nodiscard]] bool has(const std::string& member) const;
  [[nodiscard]] bool has_group(const std::string& member) const;
  [[nodiscard]] Group group(const std::string& member) const;
  [[nodiscard]] Dataset dataset(const std::string& member) const;

  [[nodiscard]] Group create_group(const std::string& member) const;
  /// Gives a member a second name, by a hard link.
  void link(const std::string& member, const std::string& alias) const;
  /// Makes a dataset from each rank's block of it. What no rank writes is zero.
  template <class T>
  Dataset write(const std::string& member, const Block& block, std::span<const T> values) const;
  /// Makes a dataset from the root rank's values.
  template <class T>
  Dataset write_whole(const std::string& member, const Shape& shape,
                      std::span<const T> values) const;
  /// Makes a dataset of fixed-length strings from the root rank's.
  void write_texts(const std::string& member, const std::vector<std::string>& texts) const;
  /// Makes a scalar dataset of one such string.
  void write_text(const std::string& member, const std::string& text) const;
  /// Makes a virtual dataset that stacks the `sources` of another `file` along a new first index.
  /// Each source has as many doubles as `shape`. The file must be written by one rank only.
  void create_virtual_stack(const std::string& member, const Shape& shape, const std::string& file,
                            const std::vector<std::string>& sources) const;

 protected:
  using Object::Object;

 private:
  void write_strings(const std::string& member, const Shape& shape,
                     const std::vector<std::string>& texts) const;
  [[nodiscard]] std::string name_of(const std::string& member) const;
};

/// A file open for reading.
class File : public Group {
 public:
  [[nodiscard]] static File open(const std::filesystem::path& path);

 private:
  using Group::Group;
};

/// A file being written under a temporary name, which commit() replaces by the final one. Every
/// method is collective.
class NewFile : public Group {
 public:
  NewFile(const std::filesystem::path& path, const Communicator& ranks);
  /// Removes the file unless it was committed.
  ~NewFile();
  NewFile(const NewFile&) = delete;
  NewFile& operator=(const NewFile&) = delete;

  /// Throws on every rank unless the disk, and the limit on a file's size, have room for `count`
  /// more numbers in `datasets`. Call it before writing them, because MPI-IO can hang or lose data
  /// when a disk fills.
  void reserve(std::int64_t count, int datasets = 1);
  /// Closes the file and renames it. Its Group and Dataset objects must have been destroyed.
  void commit(Durability durability = Durability::process);

 private:
  std::filesystem::path path_;
  bool is_out_of_room_ = false;  ///< whether reserve() has thrown, as it does on all ranks together
  double reserved_ = 0;          ///< bytes, since the file was created
  double room_ = 0;              ///< bytes found free by the last check and not yet reserved
};

}  // namespace quintet::hdf5

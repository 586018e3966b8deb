// The part of the HDF5 wrapper that groups and datasets share: attributes, dataspaces, and the
// checks against damaged files.

#include <fmt/format.h>
#include <hdf5.h>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "core/error.hpp"
#include "io/hdf5/crash_guard.hpp"
#include "io/hdf5/file.hpp"
#include "io/hdf5/native_type.hpp"

namespace quintet::hdf5 {
namespace {

bool is_standard_number(hid_t type) {
  const std::array standard{H5T_IEEE_F64LE, H5T_STD_I64LE,  H5T_STD_I32LE,      H5T_STD_I16LE,
                            H5T_STD_I8LE,   H5T_STD_U64LE,  H5T_STD_U32LE,      H5T_STD_U16LE,
                            H5T_STD_U8LE,   H5T_IEEE_F32LE, H5T_NATIVE_LDOUBLE, H5T_IEEE_F64BE,
                            H5T_STD_I64BE,  H5T_STD_I32BE,  H5T_STD_I16BE,      H5T_STD_I8BE,
                            H5T_STD_U64BE,  H5T_STD_U32BE,  H5T_STD_U16BE,      H5T_STD_U8BE,
                            H5T_IEEE_F32BE};
  return std::ranges::any_of(standard, [&](hid_t one) { return H5Tequal(type, one) > 0; });
}

}  // namespace

std::int64_t element_count(const Shape& shape) {
  std::int64_t count = 1;
  for (const std::int64_t extent : shape) {
    if (extent < 0 || (extent > 0 && count > std::numeric_limits<std::int64_t>::max() / extent)) {
      throw Error("an HDF5 array has more elements than can be counted");
    }
    count *= extent;
  }
  return count;
}

std::int64_t Object::check(std::int64_t status, const std::string& action) const {
  if (status < 0) throw Error(fmt::format("{}: cannot {}: {}", name_, action, last_failure()));
  return status;
}

Handle Object::make_space(const Shape& shape) const {
  const std::vector<hsize_t> extents(shape.begin(), shape.end());
  return own(shape.empty()
                 ? H5Screate(H5S_SCALAR)
                 : H5Screate_simple(static_cast<int>(shape.size()), extents.data(), nullptr),
             "describe a shape");
}

Shape Object::shape_of(const Handle& space) const {
  if (H5Sget_simple_extent_type(space.id()) == H5S_NULL) return {0};
  std::vector<hsize_t> extents(check(H5Sget_simple_extent_ndims(space.id()), "read a shape"));
  check(H5Sget_simple_extent_dims(space.id(), extents.data(), nullptr), "read a shape");
  return {extents.begin(), extents.end()};
}

void Object::require_within_file(const Shape& shape, const Handle& type,
                                 const std::string& action) const {
  hsize_t file_bytes = 0;
  check(H5Fget_filesize(own(H5Iget_file_id(handle_.id()), action).id(), &file_bytes), action);
  const std::size_t width = H5Tget_size(type.id());
  if (width > 0 && std::cmp_less_equal(element_count(shape), file_bytes / width)) return;
  throw Error(fmt::format(
      "{}: cannot {}: the file is too small for so many values, so it is damaged", name_, action));
}

void Object::require_standard_number_type(const Handle& type, const std::string& action) const {
  const bool is_enumeration = H5Tget_class(type.id()) == H5T_ENUM;
  const Handle number = own(is_enumeration ? H5Tget_super(type.id()) : H5Tcopy(type.id()), action);
  if (H5Tget_size(number.id()) == H5Tget_size(type.id()) && is_standard_number(number.id())) return;
  throw Error(
      fmt::format("{}: cannot {}: the stored type is no standard integer or real", name_, action));
}

bool Object::has_attribute(const std::string& key) const {
  const CrashGuard guard(name_);
  return check(H5Aexists(handle_.id(), key.c_str()), "look for attribute '" + key + "'") > 0;
}

Handle Object::open_attribute(const std::string& key) const {
  if (!has_attribute(key)) throw Error(fmt::format("{} has no attribute '{}'", name_, key));
  const std::string action = "open attribute '" + key + "'";
  const CrashGuard guard(name_);
  Handle attribute = own(H5Aopen(handle_.id(), key.c_str(), H5P_DEFAULT), action);
  require_within_file(shape_of(own(H5Aget_space(attribute.id()), action)),
                      own(H5Aget_type(attribute.id()), action), action);
  return attribute;
}

template <class T>
std::vector<T> Object::attribute_list(const std::string& key) const {
  const std::string action = "read attribute '" + key + "' as numbers";
  const Handle attribute = open_attribute(key);
  std::vector<T> values(element_count(shape_of(own(H5Aget_space(attribute.id()), action))));
  if (values.empty()) return values;
  require_standard_number_type(own(H5Aget_type(attribute.id()), action), action);
  const CrashGuard guard(name_);
  check(H5Aread(attribute.id(), native_type<T>(), values.data()), action);
  return values;
}

template <class T>
T Object::attribute(const std::string& key) const {
  const std::vector<T> values = attribute_list<T>(key);
  if (values.size() != 1) {
    throw Error(fmt::format("{}: attribute '{}' has {} values, not 1", name_, key, values.size()));
  }
  return values.front();
}

std::string Object::text_attribute(const std::string& key) const {
  std::vector<std::string> texts = text_attribute_list(key);
  if (texts.size() != 1)
    throw Error(fmt::format("{}: attribute '{}' is not one string", name_, key));
  return std::move(texts.front());
}

std::vector<std::string> Object::text_attribute_list(const std::string& key) const {
  const std::string action = "read attribute '" + key + "' as text";
  const Handle attribute = open_attribute(key);
  const Handle type = own(H5Aget_type(attribute.id()), action);
  if (H5Tget_class(type.id()) != H5T_STRING) {
    throw Error(fmt::format("{}: attribute '{}' is not text", name_, key));
  }
  const std::int64_t count = element_count(shape_of(own(H5Aget_space(attribute.id()), action)));
  std::vector<std::string> texts;
  if (count == 0) return texts;
  const CrashGuard guard(name_);
  if (check(H5Tis_variable_str(type.id()), action) > 0) {
    std::vector<char*> pointers(count);
    check(H5Aread(attribute.id(), type.id(), static_cast<void*>(pointers.data())), action);
    for (char* characters : pointers) {
      texts.emplace_back(characters == nullptr ? "" : characters);
      H5free_memory(characters);
    }
    return texts;
  }
  const std::size_t width = H5Tget_size(type.id());
  std::string all(width * count, '\0');
  check(H5Aread(attribute.id(), type.id(), all.data()), action);
  for (std::size_t start = 0; start < all.size(); start += width) {
    texts.push_back(all.substr(start, std::min(width, all.find('\0', start) - start)));
  }
  return texts;
}

void Object::write_attribute(const std::string& key, std::int64_t type, const Shape& shape,
                             const void* values) const {
  const std::string action = "write attribute '" + key + "'";
  const Handle attribute = own(
      H5Acreate2(handle_.id(), key.c_str(), type, make_space(shape).id(), H5P_DEFAULT, H5P_DEFAULT),
      action);
  if (element_count(shape) > 0) check(H5Awrite(attribute.id(), type, values), action);
}

template <class T>
void Object::set_attribute(const std::string& key, T value) const {
  write_attribute(key, native_type<T>(), {}, &value);
}

template <class T>
void Object::set_attribute_list(const std::string& key, const std::vector<T>& values) const {
  write_attribute(key, native_type<T>(), Shape(1, std::ssize(values)), values.data());
}

std::pair<std::string, Handle> Object::pad_strings(const std::vector<std::string>& texts) const {
  std::size_t width = 1;
  for (const std::string& text : texts) width = std::max(width, text.size());
  std::string padded;
  for (const std::string& text : texts) padded += text + std::string(width - text.size(), '\0');

  Handle type = own(H5Tcopy(H5T_C_S1), "make a string type");
  check(H5Tset_size(type.id(), width), "size a string type");
  check(H5Tset_strpad(type.id(), H5T_STR_NULLPAD), "pad a string type");
  // openPMD asks for ASCII, so only text that goes beyond it is marked as UTF-8.
  if (std::ranges::any_of(padded, [](unsigned char byte) { return byte > 127; })) {
    check(H5Tset_cset(type.id(), H5T_CSET_UTF8), "mark a string type as UTF-8");
  }
  return {std::move(padded), std::move(type)};
}

void Object::set_text_attribute(const std::string& key, const std::string& text) const {
  const auto [padded, type] = pad_strings({text});
  write_attribute(key, type.id(), {}, padded.data());
}

void Object::set_text_attribute_list(const std::string& key,
                                     const std::vector<std::string>& texts) const {
  const auto [padded, type] = pad_strings(texts);
  write_attribute(key, type.id(), {std::ssize(texts)}, padded.data());
}

#define QUINTET_INSTANTIATE(T)                                              \
  template T Object::attribute<T>(const std::string&) const;                \
  template std::vector<T> Object::attribute_list(const std::string&) const; \
  template void Object::set_attribute(const std::string&, T) const;         \
  template void Object::set_attribute_list(const std::string&, const std::vector<T>&) const;
QUINTET_FOR_HDF5_TYPES(QUINTET_INSTANTIATE)
#undef QUINTET_INSTANTIATE

}  // namespace quintet::hdf5

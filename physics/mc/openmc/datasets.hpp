#pragma once

#include <string>
#include <vector>

#include "core/error.hpp"
#include "io/hdf5/file.hpp"

// What the writers of OpenMC's files share.
namespace quintet::mc::openmc {

template <class T>
void write_scalar(const hdf5::Group& group, const std::string& name, T value) {
  group.write_whole<T>(name, {}, std::span(&value, 1));
}

template <class T>
void write_list(const hdf5::Group& group, const std::string& name, const std::vector<T>& values) {
  group.write_whole<T>(name, {std::ssize(values)}, values);
}

/// Marks a file as one of OpenMC's, with the version of its format, and says who wrote it.
void write_file_type(const hdf5::Group& file, const std::string& type, int version);

/// Thrown for a part of a deck that OpenMC's files cannot describe, which it names.
class Indescribable : public Error {
 public:
  using Error::Error;
};

/// The id that a name in an imported deck starts with, or -1 for void. Throws Indescribable.
[[nodiscard]] int id_of(const std::string& name);

}  // namespace quintet::mc::openmc

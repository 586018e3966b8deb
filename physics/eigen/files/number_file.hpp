#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "physics/eigen/basis/model_space.hpp"

struct gzFile_s;  // NOLINT(readability-identifier-naming): the name is zlib's

namespace quintet::eigen {

/// Reads the bytes of a file, decompressing it if it is gzipped. Failures throw InputError.
class ByteFile {
 public:
  explicit ByteFile(const std::filesystem::path& path);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Returns how many bytes were read, which is fewer than `count` only at the end of the file.
  std::size_t read(void* bytes, std::size_t count);

 private:
  std::string name_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
};

/// Reads a text file of numbers as Fortran does: separated by blanks or commas, and with E or D
/// exponents. Each `what` describes the expected value, for the InputError if it is missing or bad.
class NumberFile {
 public:
  /// A comment runs from any of the `comment_marks` to the end of the line.
  explicit NumberFile(const std::filesystem::path& path, std::string comment_marks = "!#");

  /// Goes to the next line that has words. Returns false at the end of the file.
  bool next_line();
  /// Goes to the next line that has words, and fails if there is none.
  void require_line(std::string_view what);
  /// Goes to the next line, whatever it holds, and returns it.
  std::string raw_line();
  /// Refuses anything more on the line.
  void end_line() const;

  /// Returns how many words of the current line have not been read.
  [[nodiscard]] std::size_t words_left() const { return words_.size() - next_; }
  /// Returns an unread word of the current line, or an empty one beyond its end.
  [[nodiscard]] std::string_view peek(std::size_t ahead = 0) const;
  [[nodiscard]] bool is_integer(std::size_t ahead = 0) const;
  std::string_view word(std::string_view what);
  double number(std::string_view what);
  /// Reads the last column that matters, after which Fortran ignores the line. Refuses what may be
  /// the first half of a number with a decimal comma, or a label before the real value.
  double last_number(std::string_view what);
  /// Reads a whole number within bounds. It may be written as a real, such as 2.0.
  int integer(std::string_view what, int least, int most);
  /// Reads the three columns n, l and 2j. The file counts n from `first_n`, and the result from 0.
  Orbit orbit(int species, int first_n = 0);

  /// Returns the comments passed so far, up to the first 1000, with their marks.
  [[nodiscard]] const std::vector<std::string>& comments() const { return comments_; }
  /// Returns a warning if a number that was read ran into the end of the file, and so may be cut.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  [[nodiscard]] Location where() const { return {bytes_.name(), line_number_}; }
  [[noreturn]] void fail(const std::string& message) const;

 private:
  bool read_line();

  ByteFile bytes_;
  std::string marks_;
  std::string buffer_;
  std::size_t used_ = 0;       ///< the bytes of `buffer_` that have been read
  bool after_return_ = false;  ///< whether the last byte was a CR, so that CR LF ends one line
  std::string line_;
  bool has_line_end_ = true;
  int line_number_ = 0;
  std::vector<std::string_view> words_;  ///< views into `line_`
  std::size_t next_ = 0;                 ///< the first unread word
  std::vector<std::string> comments_;
  std::vector<std::string> warnings_;
};

/// Returns nothing unless all of `word` is a finite number.
[[nodiscard]] std::optional<double> parse_number(std::string_view word);

// Only a broken file exceeds these bounds.
inline constexpr int max_orbits = 2000;
inline constexpr int max_shell = 60;  ///< for n, l and oscillator quanta
inline constexpr int max_nucleons = 400;

/// Says why the last of `orbits` is impossible or a repeat, or returns an empty string.
[[nodiscard]] std::string why_last_orbit_is_invalid(const std::vector<Orbit>& orbits);

}  // namespace quintet::eigen

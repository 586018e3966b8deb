#pragma once

#include <string>
#include <vector>

/// The pieces of an HTML page that needs no other file. Arguments named `html` are taken as they
/// are; all others are escaped.
namespace quintet::report {

using Row = std::vector<std::string>;

[[nodiscard]] std::string page(const std::string& title, const std::string& subtitle,
                               const std::string& html);
/// Figures and tables side by side under a heading; nothing if `html` is empty.
[[nodiscard]] std::string section(const std::string& heading, const std::string& html);
/// Large figures, each a row of {label, value}.
[[nodiscard]] std::string cards(const std::vector<Row>& items);
/// A line of quiet text.
[[nodiscard]] std::string remark(const std::string& text);
[[nodiscard]] std::string notice(const std::string& text, bool is_warning);
/// The first column holds labels. An empty `header` is left out.
[[nodiscard]] std::string table(const std::string& title, const Row& header,
                                const std::vector<Row>& rows);
/// Text that stays folded until it is clicked.
[[nodiscard]] std::string listing(const std::string& title, const std::string& text);

/// "name [unit]", or the name alone if there is no unit.
[[nodiscard]] std::string with_unit(const std::string& name, const std::string& unit);

}  // namespace quintet::report

#include "io/report/page.hpp"

#include <fmt/format.h>

#include "io/escape.hpp"

namespace quintet::report {
namespace {

constexpr const char* style = R"(
body { margin: 0 auto; padding: 24px 28px 60px; max-width: 1280px; background: #f6f7f9;
  color: #1d2430; font: 15px/1.45 system-ui, sans-serif; }
h1 { margin: 0; font-size: 28px; overflow-wrap: anywhere; }
h2 { margin: 32px 0 12px; font-size: 19px; }
header p, .remark, .card span, svg text, .legend, thead { color: #566070; fill: #566070; }
header { margin-bottom: 16px; } header p { margin: 4px 0 0; }
.remark { margin: 0 0 16px; grid-column: 1 / -1; }
figure, .card, details, .notice { background: #fff; border: 1px solid #dfe3e9; border-radius: 8px; }
.cards { display: flex; flex-wrap: wrap; gap: 12px; }
.card { padding: 12px 20px; min-width: 110px; }
.card span { display: block; font-size: 13px; }
.card b { font-size: 24px; font-weight: 600; }
.notice { margin: 12px 0 0; padding: 9px 14px; border-left: 5px solid #0072b2; }
.notice.warning { border-left-color: #d55e00; background: #fff7f0; }
.figures { display: grid; gap: 14px; align-items: start;
  grid-template-columns: repeat(auto-fill, minmax(min(380px, 100%), 1fr)); }
figure { margin: 0; padding: 12px 14px; overflow-x: auto; }
figure.wide { grid-column: 1 / -1; }
figcaption, summary { margin-bottom: 6px; font-weight: 600; font-size: 14px; }
svg { display: block; width: 100%; font-size: 13px; }
svg image { image-rendering: pixelated; }
.grid { stroke: #eceff3; } .tick { stroke: #8a93a2; fill: none; }
.mark { fill: none; stroke: #ff3b30; stroke-width: 2; }
.curve { fill: none; stroke-width: 1.8; stroke-linejoin: round; }
.legend { text-align: center; font-size: 13px; }
.legend span { white-space: nowrap; margin: 0 6px; }
.legend i { display: inline-block; width: 16px; height: 3px; margin: 0 5px 4px 0; }
.legend i.patch { height: 12px; margin-bottom: -1px; }
table { width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
th, td { padding: 4px 8px; border-bottom: 1px solid #eceff3; text-align: right; }
th { font-weight: 500; } th:first-child { text-align: left; }
details { margin-top: 14px; padding: 10px 14px 4px; } summary { cursor: pointer; }
pre { overflow-x: auto; font-size: 13px; }
)";

std::string element(const char* tag, const std::string& text) {
  return fmt::format("<{0}>{1}</{0}>", tag, escape_markup(text));
}

std::string table_row(const Row& cells, const char* tag) {
  std::string html = "<tr>";
  for (std::size_t i = 0; i < cells.size(); ++i) html += element(i == 0 ? "th" : tag, cells[i]);
  return html + "</tr>\n";
}

}  // namespace

std::string page(const std::string& title, const std::string& subtitle, const std::string& html) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
{}<style>{}</style></head>
<body><header>{}{}</header>
{}</body>
</html>
)",
                     element("title", title), style, element("h1", title), element("p", subtitle),
                     html);
}

std::string section(const std::string& heading, const std::string& html) {
  if (html.empty()) return {};
  return element("h2", heading) + "\n<div class=\"figures\">\n" + html + "</div>\n";
}

std::string cards(const std::vector<Row>& items) {
  std::string html = "<div class=\"cards\">\n";
  for (const Row& item : items) {
    html += "<div class=\"card\">" + element("span", item[0]) + element("b", item[1]) + "</div>\n";
  }
  return html + "</div>\n";
}

std::string remark(const std::string& text) {
  return "<p class=\"remark\">" + escape_markup(text) + "</p>\n";
}

std::string notice(const std::string& text, bool is_warning) {
  return fmt::format("<p class=\"notice{}\">{}</p>\n", is_warning ? " warning" : "",
                     escape_markup(text));
}

std::string table(const std::string& title, const Row& header, const std::vector<Row>& rows) {
  std::string html = header.size() > 4 ? "<figure class=\"wide\">" : "<figure>";
  html += element("figcaption", title) + "<table>\n";
  if (!header.empty()) html += "<thead>" + table_row(header, "th") + "</thead>";
  for (const Row& row : rows) html += table_row(row, "td");
  return html + "</table></figure>\n";
}

std::string listing(const std::string& title, const std::string& text) {
  return "<details>" + element("summary", title) + element("pre", text) + "</details>\n";
}

std::string with_unit(const std::string& name, const std::string& unit) {
  return unit.empty() ? name : fmt::format("{} [{}]", name, unit);
}

}  // namespace quintet::report

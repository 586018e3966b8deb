// Draws the report's line plots, level schemes and pseudocolour pictures as inline SVG. Lengths and
// offsets are in SVG's user units, with y downwards; a figure is `figure_width` of them wide.

#include "io/report/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <set>
#include <utility>

#include "io/escape.hpp"
#include "io/report/image.hpp"

namespace quintet::report {
namespace {

constexpr double figure_width = 480;

/// The colours of Okabe and Ito, which colour-blind readers can tell apart, with grey for yellow.
constexpr std::array<const char*, max_curves> curve_colours{
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222", "#999999"};

/// A rectangle in SVG coordinates. x() and y() map fractions from 0 to 1 into it, rightwards and
/// upwards.
struct PlotArea {
  double left = 0;
  double top = 0;
  double width = 0;
  double height = 0;

  [[nodiscard]] double x(double fraction) const { return left + fraction * width; }
  [[nodiscard]] double y(double fraction) const { return top + (1 - fraction) * height; }
  [[nodiscard]] std::string attributes() const {
    return fmt::format(R"(x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}")", left, top, width,
                       height);
  }
};

std::string text(double x, double y, const char* anchor, const std::string& words) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                     escape_markup(words));
}

std::string line(const char* style, double x, double y, double dx, double dy) {
  return fmt::format(R"(<path class="{}" d="M{:.1f} {:.1f}l{:.1f} {:.1f}"/>)", style, x, y, dx, dy);
}

std::string axes(const PlotArea& area, const Scale& x, const std::vector<Scale::Tick>& y_ticks,
                 const std::string& x_label) {
  std::string svg;
  const std::vector<Scale::Tick> x_ticks = x.ticks();
  const double room = area.width / static_cast<double>(x_ticks.size());
  constexpr double label_width = 36;  // where ticks are closer than this, some go unlabelled
  const auto label_stride = static_cast<std::size_t>(std::ceil(label_width / room));
  for (std::size_t i = 0; i < x_ticks.size(); ++i) {
    const double at = area.x(x_ticks[i].fraction);
    svg += line("grid", at, area.y(1), 0, area.height) + line("tick", at, area.y(0), 0, 4);
    if (i % label_stride == 0) svg += text(at, area.y(0) + 18, "middle", x_ticks[i].label);
  }
  for (const Scale::Tick& tick : y_ticks) {
    const double at = area.y(tick.fraction);
    svg += line("grid", area.x(0), at, area.width, 0) + line("tick", area.x(0), at, -4, 0) +
           text(area.x(0) - 7, at + 4, "end", tick.label);
  }
  return svg + fmt::format(R"(<rect class="tick" {}/>)", area.attributes()) +
         text(area.x(0.5), area.y(0) + 36, "middle", x_label);
}

/// The indices of the points to draw. Of a long curve these are its ends and the extremes of each
/// short stretch, so that no spike is lost.
std::set<std::ptrdiff_t> drawn_points(const std::vector<double>& values) {
  constexpr std::ptrdiff_t most_stretches = 2000;
  const std::ptrdiff_t count = std::ssize(values);
  const std::ptrdiff_t length = 1 + count / most_stretches;
  std::set<std::ptrdiff_t> indices;
  for (std::ptrdiff_t first = 0; first < count; first += length) {
    const auto [least, most] = std::minmax_element(
        values.begin() + first, values.begin() + std::min(first + length, count));
    indices.insert({0, least - values.begin(), most - values.begin(), count - 1});
  }
  return indices;
}

std::string curve(const PlotArea& area, const Scale& x, const Scale& y, const Curve& points,
                  const char* colour) {
  constexpr std::size_t most_marked = 40;
  std::string path;
  std::string marks;
  std::string bars;
  char pen = 'M';  // SVG's next path command: M moves without drawing, and L draws a line
  for (const std::ptrdiff_t i : drawn_points(points.y)) {
    if (!Scale::shows(points.x[i]) || !Scale::shows(points.y[i])) {
      pen = 'M';
      continue;
    }
    const double across = area.x(x.fraction(points.x[i]));
    const double up = area.y(y.fraction(points.y[i]));
    path += fmt::format("{}{:.1f} {:.1f}", std::exchange(pen, 'L'), across, up);
    if (!points.sigma.empty()) {
      const auto end = [&](double value) {
        return area.y(Scale::shows(value) ? y.fraction(value) : 0);
      };
      bars += fmt::format("M{:.1f} {:.1f}V{:.1f}", across, end(points.y[i] - points.sigma[i]),
                          end(points.y[i] + points.sigma[i]));
    }
    if (points.x.size() <= most_marked) {
      marks += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="2.3"/>)", across, up);
    }
  }
  if (!bars.empty())
    marks += fmt::format(R"(<path stroke="{}" opacity="0.5" d="{}"/>)", colour, bars);
  return fmt::format(R"(<path class="curve" stroke="{0}" d="{1}"/><g fill="{0}">{2}</g>)", colour,
                     path, marks);
}

std::string image(const PlotArea& area, const std::string& url) {
  return fmt::format(R"(<image {} preserveAspectRatio="none" href="{}"/>)", area.attributes(), url);
}

std::string colour_bar(const PlotArea& area, const Scale& scale, ColourMap colours, double zero) {
  std::vector<double> ramp(128);
  for (std::size_t i = 0; i < ramp.size(); ++i) ramp[i] = (static_cast<double>(i) + 0.5) / 128;
  std::string svg = image(area, image_url(/*columns=*/1, ramp, colours, zero));
  for (const Scale::Tick& tick : scale.ticks()) {
    const double at = area.y(tick.fraction);
    svg += line("tick", area.x(1), at, 4, 0) + text(area.x(1) + 7, at + 4, "start", tick.label);
  }
  return svg;
}

std::string footnote(const std::string& words) {
  return words.empty() ? "" : R"(<div class="legend">)" + escape_markup(words) + "</div>";
}

/// A picture's SVG, and the HTML that goes below it.
struct Drawing {
  std::string svg;
  std::string legend;
};

Drawing pseudocolour(const PlotArea& area, const Picture& picture) {
  std::vector<double> values = picture.values;
  const bool has_blanks = picture.leaves_zero_blank && std::ranges::count(values, 0.0) > 0;
  if (has_blanks) std::ranges::replace(values, 0.0, std::numeric_limits<double>::quiet_NaN());
  double below = 0;
  double above = 0;
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    below = std::max(below, -value);
    above = std::max(above, value);
  }
  const double reach = std::max(below, above);
  // The colours diverge from zero if the values of each sign reach 5% of the largest magnitude.
  const ColourMap ramp =
      std::min(below, above) > 0.05 * reach ? ColourMap::diverging : ColourMap::sequential;
  const Scale colours = ramp == ColourMap::diverging
                            ? Scale(std::array{-reach, reach}, Scale::Kind::linear)
                            : Scale(values, picture.colours);
  // On a logarithmic scale, negative values have colours of their own, however small they are.
  const double zero = colours.is_logarithmic() ? colours.fraction(0) : 0;
  for (double& value : values) {
    if (!std::isfinite(value)) continue;
    const double fraction = colours.fraction(value);
    value = value < 0 && zero > 0 ? std::min(fraction, zero - colour_step) : fraction;
  }
  return {image(area, image_url(picture.axes[0].pixels, values, ramp, zero)) +
              colour_bar({area.x(1) + 16, area.top, 14, area.height}, colours, ramp, zero),
          footnote(colours.note(picture.least)) + footnote(has_blanks ? "Zeros are blank." : "")};
}

/// The names of the categories that the picture shows.
std::string category_legend(const Picture& picture) {
  constexpr int most_named = 40;
  std::set<int> shown;
  for (const double value : picture.values) {
    if (value >= 0 && value < static_cast<double>(picture.categories.size())) {
      shown.insert(static_cast<int>(value));
    }
  }
  std::string html;
  int named = 0;
  for (const int index : shown) {
    if (named++ == most_named) {
      html += fmt::format("and {} more", shown.size() - most_named);
      break;
    }
    html += fmt::format(R"(<span><i class="patch" style="background:#{:06x}"></i>{}</span> )",
                        category_colour(index), escape_markup(picture.categories[index]));
  }
  return R"(<div class="legend">)" + html + "</div>";
}

std::string legend_entry(const char* colour, const std::string& label) {
  return fmt::format(R"(<span><i style="background:{}"></i>{}</span> )", colour,
                     escape_markup(label));
}

std::string html_figure(const std::string& title, const PlotArea& area, const std::string& svg,
                        const std::string& legend = {}) {
  return fmt::format(
      R"(<figure><figcaption>{0}</figcaption><svg viewBox="0 0 {1} {2:.0f}" role="img" )"
      R"(aria-label="{0}">{3}</svg>{4}</figure>)"
      "\n",
      escape_markup(title), figure_width, area.y(0) + 44, svg, legend);
}

}  // namespace

std::vector<int> evenly_spaced(int count, int most) {
  std::vector<int> chosen(std::min(count, most));
  for (int i = 1; i < std::ssize(chosen); ++i) {
    chosen[i] = static_cast<int>(i * (count - std::int64_t{1}) / (std::ssize(chosen) - 1));
  }
  return chosen;
}

Curve thinned(const Curve& whole) {
  Curve few{.label = whole.label};
  for (const std::ptrdiff_t i : drawn_points(whole.y)) {
    few.x.push_back(whole.x[i]);
    few.y.push_back(whole.y[i]);
    if (!whole.sigma.empty()) few.sigma.push_back(whole.sigma[i]);
  }
  return few;
}

std::string figure(const Plot& plot) {
  std::vector<double> all_x;
  std::vector<double> all_y;
  for (const Curve& points : plot.curves) {
    all_x.insert(all_x.end(), points.x.begin(), points.x.end());
    all_y.insert(all_y.end(), points.y.begin(), points.y.end());
  }
  const Scale x(all_x, plot.x_scale);
  Scale y(all_y, plot.y_scale);
  y.widen(/*share=*/0.04);

  const PlotArea area{.left = 72, .top = 8, .width = 388, .height = 250};
  std::string svg = axes(area, x, y.ticks(), plot.x_label);
  std::string legend;
  for (std::size_t i = 0; i < plot.curves.size(); ++i) {
    const char* colour = curve_colours[i % max_curves];
    svg += curve(area, x, y, plot.curves[i], colour);
    if (!plot.curves[i].label.empty()) legend += legend_entry(colour, plot.curves[i].label);
  }
  return html_figure(plot.title, area, svg,
                     R"(<div class="legend">)" + legend + "</div>" + footnote(y.note()));
}

std::string figure(const LevelScheme& scheme) {
  constexpr double spacing = 15;  // the least distance between labels
  const auto count = static_cast<double>(scheme.levels.size());
  const PlotArea area{
      .left = 110, .top = 14, .width = 260, .height = std::max(270.0, 1.3 * spacing * count)};
  std::vector<double> energies;
  for (const auto& level : scheme.levels) energies.push_back(level.energy);
  const Scale scale(energies, Scale::Kind::linear);
  const auto height = [&](std::size_t i) { return area.y(scale.fraction(energies[i])); };

  std::string svg;
  double label = area.y(0) + spacing;
  for (std::size_t i = 0; i < energies.size(); ++i) {
    // Labels are moved apart where the levels are close, and leave room for the labels above.
    label =
        std::clamp(height(i), area.y(1) + spacing * static_cast<double>(energies.size() - 1 - i),
                   label - spacing);
    svg += fmt::format(R"(<path class="curve" stroke="#222" d="M{:.1f} {:.1f}h{:.1f}"/>)",
                       area.x(0), height(i), area.width) +
           line("tick", area.x(0), height(i), -24, label - height(i)) +
           line("tick", area.x(1), height(i), 24, label - height(i)) +
           text(area.x(0) - 30, label + 4, "end", scheme.levels[i].label) +
           text(area.x(1) + 30, label + 4, "start", fmt::format("{:.3f}", energies[i]));
  }
  std::set<int> kinds;
  for (double place = 1; const auto& [from, to, weight, kind] : scheme.arrows) {
    const double x = area.x(place++ / static_cast<double>(scheme.arrows.size() + 1));
    // Half the width of the shaft. The head starts at `neck`, and is 3 wider on each side.
    const double half = 0.5 + 3.5 * weight;
    const double neck = std::max(height(from), height(to) - 8);
    svg += fmt::format(
        R"(<path fill="{0}" d="M{1:.1f} {2:.1f}V{3:.1f}h-3L{4:.1f} {5:.1f}L{6:.1f} {3:.1f}h-3V{2:.1f}z"/>)",
        curve_colours[kind], x - half, height(from), neck, x, height(to), x + half + 3);
    kinds.insert(kind);
  }
  std::string legend;
  for (const int kind : kinds) legend += legend_entry(curve_colours[kind], scheme.kinds[kind]);
  // html_figure() takes only the bottom of the area, and adds room for an x axis, which is absent.
  return html_figure(scheme.title, {0, 0, 0, area.y(0) - 30}, svg,
                     R"(<div class="legend">)" + legend + "</div>");
}

std::string figure(const Picture& picture) {
  const auto& [across, up] = picture.axes;
  // A spatial picture keeps its true aspect ratio, within limits that avoid a sliver.
  const double aspect = picture.is_spatial
                            ? std::clamp((up.high - up.low) / (across.high - across.low), 0.35, 2.5)
                            : 0.75;
  // The picture fits a box 296 wide and 340 high, and is centred across it.
  const double width = std::min(296.0, 340 / aspect);
  const bool is_strip = up.label.empty() && !picture.categories.empty();
  const PlotArea area = is_strip ? PlotArea{.left = 72, .top = 8, .width = 388, .height = 60}
                                 : PlotArea{76 + (296 - width) / 2, 8, width, width * aspect};

  const Scale x(std::array{across.low, across.high}, Scale::Kind::linear);
  const Scale y(std::array{up.low, up.high}, Scale::Kind::linear);
  std::string svg =
      axes(area, x, is_strip ? std::vector<Scale::Tick>{} : y.ticks(), across.label) +
      fmt::format(R"svg(<g transform="translate({:.1f} {:.1f}) rotate(-90)">{}</g>)svg",
                  area.left - 62, area.y(0.5), text(0, 0, "middle", up.label));
  const Drawing drawing =
      picture.categories.empty()
          ? pseudocolour(area, picture)
          : Drawing{image(area, category_image_url(across.pixels, picture.values)),
                    category_legend(picture)};
  svg += drawing.svg;
  if (const auto& mark = picture.mark) {
    svg += fmt::format(R"(<circle class="mark" cx="{:.1f}" cy="{:.1f}" r="5"/>)",
                       area.x(x.fraction((*mark)[0])), area.y(y.fraction((*mark)[1])));
  }
  return html_figure(picture.title, area, svg, drawing.legend);
}

}  // namespace quintet::report

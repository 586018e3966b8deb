#include "io/deck/deck.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <random>

#include "io/deck/comparison.hpp"
#include "io/deck/describe.hpp"
#include "io/escape.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch_folder.hpp"

namespace quintet::deck {
namespace {

using Texts = std::vector<std::string>;

Texts differing_keys(const Value& first, const Value& second) {
  Texts paths;
  for (const Difference& difference : differences(first, second))
    paths.push_back(difference.path());
  return paths;
}

schema::Schema test_schema() {
  using schema::either, schema::field, schema::file, schema::integer, schema::list, schema::map;
  using schema::Key, schema::Schema, schema::boolean, schema::choice, schema::defaulted;
  using schema::named, schema::number, schema::one_or_list, schema::optional, schema::required;
  using schema::temperature, schema::text;
  const Schema item =
      map({optional("name", text(), "Its name."), required("size", number(), "Its size.")});
  std::vector<Key> keys = reader_keys();
  keys.insert(
      keys.end(),
      {optional("title", text(), "A title."), optional("count", integer().at_least(1), "A count."),
       optional("length", number(dimensions::length).above(0), "A length."),
       optional("density", number().in("g/cm3"), "A density."),
       optional("heat", temperature(), "A temperature."), optional("profile", field(), "A field."),
       optional("values", one_or_list(field()).size(1, 4), "Some values."),
       optional("data", file(), "A file."), optional("items", list(item), "Some items."),
       optional("things", named(item), "Some things."),
       optional("limit", either({choice({"auto"}), number(), item}), "A limit."),
       optional("later", list(text()), "Some words."),
       defaulted("solver",
                 map({defaulted("type", choice({"gmres", "richardson"}), "gmres", "The method."),
                      defaulted("fast", boolean(), "true", "Whether to hurry."),
                      defaulted("cfl", number().at_most(1), "0.5", "A number.")})
                     .shorthand("type"),
                 "{}", "The solver.")});
  return map(keys);
}

Value checked(const Node& written) {
  return check(written, test_schema(), UnitSystem::neutron());
}

Value load(const std::string& text, const Texts& overrides = {}) {
  return checked(read_text(text, "a.yaml", overrides));
}

void expect_refusals(const std::vector<Refusal>& cases) {
  for (const Refusal& bad : cases) {
    EXPECT_TRUE(refuses([&] { return load(bad.input); }, bad.phrase)) << bad.input;
  }
}

TEST(Deck, GivesTypedValuesAndDefaults) {
  const Value deck = load(
      "define: {n: 2 * m, m: 5e5}\ncount: n\nlength: 1.0D-3 m\ndensity: 500 kg/m3 + 1\n"
      "heat: 1 eV\nprofile: 'x < 0 ? 1 : n'\nvalues: 3\nlimit: AUTO\ntitle: no\n");
  EXPECT_EQ(deck["count"].integer(), 1'000'000);
  EXPECT_DOUBLE_EQ(deck["length"].number(), 0.1);
  EXPECT_DOUBLE_EQ(deck["density"].number(), 1.5);
  EXPECT_NEAR(deck["heat"].number(), 11604.518, 1e-3);
  EXPECT_EQ(deck["profile"].field()({.x = 1}), 1e6);
  EXPECT_EQ(deck["values"].at(0).field()(), 3);
  EXPECT_EQ(deck["limit"].text(), "auto");
  EXPECT_EQ(deck["title"].text(), "no");
  EXPECT_EQ(deck["solver"]["cfl"].number(), 0.5);
  EXPECT_TRUE(refuses([&] { deck["length"].fail("too short"); }, "a.yaml:3:9: length: too short"));
  EXPECT_THROW(static_cast<void>(deck["title"].number()), Error);

  EXPECT_EQ(load("solver: Richardson")["solver"]["type"].text(), "richardson");
  EXPECT_FALSE(load("solver: {fast: Off}")["solver"]["fast"].boolean());
  EXPECT_EQ(load("limit: 2")["limit"].number(), 2);
  EXPECT_EQ(load("limit: {size: 3}")["limit"]["size"].number(), 3);
  EXPECT_EQ(load("values: [0,25]")["values"].size(), 2U);
  EXPECT_EQ(load("values: [0,1,2, 3]")["values"].size(), 4U);
  EXPECT_EQ(load("{\n\t\"count\":2,\n\t\"values\":[1,2]\n}")["count"].integer(), 2);
}

TEST(Deck, RefusesValuesWithPlaceAndCause) {
  expect_refusals({
      {"solver:\n  clf: 1", "a.yaml:2:3: unknown key 'clf' in solver; did you mean 'cfl'?"},
      {"count: 1\ncount: 2", "a.yaml:2:1: duplicate key 'count' (first on line 1)"},
      {"count: 1.5", "must be a whole number"},
      {"count: 1e10", "too large"},
      {"count: 0", "a.yaml:1:8: count: must be >= 1, but is 0"},
      {"count:\ntitle: a", "a.yaml:1:1: count: no value is given"},
      {"count: [1]", "expected integer >= 1, but found a list"},
      {"count: x", "must be a constant"},
      {"count: 2 cm", "needs a number with no unit"},
      {"length: 0", "must be > 0"},
      {"length: 1 s", "has dimension time, but this needs length"},
      {"length: 1 / 0", "not finite"},
      {"length: .nan", "in '.nan'"},
      {"heat: 300", "needs a unit"},
      {"values: [1, 2, 3, 4, 5]", "takes at most 4"},
      {"items: [{name: a}]", "items.0: the key 'size' is missing"},
      {"solver: gmers", "did you mean 'gmres'"},
      {"limit: atuo", "did you mean 'auto'"},
      {"solver: {fast: 2}", "true or false"},
      {"data: nowhere.h5", "there is no file"},
      {"data: $QUINTET_NOT_SET/a", "neither in `define` nor in the environment"},
      {"define: {a: $a}\ndata: $a", "without end"},
      {"define: {pi: 3}", "built-in name"},
      {"define: {a-b: 3}", "letters, digits"},
      {"define: {unused: 1 +}", "in '1 +'"},
  });
}

TEST(Deck, NamesTheTrapsOfYaml) {
  expect_refusals({
      {"solver:\n\tcfl: 1", "a.yaml:2:1: a tab"},
      {"length: 1,5", "decimal comma"},
      {"solver: {cfl: 0,5}", "decimal comma"},
      {"values: [0,5, 1,5]", "decimal comma"},
      {"values: [0,05]", "decimal comma"},
      {"profile: x < 0 ? 1 : 2", "put the expression in quotes"},
      {"values: [x < 0 ? 1 : 2]", "put the expression in quotes"},
      {"{profile: x < 0 ? 1 : 2}", "put the expression in quotes"},
      {"values: [max(0, x), 0]", "put the expression in quotes"},
      {"{profile: max(0, x)}", "put the expression in quotes"},
      {"profile: ! (x < 0)", "quote an expression"},
      {"solver: {type: ${A}/b}", "in quotes"},
      {"title: \"open\ncount: 1\n", "a.yaml:1:8: this quote is not closed"},
      {"title: \"open\nprofile: \"x\"\n", "a.yaml:1: a quote in this line is not closed"},
      {"values: [1, 2\ncount: 1\n", "a.yaml:1: a bracket"},
      {"solver: {cfl:1}", "space after the colon"},
      {"count: 1\n---\ncount: 2", "after the end of the YAML document"},
      {"title: !include b.yaml", "include: [FILE]"},
      {"later: &a [*a]", "inside its own anchor"},
      {"later: {<<: 1}", "takes a map"},
      {"# nothing\n", "empty"},
      {"```yaml\ncount: 1\n```", "Markdown"},
      {"- 1", "not a map"},
      {"count: \x01", "not text"},
      {"count: 1\n\x04\ntitle: a", "a.yaml:2: this is not text"},
  });
}

TEST(Deck, RefusesWhatPassesItsLimits) {
  std::string laughs = "later:\n  a0: &a0 [0, 0, 0, 0, 0, 0, 0, 0, 0, 0]\n";
  std::string deep;
  for (int i = 1; i < 40; ++i) {
    const std::string alias = fmt::format("*a{}", i - 1);
    laughs += fmt::format("  a{0}: &a{0} [{1}, {1}, {1}, {1}, {1}, {1}]\n", i, alias);
    deep += std::string(i, ' ') + "later:\n";
  }
  EXPECT_TRUE(refuses([&] { return load(laughs); }, "aliases expanded"));
  EXPECT_TRUE(refuses([&] { return load(deep); }, "nesting deeper"));
  EXPECT_TRUE(
      refuses([] { return load("later: " + std::string(1'000'000, '[')); }, "nesting deeper"));
  EXPECT_TRUE(refuses([] { return load(std::string(max_bytes + 1, ' ')); }, "limit of 8 MiB"));
}

std::string encode(std::u32string_view text, int width, bool big_endian) {
  std::string bytes;
  for (const char32_t unit : text) {
    for (int i = 0; i < width; ++i)
      bytes += static_cast<char>(unit >> (8 * (big_endian ? width - 1 - i : i)));
  }
  return bytes;
}

TEST(Deck, JoinsTheSurrogatePairsOfJson) {
  const std::string pair = "\\ud83d\\udc69";
  const Value json = load(R"({"title": "\"a)" + pair + pair + R"(", "count": 2})");
  EXPECT_EQ(json["title"].text(), "\"a\U0001F469\U0001F469");
  EXPECT_EQ(json["count"].where().column, 51);
  EXPECT_EQ(load("# a: 'b\ntitle: \"" + pair + "\"")["title"].text(), "\U0001F469");
  EXPECT_EQ(load("title: a \"" + pair + "\"")["title"].text(), "a \"" + pair + "\"");
  EXPECT_EQ(load("title: 'a'', \"" + pair + "\"'")["title"].text(), "a', \"" + pair + "\"");
  EXPECT_TRUE(refuses([] { return load("title: \"\\ud83d\""); }, "invalid unicode"));
}

TEST(Deck, ReadsEveryEncodingAlike) {
  const Value plain = load("title: \u00e9\ncount: 2\n");
  Texts variants{"\xEF\xBB\xBFtitle: \u00e9\r\ncount: 2\r\n\x1A", "title: \u00e9\rcount:\u00a02"};
  for (const int width : {2, 4}) {
    for (const bool big_endian : {false, true}) {
      variants.push_back(encode(U"\uFEFFtitle: \u00e9\r\ncount: 2", width, big_endian));
      variants.push_back(encode(U"title: \u00e9\ncount: 2", width, big_endian));
    }
  }
  for (const std::string& variant : variants)
    EXPECT_EQ(differing_keys(plain, load(variant)), Texts{});
  EXPECT_EQ(load(encode(U"title: \xD83D\xDE00", 2, false))["title"].text(), "\U0001F600");
  EXPECT_EQ(load("\uFEFFcount: 2")["count"].where().column, 8);
}

TEST(Deck, ReadsLatin1) {
  const Value deck =
      load("# caf\xE9\ntitle:\xA0\xE9\nsolver:\n\xA0\xA0 cfl: 1\nlength: 2 \xD7 5\xA0\xB5m\n");
  EXPECT_EQ(deck["length"].number(), load("length: 2 * 5 um")["length"].number());
  EXPECT_EQ(differing_keys(deck, load(to_yaml(deck))), Texts{});
  EXPECT_EQ(escape_markup(deck["title"].text() + "<"), "\uFFFD&#60;");
}

TEST(Deck, RefusesNamesThatLatin1WouldConfuse) {
  const std::string latin1 = "things:\n  a\xE9: {size: 1}\n";
  EXPECT_EQ(load(latin1)["things"].size(), 1U);
  EXPECT_TRUE(refuses([&] { return load(latin1, {"things.a\u00e9.size=2"}); }, "as UTF-8"));
  EXPECT_TRUE(refuses([&] { return load(latin1 + "  a\xE8: {size: 2}"); }, "as UTF-8"));
  EXPECT_EQ(load("things: {a\u00e9: {size: 1}, a\u00e8: {size: 2}}")["things"].size(), 2U);
}

TEST(Deck, FindsThePitfallsOfYamlInEveryEncoding) {
  for (const int width : {2, 4}) {
    const auto fails = [&](std::u32string_view text, const char* message) {
      return refuses([&] { return load(encode(text, width, false)); }, message);
    };
    EXPECT_TRUE(
        fails(U"\uFEFF# \u4E0A\n{title: \u00e9, profile: ! (x < 0)}", "quote an expression"));
    EXPECT_TRUE(fails(U"# \u00e9\r\ntitle: \"open\r\ncount: 1\r\n", "2:8: this quote"));
    const Value deck =
        load(encode(U"{title:\u00a0\"\u00e9\u00e9\", later: [\"a\"]}", width, false));
    EXPECT_EQ(deck["title"].text(), "\u00e9\u00e9");
    EXPECT_TRUE(fails(U"solver:\n\tcfl: 1\n", "a tab in the indentation"));
    EXPECT_EQ(load(encode(U"title: '\u0416! a'", width, true))["title"].text(), "\u0416! a");
  }
}

TEST(Deck, MergesAndOverridesLeaveAnchorsAlone) {
  const Value deck =
      load("things:\n  a: &a {name: first, size: 1}\n  b: {size: 2, <<: *a}\n  c: *a\n",
           {"things.c.size=3"});
  EXPECT_EQ(deck["things"]["a"]["size"].number(), 1);
  EXPECT_EQ(deck["things"]["b"]["size"].number(), 2);
  EXPECT_EQ(deck["things"]["b"]["name"].text(), "first");
  EXPECT_EQ(deck["things"]["c"]["size"].number(), 3);
}

TEST(Deck, AppliesOverrides) {
  const std::string text = "count: 1\nitems: [{size: 1}, {name: u3.1, size: 2}, {size: 3}]";
  const Value deck = load(text, {"items.u3.1.size=5", "items.0=null", "items.2={size: 7}",
                                 "count=null", "solver.cfl=0.1", "values=[1, 2]", "title=null"});
  ASSERT_EQ(deck["items"].size(), 3U);
  EXPECT_EQ(deck["items"].at(0)["size"].number(), 5);
  EXPECT_EQ(deck["items"].at(2)["size"].number(), 7);
  EXPECT_FALSE(deck.has("count") || deck.has("title"));
  EXPECT_EQ(deck["solver"]["cfl"].number(), 0.1);
  EXPECT_EQ(deck["values"].size(), 2U);

  const std::vector<Refusal> cases{{"solver.clf=1", "override 'solver.clf=1': unknown key 'clf'"},
                                   {"cuont=null", "did you mean 'count'"},
                                   {"things.a=null", "no 'a' to remove"},
                                   {"items.9.size=1", "the list has 3 items"},
                                   {"count.a=1", "set it as a whole"},
                                   {"count=", "write KEY=VALUE"},
                                   {"solver..cfl=1", "a key is empty"},
                                   {"include=b.yaml", "before overrides"},
                                   {"profile=x < 0 ? 1 : 2", "in quotes"}};
  for (const Refusal& bad : cases) {
    EXPECT_TRUE(refuses([&] { return load(text, {bad.input}); }, bad.phrase)) << bad.input;
  }
}

TEST(Deck, IncludesFilesRelativeToEachOther) {
  const ScratchFolder folder;
  folder.write("common/t-15.0 $.bin", "");
  folder.write(
      "common/base.yaml",
      "define: {hw: 3 * 5}\ndata: t-$hw.0 $$.bin\ncount: 1\nlength: 1\nsolver: {cfl: 0.2}");
  folder.write("a.yaml",
               "define: {from: ./common}\ninclude: $from/base.yaml\ncount: 2\nlength: null\n"
               "solver: {fast: no}");
  folder.write("loop.yaml", "include: [./loop.yaml]");
  const Value deck = checked(read(folder.path() / "a.yaml"));
  EXPECT_EQ(deck["count"].integer(), 2);
  EXPECT_FALSE(deck.has("length") || deck["solver"]["fast"].boolean());
  EXPECT_EQ(deck["solver"]["cfl"].number(), 0.2);
  EXPECT_EQ(data_files(deck), std::vector{canonical(folder.path() / "common/t-15.0 $.bin")});
  EXPECT_EQ(differing_keys(deck, load(to_yaml(deck))), Texts{});

  setenv("QUINTET_TEST_FOLDER", folder.path().c_str(), 1);
  EXPECT_EQ(load("data: ${QUINTET_TEST_FOLDER}/a.yaml")["data"].file().filename(), "a.yaml");
  const Texts beside_the_deck{"data=loop.yaml"};
  EXPECT_TRUE(refuses([&] { return checked(read(folder.path() / "a.yaml", beside_the_deck)); },
                      "the working folder"));
  EXPECT_TRUE(refuses([&] { return read(folder.path() / "loop.yaml"); }, "includes itself"));
  EXPECT_TRUE(refuses([&] { return read(folder.path() / "none.yaml"); }, "cannot read the deck"));
  EXPECT_TRUE(refuses([&] { return read(folder.path()); }, "is a folder"));
}

TEST(Deck, WritesWhatReadsBackTheSame) {
  std::mt19937 engine(2);
  const std::string letters = "a1 -:#,[]{}'\"\\()&*!?|>%@~.\n\t";
  for (int trial = 0; trial < 500; ++trial) {
    std::string text;
    for (auto count = engine() % 6; count > 0; --count) text += letters[engine() % letters.size()];
    const std::string quoted = nlohmann::json(text).dump();
    const Value deck =
        load(fmt::format("title: {0}\nitems: [{{name: {0}, size: 1}}]\nlater: ['null', {0}, "
                         "{0}]\nvalues: random()",
                         quoted));
    const Value again = load(to_yaml(deck));
    ASSERT_EQ(again["title"].text(), text);
    ASSERT_EQ(differing_keys(deck, again), Texts{}) << to_yaml(deck);
  }
  EXPECT_EQ(to_yaml(load("length: 2 mm")),
            "length: 2 mm\nsolver:\n  type: gmres\n  fast: true\n  cfl: 0.5\n");
}

TEST(Deck, ComparesValuesAndNotSpelling) {
  const Value deck =
      load("define: {n: 2}\ncount: n\nlength: 1 m\nthings: {a: {size: 1}, b: {size: 1}}");
  EXPECT_EQ(
      differing_keys(
          deck, load("length: 100\ncount: 2\nsolver: GMRES\nthings: {a: {size: 1}, b: {size: 1}}")),
      Texts{});
  EXPECT_EQ(differing_keys(deck, load("count: 3\nthings: {b: {size: 1}, a: {size: 1}}\ntitle: a")),
            (Texts{"count", "length", "things", "title"}));
}

TEST(Deck, DamagedTextIsReadOrRefused) {
  const std::string good =
      "define: {n: 2}\ncount: n\nitems:\n  - &a {name: \"b\", size: 1}\n  - {<<: *a}\n";
  const std::string letters = " \n\t:-,[]{}&*!'\"#?|>%";
  std::mt19937 engine(3);
  int refused = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string text = good;
    for (int edit = 0; edit < 2; ++edit)
      text[engine() % text.size()] = letters[engine() % letters.size()];
    try {
      static_cast<void>(load(text));
    } catch (const InputError& error) {
      ASSERT_TRUE(std::string(error.what()).starts_with("a.yaml")) << error.what();
      ++refused;
    }
  }
  EXPECT_GT(refused, 2000);
}

TEST(Schema, DescribesItself) {
  const schema::Schema deck = test_schema();
  EXPECT_EQ(describe(deck, "solver.cfl"), "solver.cfl: number <= 1; default 0.5\n    A number.\n");
  EXPECT_EQ(describe(deck, "things.mine.size"),
            "things.mine.size: number; required\n    Its size.\n");
  EXPECT_NE(describe(deck).find("x y z t pi"), std::string::npos);
  EXPECT_TRUE(refuses([&] { return describe(deck, "solver.clf"); }, "did you mean 'cfl'"));
  EXPECT_NE(markdown_reference(deck).find(
                "| `solver.type` | gmres \\| richardson | `gmres` | The method. |"),
            std::string::npos);

  const auto json = nlohmann::json::parse(json_schema(deck));
  EXPECT_EQ(json["additionalProperties"], false);
  EXPECT_EQ(json["properties"]["length"]["exclusiveMinimum"], 0);
  EXPECT_EQ(json["properties"]["items"]["items"]["required"][0], "size");
  EXPECT_EQ(nlohmann::json::parse(json_schema(deck, "solver.cfl"))["default"], 0.5);
}

}  // namespace
}  // namespace quintet::deck

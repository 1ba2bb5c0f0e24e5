#include "crewd/config/draft.hpp"

#include <random>

#include <nlohmann/json.hpp>

#include "crewd/base/files.hpp"

#include "config/editing/json5_edit.hpp"
#include "config/syntax/json5.hpp"
#include "support/home.hpp"

namespace crewd::config {
namespace {

/// The text of `name` after the change, or the reason for refusing it. A value of "-" removes.
std::string after_edit(const Home& home, const char* path, std::string_view value, const char* name = "openclaw.json") {
  Draft draft = Draft::open(home.paths(), home.environment).value();
  const Result<> edited =
      value == "-" ? draft.unset(parse_key_path(path)) : draft.set(parse_key_path(path), parse_value(value).value());
  if (!edited) return edited.error().message;
  REQUIRE(draft.save());
  return read_file(home.paths().state / name, 1 << 20).value();
}

/// Random JSON5, with numbered comments in every gap that can hold one.
struct UntidyWriter {
  std::size_t pick(std::size_t choices) { return random() % choices; }

  std::string gap() {
    const std::size_t kind = pick(7);
    if (kind > 1) return kind == 2 ? newline + "  " : kind == 3 ? " " : "";
    comments.push_back(fmt::format("note {}: , ] }} \" '", comments.size()));
    return kind == 0 ? "/* " + comments.back() + " */" : " // " + comments.back() + newline;
  }

  std::string container(int depth) {
    const bool is_object = depth == 0 || pick(2) == 0;
    std::string text = (is_object ? "{" : "[") + gap();
    for (std::size_t left = pick(4); left-- > 0;) {
      if (is_object) text += pick(2) == 0 ? fmt::format("k{}: ", left) : fmt::format("\"k{}\":", left);
      text +=
          depth < 3 && pick(2) == 0 ? container(depth + 1) : std::array{"1", "'a//b'", "\"${X},\"", "null"}[pick(4)];
      text += gap();
      if (left > 0 || pick(2) == 0) text += "," + gap();
    }
    return text + (is_object ? "}" : "]");
  }

  std::mt19937 random;
  std::string newline;
  std::vector<std::string> comments;
};

}  // namespace

TEST_CASE("an edit follows the file's style and touches nothing else") {
  struct Row {
    const char* name;
    const char* before;
    const char* path;
    const char* value;
    const char* after;
  };
  const Row row = GENERATE(values<Row>({
      {"a value keeps its quotes", "{a: 'x', b: \"y\" /* c */}", "b", "it's", "{a: 'x', b: \"it's\" /* c */}"},
      {"a remark stays on its line", "{\n  a: 'x' // c\n}", "b.c", "it's",
       "{\n  a: 'x', // c\n  b: { c: 'it\\'s' }\n}"},
      {"plain JSON, tabs, a mark and CRLF", "\xEF\xBB\xBF{\r\n\t\"a\": {}\r\n}\r\n", "a.b", "[1]",
       "\xEF\xBB\xBF{\r\n\t\"a\": {\r\n\t\t\"b\": [1]\r\n\t}\r\n}\r\n"},
      {"a remark that ends at a line separator", "{a: 1 // c\u2028, b: 2}", "a", "-", "{// c\u2028 b: 2}"},
      {"a list's end", "{a: [1,]}", "a[1]", "2", "{a: [1, 2,]}"},
      {"the last member of plain JSON", "{\n \"a\": 1,\n \"b\": 2\n}", "b", "-", "{\n \"a\": 1\n}"},
      {"a member within a line", "{ a: 1, b: 2, c: 3 }", "b", "-", "{ a: 1, c: 3 }"},
      {"an agent in the old list", "{agents: {list: [{id: 'a'}]}}", "agents.entries.a.name", "A",
       "{agents: {list: [{id: 'a', name: 'A'}]}}"},
      {"a neighbour's spelling", "{channels: {slack: {channels: {C1: {allow: true}}}}}", "slack.channels.C2.enabled",
       "true", "{channels: {slack: {channels: {C1: {allow: true}, C2: { allow: true }}}}}"},
      {"an old name for a new key", "{channels: {slack: {dmPolicy: 'open'}}}", "slack.dm.policy", "pairing",
       "{channels: {slack: {dmPolicy: 'pairing'}}}"},
      {"an old key with the opposite meaning", "{mcp: {servers: {a: {disabled: true}}}}", "mcp.servers.a.enabled",
       "true", "the file has this setting as mcp.servers.a.disabled, which takes other values. Set that."},
      {"a key that is written twice", "{a: 1, a: 2}", "a", "-",
       "a is written twice, or is put together from several files. Edit it by hand, from openclaw.json:1."},
  }));
  CAPTURE(row.name);
  const Home home;
  home.write("openclaw.json", row.before);
  CHECK(after_edit(home, row.path, row.value) == row.after);
}

TEST_CASE("a setting is edited in the file that holds it") {
  const Home home;
  home.write("openclaw.json", "{gateway: {$include: 'g.json5'}}");
  home.write("g.json5", "{port: 1} // mine");
  CHECK(after_edit(home, "gateway.port", "2", "g.json5") == "{port: 2} // mine");
  check_says(after_edit(home, "gateway", "-"), "Remove its $include by hand");
}

TEST_CASE("a draft does not overwrite someone else's edit") {
  const Home home;
  home.write("openclaw.json", "{a: 1}");
  Draft draft = Draft::open(home.paths(), home.environment).value();
  REQUIRE(draft.set({"a"}, 2));
  home.write("openclaw.json", "{a: 3}");
  CHECK_FALSE(draft.save());
}

TEST_CASE("any edit of any text means what it should, and keeps the comments outside it") {
  const Json value{{"list", {1, "it's \"q\" \\"}}, {"名字", std::string(100, 'x')}};
  for (unsigned seed = 0; seed < 2000; ++seed) {
    UntidyWriter writer{std::mt19937(seed), seed % 2 == 0 ? "\n" : "\r\n"};
    const std::string text = writer.container(0);
    Report report;
    const Node root = parse_json5(text, "f", report).value();
    Json expected = to_json(root);
    const Node* parent = &root;
    Json* place = &expected;
    const Node* child = nullptr;
    std::size_t index = 0;
    const auto child_json = [&]() -> Json& { return parent->is_array() ? (*place)[index] : (*place)[child->key]; };
    while (!parent->children.empty()) {
      index = writer.pick(parent->children.size());
      child = &parent->children[index];
      if (!child_json().is_structured() || writer.pick(3) == 0) break;
      place = &child_json();
      parent = std::exchange(child, nullptr);
    }

    std::string edited;
    const std::size_t action = child == nullptr ? writer.pick(2) : writer.pick(4);
    if (action == 0 && parent->is_array()) {
      place->insert(place->begin(), value);
      edited = with_prepended({text, root}, *parent, value);
    } else if (action < 2) {
      (parent->is_array() ? place->emplace_back() : (*place)["a.b"]) = value;
      edited = with_appended({text, root}, *parent, "a.b", value);
    } else if (action == 2) {
      child_json() = value;
      edited = with_replaced({text, root}, *child, value);
    } else {
      parent->is_array() ? place->erase(index) : void(place->erase(child->key));
      edited = with_removed({text, root}, *parent, *child);
    }

    CAPTURE(seed, text, edited);
    const std::optional<Node> result = parse_json5(edited, "f", report);
    REQUIRE(result);
    REQUIRE(to_text(to_json(*result)) == to_text(expected));
    const std::string gone = action < 2 ? "" : text.substr(child->span.begin, child->span.end - child->span.begin);
    for (const std::string& comment : writer.comments) REQUIRE(edited.contains(comment) != gone.contains(comment));
  }
}

}  // namespace crewd::config

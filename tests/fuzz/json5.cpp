// Any bytes as JSON5, with the JSON library as a second opinion.
#include "config/syntax/json5.hpp"

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"

#include "fuzz.hpp"

namespace crewd::fuzz {
namespace {

void check_spans(std::string_view text, const config::Node& node) {
  config::Report report;
  const auto again = config::parse_json5(text.substr(node.span.begin, node.span.end - node.span.begin), "f", report);
  expect(again && to_text(to_json(*again)) == to_text(to_json(node)), "a node's span holds its value");
  expect(is_utf8(node.key) && is_utf8(node.text), "keys and strings are UTF-8");
  for (const config::Node& child : node.children) check_spans(text, child);
}

void try_json5(std::string_view text) {
  config::Report report;
  const auto tree = config::parse_json5(text, "f", report);
  expect(report.errors().size() == (tree ? 0 : 1), "there is a tree or one error");
  if (tree) check_spans(text, *tree);

  // The library stops reading at a NUL, and nests deeper than we do.
  if (text.contains('\0') || (!tree && report.errors().front().message.contains("nested"))) return;
  const Result<Json> plain = parse_json(text);
  if (plain) expect(tree && to_json(*tree) == *plain, "JSON means the same as JSON5");
}

const Target json5_target("json5", try_json5);

}  // namespace
}  // namespace crewd::fuzz

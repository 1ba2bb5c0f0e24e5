// One edit to a JSON5 file. The first half picks it, a byte for the action and then one for each step down.
#include <nlohmann/json.hpp>

#include "config/editing/json5_edit.hpp"
#include "config/syntax/json5.hpp"
#include "fuzz.hpp"

namespace crewd::fuzz {
namespace {

bool keeps_in_order(std::string_view edited, std::string_view kept) {
  for (const char c : edited) {
    if (kept.starts_with(c)) kept.remove_prefix(1);
  }
  return kept.empty();
}

/// The file after one action on a container. `meaning` is the container's value, and is changed to match.
std::string edit_once(config::ParsedText file, const config::Node& container, unsigned char choice, Json& meaning) {
  const Json value{{"list", {1, "it's \"q\" \\"}}, {"名字", std::string(choice, 'x')}};
  const unsigned action = choice % (container.children.empty() ? 2 : 4);
  if (action == 0 && container.is_array()) {
    meaning.insert(meaning.begin(), value);
    return with_prepended(file, container, value);
  }
  if (action < 2) {
    (container.is_array() ? meaning.emplace_back() : meaning["a.b"]) = value;
    return with_appended(file, container, "a.b", value);
  }
  const std::size_t index = choice / 4 % container.children.size();
  const config::Node& child = container.children[index];
  const std::string outside =
      std::string(file.text.substr(0, container.is_array() ? child.span.begin : child.key_span.begin))
          .append(file.text.substr(child.span.end));
  std::string edited = action == 2 ? with_replaced(file, child, value) : with_removed(file, container, child);
  expect(keeps_in_order(edited, without(outside, " \t\r\n,")), "what lies outside the member stays");
  if (action == 2) {
    (container.is_array() ? meaning[index] : meaning[child.key]) = value;
  } else {
    container.is_array() ? meaning.erase(index) : void(meaning.erase(child.key));
  }
  return edited;
}

void try_editor(std::string_view input) {
  const auto [choices, text] = halves(input);
  config::Report report;
  const auto root = config::parse_json5(text, "f", report);
  if (choices.empty() || !root || !root->is_object()) return;

  Json expected = to_json(*root);
  Json* meaning = &expected;
  const config::Node* container = &*root;
  for (const unsigned char step : choices.substr(1, 8)) {
    if (container->children.empty()) break;
    const std::size_t index = step % container->children.size();
    const config::Node& child = container->children[index];
    if (!child.is_object() && !child.is_array()) break;
    meaning = container->is_array() ? &(*meaning)[index] : &(*meaning)[child.key];
    container = &child;
  }
  const std::string edited = edit_once({text, *root}, *container, static_cast<unsigned char>(choices[0]), *meaning);

  // A Draft refuses an edit that a key written twice would undo.
  if (!report.warnings().empty()) return;
  const auto tree = config::parse_json5(edited, "f", report);
  expect(tree && to_text(to_json(*tree)) == to_text(expected), "an edit means what it should");
}

const Target editor_target("editor", try_editor);

}  // namespace
}  // namespace crewd::fuzz

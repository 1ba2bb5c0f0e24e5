#include "crewd/config/inspect.hpp"

#include <span>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/config/key_path.hpp"

#include "../secrets/sensitive.hpp"
#include "documents.hpp"
#include "spellings.hpp"

namespace crewd::config {
namespace {

/// A key may itself hold dots, as a model's reference does. The error names the first key that is missing.
Result<const Node*> descend(const Node& node, std::span<const std::string> keys) {
  if (keys.empty()) return &node;
  for (std::size_t count = 1; count <= keys.size(); ++count) {
    if (const Node* child = node.find(join(keys.first(count), "."))) return descend(*child, keys.subspan(count));
  }
  const std::int64_t index = to_integer(keys.front()).value_or(-1);
  if (index >= 0 && index < std::ssize(node.children)) return descend(node.children[index], keys.subspan(1));
  std::vector<std::string> present;
  for (const Node& child : node.children) {
    if (equal_ignoring_case(child.key, keys.front())) return descend(child, keys.subspan(1));
    present.push_back(child.key);
  }
  return fail("{} has no \"{}\".{}", node.path.empty() ? "The file" : node.path, keys.front(),
              did_you_mean(keys.front(), present));
}

}  // namespace

Result<Json> inspect(const Paths& paths, const Environment& environment, std::string_view path) {
  Inputs inputs;
  Report report;
  std::optional<Documents> documents = read_documents(paths, environment, inputs, report, Spelling::as_written);
  if (!documents) return fail("{}", describe(report.errors().front()));
  Node& tree = documents->openclaw;
  mask_tree(tree);

  KeyPath keys = parse_key_path(path);
  mask_tree(documents->crewd);
  const Result<const Node*> own = descend(documents->crewd, keys);
  // Where both files have a value, crewd.json's holds.
  if (own && !keys.empty() && (!(*own)->is_object() || !descend(tree, keys))) return to_json(**own);
  if (const Result<const Node*> written = descend(tree, keys)) return to_json(**written);
  normalise(tree, report);
  const Result<const Node*> current = descend(tree, current_spelling(std::move(keys)));
  if (!current) return fail("{} is not set. {}", path, current.error().message);
  return to_json(**current);
}

}  // namespace crewd::config

// Making a draft's changes.
#include "crewd/config/draft.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include <nlohmann/json.hpp>

#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"

#include "../files/documents.hpp"
#include "../secrets/sensitive.hpp"
#include "../syntax/json5.hpp"
#include "../variables.hpp"
#include "json5_edit.hpp"
#include "places.hpp"

namespace crewd::config {
namespace {

/// Each step reads the files again, and keeps a copy of one.
constexpr std::size_t max_draft_steps = 200;

constexpr std::string_view settings_mark = "crewd.json";

bool is_in_settings(const KeyPath& path) { return !path.empty() && path.front() == settings_mark; }

KeyPath within_file(const KeyPath& path) { return {path.begin() + (is_in_settings(path) ? 1 : 0), path.end()}; }

/// `value` inside the sections that `keys` name.
Json nested_in(std::span<const std::string> keys, const Json& value) {
  if (keys.empty()) return value;
  if (keys.front() == "0") return Json::array({nested_in(keys.subspan(1), value)});
  return Json::object({{keys.front(), nested_in(keys.subspan(1), value)}});
}

Json& json_at(Json& root, std::span<const std::string> keys) {
  if (keys.empty()) return root;
  return json_at(root.is_array() ? root[std::stoul(keys.front())] : root[keys.front()], keys.subspan(1));
}

/// One change, made both to the text of a file and to what all the files together should then say.
class ConfigEdit {
 public:
  ConfigEdit(const PathMatch& match, ParsedText file, Json& whole)
      : match_(match), file_(file), own_(match_of(file.root, match.end())), whole_(whole) {}

  Result<std::string> set(const Json& value) {
    Json& place = json_at(whole_, match_.found);
    if (match_.missing.empty() || match_.end().kind == Node::Kind::null) {
      place = nested_in(match_.missing, value);
      return with_replaced(file_, own_.end(), place);
    }
    const std::string& key = match_.missing.front();
    const Json added = nested_in(std::span(match_.missing).subspan(1), value);
    if (place.is_object()) {
      place[key] = added;
    } else if (!place.is_array()) {
      return fail("{} is a single value, so it has no \"{}\".", match_.end().path, key);
    } else if (key == std::to_string(place.size())) {
      place.push_back(added);
    } else {
      return fail("{} is a list. Give a position in it, or {} to add to its end.", match_.end().path, place.size());
    }
    return with_appended(file_, own_.end(), key, added);
  }

  Result<std::string> prepend(const Json& value) {
    if (!match_.missing.empty()) return set(Json::array({value}));
    Json& list = json_at(whole_, match_.found);
    if (!list.is_array()) return fail("{} is not a list.", match_.end().path);
    list.insert(list.begin(), value);
    return with_prepended(file_, own_.end(), value);
  }

  Result<std::string> unset() {
    if (own_.found.empty()) {
      return fail("{} is all of {}. Remove its $include by hand.", match_.end().path, *match_.end().file);
    }
    Json& parent = json_at(whole_, std::span(match_.found).first(match_.found.size() - 1));
    parent.is_array() ? parent.erase(std::stoul(match_.found.back())) : void(parent.erase(match_.found.back()));
    return with_removed(file_, *own_.nodes[own_.nodes.size() - 2], own_.end());
  }

  Result<std::string> rename(const Json& key) {
    Json& parent = json_at(whole_, std::span(match_.found).first(match_.found.size() - 1));
    if (own_.found.empty() || parent.contains(key))
      return fail("{} cannot become {}. Edit it by hand.", match_.end().path, to_text(key));
    parent[key] = parent[match_.found.back()];
    parent.erase(match_.found.back());
    const Span old = own_.end().key_span;
    return std::string(file_.text).replace(old.begin, old.end - old.begin, to_text(key));
  }

 private:
  const PathMatch& match_;
  ParsedText file_;
  PathMatch own_;  ///< To the same node, within its own file.
  Json& whole_;
};

void collect_hidden(const Node& plain, const Node& masked, const std::string& file, std::vector<const Node*>& hidden) {
  if (*plain.file == file && plain.text != masked.text) hidden.push_back(&masked);
  for (std::size_t i = 0; i < plain.children.size(); ++i) {
    collect_hidden(plain.children[i], masked.children[i], file, hidden);
  }
}

/// A tree with its secrets hidden. A reference to a variable is no secret.
struct MaskedTree {
  explicit MaskedTree(const Node& tree) : plain(tree) {
    std::size_t room = 0;
    expand_values(plain, {}, room);
    remember_secrets_in(plain);
    masked = plain;
    mask_tree(masked);
  }

  [[nodiscard]] std::string value_at(const KeyPath& path) const { return to_text(to_json(follow(masked, path).end())); }

  [[nodiscard]] std::string text_of(const std::string& file, std::string_view text) const {
    // A value that another file overrides is not in the tree.
    Report reported_on_opening;
    remember_secrets_in(parse_json5(text, file, reported_on_opening).value());
    std::vector<const Node*> hidden;
    collect_hidden(plain, masked, file, hidden);
    std::ranges::sort(hidden, {}, [](const Node* node) { return node->span.begin; });
    std::string shown;
    std::size_t at = 0;
    for (const Node* node : hidden) {
      if (node->span.begin < at) continue;  // The file is included twice.
      shown.append(text.substr(at, node->span.begin - at)).append(to_text(Json(node->text)));
      at = node->span.end;
    }
    return mask_secrets(mask_comments(shown.append(text.substr(at))));
  }

  Node plain;
  Node masked;
};

bool is_partly_from(const Node& node, const std::string& file) {
  return *node.file == file ||
         std::ranges::any_of(node.children, [&](const Node& child) { return is_partly_from(child, file); });
}

/// As a node names its file.
std::string shown_name(const Paths& paths, const fs::path& file) {
  const fs::path relative = file.lexically_relative(paths.config.parent_path());
  return relative.empty() || *relative.begin() == ".." ? file : relative;
}

const Node* first_comment_key(const Node& node) {
  if (node.is_comment()) return &node;
  for (const Node& child : node.children) {
    if (const Node* found = first_comment_key(child)) return found;
  }
  return nullptr;
}

}  // namespace

Result<Json> parse_value(std::string_view text) {
  Report report;
  const std::optional<Node> node = parse_json5(text, "the value", report);
  if (node && std::isfinite(node->number)) return to_json(*node);
  const bool opens = trim(text).starts_with('{') || trim(text).starts_with('[');
  if (opens || !is_utf8(text)) return fail("{}", describe(report.errors().front()));
  return Json(text);
}

KeyPath in_settings(const KeyPath& path) { return below({std::string(settings_mark)}, path); }

Result<Draft> Draft::open(Paths paths, Environment environment) {
  Draft draft(std::move(paths), std::move(environment));
  Inputs inputs;
  Report report;
  std::optional<Documents> documents = read_documents(draft.paths_, draft.environment_, inputs, report);
  if (!documents) return fail("{}", describe(report.errors().front()));
  draft.filled_environment_ = std::move(documents->environment);
  draft.texts_ = inputs.documents();
  draft.texts_.try_emplace(draft.paths_.settings(), blank_settings);
  draft.original_ = draft.texts_;
  CREWD_TRY(draft.tree_, draft.read(draft.texts_, false));
  CREWD_TRY(draft.settings_, draft.read(draft.texts_, true));
  return draft;
}

Result<std::shared_ptr<const Node>> Draft::read(const Texts& texts, bool settings) const {
  Inputs inputs(texts);
  Report report;
  std::optional<Node> tree =
      read_with_includes(settings ? paths_.settings() : paths_.config, paths_, filled_environment_, inputs, report);
  if (!tree) return fail("{}", describe(report.errors().front()));
  return std::make_shared<const Node>(std::move(*tree));
}

Result<KeyPath> Draft::spelled(const KeyPath& path) const {
  return is_in_settings(path) ? path : respell(*tree_, path);
}

Json Draft::written(const KeyPath& path) const {
  const PathMatch match = follow(is_in_settings(path) ? *settings_ : *tree_, within_file(spelled(path).value_or(path)));
  return match.missing.empty() ? to_json(match.end()) : Json();
}

Result<> Draft::set(const KeyPath& path, const Json& value) { return change(Action::set, path, value); }

Result<> Draft::unset(const KeyPath& path) { return change(Action::unset, path, {}); }

Result<> Draft::prepend(const KeyPath& list, const Json& value) { return change(Action::prepend, list, value); }

Result<> Draft::rename(const KeyPath& path, const std::string& key) { return change(Action::rename, path, key); }

Draft::Texts Draft::masked_texts() const {
  const MaskedTree openclaw(*tree_);
  const MaskedTree settings(*settings_);
  Texts masked;
  for (const auto& [path, text] : texts_) {
    const std::string name = shown_name(paths_, path);
    masked[path] = (is_partly_from(*settings_, name) ? settings : openclaw).text_of(name, text);
  }
  return masked;
}

Result<> Draft::merge(const KeyPath& path, const Json& patch) {
  if (patch.is_null()) return written(path).is_null() ? Result<>() : unset(path);
  if (!patch.is_object()) return set(path, patch);
  if (!written(path).is_object()) {
    Json fresh;
    fresh.merge_patch(patch);
    return set(path, fresh);
  }
  for (const auto& item : patch.items()) {
    CREWD_TRY(merge(below(path, {item.key()}), item.value()));
  }
  return {};
}

Result<> Draft::change(Action action, const KeyPath& wanted, const Json& value) {
  if (within_file(wanted).empty() || std::ssize(wanted) > max_nesting)
    return fail("name a setting, such as gateway.port.");
  if (steps_.size() == max_draft_steps) return fail("make at most {} changes at once.", max_draft_steps);
  CREWD_TRY(const auto& spelling, spelled(wanted));
  const KeyPath path = within_file(spelling);
  std::shared_ptr<const Node>& current = is_in_settings(wanted) ? settings_ : tree_;
  const PathMatch match = follow(*current, path);
  const bool exists = match.missing.empty();
  if ((action == Action::unset || action == Action::rename) && !exists)
    return fail("{} is not set.", path_text(within_file(wanted)));
  if (action == Action::set && exists && to_json(match.end()) == value) return {};

  const std::string name = *match.end().file;
  const fs::path file = paths_.config.parent_path() / name;
  const std::string& text = texts_.at(file);
  Report reported_on_opening;
  const Node own = parse_json5(text, name, reported_on_opening).value();
  Json expected = to_json(*current);
  ConfigEdit change(match, {text, own}, expected);
  CREWD_TRY(const auto& edited, action == Action::set      ? change.set(value)
                                : action == Action::unset  ? change.unset()
                                : action == Action::rename ? change.rename(value)
                                                           : change.prepend(value));
  if (edited.size() > Inputs::max_file_bytes) return fail("{} would grow too large to be read.", name);

  Texts texts = texts_;
  texts[file] = edited;
  CREWD_TRY(const auto& tree, read(texts, is_in_settings(wanted)));
  if (to_text(to_json(*tree)) != to_text(expected)) {
    return fail("{} is written twice, or is put together from several files. Edit it by hand, from {}:{}.",
                path_text(wanted), name, match.end().line);
  }

  const MaskedTree before(*current);
  const MaskedTree after(*tree);
  std::string summary;
  if (action == Action::unset) {
    summary = fmt::format("remove {} (was {})", path_text(match), before.value_at(path));
  } else if (action == Action::rename) {
    summary = fmt::format("rename {} to {}", path_text(match), to_text(value));
  } else {
    const KeyPath at = action == Action::prepend ? below(path, {"0"}) : path;
    const PathMatch to_made = follow(*tree, at);
    const Node& made = to_made.end();
    const Node& first_made = *to_made.nodes[match.nodes.size() - (exists && action == Action::set ? 1 : 0)];
    if (const Node* comment = first_comment_key(first_made)) return fail("OpenClaw does not accept {}.", comment->path);
    summary = action == Action::set ? fmt::format("set {} to {}", path_text(to_made), after.value_at(at))
                                    : fmt::format("insert {} at {}", after.value_at(at), path_text(to_made));
    if (action == Action::set && exists) summary += fmt::format(" (was {})", before.value_at(at));
    // In crewd.json, a name that is nobody's is reported where its section begins.
    changes_.emplace_back(name, is_in_settings(wanted) ? first_made.path : made.path);
  }
  steps_.push_back({name, std::move(summary), before.text_of(name, text), after.text_of(name, edited)});
  texts_ = std::move(texts);
  current = tree;
  return {};
}

}  // namespace crewd::config

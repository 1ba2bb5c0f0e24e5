#include "text_calls.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/model/limits.hpp"

#include "schema.hpp"

namespace crewd::model {
namespace {

constexpr std::string_view call_openers[] = {
    "tool_call",       "tool_calls",      "tool_use",         "function_call", "function_calls",
    "python_tag",      "tool_call_begin", "tool_calls_begin", "toolcall",      "tool_calls_section_begin",
    "tool_call_start", "tool_request",    "start_action"};
/// These stand between a call's name and its arguments.
constexpr std::string_view call_separators[] = {"tool_sep", "tool_call_argument_begin", "args"};

/// The size of the JSON object or array that `text` starts with; all of it when that does not end.
std::size_t json_size(std::string_view text) {
  int depth = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\\') ++at;
    if (c == '"') quoted = !quoted;
    if (quoted) continue;
    if (c == '{' || c == '[') ++depth;
    if ((c == '}' || c == ']') && --depth == 0) return at + 1;
  }
  return text.size();
}

/// `{name, arguments}` in its usual spellings.
std::optional<ToolCall> call_in_json(const Json& json, bool needs_arguments) {
  const Json& call = member(json, "function").is_object() ? member(json, "function") : json;
  const std::string& name = text_at(call, call.contains("name")   ? "name"
                                          : call.contains("tool") ? "tool"
                                                                  : "tool_name");
  if (name.empty()) return std::nullopt;
  for (const char* key : {"arguments", "parameters", "args", "input"}) {
    if (!call.contains(key)) continue;
    const Json arguments = call[key].is_string() ? parse_json_or_null(text_at(call, key)) : call[key];
    return arguments.is_object() ? std::optional(call_named(name, to_text(arguments))) : std::nullopt;
  }
  return needs_arguments || call.size() > 1 ? std::nullopt : std::optional(call_named(name, "{}"));
}

std::vector<ToolCall> calls_in_json(const Json& json, bool needs_arguments) {
  const Json& list = json.contains("tool_calls") ? member(json, "tool_calls") : json;
  std::vector<ToolCall> calls;
  for (const Json& item : list.is_array() ? list : Json::array({list})) {
    auto call = call_in_json(item, needs_arguments);
    if (!call) return {};
    calls.push_back(std::move(*call));
  }
  return calls;
}

/// An argument from XML: text, unless the tool wants something else and the text is JSON.
Json typed_value(std::string_view text, const Json& schema) {
  const auto allows_text = [](const Json& form) {
    return text_at(form, "type") == "string" || std::ranges::count(texts_at(form, "type"), "string") > 0;
  };
  // A value may stand on lines of its own.
  if (text.starts_with('\n')) {
    text.remove_prefix(1);
    if (text.ends_with('\n')) text.remove_suffix(1);
  }
  if (allows_text(schema)) return text;
  const std::string_view word = trim(text);
  const Json value = parse_json_or_null(word == "True" || word == "False" ? lower(word) : std::string(word));
  const bool may_be_text = schema.is_null() || std::ranges::any_of(array_at(schema, "anyOf"), allows_text);
  return value.is_structured() || (!value.is_null() && !may_be_text) ? value : Json(text);
}

/// Every vendor's form is a run of the same few things: an opening tag, a name, arguments as JSON or as tags, and a
/// closing tag. This reads them in whatever order they come.
class CallReader {
 public:
  CallReader(std::string_view text, std::span<const ToolSpec> tools) : rest_(text), tools_(tools) {}

  std::vector<ToolCall> read() && {
    while (!(rest_ = trim(rest_)).empty() && calls_.size() <= max_calls_in_reply) {
      const Step step = read_next();
      if (step == Step::unreadable) return {};
      if (step == Step::done) break;
    }
    // A name alone may be the start of a call that was never finished.
    if (!name_.empty() && arguments_.is_null()) return {};
    end_call();
    return std::move(calls_);
  }

 private:
  enum class Step { more, done, unreadable };

  Step read_next() {
    if (const auto tag = read_tag(rest_)) {
      rest_.remove_prefix(tag->size);
      return read_after(*tag);
    }
    if (rest_.starts_with("```")) {
      rest_.remove_prefix(rest_.starts_with("```json") ? 7 : 3);
      return Step::more;
    }
    if (!open_) return Step::done;
    return rest_.starts_with('{') || rest_.starts_with('[') ? read_json() : read_name();
  }

  Step read_after(const Tag& tag) {
    if (tag.closing || tag.name.ends_with("_end")) {
      end_call();
      open_ = false;
    } else if (opens_call(tag)) {
      end_call();
      open_ = true;
      name_ = tag.subject;
    } else if (tag.name == "parameter") {
      return add_argument(tag.subject, take_until("parameter"));
    } else if (tag.name == "arg_key") {
      const auto key = take_until("arg_key");
      const auto value_tag = read_tag(rest_ = trim(rest_));
      if (!key || !value_tag || value_tag->name != "arg_value") return Step::unreadable;
      rest_.remove_prefix(value_tag->size);
      return add_argument(trim(*key), take_until("arg_value"));
    } else if (std::ranges::count(call_separators, tag.name) == 0) {
      return open_ ? Step::unreadable : Step::done;
    }
    return Step::more;
  }

  Step read_name() {
    const std::string_view word = rest_.substr(0, rest_.find_first_of(" \t\r\n<[{("));
    // DeepSeek writes the call's type before its name.
    if (word.empty() || !arguments_.is_null() || (!name_.empty() && name_ != "function")) return Step::unreadable;
    name_ = word;
    rest_.remove_prefix(word.size());
    return Step::more;
  }

  Step read_json() {
    const std::size_t size = json_size(rest_);
    Json json = parse_json_or_null(rest_.substr(0, size));
    rest_.remove_prefix(size);
    if (name_.empty()) {
      const std::vector<ToolCall> calls = calls_in_json(json, false);
      if (calls.empty()) return Step::unreadable;
      calls_.insert(calls_.end(), calls.begin(), calls.end());
    } else {
      if (!json.is_object() || !arguments_.is_null()) return Step::unreadable;
      arguments_ = std::move(json);
      end_call();
    }
    // Mistral has no closing tag.
    open_ = trim(rest_).starts_with('{');
    return Step::more;
  }

  Step add_argument(std::string_view key, std::optional<std::string_view> value) {
    if (name_.empty() || key.empty() || !value) return Step::unreadable;
    if (arguments_.is_null()) {
      const auto tool = std::ranges::find(tools_, call_named(name_, {}).name, &ToolSpec::name);
      properties_ = tool == tools_.end() ? Json() : object_schema(tool->parameters)["properties"];
    }
    arguments_[std::string(key)] = typed_value(*value, member(properties_, key));
    return Step::more;
  }

  /// Empty when the tag is never closed, or another like it opens first.
  std::optional<std::string_view> take_until(std::string_view name) {
    auto found = next_tag(rest_, 0);
    while (found && found->tag.name != name) found = next_tag(rest_, found->end());
    if (!found || !found->tag.closing) return std::nullopt;
    const std::string_view text = rest_.substr(0, found->at);
    rest_.remove_prefix(found->end());
    return text;
  }

  void end_call() {
    if (!name_.empty()) calls_.push_back(call_named(name_, arguments_.is_null() ? "{}" : to_text(arguments_)));
    name_ = {};
    arguments_ = nullptr;
  }

  std::string_view rest_;
  std::span<const ToolSpec> tools_;
  std::vector<ToolCall> calls_;
  // Of the call being read.
  bool open_ = false;
  std::string_view name_;
  Json arguments_;
  Json properties_;
};

}  // namespace

bool opens_call(const Tag& tag) {
  if (tag.closing) return false;
  if (tag.name == "invoke" || tag.name == "function") return !tag.subject.empty();
  return tag.name.ends_with("_tool_call") || std::ranges::count(call_openers, tag.name) > 0;
}

std::vector<ToolCall> read_marked_up_calls(std::string_view text, std::span<const ToolSpec> tools) {
  return CallReader(text, tools).read();
}

std::vector<ToolCall> read_json_calls(std::string_view text, std::span<const ToolSpec> tools) {
  const auto offered = [&](const ToolCall& call) { return std::ranges::count(tools, call.name, &ToolSpec::name) > 0; };
  std::vector<ToolCall> calls;
  while (!(text = trim(text)).empty() && calls.size() <= max_calls_in_reply) {
    if (!text.starts_with('{') && !text.starts_with('[')) return {};
    const std::size_t size = json_size(text);
    const std::vector<ToolCall> more = calls_in_json(parse_json_or_null(text.substr(0, size)), true);
    if (more.empty() || !std::ranges::all_of(more, offered)) return {};
    calls.insert(calls.end(), more.begin(), more.end());
    text.remove_prefix(size);
  }
  return calls;
}

bool resembles_call(std::string_view text, std::span<const ToolSpec> tools) {
  if (text.empty() || text.starts_with('>') || !std::string_view("})]>").contains(text.back())) return false;
  if (const std::size_t brace = text.find('{'); brace != std::string_view::npos) {
    const std::string_view json = text.substr(brace, json_size(text.substr(brace)));
    if (!trim(text.substr(0, brace)).contains(' ') && !read_json_calls(json, tools).empty()) return true;
  }
  if (text.starts_with('[')) text.remove_prefix(1);
  return std::ranges::any_of(tools, [&](const ToolSpec& tool) {
    return (text.starts_with(tool.name + "(") && text.contains('=')) || text.starts_with("<" + tool.name + ">") ||
           text.starts_with("Tool Call: " + tool.name);
  });
}

ToolCall call_named(std::string_view name, std::string arguments) {
  constexpr std::string_view prefix = "functions.";
  if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  return {.name = std::string(name.substr(0, name.find(':'))), .arguments = std::move(arguments)};
}

}  // namespace crewd::model

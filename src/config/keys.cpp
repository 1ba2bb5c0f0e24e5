// Each key is tried alone: once with text as its value, which shows what the readers expect there, and once with an
// object, which shows the keys that they look up beneath it.
#include "crewd/config/keys.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include <nlohmann/json.hpp>

#include "crewd/config/platform.hpp"

#include "files/documents.hpp"
#include "sections.hpp"
#include "syntax/json5.hpp"

namespace crewd::config {
namespace {

/// The agent that every crew has, so it also serves where a name must be an agent's.
constexpr const char* any_name = "main";

/// Holds what other keys are read only beside. It names no program and no file.
constexpr std::string_view specimen = R"({
  "openclaw.json": {
    "agents": {"defaults": {"model": "main/main"}},
    "models": {"providers": {"main": {"baseUrl": "https://example.invalid", "models": [{"id": "main"}]}}},
    "hooks": {"enabled": true, "mappings": [{"action": "agent"}, {"action": "wake"}]},
    "mcp": {"servers": {"main": {"auth": "oauth", "url": "https://example.invalid", "env": {
      "A": {"source": "env", "provider": "env", "id": "A"},
      "B": {"source": "file", "provider": "file", "id": "B"},
      "C": {"source": "exec", "provider": "exec", "id": "C"}}}}},
    "secrets": {"providers": {"env": {"source": "env"}, "file": {"source": "file"}, "exec": {"source": "exec"}}},
    "tools": {"media": {"models": [{"provider": "openai"}, {"command": "none"}]}}
  },
  "crewd.json": {"agents": {"main": {"role": "main"}}, "roles": {"main": {}}}
})";

/// Values that open further keys, with the section in which to look for those.
struct Variant {
  std::string_view section;
  std::string_view patch;
};
constexpr auto variants = std::to_array<Variant>({
    {"agents.defaults.sandbox", R"({"agents": {"defaults": {"sandbox": {"mode": "all", "backend": "docker"}}}})"},
    {"agents.defaults.sandbox", R"({"agents": {"defaults": {"sandbox": {"mode": "all", "backend": "ssh"}}}})"},
    {"agents.defaults.sandbox", R"({"agents": {"defaults": {"sandbox": {"mode": "all", "backend": "kubernetes"}}}})"},
    {"plugins.entries.duckduckgo", R"({"tools": {"web": {"search": {"provider": "duckduckgo"}}}})"},
    {"plugins.entries.google", R"({"tools": {"web": {"search": {"provider": "gemini"}}}})"},
    {"plugins.entries.xai", R"({"tools": {"web": {"search": {"provider": "grok"}}}})"},
});

using Pointer = Json::json_pointer;

struct Finding {
  Expectation expected;
  std::vector<std::string> asked;
};

const Node* node_at(const Node& root, const Pointer& place) {
  if (place.empty()) return &root;
  const Node* parent = node_at(root, place.parent_pointer());
  return parent->is_array() ? &parent->children.at(std::stoul(place.back())) : parent->find(place.back());
}

/// Loads `files`, and tells what the readers made of the value at `place`.
Finding observe(const Json& files, const Pointer& place) {
  Report report;
  const auto parsed = [&](const char* file) {
    return parse_json5(files.at(file).dump(), file, report).value_or(Node{});
  };
  const Documents documents{.openclaw = parsed("openclaw.json"), .crewd = parsed("crewd.json")};
  const std::string whole = place.to_string();
  const Node& root = whole.starts_with("/crewd.json") ? documents.crewd : documents.openclaw;
  const Node* node = node_at(root, Pointer(whole.substr(std::min(whole.find('/', 1), whole.size()))));
  Marks marks{.report = report, .expectation = {.node = node}};
  Inputs inputs;
  const fs::path no_folder = "/dev/null";
  std::ignore = read_snapshot({no_folder, no_folder, no_folder / "openclaw.json"}, documents, inputs, marks);
  return {marks.expectation, marks.asked[node]};
}

bool leads_to(std::string_view path, std::string_view start) {
  return path.starts_with(start) || start.starts_with(path);
}

class KeySearch {
 public:
  KeySearch(std::string file, std::string_view start) : file_(std::move(file)), start_(start) {}

  void add_to(std::vector<Key>& keys) {
    Json files = Json::parse(specimen);
    Json& openclaw = files["openclaw.json"];
    for (const Platform* platform : platforms()) {
      openclaw["channels"][platform->name] = Json::object();
      openclaw["bindings"].push_back({{"agentId", any_name}, {"match", {{"channel", platform->name}}}});
    }
    look_beneath(files, Pointer("/" + file_), "");
    for (const Variant& variant : variants) {
      Json changed = files;
      changed["openclaw.json"].merge_patch(Json::parse(variant.patch));
      section_ = variant.section;
      look_beneath(changed, Pointer("/" + file_), "");
    }
    for (auto& [path, key] : found_) keys.push_back(std::move(key));
  }

 private:
  void look_at(Json files, const Pointer& place, const std::string& path) {
    if (!leads_to(path, start_) || !leads_to(path, section_)) return;
    const Json given = std::exchange(files[place], "?");
    const Expectation expected = observe(files, place).expected;
    if (!expected.values.empty()) add(path, (expected.is_list ? "a list: " : "") + expected.values, expected.usual);
    if (expected.values == "a secret") return;
    const std::size_t before = met_;
    files[place] = given.is_structured() ? given : Json::object();
    for (std::size_t i = 0; given.is_array() && i < given.size(); ++i) look_beneath(files, place / i, path + "[]");
    if (!given.is_array()) look_beneath(files, place, path);
    // Its reader takes the items as they are.
    if (met_ == before && path.starts_with(section_) && (expected.is_list || expected.is_map))
      add(path, expected.is_list ? "a list" : "an object", "");
  }

  void add(const std::string& path, std::string values, std::string usual) {
    ++met_;
    if (path.starts_with(start_)) found_.try_emplace(path, Key{file_, path, std::move(values), std::move(usual)});
  }

  void look_beneath(const Json& files, const Pointer& place, const std::string& path) {
    const auto [expected, asked] = observe(files, place);
    const std::string above = path.empty() ? "" : path + (expected.is_list && !path.ends_with("[]") ? "[]." : ".");
    for (const std::string& key : asked) {
      if (!expected.is_map && !key.empty()) look_at(files, place / key, above + (key == any_name ? "<name>" : key));
    }
    if (!expected.is_map) return;
    for (const auto& given : files.at(place).items()) look_at(files, place / given.key(), above + "<name>");
    if (files.at(place).empty()) look_at(files, place / any_name, above + "<name>");
  }

  std::string file_;
  std::string start_;
  std::string_view section_;
  std::map<std::string, Key> found_;
  std::size_t met_ = 0;
};

}  // namespace

std::vector<Key> known_keys(std::string_view start) {
  std::vector<Key> keys;
  for (const char* file : {"openclaw.json", "crewd.json"}) KeySearch(file, start).add_to(keys);
  return keys;
}

}  // namespace crewd::config

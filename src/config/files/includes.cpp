#include <algorithm>
#include <system_error>
#include <utility>
#include <vector>

#include "crewd/base/text.hpp"

#include "../syntax/json5.hpp"
#include "documents.hpp"

namespace crewd::config {
namespace {

constexpr std::size_t max_include_depth = 10;
/// Counted at each inclusion, so that a few small files cannot multiply without end.
constexpr std::size_t max_included_bytes = std::size_t{16} << 20;
constexpr std::size_t max_inclusions = 10'000;

fs::path without_links(const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(path, error);
  return error ? path : real;
}

bool lies_under(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

std::size_t count_values(const Node& node) {
  std::size_t count = 1;
  for (const Node& child : node.children) count += count_values(child);
  return count;
}

class Includer {
 public:
  Includer(const Paths& paths, const Environment& environment, Inputs& inputs, Report& report)
      : paths_(paths), inputs_(inputs), report_(report) {
    roots_ = {without_links(paths.config.parent_path()), without_links(paths.config).parent_path()};
    const std::string extra = variable(environment, "OPENCLAW_INCLUDE_ROOTS");
    for (const std::string_view root : split(extra, ':')) {
      if (!root.empty()) roots_.push_back(without_links(resolve_path(root, paths.home, roots_.front())));
    }
  }

  std::optional<Node> read(const fs::path& path, const Source& wanted_by) {
    const Inputs::Content bytes = inputs_.document(path);
    if (!bytes) return refuse(wanted_by, fmt::format("cannot read the file: {}", bytes.error().message));
    if (!*bytes) {
      return refuse(wanted_by, open_.empty()
                                   ? fmt::format("{} does not exist. `crewd init` creates one.", path.string())
                                   : fmt::format("names {}, which does not exist.", path.string()));
    }
    bytes_ += (*bytes)->size();
    if (bytes_ > max_included_bytes || ++inclusions_ > max_inclusions) {
      return refuse(wanted_by, fmt::format("brings the whole above {} MB or {} included files.",
                                           max_included_bytes >> 20, max_inclusions));
    }
    const fs::path folder = paths_.config.parent_path();
    const fs::path shown = lies_under(path, folder) ? path.lexically_relative(folder) : path;
    std::optional<Node> tree = parse_json5(**bytes, shown.string(), report_);
    if (!tree) return std::nullopt;
    values_ += count_values(*tree);
    if (values_ > max_values) {
      return refuse(wanted_by, fmt::format("brings the whole above {} values. Remove some.", max_values));
    }
    open_.push_back(without_links(path));
    const bool complete = resolve(*tree, path.parent_path());
    open_.pop_back();
    return complete ? std::move(tree) : std::nullopt;
  }

 private:
  std::nullopt_t refuse(const Source& source, std::string message) {
    report_.error(source, std::move(message));
    return std::nullopt;
  }

  bool resolve(Node& node, const fs::path& folder) {
    const std::optional<Node> directive = node.take("$include");
    if (!std::ranges::all_of(node.children, [&](Node& child) { return resolve(child, folder); })) return false;
    if (!directive) return true;

    std::vector<Node> layers;
    for (const Node& name : directive->is_array() ? directive->children : std::vector{*directive}) {
      std::optional<Node> included = include(name, folder);
      if (!included) return false;
      layers.push_back(std::move(*included));
    }
    Node merged = merge(std::exchange(layers, {}));
    if (merged.kind == Node::Kind::null) return true;
    merged.key = node.key;
    if (!node.children.empty()) {
      if (!merged.is_object()) {
        refuse(source_of(*directive), "has keys beside it, so the file that it names must hold an object.");
        return false;
      }
      layers.push_back(std::move(merged));
      layers.push_back(std::move(node));
      merged = merge(std::move(layers));
    }
    node = std::move(merged);
    return true;
  }

  std::optional<Node> include(const Node& name, const fs::path& folder) {
    const Source source = source_of(name);
    if (!name.is_string()) return refuse(source, "must be a file name or a list of file names.");
    const fs::path path = resolve_path(name.text, paths_.home, folder);
    const fs::path real = without_links(path);
    if (std::ranges::none_of(roots_, [&](const fs::path& root) { return lies_under(real, root); })) {
      return refuse(source, fmt::format("names {}, which is outside {}. Move it there, or list its folder in "
                                        "OPENCLAW_INCLUDE_ROOTS.",
                                        real.string(), roots_.front().string()));
    }
    if (std::ranges::find(open_, real) != open_.end()) {
      return refuse(source, fmt::format("names {}, which leads back here. Break the cycle.", name.text));
    }
    if (open_.size() > max_include_depth) {
      return refuse(source, fmt::format("is nested more than {} files deep.", max_include_depth));
    }
    return read(path, source);
  }

  static Source source_of(const Node& directive) { return {*directive.file, directive.line, "$include"}; }

  const Paths& paths_;
  Inputs& inputs_;
  Report& report_;
  std::vector<fs::path> roots_;
  std::vector<fs::path> open_;
  std::size_t bytes_ = 0;
  std::size_t values_ = 0;
  std::size_t inclusions_ = 0;
};

}  // namespace

std::optional<Node> read_with_includes(const fs::path& path, const Paths& paths, const Environment& environment,
                                       Inputs& inputs, Report& report) {
  std::optional<Node> tree = Includer(paths, environment, inputs, report).read(path, {});
  if (!tree) return std::nullopt;
  if (!tree->is_object()) {
    report.error(tree->source(), "the file must hold one object, written as { ... }.");
    return std::nullopt;
  }
  if (const Node* overlong = assign_paths(*tree)) {
    report.error({*overlong->file, overlong->line},
                 fmt::format("the keys that lead here are over {} bytes long together. Shorten them.", max_path_bytes));
    return std::nullopt;
  }
  return tree;
}

}  // namespace crewd::config

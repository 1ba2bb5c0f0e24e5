#include <map>

#include <nlohmann/json.hpp>

#include "schema.hpp"

namespace crewd::model {
namespace {

class ToolTexts {
 public:
  /// Valid until the next call.
  const std::string& of(const ToolSpec& tool, ToolForm form) {
    for (auto [at, end] = by_name_.equal_range(tool.name); at != end; ++at) {
      const Known& known = at->second;
      if (known.form == form && known.description == tool.description && known.parameters == tool.parameters) {
        return known.text;
      }
    }
    if (bytes_ > max_bytes) *this = {};
    Known known{form, tool.description, tool.parameters, to_text(form(tool))};
    bytes_ += known.description.size() + known.parameters.size() + known.text.size();
    return by_name_.emplace(tool.name, std::move(known))->second.text;
  }

 private:
  static constexpr std::size_t max_bytes = std::size_t{1} << 20;

  struct Known {
    ToolForm form;
    std::string description;
    std::string parameters;
    std::string text;
  };

  std::multimap<std::string, Known> by_name_;
  std::size_t bytes_ = 0;
};

}  // namespace

std::string tool_list(std::span<const ToolSpec> tools, ToolForm form) {
  thread_local ToolTexts texts;
  std::string list = "[";
  for (const ToolSpec& tool : tools) list.append(list.size() > 1 ? "," : "").append(texts.of(tool, form));
  list += ']';
  return list;
}

}  // namespace crewd::model

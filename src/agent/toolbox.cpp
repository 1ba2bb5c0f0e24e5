#include <algorithm>

#include "crewd/agent/tool.hpp"

namespace crewd::agent {
namespace {

class StoreToolAdapter final : public Tool {
 public:
  explicit StoreToolAdapter(StoreTool tool) : tool_(std::move(tool)) {}

  const model::ToolSpec& spec() const override { return tool_.spec; }
  bool answers_to(std::string_view name) const override {
    return name == tool_.spec.name || (!name.empty() && name == tool_.second_name);
  }
  bool offered(const Turn& turn) const override { return !tool_.offered || tool_.offered(turn); }
  bool on_demand(const Turn& turn) const override { return tool_.on_demand && tool_.on_demand(turn); }
  bool repeatable(const Json& /*arguments*/) const override { return true; }
  Task<ToolResult> run(const Call& call) override {
    co_return ToolResult{.commit = [this, &call](auto& tx) {
      Result<Step> step = tool_.act(tx, call);
      return step ? ToolResult{.text = std::move(step->text), .finishes = step->finishes}
                  : ToolResult::error(std::move(step.error().message));
    }};
  }

 private:
  StoreTool tool_;
};

}  // namespace

void Toolbox::add(StoreTool tool) { add(std::make_shared<StoreToolAdapter>(std::move(tool))); }

Task<Tools> Toolbox::for_turn(const Turn& turn) const {
  Tools tools = tools_;
  for (const Source& source : sources_) {
    const Tools more = co_await source(turn);
    tools.insert(tools.end(), more.begin(), more.end());
  }
  std::erase_if(tools, [&](const auto& tool) {
    return !tool->offered(turn) ||
           !std::ranges::all_of(filters_, [&](const Filter& keep) { return keep(turn, *tool); });
  });
  co_return tools;
}

bool Toolbox::changes_files(std::string_view name) const {
  const auto tool = std::ranges::find_if(tools_, [&](const auto& one) { return one->answers_to(name); });
  return tool == tools_.end() || (*tool)->changes_files();
}

}  // namespace crewd::agent

#include "crewd/base/text.hpp"
#include "crewd/base/words.hpp"
#include "crewd/setup/starter.hpp"

namespace crewd::setup {
namespace {

struct Teammate {
  std::string_view id;
  std::string_view role;  ///< An executor's id is also its specialisation.
};

constexpr Teammate teammates[]{{"planner", "planner"},    {"collector", "executor"}, {"writer", "executor"},
                               {"publisher", "executor"}, {"reviewer", "reviewer"},  {"patrol", "patrol"}};

}  // namespace

std::vector<StarterMember> board_team() {
  std::vector<StarterMember> team;
  for (const auto& [id, role] : teammates) {
    team.push_back({std::string(id), capitalised(id)});
  }
  return team;
}

std::string board_settings() {
  std::string text = "  board: {\n    members: {\n";
  for (const auto& [id, role] : teammates) {
    text += role == "executor" ? fmt::format("      {0}: {{ role: \"executor\", specialisation: \"{0}\" }},\n", id)
                               : fmt::format("      {}: \"{}\",\n", id, role);
  }
  return text + "    },\n  },\n";
}

Result<> install_board_team(const config::Paths& paths) {
  for (const auto& [id, name] : board_team()) {
    CREWD_TRY(write_if_absent(starter_workspace(paths, id) / "SOUL.md",
                              fmt::format("# {}\n\nYou are the {} on the crew's task board.\n", name, id)));
  }
  return write_if_absent(paths.settings(), fmt::format("{{\n{}}}\n", board_settings()));
}

}  // namespace crewd::setup

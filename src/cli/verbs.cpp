// The one list of verbs. Each verb or group of verbs, unless it only lists, has a file of its own under verbs/.
#include <algorithm>

#include "crewd/platform/adapter.hpp"

#include "listing.hpp"

namespace crewd::cli {

void add_agents_verbs(Verbs& verbs);
void add_backup_verbs(Verbs& verbs);
void add_board_verbs(Verbs& verbs);
void add_browser_verbs(Verbs& verbs);
void add_channels_verbs(Verbs& verbs);
void add_chat_verbs(Verbs& verbs);
void add_completion_verbs(Verbs& verbs);
void add_config_verbs(Verbs& verbs);
void add_console_verbs(Verbs& verbs);
void add_cron_verbs(Verbs& verbs);
void add_doctor_verbs(Verbs& verbs);
void add_edit_verbs(Verbs& verbs);
void add_forget_verbs(Verbs& verbs);
void add_gateway_verbs(Verbs& verbs);
void add_heartbeat_verbs(Verbs& verbs);
void add_knowledge_verbs(Verbs& verbs);
void add_ladder_verbs(Verbs& verbs);
void add_undo_verb(Verbs& verbs);
void add_usage_verb(Verbs& verbs);
void add_logs_verbs(Verbs& verbs);
void add_mcp_verbs(Verbs& verbs);
void add_models_verbs(Verbs& verbs);
void add_openmoss_verb(Verbs& verbs);
void add_pairing_verbs(Verbs& verbs);
void add_review_verbs(Verbs& verbs);
void add_sessions_verbs(Verbs& verbs);
void add_skills_verbs(Verbs& verbs);
void add_start_verbs(Verbs& verbs);
void add_status_verbs(Verbs& verbs);
void add_takeover_verbs(Verbs& verbs);
void add_budget_verbs(Verbs& verbs);
void add_tasks_verbs(Verbs& verbs);
void add_why_verbs(Verbs& verbs);

Verbs all_verbs() {
  Verbs verbs;
  add_start_verbs(verbs);
  add_gateway_verbs(verbs);
  add_chat_verbs(verbs);
  add_console_verbs(verbs);
  add_status_verbs(verbs);
  add_doctor_verbs(verbs);
  add_logs_verbs(verbs);
  verbs.push_back(listing_verb(listings::messages()));
  verbs.push_back(listing_verb(listings::inbox()));
  add_budget_verbs(verbs);
  add_why_verbs(verbs);
  add_agents_verbs(verbs);
  add_models_verbs(verbs);
  add_sessions_verbs(verbs);
  add_tasks_verbs(verbs);
  add_board_verbs(verbs);
  add_knowledge_verbs(verbs);
  add_review_verbs(verbs);
  add_cron_verbs(verbs);
  add_heartbeat_verbs(verbs);
  add_usage_verb(verbs);
  add_ladder_verbs(verbs);
  add_undo_verb(verbs);
  add_pairing_verbs(verbs);
  add_skills_verbs(verbs);
  add_mcp_verbs(verbs);
  add_browser_verbs(verbs);
  add_config_verbs(verbs);
  add_channels_verbs(verbs);
  add_edit_verbs(verbs);
  for (const config::Platform* each : config::platforms()) {
    std::ranges::move(platform::adapter_of(each).verbs(), std::back_inserter(verbs));
  }
  add_takeover_verbs(verbs);
  add_openmoss_verb(verbs);
  add_backup_verbs(verbs);
  add_forget_verbs(verbs);
  add_completion_verbs(verbs);
  return verbs;
}

}  // namespace crewd::cli

// The parts of a survey, by kind.
#pragma once

#include <map>

#include "crewd/base/json.hpp"
#include "crewd/setup/survey.hpp"

namespace crewd::setup {

using terminal::Finding;
using terminal::Findings;

Task<> add_accounts(Survey& survey, const config::Snapshot& config, net::Client& http);
void add_jobs(Survey& survey, const config::Snapshot& config, store::Database* db,
              std::span<const schedules::CronJob> coming);
void add_skills(Survey& survey, const config::Snapshot& config);

// `written` is openclaw.json.
Task<> add_agents(Survey& survey, const config::Snapshot& config, const Json& written, store::Database* db,
                  net::Client& http);
void add_other_platforms(Survey& survey, const Json& written);
void add_servers(Survey& survey, const config::Snapshot& config, const Json& written);
void add_plugins(Survey& survey, const config::Snapshot& config, const Json& written);

/// Whether models can be used, as far as that shows without calling one. Each provider is asked once.
class ModelChecks {
 public:
  ModelChecks(net::Client& http, const Json& written) : http_(http), written_(written) {}
  Task<Finding> check(const config::Model& model);

 private:
  struct Provider {
    Finding finding;
    std::vector<std::string> models;  ///< Empty when it gives no whole list.
  };
  Task<Provider> ask(const config::Model& model);

  net::Client& http_;
  const Json& written_;
  std::map<std::pair<std::string, std::string>, Provider> providers_;
};

/// Adds a warning if `text` names a path that is not there, in another home or state folder. `where` begins it.
void check_old_paths(Part& part, const config::Paths& paths, std::string_view where, std::string_view text);

}  // namespace crewd::setup

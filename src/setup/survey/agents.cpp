// Agents, with their role files, models and tools, and their jobs.
#include <algorithm>
#include <array>

#include "crewd/base/text.hpp"
#include "crewd/config/schedules.hpp"
#include "crewd/config/tool_policy.hpp"
#include "crewd/review/role_links.hpp"

#include "parts.hpp"

namespace crewd::setup {
namespace {

/// OpenClaw's tools that have no counterpart.
constexpr std::array absent_tools{"canvas", "code_execution", "image_generate", "music_generate", "nodes",
                                  "tts",    "video_generate", "x_search"};

void check_role_files(Part& part, const config::Snapshot& config, const config::Agent& agent, store::Database* db) {
  const agent::LinkCheck any_link = [](const fs::path&, const fs::path&) { return Result<>(); };
  const auto files = agent::read_role_files(agent, config.turns, agent::RoleScope::whole,
                                            db != nullptr ? review::role_link_check(*db) : any_link);
  check_old_paths(part, config.paths, fmt::format("The config of `{}`", agent.id), agent.agent_dir.string());
  if (!files)
    return part.add("roles", {Finding::Level::error, files.error().message, "Put that right; no restart is needed."});
  for (const auto& [file, message] : files->warnings)
    part.add("roles", {Finding::Level::warning, message, fmt::format("See {}.", (agent.workspace / file).string())});
  check_old_paths(part, config.paths, fmt::format("A role file in {}", agent.workspace.string()),
                  files->rules + files->memory);
}

/// An agent stops only when no model of its chain is left.
Task<> check_chain(Part& part, const config::Agent& agent, ModelChecks& models) {
  Findings findings;
  for (const config::Model& model : agent.models) findings.push_back(co_await models.check(model));
  const bool has_one =
      std::ranges::any_of(findings, [](const Finding& one) { return one.level != Finding::Level::error; });
  for (std::size_t i = 0; i < findings.size(); ++i) {
    if (i > 0 && findings[i].level == Finding::Level::error && !agent.models[i].unusable.empty())
      findings[i].level = Finding::Level::warning;
    part.add("models", std::move(findings[i]), has_one ? Verdict::differs : Verdict::stops);
  }
}

void check_tools(Part& part, const config::Snapshot& config, const config::Agent& agent) {
  std::vector<std::string> absent;
  for (const char* tool : absent_tools) {
    const auto allows = [&](const config::ToolRule& rule) { return config::has_id(rule.allow, tool); };
    if (std::ranges::any_of(config.tool_policy->agents.at(agent.id).scopes,
                            [&](const config::ToolScope& scope) { return std::ranges::any_of(scope.always, allows); }))
      absent.emplace_back(tool);
  }
  if (absent.empty()) return;
  part.add("tools",
           {Finding::Level::warning, fmt::format("The config allows tools that crewd lacks: {}.", join(absent, ", ")),
            "Add an MCP server that does the same, or take them off the list."});
}

Part job_part(const config::Snapshot& config, const schedules::CronJob& job) {
  Part part{.kind = PartKind::job, .name = fmt::format("\"{}\"", job.name)};
  const std::string label = fmt::format("The job \"{}\" ({})", job.name, job.id);
  const std::string remove = fmt::format("or run `crewd cron remove {}`.", job.id);
  const config::Agent* agent = config.find_agent(job.agent);
  if (job.state == schedules::JobState::disabled) {
    part.lose("jobs", fmt::format("{} cannot come from OpenClaw. {}", label, job.note),
              "Change it there, or make one like it with `crewd cron add`.");
  } else if (agent == nullptr) {
    part.add("jobs",
             {Finding::Level::error, fmt::format("{} is for `{}`, which is not in the config.", label, job.agent),
              "Put the agent back, " + remove});
  } else if (job.state == schedules::JobState::paused) {
    part.lose("jobs", fmt::format("{} does not run. {}", label, job.note),
              fmt::format("Then run `crewd cron enable {}`, {}", job.id, remove));
  } else if (const auto model = job.model.empty() ? Result<config::Model>({}) : config.find_model(*agent, job.model);
             !model || !model->unusable.empty()) {
    part.add("jobs", {Finding::Level::error, fmt::format("{} cannot use its model, {}.", label, job.model),
                      model ? model->unusable : model.error().message});
  }
  check_old_paths(part, config.paths, label, job.message);
  return part;
}

}  // namespace

Task<> add_agents(Survey& survey, const config::Snapshot& config, const Json& written, store::Database* db,
                  net::Client& http) {
  ModelChecks models(http, written);
  for (const config::Agent& agent : config.agents) {
    Part part{
        .kind = PartKind::agent,
        .name = agent.id,
        .id = agent.id,
        .sections = {"agents.entries." + agent.id, fmt::format("agents.list[{}]", &agent - config.agents.data())}};
    check_role_files(part, config, agent, db);
    co_await check_chain(part, agent, models);
    check_tools(part, config, agent);
    survey.push_back(std::move(part));
  }
}

void add_jobs(Survey& survey, const config::Snapshot& config, store::Database* db,
              std::span<const schedules::CronJob> coming) {
  if (!config.schedules->enabled) return;
  for (const schedules::CronJob& job :
       db != nullptr ? schedules::list_jobs(*db, "") : std::vector<schedules::CronJob>()) {
    const bool is_in_use = job.state == schedules::JobState::active || job.state == schedules::JobState::paused;
    if (is_in_use && !job.heartbeat) survey.push_back(job_part(config, job));
  }
  for (const schedules::CronJob& job : coming) survey.push_back(job_part(config, job));
}

}  // namespace crewd::setup

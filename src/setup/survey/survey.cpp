#include "crewd/setup/survey.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/config/inspect.hpp"
#include "crewd/platform/accounts.hpp"
#include "crewd/terminal/output.hpp"

#include "parts.hpp"

namespace crewd::setup {
namespace {

using terminal::Style;

Cause cause_of(const config::Diagnostic& warning) {
  const bool is_unused = config::is_about_unused_setting(warning);
  return {is_unused ? "unused" : "config",
          {is_unused ? Finding::Level::note : Finding::Level::warning, config::describe(warning),
           is_unused ? fmt::format("Keep it for OpenClaw, or run `crewd config unset '{}'`.", warning.source.path)
                     : "Correct it in the file, or with `crewd config set` or `crewd config unset`."},
          Verdict::differs};
}

/// The last part has the section "", which holds every path.
void share_out_warnings(Survey& survey, std::span<const config::Diagnostic> warnings) {
  std::map<std::string_view, std::vector<Part*>> owners;
  for (Part& part : survey) {
    for (const std::string& section : part.sections) owners[section].push_back(&part);
  }
  for (const config::Diagnostic& warning : warnings) {
    std::string_view path = warning.source.path;
    while (!owners.contains(path)) {
      const std::size_t end = path.find_last_of(".[");
      path = path.substr(0, end == std::string_view::npos ? 0 : end);
    }
    for (Part* part : owners[path]) part->causes.push_back(cause_of(warning));
  }
}

Part other_settings(const config::Loaded& loaded) {
  Part part{.name = loaded.snapshot->paths.config.filename(), .sections = {""}};
  std::vector<std::string> paths;
  for (const config::Source& source : loaded.needless) {
    const bool is_label = source.path.ends_with(".id") || source.path.ends_with(".name");
    if (!is_label) paths.push_back(source.path);
  }
  if (!paths.empty()) {
    part.add("unused", {Finding::Level::note, "These have no effect here: " + excerpt(join(paths, ", "), 2000) + ".",
                        "None is needed. They are OpenClaw's bookkeeping and tuning."});
  }
  return part;
}

bool is_worth_saying(const Cause& cause) { return cause.verdict != Verdict::works; }

}  // namespace

void Part::add(std::string check, Finding finding, Verdict at_most) {
  const Verdict usual = finding.level == Finding::Level::error     ? Verdict::stops
                        : finding.level == Finding::Level::warning ? Verdict::differs
                                                                   : Verdict::works;
  if (std::ranges::none_of(causes, [&](const Cause& known) { return known.finding.message == finding.message; }))
    causes.push_back({std::move(check), std::move(finding), std::min(usual, at_most)});
}

void Part::lose(std::string check, std::string message, std::string fix) {
  causes.push_back({std::move(check), {Finding::Level::warning, std::move(message), std::move(fix)}, Verdict::stops});
}

Verdict Part::verdict() const {
  return causes.empty() ? Verdict::works : std::ranges::max_element(causes, {}, &Cause::verdict)->verdict;
}

Task<Survey> survey(const config::Loaded& loaded, store::Database* db, std::span<const schedules::CronJob> coming) {
  const config::Snapshot& config = *loaded.snapshot;
  const auto http = platform::client_for_checks(config);
  const Json written = config::inspect(config.paths, config.environment, "").value_or(Json());
  Survey parts;
  co_await add_agents(parts, config, written, db, *http);
  co_await add_accounts(parts, config, *http);
  add_other_platforms(parts, written);
  add_jobs(parts, config, db, coming);
  add_skills(parts, config);
  add_servers(parts, config, written);
  add_plugins(parts, config, written);
  parts.push_back(other_settings(loaded));
  share_out_warnings(parts, config.warnings);
  co_return parts;
}

const char* level_of(const Finding& finding) {
  static constexpr std::array levels{"ok", "note", "warning", "error"};
  return levels.at(static_cast<std::size_t>(finding.level));
}

void print_finding(std::string_view check, const Finding& finding) {
  static constexpr std::array styles{Style::good, Style::plain, Style::warning, Style::bad};
  terminal::print_field(check, fmt::format("{}: {}", level_of(finding), finding.message),
                        styles.at(static_cast<std::size_t>(finding.level)));
  if (!finding.fix.empty()) terminal::print_field("", "fix: " + finding.fix);
}

void print_survey(const Survey& survey) {
  static constexpr std::array styles{Style::good, Style::warning, Style::bad};
  std::map<std::tuple<Verdict, PartKind, std::string>, std::vector<const Part*>> groups;
  for (const Part& part : survey) {
    std::string said;
    for (const Cause& cause : part.causes) said += is_worth_saying(cause) ? cause.finding.message : "";
    groups[{part.verdict(), part.kind, std::move(said)}].push_back(&part);
  }
  for (const auto& [key, parts] : groups) {
    const auto& [verdict, kind, said] = key;
    std::vector<std::string> names;
    for (const Part* part : parts) names.push_back(part->name);
    terminal::print_field(name(verdict), fmt::format("{} {}", name(kind), join(names, ", ")),
                          styles.at(static_cast<std::size_t>(verdict)));
    for (const Cause& cause : parts.front()->causes) {
      if (is_worth_saying(cause)) print_finding("", cause.finding);
    }
  }
}

}  // namespace crewd::setup

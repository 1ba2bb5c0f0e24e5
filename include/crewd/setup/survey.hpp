// What works, differs and stops under crewd, for each part that is in use: the report of `doctor` and `takeover`.
// It changes nothing, and calls no model. Use from the event loop only.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "crewd/base/enum_names.hpp"
#include "crewd/config/load.hpp"
#include "crewd/net/http.hpp"
#include "crewd/schedules/jobs.hpp"
#include "crewd/terminal/finding.hpp"

namespace crewd::setup {

enum class Verdict : std::uint8_t { works, differs, stops };
BOOST_DESCRIBE_ENUM(Verdict, works, differs, stops)
using crewd::name;

enum class PartKind : std::uint8_t { agent, platform, job, skill, mcp, plugin, settings };
BOOST_DESCRIBE_ENUM(PartKind, agent, platform, job, skill, mcp, plugin, settings)

struct Cause {
  std::string check;  ///< As `doctor` labels it.
  terminal::Finding finding;
  Verdict verdict = Verdict::works;
};

struct Part {
  PartKind kind = PartKind::settings;
  std::string name;
  std::string id;  ///< An agent's or an account's.
  /// The sections of the config that are its own. A warning goes to the parts with the longest that holds it.
  std::vector<std::string> sections;
  std::vector<Cause> causes;

  /// An error stops it and a warning makes it differ, but never beyond `at_most`.
  void add(std::string check, terminal::Finding finding, Verdict at_most = Verdict::stops);
  /// It is lost, though nothing is wrong with the set-up.
  void lose(std::string check, std::string message, std::string fix);
  [[nodiscard]] Verdict verdict() const;
};

using Survey = std::vector<Part>;

/// `loaded` has a snapshot. `db` is null when it cannot be read. `coming` are OpenClaw's jobs that are not in it.
Task<Survey> survey(const config::Loaded& loaded, store::Database* db, std::span<const schedules::CronJob> coming);

/// The worst last, with its causes. Parts of one kind that fare alike share a line.
void print_survey(const Survey& survey);
void print_finding(std::string_view check, const terminal::Finding& finding);
[[nodiscard]] const char* level_of(const terminal::Finding& finding);

}  // namespace crewd::setup

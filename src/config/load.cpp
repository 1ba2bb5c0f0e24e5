#include "crewd/config/load.hpp"

#include <utility>

#include <nlohmann/json.hpp>

#include "files/documents.hpp"
#include "leftovers.hpp"
#include "sections.hpp"

namespace crewd::config {
namespace {

constexpr std::size_t max_kept_bytes = std::size_t{128} << 20;

std::shared_ptr<Snapshot> read_within_bounds(const Paths& paths, const Documents& documents, Inputs& inputs,
                                             Report& report, std::vector<Source>& needless) {
  try {
    Marks marks{report};
    auto snapshot = read_snapshot(paths, documents, inputs, marks);
    if (snapshot) needless = report_leftovers(documents.openclaw, documents.crewd, marks);
    return snapshot;
  } catch (const TooLarge& excess) {
    report.error(excess.source, fmt::format("takes the configuration past {} MB. A shared setting counts once for each "
                                            "agent, account or channel that inherits it, so shorten the largest.",
                                            max_loaded_bytes >> 20));
    return nullptr;
  }
}

fs::path kept_file(const Paths& paths) { return paths.own() / "last-good.json"; }

/// All in one file, so that a crash cannot leave a mix of two versions.
void keep(const Paths& paths, const TextByPath& documents, Report& report) {
  Json bundle = Json::object();
  for (const auto& [path, text] : documents) bundle[path.string()] = text;
  const std::string text = to_text(bundle, 1);
  if (read_file(kept_file(paths), max_kept_bytes).value_or("") == text) return;
  Result<> written = make_private_folder(paths.own());
  if (written) written = write_file(kept_file(paths), text);
  if (!written)
    report.warn({}, fmt::format("No copy of this configuration could be kept: {}", written.error().message));
}

Loaded load_from(const Paths& paths, const Environment& environment, Inputs inputs, bool keep_if_good) {
  Report report;
  const std::optional<Documents> documents = read_documents(paths, environment, inputs, report);
  std::vector<Source> needless;
  const auto snapshot = documents ? read_within_bounds(paths, *documents, inputs, report, needless) : nullptr;
  Loaded loaded{
      .snapshot = snapshot, .errors = report.errors(), .stamps = inputs.stamps(), .needless = std::move(needless)};
  for (const auto& [path, stamp] : loaded.stamps) loaded.files.push_back(path);
  if (!snapshot) return loaded;
  if (keep_if_good) keep(paths, inputs.documents(), report);
  snapshot->files = loaded.files;
  snapshot->warnings = report.warnings();
  return loaded;
}

}  // namespace

std::shared_ptr<Snapshot> read_snapshot(const Paths& paths, const Documents& documents, Inputs& inputs, Marks& marks) {
  Report& report = marks.report;
  auto snapshot = std::make_shared<Snapshot>();
  snapshot->paths = paths;
  snapshot->environment = documents.environment;
  const Setting openclaw(documents.openclaw, marks);
  SecretRefs secrets(openclaw["secrets"], paths, snapshot->environment, inputs);
  const Sources sources{openclaw, Setting(documents.crewd, marks), secrets, inputs, report};
  for (const auto read : {read_agents,   read_roles,   read_models,  read_bindings,  read_accounts,    read_schedules,
                          read_sessions, read_turns,   read_gateway, read_autonomy,  read_hosts,       read_http,
                          read_context,  read_budgets, read_board,   read_messaging, read_tool_policy, read_web_tools,
                          read_skills,   read_mcp,     read_senses,  read_habits}) {
    read(sources, *snapshot);
    if (!report.errors().empty()) return nullptr;
  }
  add_local_account(*snapshot);
  // These took effect as the documents were read, or do where a secret refers to them.
  openclaw["secrets"]["providers"];
  openclaw["env"]["vars"];
  openclaw["env"]["shellEnv"];
  sources.crewd["$schema"];
  return snapshot;
}

Loaded load(const Paths& paths, const Environment& environment) { return load_from(paths, environment, {}, false); }

Loaded load_and_keep(const Paths& paths, const Environment& environment) {
  return load_from(paths, environment, {}, true);
}

Loaded load_texts(const Paths& paths, const Environment& environment, TextByPath texts) {
  return load_from(paths, environment, Inputs(std::move(texts)), false);
}

Loaded load_last_good(const Paths& paths, const Environment& environment) {
  const Json bundle = parse_json_or_null(read_file(kept_file(paths), max_kept_bytes).value_or(""));
  if (text_at(bundle, paths.config.string()).empty()) {
    return {.errors = {{.message = fmt::format("No earlier good copy of {} is kept.", paths.config.string())}}};
  }
  TextByPath kept;
  for (const auto& entry : bundle.items()) kept.emplace(entry.key(), text_at(bundle, entry.key()));
  return load_texts(paths, environment, std::move(kept));
}

}  // namespace crewd::config

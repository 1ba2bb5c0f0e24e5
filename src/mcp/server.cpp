#include "server.hpp"

#include <algorithm>

#include "crewd/base/log.hpp"

#include "oauth/tokens.hpp"

namespace crewd::mcp {
namespace {

constexpr Duration longest_first_wait = 15s;
/// So that a server which announces a change with every list cannot keep us busy.
constexpr Duration between_listings = 500ms;

/// Differs when the settings may stand for other tools. It is a hash because they hold secrets.
std::string fingerprint(const config::McpServer& settings) {
  const Json identity{settings.command, settings.environment, settings.directory.string(), settings.url,
                      settings.headers};
  return std::to_string(std::hash<std::string>{}(to_text(identity)));
}

std::string stored_tools(store::Database& db, const config::McpServer& settings) {
  return db.text("SELECT tools FROM mcp_tools WHERE server = ? AND fingerprint = ?",
                 {settings.name, fingerprint(settings)});
}

}  // namespace

Server::Server(const Needs& needs, store::Writer& writer, config::McpServer settings)
    : needs_(needs), writer_(writer), settings_(std::move(settings)) {
  const Json stored = parse_json_or_null(stored_tools(writer.db(), settings_));
  if (stored.is_null()) return;
  tools_ = offered_tools(settings_, array_at(stored, "tools"));
  listing_ = 1;
}

Task<bool> Server::is_admitted() {
  if (!settings_.oauth) co_return true;
  const auto login = co_await load_login(settings_.oauth->login_file, settings_.url);
  const Time at = login ? login->signed_in_at : Time();
  if (std::exchange(signed_in_at_, at) != at) {
    failures_ = 0;
    next_discovery_ = {};
    if (!login) log::warn("The MCP server \"{}\" is left out: {}.", settings_.name, login_advice(settings_.name));
  }
  co_return login.has_value();
}

void Server::discover() {
  if (listing_ > 0 || running_ || needs_.clock.awake() < next_discovery_) return;
  if (failures_ == 0) first_wait_ends_ = needs_.clock.awake() + longest_first_wait;
  start();
}

Task<> Server::first_listing() {
  Clock& clock = needs_.clock;
  while (listing_ == 0 && running_ && failures_ == 0 && clock.awake() < first_wait_ends_)
    co_await changed_.wait_for(clock, first_wait_ends_ - clock.awake());
}

void Server::retire() {
  retired_ = true;
  changed_.notify();
}

void Server::start() {
  if (!std::exchange(running_, true)) needs_.scope.spawn("mcp server", serve(shared_from_this()));
}

Task<> Server::serve(std::shared_ptr<Server> self) {
  const Finally stopped([&] {
    self->running_ = false;
    self->session_.reset();
    self->changed_.notify();
  });
  const Result<> held = co_await self->hold_session();
  self->trouble_ = held ? "" : held.error().message;
  if (held) co_return;
  log::warn("The MCP server \"{}\" cannot be used: {}", self->settings_.name, self->trouble_);
  self->next_discovery_ = self->needs_.clock.awake() + backoff(self->failures_++, 10s, 10min);
}

Task<Result<>> Server::hold_session() {
  Clock& clock = needs_.clock;
  const auto session = std::make_shared<Session>(needs_, settings_);
  const Result<> opened = co_await session->open([server = weak_from_this()] {
    if (const auto self = server.lock()) {
      self->list_is_stale_ = true;
      self->changed_.notify();
    }
  });
  if (!opened) co_return opened;
  session_ = session;
  list_is_stale_ = true;
  last_used_ = clock.awake();
  changed_.notify();

  for (Duration next_listing{}; session->alive();) {
    const Duration idle_at = (calls_ > 0 ? clock.awake() : last_used_) + settings_.idle_limit;
    if (calls_ == 0 && (retired_ || (clock.awake() >= idle_at && listing_ > 0))) break;
    if (list_is_stale_ && clock.awake() >= next_listing) {
      const Result<> listed = co_await update_tools(*session);
      if (!listed && listing_ == 0) co_return listed;
      if (!listed)
        log::warn("The MCP server \"{}\" did not list its tools again: {}", settings_.name, listed.error().message);
      next_listing = clock.awake() + between_listings;
    } else {
      co_await changed_.wait_for(clock, (list_is_stale_ ? next_listing : idle_at) - clock.awake());
    }
  }
  co_return Result<>{};
}

Task<Result<>> Server::update_tools(Session& session) {
  list_is_stale_ = false;
  CREWD_CO_TRY(const auto& listed, co_await session.list_tools());
  const std::string text = to_text(Json{{"tools", listed}});
  if (!retired_ && text != stored_tools(writer_.db(), settings_)) {
    // A list that cannot be stored is asked for again after a restart.
    std::ignore = co_await writer_.try_commit([&](store::Transaction& tx) {
      tx.run("REPLACE INTO mcp_tools (server, fingerprint, tools) VALUES (?, ?, ?)",
             {settings_.name, fingerprint(settings_), text});
    });
  }
  tools_ = offered_tools(settings_, listed);
  ++listing_;
  changed_.notify();
  co_return Result<>{};
}

Task<Answer> Server::ask(const RemoteTool& tool, const Json& arguments) {
  if (session_ && !session_->alive()) {
    log::warn("The MCP server \"{}\" has ended its session, and gets a new one.", settings_.name);
    changed_.notify();
    while (session_ && !session_->alive()) co_await changed_.wait();
  }
  start();
  while (running_ && !session_) co_await changed_.wait();
  if (!session_)
    co_return std::unexpected(
        Fault{Fault::Kind::refused, trouble_.empty() ? "it stopped as soon as it had started" : trouble_});
  const std::shared_ptr<Session> session = session_;
  co_return co_await session->call(tool, arguments);
}

Task<agent::ToolResult> Server::call(const std::string& name, const Json& arguments) {
  const auto found = std::ranges::find(tools_, name, [](const RemoteTool& one) { return one.spec.name; });
  if (found == tools_.end())
    co_return agent::ToolResult::error(fmt::format("The MCP server no longer offers {}.", name));
  const RemoteTool tool = *found;
  ++calls_;
  const Finally ended([this] {
    --calls_;
    last_used_ = needs_.clock.awake();
    changed_.notify();
  });
  Answer answer = co_await ask(tool, arguments);
  if (!answer && answer.error().kind == Fault::Kind::expired) answer = co_await ask(tool, arguments);
  if (answer) co_return tool_result(*answer);
  const bool unsure = answer.error().kind == Fault::Kind::broken;
  if (unsure) log::warn("A call to the MCP server \"{}\" failed: {}", settings_.name, answer.error().message);
  co_return agent::ToolResult::error(
      fmt::format("The MCP server \"{}\" failed: {}.{}", settings_.name, answer.error().message,
                  unsure ? " The call may have taken effect, so check before repeating it." : ""));
}

}  // namespace crewd::mcp

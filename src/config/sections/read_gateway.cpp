// gateway and logging: the process itself.
#include "crewd/base/text.hpp"

#include "../secrets/sensitive.hpp"
#include "../sections.hpp"

namespace crewd::config {
namespace {

constexpr std::int64_t highest_port = 65'535;

void read_port(const Sources& sources, Snapshot& snapshot) {
  sources.openclaw["gateway"]["port"].read(snapshot.listener.port, 1, highest_port);
  sources.crewd["gateway"]["port"].read(snapshot.listener.port, 0, highest_port);
  const std::string written = variable(snapshot.environment, "OPENCLAW_GATEWAY_PORT");
  if (const std::int64_t port = to_integer(written).value_or(-1); port >= 0 && port <= highest_port) {
    snapshot.listener.port = static_cast<std::uint16_t>(port);
  } else if (!written.empty()) {
    sources.report.warn({}, "OPENCLAW_GATEWAY_PORT is not a port number, and is ignored.");
  }
}

/// A password is presented the way a token is, so one field holds either.
std::string read_gateway_token(const Sources& sources, const Environment& environment) {
  const Setting auth = sources.openclaw["gateway"]["auth"];
  const Setting token = auth["token"];
  const Setting password = auth["password"];
  const bool by_password = auth["mode"].text().value_or(password && !token ? "password" : "token") == "password";
  if (const Setting chosen = by_password ? password : token) return sources.secrets.read(chosen).value_or("");
  const std::string value = variable(environment, by_password ? "OPENCLAW_GATEWAY_PASSWORD" : "OPENCLAW_GATEWAY_TOKEN");
  return is_placeholder(value) ? "" : value;
}

/// Anything that crewd cannot protect as the file asks stays on loopback.
void read_address(const Setting& gateway, Listener& listener) {
  const Setting bind = gateway["bind"];
  const std::string custom = gateway["customBindHost"].text().value_or("");
  const bool wants_tls = gateway["tls"]["enabled"].flag().value_or(false);
  const std::string mode = lower(bind.text().value_or("loopback"));
  if (mode == "loopback" || mode == "auto" || mode == "localhost" || mode == "127.0.0.1" || mode == "::1") return;
  const std::string address = mode == "lan" || mode == "0.0.0.0" ? "0.0.0.0" : mode == "custom" ? custom : "";
  const char* obstacle = address.empty()          ? "must be loopback, lan, or custom with customBindHost"
                         : listener.token.empty() ? "needs gateway.auth.token"
                         : wants_tls              ? "asks for TLS, which crewd leaves to a reverse proxy"
                                                  : nullptr;
  if (obstacle) return bind.warn(fmt::format("{}. Until then crewd listens on loopback only.", obstacle));
  listener.address = address;
}

void read_log_level(const Sources& sources, Snapshot& snapshot) {
  using log::Level;
  const Choices<Level> levels = {{"trace", Level::debug}, {"debug", Level::debug}, {"info", Level::info},
                                 {"warn", Level::warn},   {"error", Level::error}, {"fatal", Level::error},
                                 {"silent", Level::off}};
  sources.openclaw["logging"]["level"].read(snapshot.log_level, levels);
  for (const auto& [name, level] : levels) {
    if (equal_ignoring_case(name, variable(snapshot.environment, "OPENCLAW_LOG_LEVEL"))) snapshot.log_level = level;
  }
}

}  // namespace

void read_gateway(const Sources& sources, Snapshot& snapshot) {
  const Setting gateway = sources.openclaw["gateway"];
  read_port(sources, snapshot);
  snapshot.listener.token = read_gateway_token(sources, snapshot.environment);
  read_address(gateway, snapshot.listener);
  gateway["reload"]["mode"].read<bool>(snapshot.hot_reload,
                                       {{"hybrid", true}, {"off", false}, {"hot", true}, {"restart", true}});
  read_log_level(sources, snapshot);
}

}  // namespace crewd::config

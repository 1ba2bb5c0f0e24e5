#include "session.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "crewd/base/text.hpp"
#include "crewd/mcp/service.hpp"

#include "versions.hpp"

namespace crewd::mcp {
namespace {

constexpr int max_list_pages = 100;
constexpr std::size_t max_listed_tools = 1'000;

Json reply_to_server(const Json& message) {
  const bool is_ping = text_at(message, "method") == "ping" && message.contains("id");
  return is_ping ? rpc::response(member(message, "id"), Json::object()) : rpc::unknown_method(message);
}

/// Keeps the link for as long as it takes.
Task<> tell_over(std::shared_ptr<Link> link, Json message, net::Headers headers) {
  co_await link->tell(std::move(message), std::move(headers));
}

}  // namespace

Task<Result<>> Session::open(std::function<void()> tools_changed) {
  const Listener listener = [changed = std::move(tools_changed)](const Json& message) {
    if (text_at(message, "method") == "notifications/tools/list_changed") changed();
    return reply_to_server(message);
  };
  const auto agreed = co_await within(needs_.clock, settings_.connect_timeout, connect(listener));
  co_return agreed.value_or(
      fail("it did not start within {}, its connectionTimeoutMs", describe(settings_.connect_timeout)));
}

/// The handshake is tried first: a newer server refuses it at once, while an older one may ignore anything else.
Task<Result<>> Session::connect(Listener listener) {
  const bool remote = settings_.command.empty();
  CREWD_CO_TRY(auto&& link, !remote              ? open_stdio(needs_, settings_, listener)
                            : settings_.over_sse ? open_sse(needs_, settings_, listener)
                                                 : open_http(needs_, settings_, listener));
  link_ = std::move(link);
  const Result<void, Fault> welcome = co_await shake_hands();
  if (welcome) co_return Result<>{};

  const Fault& fault = welcome.error();
  if (fault.kind == Fault::Kind::refused) {
    if (co_await discover()) co_return Result<>{};
  }
  // OpenClaw takes a URL that names no transport for the older one, whose servers refuse a POST there.
  if (!settings_.over_sse && (fault.status == 400 || fault.status == 404 || fault.status == 405)) {
    link_ = open_sse(needs_, settings_, std::move(listener));
    if (co_await shake_hands()) co_return Result<>{};
  }
  co_return fail("{}", fault.message);
}

Task<Result<void, Fault>> Session::shake_hands() {
  stateless_ = false;
  version_.clear();
  const Json hello{
      {"protocolVersion", handshake_version}, {"capabilities", Json::object()}, {"clientInfo", own_info()}};
  CREWD_CO_TRY(const auto& welcome, co_await request("initialize", hello));
  version_ = text_at(welcome, "protocolVersion");
  if (std::ranges::count(handshake_versions, version_) == 0) {
    co_return std::unexpected(
        Fault{version_ == stateless_version ? Fault::Kind::refused : Fault::Kind::broken,
              fmt::format(R"(it speaks revision "{}" of the protocol, and crewd speaks {} and {})",
                          excerpt(version_, 40), fmt::join(handshake_versions, ", "), stateless_version)});
  }
  co_await link_->tell(rpc::notification("notifications/initialized", Json::object()), with_version({}));
  co_return Result<void, Fault>{};
}

Task<bool> Session::discover() {
  stateless_ = true;
  version_ = stateless_version;
  const Answer found = co_await request("server/discover", Json::object());
  co_return found.has_value() && contains_ignoring_case(texts_at(*found, "supportedVersions"), version_);
}

Task<Result<std::vector<Json>>> Session::list_tools() {
  std::vector<Json> tools;
  Json parameters = Json::object();
  std::size_t bytes = 0;
  for (int page = 0; page < max_list_pages && tools.size() <= max_listed_tools; ++page) {
    const Answer answer = co_await request_in_time("tools/list", parameters);
    if (!answer) co_return fail("{}", answer.error().message);
    bytes += to_text(*answer).size();
    if (bytes > max_message_bytes) co_return fail("its list of tools is over {} MB", max_message_bytes >> 20);
    std::ranges::copy(array_at(*answer, "tools"), std::back_inserter(tools));
    parameters["cursor"] = member(*answer, "nextCursor");
    if (!parameters["cursor"].is_string() && tools.size() <= max_listed_tools) co_return tools;
  }
  co_return fail("its list has over {} tools or {} pages", max_listed_tools, max_list_pages);
}

Task<Answer> Session::call(const RemoteTool& tool, const Json& arguments) {
  return request_in_time("tools/call", {{"name", tool.name}, {"arguments", arguments}},
                         stateless_ ? call_headers(tool, arguments) : net::Headers{});
}

Task<Answer> Session::request_in_time(std::string method, Json parameters, net::Headers headers) {
  auto answer = co_await within(needs_.clock, settings_.request_timeout,
                                request(std::move(method), std::move(parameters), std::move(headers)));
  if (answer) co_return std::move(*answer);
  co_return std::unexpected(Fault{.message = fmt::format("it did not answer within {}, its requestTimeoutMs",
                                                         describe(settings_.request_timeout))});
}

Task<Answer> Session::request(std::string method, Json parameters, net::Headers headers) {
  if (stateless_) {
    parameters["_meta"] = {{"io.modelcontextprotocol/protocolVersion", version_},
                           {"io.modelcontextprotocol/clientCapabilities", Json::object()},
                           {"io.modelcontextprotocol/clientInfo", own_info()}};
    headers.push_back({"Mcp-Method", method});
  }
  const std::int64_t id = ++last_id_;
  bool cancellable = method != "initialize";
  const Finally call_off([&] {
    if (cancellable) cancel(id);
  });
  Answer response =
      co_await link_->exchange(rpc::request(id, method, std::move(parameters)), with_version(std::move(headers)));
  cancellable = false;
  co_return response ? rpc::result_of(std::move(*response)) : response;
}

void Session::cancel(std::int64_t id) {
  // In the newer style over HTTP, closing the response has said it.
  if (stateless_ && settings_.command.empty()) return;
  needs_.scope.spawn("mcp cancel", tell_over(link_, rpc::notification("notifications/cancelled", {{"requestId", id}}),
                                             with_version({})));
}

net::Headers Session::with_version(net::Headers headers) const {
  if (!version_.empty()) headers.push_back({"MCP-Protocol-Version", version_});
  return headers;
}

}  // namespace crewd::mcp

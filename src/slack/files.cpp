#include "files.hpp"

#include <utility>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/config/web_tools.hpp"

#include "events.hpp"

namespace crewd::slack {
namespace {

constexpr int max_redirects = 3;

bool is_as_secure(std::string_view url, std::string_view api_url) {
  return url.starts_with("https://") || (url.starts_with("http://") && api_url.starts_with("http://"));
}

/// On Enterprise Grid a download is sent on, to files-origin or to the organisation's own name under slack.com.
bool may_see_token(std::string_view url, std::string_view api_url) {
  const std::string host = net::host_of(url);
  if (host.ends_with(".slack.com")) return url.starts_with("https://");
  const std::string api_host = net::host_of(api_url);
  return !api_host.empty() && is_as_secure(url, api_url) &&
         (host == api_host || host == "files." + api_host || host == "files-origin." + api_host);
}

/// Slack answers a token that may not read the file with its sign-in page, and status 200.
bool is_sign_in_page(const net::Response& response, const chat::File& file) {
  if (!lower(net::header(response.headers, "content-type")).starts_with("text/html")) return false;
  // A canvas comes as a part of a page, whose length need not be the file's size.
  if (file.is_canvas && (response.body.contains("quip-canvas") || !response.body.contains("<html"))) return false;
  return (file.media_type != "text/html" && !file.is_canvas) || std::cmp_not_equal(response.body.size(), file.size);
}

std::unexpected<Fault> not_downloaded(const chat::File& file, FaultKind kind, std::string_view why) {
  return std::unexpected(Fault{.kind = kind, .message = fmt::format("cannot read {}: {}", file.name, why)});
}

std::unexpected<Fault> over_limit(const chat::File& file, std::size_t limit) {
  return not_downloaded(file, FaultKind::permanent,
                        fmt::format("it is over the limit of {} bytes that mediaMaxMb sets", limit));
}

std::unexpected<Fault> not_received(const chat::File& file, const net::Fault& fault, std::size_t limit) {
  if (fault.kind == net::Failure::too_large) return over_limit(file, limit);
  if (fault.kind != net::Failure::invalid) return not_downloaded(file, FaultKind::transient, fault.message);
  return not_downloaded(file, FaultKind::permanent,
                        fault.message +
                            ". Outside Slack, a download goes only to public addresses and to the hosts in "
                            "tools.web.fetch.ssrfPolicy.allowedHostnames");
}

net::Request file_request(const Api& api, const std::string& url, std::size_t limit, bool left_slack) {
  net::Request request{.method = "GET", .url = url, .timeout = 2min, .max_body = limit};
  if (left_slack) {
    request.allow_address = [web = api.snapshot()->web_tools, host = net::host_of(url)](std::string_view address) {
      return config::may_reach(web->fetch.reach, host, address);
    };
  } else {
    request.headers = {{"Authorization", "Bearer " + api.credentials().token(bot_token)}};
  }
  return request;
}

Task<Result<std::string, Fault>> fetch_file(Api& api, chat::File file, std::size_t limit) {
  constexpr std::string_view signed_out = "Slack asks to sign in; give the app the scope files:read and reinstall it";
  const config::Credentials& credentials = api.credentials();
  if (!may_see_token(file.url, credentials.api_url)) {
    co_return not_downloaded(file, FaultKind::permanent, "Slack does not hold it");
  }
  bool left_slack = false;
  for (int redirects = 0; redirects <= max_redirects; ++redirects) {
    // For good: another host must not choose where in Slack the token is used.
    left_slack = left_slack || !may_see_token(file.url, credentials.api_url);
    auto response = co_await api.http().send(file_request(api, file.url, limit, left_slack));
    if (!response) co_return not_received(file, response.error(), limit);
    if (response->status / 100 == 3) {
      file.url = net::resolve_url(file.url, net::header(response->headers, "location"));
      if (is_as_secure(file.url, credentials.api_url)) continue;
      co_return not_downloaded(file, FaultKind::permanent, "Slack redirects to an address without TLS");
    }
    if (response->status != 200) {
      const bool passing = response->status == 429 || response->status >= 500;
      co_return not_downloaded(file, passing ? FaultKind::transient : FaultKind::permanent,
                               fmt::format("HTTP {}", response->status));
    }
    if (is_sign_in_page(*response, file)) co_return not_downloaded(file, FaultKind::permanent, signed_out);
    co_return std::move(response->body);
  }
  co_return not_downloaded(file, FaultKind::permanent, "too many redirects");
}

}  // namespace

Task<Result<std::string, Fault>> download_file(Api& api, chat::File file) {
  if (file.url.empty()) {
    const Answer info = co_await api.call("files.info", {{"file", file.id}});
    if (!info) co_return not_downloaded(file, info.error().kind, info.error().message);
    std::string name = std::move(file.name);
    file = read_file(member(*info, "file"));
    file.name = std::move(name);
  }
  const std::size_t limit = api.settings()->max_file_bytes;
  if (std::cmp_greater(file.size, limit)) co_return over_limit(file, limit);
  co_return co_await fetch_file(api, std::move(file), limit);
}

Task<Done> upload_file(Api& api, const chat::Post& post, std::string comment) {
  CREWD_CO_TRY(const auto& slot,
               co_await api.call("files.getUploadURLExternal",
                                 {{"filename", post.file_name}, {"length", std::to_string(post.file_content.size())}}));

  net::Request request{.url = text_at(slot, "upload_url"),
                       .headers = {{"Content-Type", "application/octet-stream"}},
                       .body = post.file_content};
  const auto stored = co_await api.http().send(std::move(request));
  if (!stored) co_return std::unexpected(Fault{.message = "upload: " + stored.error().message});
  if (stored->status != 200) co_return std::unexpected(classify("upload", *stored, Json()));

  Json files;
  files[0]["id"] = text_at(slot, "file_id");
  files[0]["title"] = post.file_name;
  net::Fields fields{{"files", to_text(files)}, {"channel_id", post.to.conversation}};
  if (!post.to.thread.empty()) fields.emplace_back("thread_ts", post.to.thread);
  if (!comment.empty()) fields.emplace_back("initial_comment", std::move(comment));
  CREWD_CO_TRY(co_await api.call("files.completeUploadExternal", std::move(fields)));
  co_return Done();
}

}  // namespace crewd::slack

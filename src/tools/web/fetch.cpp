// web_fetch
#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/net/url.hpp"
#include "crewd/tools/documents.hpp"
#include "crewd/tools/web.hpp"
#include "crewd/tools/web_reach.hpp"

#include "document.hpp"

namespace crewd::tools {
namespace {

/// The byte at which the character `count` further on starts.
std::size_t skip_characters(std::string_view text, std::size_t from, std::size_t count) {
  for (; from < text.size(); ++from) {
    if ((static_cast<unsigned char>(text[from]) & 0xC0U) != 0x80U && count-- == 0) break;
  }
  return from;
}

std::string page_result(const WebDocument& document, std::string_view text, std::size_t offset, std::size_t count) {
  const std::size_t start = skip_characters(text, 0, offset);
  const std::size_t end = skip_characters(text, start, count);
  if (start == end)
    return offset > 0 ? "The page ends before that offset."
                      : "The page has no text. It may need JavaScript, which is not run.";
  std::string result = mark_untrusted(fmt::format("URL: {}\n\n{}", document.url, text.substr(start, end - start)));
  if (end < text.size()) return result + fmt::format("\nThere is more: call again with offset={}.", offset + count);
  return document.cut ? result + "\nThe rest of the page is beyond the download limit." : result;
}

Task<Result<std::string>> downloaded_text(const config::Snapshot& config, const WebDocument& document,
                                          PageStyle style) {
  std::optional<DocumentKind> kind;
  Result<std::string> text;
  co_await offload([&] {
    kind = document_kind(document.url, document.bytes);
    if (!kind) text = document_text(document, style);
  });
  if (!kind) co_return text ? text : fail("{}.", text.error().message);
  if (document.cut) {
    co_return fail("it is a document of over {} bytes. An owner can raise tools.web.fetch.maxResponseBytes.",
                   document.bytes.size());
  }
  co_return co_await extract_text(config, *kind, document.bytes);
}

class WebFetchTool final : public agent::Tool {
 public:
  explicit WebFetchTool(net::Client& http) : http_(http) {}

  [[nodiscard]] const model::ToolSpec& spec() const override { return spec_; }
  [[nodiscard]] bool offered(const agent::Turn& turn) const override { return turn.config->web_tools->fetch.enabled; }
  [[nodiscard]] bool repeatable(const Json& /*arguments*/) const override { return true; }

  Task<agent::ToolResult> run(const agent::Call& call) override {
    const config::WebFetch& settings = call.turn.config->web_tools->fetch;
    const std::string url(trim(text_at(call.arguments, "url")));
    if (url.empty()) co_return agent::ToolResult::error("web_fetch needs a url.");
    const Result<WebDocument> document = co_await download(settings, url);
    if (!document) co_return agent::ToolResult::error(document.error().message);

    const PageStyle style = text_at(call.arguments, "extractMode") == "text" ? PageStyle::text : PageStyle::markdown;
    const Result<std::string> text = co_await downloaded_text(*call.turn.config, *document, style);
    if (!text) co_return agent::ToolResult::error("The page cannot be read: " + text.error().message);
    const auto number = [&](const char* name) {
      return static_cast<std::size_t>(std::max<std::int64_t>(0, integer_at(call.arguments, name)));
    };
    const std::size_t wanted = number("maxChars") > 0 ? number("maxChars") : settings.usual_chars;
    co_return agent::ToolResult{page_result(*document, *text, number("offset"), std::min(wanted, settings.max_chars))};
  }

 private:
  Task<Result<WebDocument>> download(const config::WebFetch& settings, std::string url) {
    for (int redirects = 0; redirects <= settings.max_redirects; ++redirects) {
      CREWD_CO_TRY(check_web_url(settings.reach, url));
      WebDocument document{.url = url};
      CREWD_CO_TRY(const auto& response, co_await get(settings, document));
      document.content_type = net::header(response.headers, "Content-Type");
      if (response.status / 100 == 2) co_return document;
      const std::string_view location = net::header(response.headers, "Location");
      if (response.status / 100 != 3 || location.empty())
        co_return fail("{} answered HTTP {}.", net::host_of(url), response.status);
      url = net::resolve_url(url, location);
    }
    co_return fail("The page redirects more than {} times.", settings.max_redirects);
  }

  Task<Result<net::Response>> get(const config::WebFetch& settings, WebDocument& document) {
    const std::string host = net::host_of(document.url);
    bool refused = false;
    net::Request request{.method = "GET",
                         .url = document.url,
                         .headers = {{"User-Agent", settings.user_agent},
                                     {"Accept", "text/markdown, text/html;q=0.9, */*;q=0.5"},
                                     {"Accept-Encoding", "identity"}},
                         .idle_timeout = settings.timeout,
                         .timeout = settings.timeout};
    request.allow_address = [&](std::string_view address) {
      refused = !config::may_reach(settings.reach, host, address);
      return !refused;
    };
    auto response = co_await http_.send(std::move(request), [&](const net::Response&, std::string_view bytes) {
      const std::size_t room = settings.max_bytes - document.bytes.size();
      document.bytes += bytes.substr(0, room);
      document.cut = bytes.size() > room;
      return !document.cut;
    });
    if (response) co_return std::move(*response);
    if (!refused || response.error().kind != net::Failure::invalid) co_return fail("{}", response.error().message);
    co_return fail(
        "{}: it is not on the public internet. An owner can add the host to "
        "tools.web.fetch.ssrfPolicy.allowedHostnames.",
        response.error().message);
  }

  net::Client& http_;
  model::ToolSpec spec_{
      "web_fetch", "Read a public web page as Markdown. Runs no JavaScript.",
      R"({"type":"object","properties":{"url":{"type":"string"},"maxChars":{"type":"integer"},"offset":{"type":"integer"}},"required":["url"]})"};
};

}  // namespace

std::shared_ptr<agent::Tool> make_web_fetch(net::Client& http) { return std::make_shared<WebFetchTool>(http); }

}  // namespace crewd::tools

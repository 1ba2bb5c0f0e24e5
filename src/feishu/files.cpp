#include "files.hpp"

#include <algorithm>
#include <array>

#include "crewd/base/text.hpp"
#include "crewd/net/multipart.hpp"

namespace crewd::feishu {
namespace {

constexpr std::size_t largest_image = std::size_t{10} << 20;
constexpr std::size_t largest_file = std::size_t{30} << 20;
constexpr Duration transfer_limit = 3min;

bool is_named_as_image(const std::string& name) {
  constexpr std::array endings{".bmp", ".gif", ".jpeg", ".jpg", ".png", ".webp"};
  return std::ranges::any_of(endings, [lowered = lower(name)](const char* each) { return lowered.ends_with(each); });
}

bool is_opus(std::string_view content) {
  return content.starts_with("OggS") && content.substr(0, 64).contains("OpusHead");
}

Task<Result<Body, Fault>> store(Api& api, const char* path, const char* key, std::string type,
                                std::vector<net::FormPart> parts) {
  Call call{.method = "POST", .path = path, .limit = {.bucket = "uploads", .rate = {5, 1s}}};
  call.adjust = [&](net::Request& request) {
    net::set_multipart(request, parts);
    request.idle_timeout = request.timeout = transfer_limit;
  };
  CREWD_CO_TRY(const Json& answer, co_await api.call(std::move(call)));
  Json content;
  content[key] = text_at(answer, key);
  co_return Body{std::move(type), to_text(content)};
}

}  // namespace

Task<Result<Body, Fault>> upload(Api& api, const std::string& name, const std::string& content) {
  if (content.empty() || content.size() > largest_file) {
    co_return fail_for_good("Feishu takes no file that is empty or over 30 MB, as {} is", name);
  }
  constexpr std::string_view bytes = "application/octet-stream";
  if (is_named_as_image(name) && content.size() <= largest_image) {
    auto image = co_await store(api, "im/v1/images", "image_key", "image",
                                {{"image_type", "message"}, {"image", content, name, bytes}});
    if (image || !image.error().permanent()) co_return image;
  }
  const bool is_voice = is_opus(content);
  co_return co_await store(
      api, "im/v1/files", "file_key", is_voice ? "audio" : "file",
      {{"file_type", is_voice ? "opus" : "stream"}, {"file_name", name}, {"file", content, name, bytes}});
}

bool is_file(const Body& body) { return body.type == "image" || body.type == "file" || body.type == "audio"; }

Task<Result<std::string, Fault>> download_file(Api& api, chat::File file, std::size_t limit) {
  Call call{.path = file.url};
  call.adjust = [limit](net::Request& request) {
    request.timeout = transfer_limit;
    request.max_body = limit;
  };
  auto content = co_await api.download(std::move(call));
  if (content) co_return std::move(*content);
  Fault fault = content.error();
  // Only a body that is too large fails for good without a code of Feishu's.
  if (content.error().permanent() && content.error().code.empty()) {
    fault.message = fmt::format("it is over the limit of {} bytes that mediaMaxMb sets", limit);
  }
  fault.message = fmt::format("cannot read {}: {}", file.name, fault.message);
  co_return std::unexpected(std::move(fault));
}

}  // namespace crewd::feishu

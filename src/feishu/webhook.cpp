#include "webhook.hpp"

#include <openssl/evp.h>

#include "crewd/base/text.hpp"
#include "crewd/net/base64.hpp"
#include "crewd/net/digest.hpp"

namespace crewd::feishu {
namespace {

constexpr std::size_t block_size = 16;

/// AES-256-CBC, with the key's SHA-256 as the key and the first block as the IV. Empty when it is not that.
std::string decrypt(const std::string& sealed, const std::string& encrypt_key) {
  if (sealed.size() < 2 * block_size) return {};
  std::array<unsigned char, EVP_MAX_MD_SIZE> key{};
  const std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> cipher(EVP_CIPHER_CTX_new(),
                                                                               EVP_CIPHER_CTX_free);
  const auto* in = reinterpret_cast<const unsigned char*>(sealed.data());
  std::string plain(sealed.size(), '\0');
  auto* out = reinterpret_cast<unsigned char*>(plain.data());
  int most = 0;
  int rest = 0;
  const bool opened =
      cipher && EVP_Digest(encrypt_key.data(), encrypt_key.size(), key.data(), nullptr, EVP_sha256(), nullptr) == 1 &&
      EVP_DecryptInit_ex(cipher.get(), EVP_aes_256_cbc(), nullptr, key.data(), in) == 1 &&
      EVP_DecryptUpdate(cipher.get(), out, &most, in + block_size, static_cast<int>(sealed.size() - block_size)) == 1 &&
      EVP_DecryptFinal_ex(cipher.get(), out + most, &rest) == 1;
  plain.resize(opened ? static_cast<std::size_t>(most) + static_cast<std::size_t>(rest) : 0);
  return plain;
}

bool is_signed(const net::ServerRequest& request, const std::string& encrypt_key) {
  const std::string text = fmt::format("{}{}{}{}", net::header(request.headers, "x-lark-request-timestamp"),
                                       net::header(request.headers, "x-lark-request-nonce"), encrypt_key, request.body);
  return net::matches_secret(lower(net::header(request.headers, "x-lark-signature")), net::sha256(text));
}

net::ServerResponse json_response(const Json& body) {
  return {.headers = {{"Content-Type", "application/json"}}, .body = to_text(body)};
}

Task<net::ServerResponse> serve_event(WebhookSettings settings, std::shared_ptr<Events> events,
                                      net::ServerRequest request) {
  if (request.path != settings.path) co_return net::ServerResponse{.status = 404};
  if (request.method != "POST") co_return net::ServerResponse{.status = 405};
  Json envelope = parse_json_or_null(request.body);
  if (const std::string sealed = net::from_base64(text_at(envelope, "encrypt")); !sealed.empty()) {
    envelope = parse_json_or_null(decrypt(sealed, settings.encrypt_key));
  }
  const bool is_check = text_at(envelope, "type") == "url_verification";
  const std::string& token = text_at(is_check ? envelope : member(envelope, "header"), "token");
  if (!net::matches_secret(token, settings.verification_token) ||
      (!is_check && !is_signed(request, settings.encrypt_key))) {
    co_return net::ServerResponse{.status = 401};
  }
  if (is_check) co_return json_response({{"challenge", text_at(envelope, "challenge")}});
  const bool taken = co_await events->tell(co_await events->read(envelope));
  co_return taken ? json_response(Json::object()) : net::ServerResponse{.status = 500};
}

}  // namespace

net::Handler webhook_handler(WebhookSettings settings, std::shared_ptr<Events> events) {
  return [settings = std::move(settings), events = std::move(events)](net::ServerRequest request) {
    return serve_event(settings, events, std::move(request));
  };
}

}  // namespace crewd::feishu

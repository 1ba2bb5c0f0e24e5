#include "crewd/net/digest.hpp"

#include <array>

#include <fmt/ranges.h>
#include <openssl/crypto.h>
#include <openssl/sha.h>

#include "crewd/base/async.hpp"

namespace crewd::net {
namespace {

std::array<unsigned char, SHA256_DIGEST_LENGTH> digest_of(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return digest;
}

}  // namespace

std::string sha256(std::string_view bytes) {
  // A worker thread may outlive OpenSSL, which then cannot free what it keeps for that thread.
  const Finally leave_nothing(OPENSSL_thread_stop);
  return fmt::format("{:02x}", fmt::join(digest_of(bytes), ""));
}

std::string sha1(std::string_view bytes) {
  const Finally leave_nothing(OPENSSL_thread_stop);
  std::array<unsigned char, SHA_DIGEST_LENGTH> digest{};
  SHA1(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

bool matches_secret(std::string_view presented, std::string_view secret) {
  // Digests are of one length, so a wrong length is not found out sooner than a wrong byte.
  return !secret.empty() &&
         CRYPTO_memcmp(digest_of(presented).data(), digest_of(secret).data(), SHA256_DIGEST_LENGTH) == 0;
}

}  // namespace crewd::net

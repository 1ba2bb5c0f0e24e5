#include "media.hpp"

#include <algorithm>
#include <cstdint>

#include "crewd/net/base64.hpp"

namespace crewd::tools {
namespace {

/// As base64 these are 5 MB, the least that a vendor takes for an image, and 16 MB, half of the smallest request.
constexpr std::size_t largest_shown_image = 3'750'000;
constexpr std::size_t largest_shown_pdf = 12'000'000;
constexpr std::uint32_t longest_image_side = 8000;

/// Bytes beyond the end read as nothing.
std::uint32_t big_endian(std::string_view bytes, std::size_t at, std::size_t count) {
  std::uint32_t value = 0;
  for (const unsigned char byte : bytes.substr(std::min(at, bytes.size()), count)) value = value << 8 | byte;
  return value;
}

std::uint32_t little_endian(std::string_view bytes, std::size_t at, std::size_t count) {
  std::uint32_t value = 0;
  while (count-- > 0) value = value << 8 | big_endian(bytes, at + count, 1);
  return value;
}

std::uint32_t jpeg_side(std::string_view bytes) {
  for (std::size_t at = 2; big_endian(bytes, at, 1) == 0xFF;) {
    const std::uint32_t marker = big_endian(bytes, at + 1, 1);
    const bool starts_frame = marker >> 4 == 0xC && marker != 0xC4 && marker != 0xC8 && marker != 0xCC;
    if (starts_frame) return std::max(big_endian(bytes, at + 5, 2), big_endian(bytes, at + 7, 2));
    at += marker == 0xFF ? 1 : 2 + big_endian(bytes, at + 2, 2);
  }
  return 0;
}

std::uint32_t webp_side(std::string_view bytes) {
  constexpr std::uint32_t fourteen_bits = 0x3FFF;
  const std::string_view chunk = bytes.substr(12);
  if (chunk.starts_with("VP8X")) return 1 + std::max(little_endian(bytes, 24, 3), little_endian(bytes, 27, 3));
  if (chunk.starts_with("VP8L")) {
    const std::uint32_t bits = little_endian(bytes, 21, 4);
    return 1 + std::max(bits & fourteen_bits, bits >> 14 & fourteen_bits);
  }
  return std::max(little_endian(bytes, 26, 2) & fourteen_bits, little_endian(bytes, 28, 2) & fourteen_bits);
}

/// In pixels; 0 when the header does not say.
std::uint32_t longer_side(std::string_view type, std::string_view bytes) {
  if (type == "image/png") return std::max(big_endian(bytes, 16, 4), big_endian(bytes, 20, 4));
  if (type == "image/gif") return std::max(little_endian(bytes, 6, 2), little_endian(bytes, 8, 2));
  return type == "image/jpeg" ? jpeg_side(bytes) : webp_side(bytes);
}

}  // namespace

std::string_view media_type_of(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG\r\n\x1A\n")) return "image/png";
  if (bytes.starts_with("\xFF\xD8\xFF")) return "image/jpeg";
  if (bytes.starts_with("GIF87a") || bytes.starts_with("GIF89a")) return "image/gif";
  if (bytes.starts_with("RIFF") && bytes.size() >= 12 && bytes.substr(8, 4) == "WEBP") return "image/webp";
  return bytes.starts_with("%PDF-") ? "application/pdf" : "";
}

bool wants_scaling(std::string_view bytes, int longest_side) {
  const std::string_view type = media_type_of(bytes);
  if (!type.starts_with("image/") || type == "image/gif") return false;
  return bytes.size() > largest_shown_image || std::cmp_greater(longer_side(type, bytes), longest_side);
}

unsigned jpeg_orientation(std::string_view bytes) {
  using namespace std::string_view_literals;
  constexpr std::uint32_t orientation_tag = 0x112;
  constexpr std::size_t entry_bytes = 12;
  const std::size_t exif = bytes.substr(0, 4096).find("Exif\0\0"sv);
  if (media_type_of(bytes) != "image/jpeg" || exif == std::string_view::npos) return 1;
  const std::string_view tiff = bytes.substr(exif + 6);
  const auto number = tiff.starts_with("II") ? little_endian : big_endian;
  const std::size_t directory = number(tiff, 4, 4);
  for (std::size_t entry = number(tiff, directory, 2); entry-- > 0;) {
    const std::size_t at = directory + 2 + (entry * entry_bytes);
    if (number(tiff, at, 2) == orientation_tag) return std::clamp(number(tiff, at + 8, 2), 1U, 8U);
  }
  return 1;
}

Result<model::Media> as_media(std::string name, std::string_view bytes) {
  const std::string_view type = media_type_of(bytes);
  if (type.empty()) return fail("it is not a JPEG, PNG, GIF, WebP or PDF");
  const bool is_image = type.starts_with("image/");
  const std::size_t limit = is_image ? largest_shown_image : largest_shown_pdf;
  if (bytes.size() > limit) return fail("it is over {} bytes", limit);
  if (is_image) {
    const std::uint32_t side = longer_side(type, bytes);
    if (side == 0) return fail("the image is damaged");
    if (side > longest_image_side) return fail("it is over {} pixels on a side", longest_image_side);
  }
  return model::Media{std::string(type), std::move(name), net::to_base64(bytes)};
}

}  // namespace crewd::tools

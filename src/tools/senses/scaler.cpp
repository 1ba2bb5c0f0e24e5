// The program that scales pictures. It ends after one, so it frees nothing.
#include <algorithm>
#include <array>
#include <cstdio>

#include <png.h>
#include <turbojpeg.h>
#include <webp/decode.h>

#include "crewd/base/text.hpp"
#include "crewd/tools/pictures.hpp"

#include "../attachments/media.hpp"

namespace crewd::tools {
namespace {

constexpr std::size_t most_decoded_pixels = 100'000'000;
constexpr std::size_t channels = 3;
constexpr int jpeg_quality = 85;

struct Pixels {
  std::size_t width = 0;
  std::size_t height = 0;
  std::vector<unsigned char> rgb;
};

Result<Pixels> white_canvas(std::size_t width, std::size_t height) {
  if (width == 0 || height == 0 || width > most_decoded_pixels / height)
    return fail("it has over {} million pixels", most_decoded_pixels / 1'000'000);
  return Pixels{width, height, std::vector<unsigned char>(width * height * channels, 0xFF)};
}

const unsigned char* raw(std::string_view bytes) { return reinterpret_cast<const unsigned char*>(bytes.data()); }

/// The decoder itself halves a picture up to three times, at next to no cost.
Result<Pixels> decode_jpeg(std::string_view bytes, std::size_t side) {
  tjhandle decoder = tjInitDecompress();
  int width = 0;
  int height = 0;
  if (tjDecompressHeader(decoder, const_cast<unsigned char*>(raw(bytes)), bytes.size(), &width, &height) != 0)
    return fail("{}", tjGetErrorStr2(decoder));
  int divisor = 1;
  while (divisor < 8 && std::cmp_greater_equal(std::max(width, height) / divisor / 2, side)) divisor *= 2;
  width = (width + divisor - 1) / divisor;
  height = (height + divisor - 1) / divisor;
  CREWD_TRY(auto&& pixels, white_canvas(static_cast<std::size_t>(width), static_cast<std::size_t>(height)));
  if (tjDecompress2(decoder, raw(bytes), bytes.size(), pixels.rgb.data(), width, 0, height, TJPF_RGB, 0) != 0 &&
      tjGetErrorCode(decoder) == TJERR_FATAL) {
    return fail("{}", tjGetErrorStr2(decoder));
  }
  return std::move(pixels);
}

Result<Pixels> decode_png(std::string_view bytes) {
  png_image image{.version = PNG_IMAGE_VERSION};
  if (png_image_begin_read_from_memory(&image, bytes.data(), bytes.size()) == 0) return fail("{}", +image.message);
  image.format = PNG_FORMAT_RGB;
  image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
  CREWD_TRY(auto&& pixels, white_canvas(image.width, image.height));
  if (png_image_finish_read(&image, nullptr, pixels.rgb.data(), 0, nullptr) == 0) return fail("{}", +image.message);
  return std::move(pixels);
}

Result<Pixels> decode_webp(std::string_view bytes) {
  int width = 0;
  int height = 0;
  const unsigned char* rgba = WebPDecodeRGBA(raw(bytes), bytes.size(), &width, &height);
  if (rgba == nullptr) return fail("it is damaged, animated or too large");
  CREWD_TRY(auto&& pixels, white_canvas(static_cast<std::size_t>(width), static_cast<std::size_t>(height)));
  for (std::size_t at = 0; at < pixels.rgb.size(); ++at) {
    const unsigned char* pixel = rgba + (at / channels * 4);
    pixels.rgb[at] = static_cast<unsigned char>(255 - ((255 - pixel[at % channels]) * pixel[channels] / 255));
  }
  return std::move(pixels);
}

/// The mean of the pixels that lie under one pixel of a picture of this size.
void average_into(unsigned char* out, const Pixels& from, std::size_t x, std::size_t y, std::size_t width,
                  std::size_t height) {
  const std::size_t left = x * from.width / width;
  const std::size_t right = (x + 1) * from.width / width;
  const std::size_t top = y * from.height / height;
  const std::size_t bottom = (y + 1) * from.height / height;
  std::array<std::size_t, channels> sums{};
  for (std::size_t row = top; row < bottom; ++row) {
    const unsigned char* line = from.rgb.data() + (row * from.width * channels);
    for (std::size_t at = left * channels; at < right * channels; ++at) sums[at % channels] += line[at];
  }
  for (const std::size_t sum : sums) *out++ = static_cast<unsigned char>(sum / ((right - left) * (bottom - top)));
}

/// `orientation` is Exif's, from 1 to 8.
Pixels fitted(const Pixels& from, std::size_t side, unsigned orientation) {
  const std::size_t longer = std::max({from.width, from.height, side});
  const std::size_t width = std::max<std::size_t>(1, from.width * side / longer);
  const std::size_t height = std::max<std::size_t>(1, from.height * side / longer);
  const bool swaps = orientation >= 5;
  const bool mirrors_x = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool mirrors_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  Pixels to{swaps ? height : width, swaps ? width : height, std::vector<unsigned char>(width * height * channels)};
  for (std::size_t at = 0; at < width * height; ++at) {
    const std::size_t x = swaps ? at / to.width : at % to.width;
    const std::size_t y = swaps ? at % to.width : at / to.width;
    average_into(&to.rgb[at * channels], from, mirrors_x ? width - 1 - x : x, mirrors_y ? height - 1 - y : y, width,
                 height);
  }
  return to;
}

Result<> print_scaled(std::string_view bytes, std::size_t side) {
  const std::string_view type = media_type_of(bytes);
  CREWD_TRY(const auto& whole, type == "image/jpeg"  ? decode_jpeg(bytes, side)
                               : type == "image/png" ? decode_png(bytes)
                                                     : decode_webp(bytes));
  const Pixels small = fitted(whole, side, jpeg_orientation(bytes));
  tjhandle encoder = tjInitCompress();
  unsigned char* jpeg = nullptr;
  unsigned long size = 0;
  // Full colour resolution keeps the small print of a screenshot readable.
  if (tjCompress2(encoder, small.rgb.data(), static_cast<int>(small.width), 0, static_cast<int>(small.height), TJPF_RGB,
                  &jpeg, &size, TJSAMP_444, jpeg_quality, 0) != 0) {
    return fail("{}", tjGetErrorStr2(encoder));
  }
  if (std::fwrite(jpeg, 1, size, stdout) != size) return fail("its output was cut off");
  return {};
}

}  // namespace

int run_picture_scaler(std::string_view longest_side) {
  std::string bytes;
  std::array<char, 16'384> piece{};
  while (const std::size_t count = std::fread(piece.data(), 1, piece.size(), stdin)) bytes.append(piece.data(), count);
  const auto side = std::max<std::int64_t>(1, to_integer(longest_side).value_or(1));
  const Result<> printed = print_scaled(bytes, static_cast<std::size_t>(side));
  if (!printed) fmt::print(stderr, "{}", printed.error().message);
  // Without the leak check of a sanitizer.
  std::_Exit(printed && std::fflush(stdout) == 0 ? 0 : 1);
}

}  // namespace crewd::tools

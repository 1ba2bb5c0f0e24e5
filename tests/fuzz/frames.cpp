// The protobuf frames of Feishu's long connection, and an event that comes in several of them.
#include "feishu/frames.hpp"

#include "fuzz.hpp"

namespace crewd::fuzz {
namespace {

void check_joining(std::string_view event, feishu::Fragments& fragments) {
  constexpr std::size_t count = 3;
  const std::size_t size = (event.size() / count) + 1;
  std::optional<std::string> whole;
  for (const std::size_t place : {2, 0, 2, 1}) {
    expect(!whole, "an event waits for all its pieces");
    const feishu::Frame piece{
        .headers = {{"message_id", std::string(event) + "."}, {"sum", "3"}, {"seq", std::to_string(place)}},
        .payload = std::string(event.substr(std::min(place * size, event.size()), size))};
    whole = fragments.add(piece, {});
  }
  expect(whole == event, "pieces join in their own order, whatever else is pending");
}

void try_frames(std::string_view input) {
  feishu::Fragments fragments;
  for (std::string_view rest = input, bytes; !rest.empty();) {
    std::tie(bytes, rest) = halves(rest);
    const auto frame = feishu::decode_frame(bytes);
    if (!frame) continue;
    const std::string written = feishu::encode_frame(*frame);
    const auto again = feishu::decode_frame(written);
    expect(again && again->headers == frame->headers && feishu::encode_frame(*again) == written,
           "an acknowledgement can repeat any frame");
    std::ignore = fragments.add(*frame, {});
  }
  check_joining(input, fragments);
}

const Target frames_target("frames", try_frames);

}  // namespace
}  // namespace crewd::fuzz

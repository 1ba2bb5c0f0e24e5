#include "frames.hpp"

#include <utility>

#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

#include "crewd/base/text.hpp"

namespace crewd::feishu {
namespace {

/// Feishu sends an event again that is not acknowledged, so what is dropped here is not lost.
constexpr Duration fragment_life = 20s;
constexpr std::size_t most_partial_events = 16;
constexpr std::size_t most_event_bytes = std::size_t{4} << 20;
constexpr std::int64_t most_fragments = 10'000;

constexpr std::uint32_t number_field(std::uint32_t tag) {
  return protozero::tag_and_type(tag, protozero::pbf_wire_type::varint);
}

constexpr std::uint32_t bytes_field(std::uint32_t tag) {
  return protozero::tag_and_type(tag, protozero::pbf_wire_type::length_delimited);
}

net::Header decode_header(protozero::pbf_reader reader) {
  net::Header header;
  while (reader.next()) {
    if (reader.tag_and_type() == bytes_field(1)) {
      header.name = reader.get_string();
    } else if (reader.tag_and_type() == bytes_field(2)) {
      header.value = reader.get_string();
    } else {
      reader.skip();
    }
  }
  return header;
}

void decode_field(protozero::pbf_reader& reader, Frame& frame) {
  switch (reader.tag_and_type()) {
    case number_field(1):
      frame.sequence = reader.get_uint64();
      break;
    case number_field(2):
      frame.log_id = reader.get_uint64();
      break;
    case number_field(3):
      frame.service = reader.get_int32();
      break;
    case number_field(4):
      frame.method = static_cast<Frame::Method>(reader.get_int32());
      break;
    case bytes_field(5):
      frame.headers.push_back(decode_header(reader.get_message()));
      break;
    case bytes_field(6):
      frame.encoding = reader.get_string();
      break;
    case bytes_field(7):
      frame.type = reader.get_string();
      break;
    case bytes_field(8):
      frame.payload = reader.get_bytes();
      break;
    case bytes_field(9):
      frame.new_log_id = reader.get_string();
      break;
    default:
      reader.skip();
  }
}

}  // namespace

std::string encode_frame(const Frame& frame) {
  std::string bytes;
  protozero::pbf_writer writer(bytes);
  // The first four are required, so zeros are written too.
  writer.add_uint64(1, frame.sequence);
  writer.add_uint64(2, frame.log_id);
  writer.add_int32(3, frame.service);
  writer.add_int32(4, std::to_underlying(frame.method));
  for (const net::Header& header : frame.headers) {
    protozero::pbf_writer pair(writer, 5);
    pair.add_string(1, header.name);
    pair.add_string(2, header.value);
  }
  if (!frame.encoding.empty()) writer.add_string(6, frame.encoding);
  if (!frame.type.empty()) writer.add_string(7, frame.type);
  if (!frame.payload.empty()) writer.add_bytes(8, frame.payload);
  if (!frame.new_log_id.empty()) writer.add_string(9, frame.new_log_id);
  return bytes;
}

std::optional<Frame> decode_frame(std::string_view bytes) try {
  Frame frame;
  for (protozero::pbf_reader reader(bytes.data(), bytes.size()); reader.next();) decode_field(reader, frame);
  return frame;
} catch (const protozero::exception&) {
  return std::nullopt;
}

Frame ping_frame(std::int32_t service) { return {.service = service, .headers = {{"type", "ping"}}}; }

Frame acknowledgement(Frame last, bool taken, Duration took) {
  last.headers.push_back({"biz_rt", std::to_string(took.count())});
  last.payload = taken ? R"({"code":200})" : R"({"code":500})";
  return last;
}

std::optional<std::string> Fragments::add(const Frame& frame, Duration now) {
  const std::int64_t count = to_integer(net::header(frame.headers, "sum")).value_or(1);
  const std::int64_t place = to_integer(net::header(frame.headers, "seq")).value_or(0);
  if (count <= 1) return frame.payload;
  if (count > most_fragments || place < 0 || place >= count) return std::nullopt;

  drop_stale(now);
  const std::string id(net::header(frame.headers, "message_id"));
  if (partials_.size() >= most_partial_events && !partials_.contains(id)) partials_.erase(partials_.begin());
  Partial& partial = partials_.try_emplace(id, Partial{.began = now}).first->second;
  if (partial.pieces.try_emplace(place, frame.payload).second) partial.bytes += frame.payload.size();
  if (std::ssize(partial.pieces) < count) return std::nullopt;

  std::string whole;
  for (const auto& [each, piece] : partial.pieces) whole += piece;
  partials_.erase(id);
  return whole;
}

void Fragments::drop_stale(Duration now) {
  std::erase_if(partials_, [&](const auto& entry) {
    return now - entry.second.began > fragment_life || entry.second.bytes > most_event_bytes;
  });
}

}  // namespace crewd::feishu

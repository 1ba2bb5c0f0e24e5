// The long connection's protobuf frames, and the joining of an event that comes in several. No I/O.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "crewd/net/http.hpp"

namespace crewd::feishu {

struct Frame {
  enum class Method : std::int32_t { control, data };
  std::uint64_t sequence = 0;
  std::uint64_t log_id = 0;
  std::int32_t service = 0;
  Method method = Method::control;
  net::Headers headers;
  std::string encoding;
  std::string type;
  std::string payload;
  std::string new_log_id;
};

[[nodiscard]] std::string encode_frame(const Frame& frame);
/// Empty for bytes that are no frame.
[[nodiscard]] std::optional<Frame> decode_frame(std::string_view bytes);

[[nodiscard]] Frame ping_frame(std::int32_t service);
/// For the frame that completed an event. One that is not `taken` is sent again.
[[nodiscard]] Frame acknowledgement(Frame last, bool taken, Duration took);

class Fragments {
 public:
  /// The whole event, once this frame completes it. Pieces may come in any order.
  [[nodiscard]] std::optional<std::string> add(const Frame& frame, Duration now);

 private:
  struct Partial {
    std::map<std::int64_t, std::string> pieces;
    Duration began{};
    std::size_t bytes = 0;
  };
  void drop_stale(Duration now);

  std::map<std::string, Partial> partials_;
};

}  // namespace crewd::feishu

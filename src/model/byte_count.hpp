// About how much memory a decoder has taken for one reply. A stream's own length does not tell, since most of it is
// framing.
#pragma once

#include <cstddef>
#include <string>

#include <nlohmann/json.hpp>

#include "crewd/base/json.hpp"

namespace crewd::model {

class ByteCount {
 public:
  void add(const std::string& text) { bytes_ += text.size(); }

  void add(const Json& value) {
    bytes_ += bytes_per_value + (value.is_string() ? value.get_ref<const std::string&>().size() : 0);
    if (!value.is_structured()) return;
    for (auto each = value.begin(); each != value.end(); ++each) {
      if (value.is_object()) add(each.key());
      add(*each);
    }
  }

  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  static constexpr std::size_t bytes_per_value = 64;

  std::size_t bytes_ = 0;
};

}  // namespace crewd::model

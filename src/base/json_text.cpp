// JSON to text and back. The values are nlohmann's, but Boost.JSON reads and quotes the text, several times faster.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <optional>

#include <boost/json/src.hpp>
#include <nlohmann/json.hpp>

#include "crewd/base/json_reuse.hpp"
#include "crewd/base/text.hpp"

#include "json_members.hpp"

namespace crewd {
namespace {

/// Copying and printing a value recurse.
constexpr std::size_t deepest = 128;

/// A value of two bytes can take a hundred.
std::size_t most_values_in(std::string_view text) { return std::max<std::size_t>(500'000, text.size() / 16); }

/// Writes what the parser finds over a value, and keeps whatever parts of that it can use again.
class Overwriter {
 public:
  using Code = boost::system::error_code;
  using Text = boost::json::string_view;
  static constexpr std::size_t max_array_size = SIZE_MAX;
  static constexpr std::size_t max_object_size = SIZE_MAX;
  static constexpr std::size_t max_string_size = SIZE_MAX;
  static constexpr std::size_t max_key_size = SIZE_MAX;

  Overwriter(Json& root, std::size_t most_values) : slot_(&root), most_values_(most_values) { open_.reserve(8); }

  bool on_object_begin(Code& code) {
    Json& object = next_as(Json::value_t::object);
    open_.emplace_back(&object).unused.swap(object.get_ref<Json::object_t&>());
    return has_room(code);
  }
  bool on_array_begin(Code& code) {
    Json& array = next_as(Json::value_t::array);
    open_.emplace_back(&array);
    return has_room(code);
  }
  bool on_object_end(std::size_t /*size*/, Code& /*code*/) {
    open_.pop_back();
    return true;
  }
  bool on_array_end(std::size_t size, Code& /*code*/) {
    auto& items = open_.back().value->get_ref<Json::array_t&>();
    items.erase(items.begin() + static_cast<std::ptrdiff_t>(size), items.end());
    open_.pop_back();
    return true;
  }

  // Flattened, or the linker takes the map's functions from a file that is compiled for size.
  [[gnu::flatten]] bool on_key(Text last, std::size_t /*size*/, Code& /*code*/) {
    pieces_.append(last);
    auto& members = open_.back().value->get_ref<Json::object_t&>();
    Json::object_t& unused = open_.back().unused;
    const auto old = find_member(unused, pieces_);
    auto node = old == unused.end() ? Json::object_t::node_type() : unused.extract(old);
    slot_ = node ? &members.insert(std::move(node)).position->second : &members[pieces_];
    pieces_.clear();
    return true;
  }
  bool on_string(Text last, std::size_t /*size*/, Code& code) {
    auto& string = next_as(Json::value_t::string).get_ref<std::string&>();
    if (pieces_.empty()) {
      string.assign(last);
    } else {
      string = std::exchange(pieces_.append(last), {});
    }
    return has_room(code);
  }
  bool on_key_part(Text piece, std::size_t /*size*/, Code& /*code*/) { return keep(piece); }
  bool on_string_part(Text piece, std::size_t /*size*/, Code& /*code*/) { return keep(piece); }

  bool on_int64(std::int64_t number, Text /*text*/, Code& code) {
    return number < 0 ? put(number, code) : put(static_cast<std::uint64_t>(number), code);
  }
  bool on_uint64(std::uint64_t number, Text /*text*/, Code& code) { return put(number, code); }
  /// The parser's own number can be off in its last digit.
  bool on_double(double /*roughly*/, Text text, Code& code) {
    const double number = std::strtod(std::string(text).c_str(), nullptr);
    if (std::isinf(number)) code = boost::json::error::exponent_overflow;
    return !code && put(number, code);
  }
  bool on_bool(bool flag, Code& code) { return put(flag, code); }
  bool on_null(Code& code) { return put(nullptr, code); }

  // The text comes whole, and comments are refused.
  static bool on_number_part(Text /*piece*/, Code& /*code*/) { return true; }
  static bool on_comment_part(Text /*piece*/, Code& /*code*/) { return true; }
  static bool on_comment(Text /*piece*/, Code& /*code*/) { return true; }
  static bool on_document_begin(Code& /*code*/) { return true; }
  static bool on_document_end(Code& /*code*/) { return true; }

 private:
  struct Container {
    Json* value = nullptr;
    std::size_t items = 0;  ///< Of an array, so far.
    Json::object_t unused;  ///< Of an object, the old members that have not come again yet.
  };

  Json& next() {
    if (open_.empty()) return *slot_;
    ++values_;
    auto* items = open_.back().value->get_ptr<Json::array_t*>();
    if (items == nullptr) return *slot_;
    const std::size_t index = open_.back().items++;
    return index < items->size() ? (*items)[index] : items->emplace_back();
  }

  Json& next_as(Json::value_t type) {
    Json& value = next();
    if (value.type() != type) value = Json(type);
    return value;
  }

  bool put(Json value, Code& code) {
    next().swap(value);
    return has_room(code);
  }

  bool keep(Text piece) {
    pieces_.append(piece);
    return true;
  }

  bool has_room(Code& code) const {
    if (values_ > most_values_) code = boost::json::error::array_too_large;
    return values_ <= most_values_;
  }

  Json* slot_;  ///< Where the next value goes, unless an array is open.
  std::vector<Container> open_;
  std::string pieces_;  ///< Of the key or string that is being read.
  std::size_t values_ = 0;
  std::size_t most_values_;
};

/// The code unit of a \uXXXX escape at this place; 0 when there is none.
unsigned escaped_unit(std::string_view text, std::size_t at) {
  const std::string_view escape = text.substr(std::min(at, text.size()), 6);
  if (escape.size() < 6 || !escape.starts_with("\\u")) return 0;
  unsigned unit = 0;
  std::from_chars(escape.data() + 2, escape.data() + escape.size(), unit, 16);
  return unit;
}

/// JavaScript and Python write half of a surrogate pair when they cut a string inside an emoji. JSON's grammar allows
/// that, and the parser does not. Each such half becomes U+FFFD. Empty when there is none.
std::optional<std::string> without_lone_surrogates(std::string_view text) {
  const auto is_high = [](unsigned unit) { return (unit & 0xFC00U) == 0xD800U; };
  const auto is_low = [](unsigned unit) { return (unit & 0xFC00U) == 0xDC00U; };
  std::optional<std::string> mended;
  for (std::size_t at = text.find('\\'); at != std::string_view::npos; at = text.find('\\', at + 2)) {
    const unsigned unit = escaped_unit(text, at);
    if (is_high(unit) && is_low(escaped_unit(text, at + 6))) {
      at += 6;
    } else if (is_high(unit) || is_low(unit)) {
      if (!mended) mended.emplace(text);
      mended->replace(at + 2, 4, "fffd");
    }
  }
  return mended;
}

std::string dump(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

Result<> parse_json_into(std::string_view text, Json& into) {
  using boost::json::error;
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  const std::size_t start = text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
  boost::json::parse_options options;
  options.max_depth = deepest;
  boost::json::basic_parser<Overwriter> parser(options, into, most_values_in(text));
  Overwriter::Code code;
  const std::size_t end = start + parser.write_some(false, text.data() + start, text.size() - start, code);
  if (!code && end == text.size()) return {};

  into = nullptr;
  if (code == error::too_deep) return fail("JSON is nested more than {} levels deep", deepest);
  if (code == error::array_too_large) return fail("JSON holds more than {} values", most_values_in(text));
  if (code == error::exponent_overflow) return fail("invalid JSON: a number is too large");
  if (const auto mended = without_lone_surrogates(text)) return parse_json_into(*mended, into);
  return fail("invalid JSON at byte {}", end + 1);
}

Result<Json> parse_json(std::string_view text) {
  Result<Json> json(std::in_place);
  CREWD_TRY(parse_json_into(text, *json));
  return json;
}

Json parse_json_or_null(std::string_view text) {
  Json json;
  if (!text.empty()) std::ignore = parse_json_into(text, json);
  return json;
}

void append_json_string(std::string& text, std::string_view string) {
  if (!is_utf8(string)) {
    text += dump(string);
    return;
  }
  boost::json::serializer writer;
  writer.reset(boost::json::string_view(string));
  for (std::array<char, 4096> piece; !writer.done();) text.append(writer.read(piece.data(), piece.size()));
}

void append_json(std::string& text, const Json& json) {
  if (const auto* string = json.get_ptr<const std::string*>()) {
    append_json_string(text, *string);
  } else if (const auto* items = json.get_ptr<const Json::array_t*>(); items != nullptr && !items->empty()) {
    for (char before = '['; const Json& item : *items) append_json(text += std::exchange(before, ','), item);
    text += ']';
  } else if (const auto* members = json.get_ptr<const Json::object_t*>(); members != nullptr && !members->empty()) {
    for (char before = '{'; const auto& [key, value] : *members) {
      append_json_string(text += std::exchange(before, ','), key);
      append_json(text += ':', value);
    }
    text += '}';
  } else {
    text += dump(json);
  }
}

std::string to_text(const Json& json, int indent) {
  if (indent >= 0) return dump(json, indent);
  std::string text;
  append_json(text, json);
  return text;
}

}  // namespace crewd

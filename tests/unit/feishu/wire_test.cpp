#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "feishu/compose.hpp"
#include "feishu/failure.hpp"
#include "feishu/frames.hpp"
#include "feishu/ids.hpp"
#include "support/catch.hpp"

namespace crewd::feishu {
namespace {

Frame piece(const std::string& id, int place, int count, std::string payload) {
  return {.headers = {{"message_id", id}, {"seq", std::to_string(place)}, {"sum", std::to_string(count)}},
          .payload = std::move(payload)};
}

std::string as_text(const std::string& markdown) {
  const Describe describe = [](std::string_view id) {
    return Party{.id = is_id(unprefixed(id), "ou_") ? unprefixed(id) : "", .name = "<at>Ada"};
  };
  return text_at(parse_json_or_null(compose({.text = markdown}, Form::text, describe).content), "text");
}

TEST_CASE("a ping has the SDK's bytes, zeros included") {
  const std::string bytes = encode_frame(ping_frame(7));
  CHECK(fmt::format("{:02x}", fmt::join(std::vector<unsigned char>(bytes.begin(), bytes.end()), "")) ==
        "08001000180720002a0c0a0474797065120470696e67");
}

TEST_CASE("a frame keeps its fields, and one that is cut short never gives its payload") {
  const std::string bytes =
      encode_frame({.sequence = 1, .log_id = UINT64_MAX, .headers = {{"a", "b"}}, .payload = "{}"});
  CHECK(encode_frame(decode_frame(bytes).value_or(Frame())) == bytes);
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    CHECK(decode_frame(std::string_view(bytes).substr(0, size)).value_or(Frame()).payload.empty());
  }
}

TEST_CASE("fragments are joined in any order, unless they are late or out of range") {
  Fragments fragments;
  CHECK_FALSE(fragments.add(piece("a", 1, 2, "B"), 0s));
  CHECK_FALSE(fragments.add(piece("a", 1, 2, "B"), 0s));
  CHECK_FALSE(fragments.add(piece("a", 2, 2, "C"), 0s));
  CHECK_FALSE(fragments.add(piece("late", 0, 2, "A"), 0s));
  CHECK(fragments.add(piece("a", 0, 2, "A"), 1s) == "AB");
  CHECK_FALSE(fragments.add(piece("late", 1, 2, "B"), 1min));
}

TEST_CASE("an event over the limit is dropped") {
  Fragments fragments;
  const std::string megabyte(std::size_t{1} << 20, 'x');
  for (int place = 0; place < 6; ++place) CHECK_FALSE(fragments.add(piece("a", place, 6, megabyte), 0s));
}

TEST_CASE("the code decides what a failure means, whatever the status") {
  struct Row {
    int status;
    int code;
    FaultKind kind;
    bool waits;
  };
  const Row row = GENERATE(values<Row>({{400, 99991400, FaultKind::transient, true},
                                        {429, 0, FaultKind::transient, true},
                                        {429, 99991403, FaultKind::account, false},
                                        {200, 230002, FaultKind::permanent, false},
                                        {400, 123456, FaultKind::permanent, false},
                                        {500, 123456, FaultKind::uncertain, false},
                                        {200, 0, FaultKind::uncertain, false}}));
  CAPTURE(row.status, row.code);
  const chat::Fault fault = classify("send", {.status = row.status}, {{"code", row.code}}, true);
  CHECK(fault.kind == row.kind);
  CHECK(fault.retry_after.has_value() == row.waits);
}

TEST_CASE("only crewd's own mentions become tags") {
  CHECK(as_text("<AT user_id=\"all\">x</at>") == "<\u200bAT user_id=\"all\">x<\u200b/at>");
  CHECK(as_text("`<at id=all>` `<a>` <atom>") == "`<\u200bat id=all>` `<a>` <atom>");
  CHECK(as_text("<@feishu:ou_1> <@all>") == R"(<at user_id="ou_1">at>Ada</at> @at>Ada)");
  CHECK(as_text("![chart](https://a.test/c.png)") == "[chart](https://a.test/c.png)");
  CHECK_FALSE(as_text("<<#x>").contains("<at"));
}

TEST_CASE("the tenth mention is not taken for the first") {
  const Item item{.type = "text",
                  .content = R"({"text":"@_user_10 @_user_1 @_all @_x"})",
                  .mentions = {{.name = "@_user_10", .key = "@_user_1"}, {.name = "ten", .key = "@_user_10"}}};
  CHECK(read_content(item, [](const Party& party) { return party.name; }).text == "ten @_user_10 @all @_x");
}

TEST_CASE("targets and links are read as OpenClaw and crewd write them") {
  CHECK(target_reference("lark:group:oc_1").id == "feishu:oc_1");
  CHECK(target_reference("user:ou_1").kind == config::Reference::Kind::person);
  CHECK(target_reference("#Build").name == "build");
  CHECK(target_reference("oc_1/../x").id.empty());
  CHECK(parse_link(link_to("https://open.larksuite.com/", "feishu:oc_1", "om_2")).value() ==
        config::MessageLink{"feishu:oc_1", "om_2"});
  CHECK_FALSE(parse_link("https://applink.feishu.cn/client/message/link/open?token=abc"));
}

}  // namespace
}  // namespace crewd::feishu

#include "crewd/base/json_codec.hpp"

#include "support/catch.hpp"
#include "support/home.hpp"
#include "telegram/content.hpp"
#include "telegram/html.hpp"
#include "telegram/ids.hpp"

namespace crewd::telegram {
namespace {

Said said(std::string_view json) {
  const auto message = decode<wire::Content>(parse_json_or_null(json));
  return said_in(std::array{&message}, [](std::string_view name) { return name == "our_bot" ? "telegram:7" : ""; });
}

}  // namespace

TEST_CASE("targets are read as OpenClaw writes them") {
  const auto [written, id] = GENERATE(table<const char*, const char*>({
      {"42", "telegram:42"},
      {" TG:42 ", "telegram:42"},
      {"user:telegram:42", "telegram:42"},
      {"<@telegram:42>", "telegram:42"},
      {"telegram:42@7", "telegram:42@7"},
      {"telegram:group:-100123", "telegram:-100123"},
      {"channel:-100123:topic:5", "telegram:-100123:topic:5"},
      {"-100123:5", "telegram:-100123:topic:5"},
      {"@News", "telegram:@news"},
      {"-100123:topic:", ""},
      {"99999999999999999999", ""},
      {"slack:U1", ""},
      {"", ""},
  }));
  CAPTURE(written);
  CHECK(target_reference(written).id == id);
}

TEST_CASE("a link gives its group and its message") {
  const config::MessageLink in_group{"telegram:-100123", "15"};
  CHECK(parse_link("https://t.me/c/123/15").value() == in_group);
  CHECK(parse_link("t.me/c/123/5/15?single").value() == in_group);
  CHECK(parse_link(link_to({"-100123", 5}, 15)).value() == in_group);
  CHECK(parse_link("https://t.me/public_group/15").value() == config::MessageLink{"", "15"});
  for (const char* other : {"", "t.me/", "https://t.me/c/123", "https://t.me/c/x/1", "https://example.com/c/1/2"}) {
    CHECK_FALSE(parse_link(other));
  }
}

TEST_CASE("a session's name leads back to its place") {
  for (const char* name :
       {"group:-5", "group:-5:thread:15@7", "group:-100123:topic:5", "group:-100123:topic:5:thread:9"}) {
    CHECK(session_name_of(session_place_of(name).value_or(config::SessionPlace{})) == name);
  }
  CHECK_FALSE(session_place_of("direct:42"));
}

TEST_CASE("a bot cannot use another's number for a message in a basic group") {
  CHECK(message_number({"-5"}, "15@7", 7) == 15);
  CHECK(message_number({"-5"}, "15@8", 7) == 0);
  CHECK(message_number({"-100123"}, "15@7", 7) == 0);
}

TEST_CASE("entities become Markdown, whatever their offsets") {
  const auto [json, text] = GENERATE(table<const char*, const char*>({
      {R"({"text":"😀 a b ","entities":[{"type":"italic","offset":5,"length":1},{"type":"bold","offset":3,"length":4}]})",
       "😀 **a *b*** "},
      {R"({"text":"see x=1 ok","entities":[{"type":"pre","offset":4,"length":3,"language":"py"}]})",
       "see \n```py\nx=1\n```\n ok"},
      {R"({"text":"/stop@our_bot now","entities":[{"type":"bot_command","offset":0,"length":13}]})",
       "<@telegram:7> /stop now"},
      {R"({"caption":"@our_bot @ada","caption_entities":[{"type":"mention","offset":0,"length":8},
                                                         {"type":"mention","offset":9,"length":4}]})",
       "<@telegram:7> @ada"},
      {R"({"text":"abcd","entities":[{"type":"bold","offset":0,"length":3},{"type":"italic","offset":2,"length":2}]})",
       "**abc**d"},
      {R"({"text":"abc","entities":[{"type":"bold","offset":-1,"length":2},{"type":"bold","offset":9,"length":1},
                                    {"type":"bold","offset":1,"length":9223372036854775807}]})",
       "abc"},
      {R"({"location":{"latitude":1.5,"longitude":2}})", "[location: 1.5, 2]"},
  }));
  CAPTURE(json);
  CHECK(said(json).text == text);
}

TEST_CASE("a model's markup stays text, and a mention gets a name") {
  const auto html = [](std::string_view markdown) {
    return html_parts(markdown, 4000, [](std::string_view user) { return user == "telegram:7" ? "@our_bot" : "A<da"; })
        .at(0);
  };
  CHECK(html("<b>x</b> & y") == "&lt;b&gt;x&lt;/b&gt; &amp; y");
  CHECK(html("<@telegram:7> <@telegram:8>") == R"(@our_bot <a href="tg://user?id=8">A&lt;da</a>)");
  CHECK_FALSE(html("[x](tg://user?id=8) [y](javascript:alert(1))").contains("<a"));
  CHECK(without_tags(html("**a** [b](https://example.com/?x=1&y=2) `&lt;`")) ==
        "a b (https://example.com/?x=1&y=2) &lt;");
}

TEST_CASE("an id that is a number is read only while it is exact") {
  const config::Home home;
  const auto loaded = home.try_load(R"({commands: {ownerAllowFrom: [5000000001]},
    channels: {telegram: {botToken: '1:token', allowFrom: [42, 1.5, 9007199254740993]}}})");
  const config::Account& account = *loaded.snapshot->find_account("telegram:default");
  CHECK(account.allow_from.value.ids == std::vector<std::string>{"telegram:42", "?", "?"});
  CHECK(account.owners == std::vector<std::string>{"telegram:5000000001"});
}

}  // namespace crewd::telegram

// Ids, rights and the shape of a post.
#include <nlohmann/json.hpp>

#include "discord/compose.hpp"
#include "discord/guild.hpp"
#include "discord/ids.hpp"
#include "support/catch.hpp"

namespace crewd::discord {
namespace {

TEST_CASE("an id tells its time and its order") {
  CHECK(time_of("175928847299117063") == parse_iso_time("2016-04-30T11:18:25.796000+00:00"));
  CHECK(number_of("999999999999999999") < number_of("1000000000000000000"));
  for (const char* text : {"", "-1", "1.5", "12a", "99999999999999999999999"}) CHECK_FALSE(is_snowflake(text));
  CHECK_FALSE(parse_iso_time("").has_value());
}

TEST_CASE("channels and people are read in each of their spellings") {
  for (const char* written :
       {"42", " channel:42", "discord:channel:42", "<#42>", "https://discord.com/channels/1/42"}) {
    CAPTURE(written);
    CHECK(channel_reference(written).id == "discord:42");
  }
  CHECK(channel_reference(private_thread_id("1", "42")).id == "discord:1/42");
  CHECK(channel_reference("#My Crew!").name == "my-crew");
  CHECK(channel_reference("研发").name == "研发");
  for (const char* written : {"42", "user:42", "discord:42", "<@42>", "<@!42>", "<@discord:42>"}) {
    CAPTURE(written);
    CHECK(user_reference(written).id == "discord:42");
  }
  CHECK(user_reference("@Ada").name == "ada");
}

TEST_CASE("a link names a message, and a channel's link does not") {
  CHECK(parse_link("<https://ptb.discord.com/channels/@me/2/3>").value().message == "3");
  CHECK(parse_link("175928847299117063").has_value());
  CHECK_FALSE(parse_link("https://discord.com/channels/1/2").has_value());
  CHECK_FALSE(parse_link("42").has_value());
}

TEST_CASE("overwrites apply for everyone, then for roles, then for the member") {
  constexpr Rights view = right::view;
  const Guild guild{
      .id = "g", .owner = "boss", .roles = {{"g", {view}}, {"a", {}}, {"b", {}}, {"admin", {right::administer}}}};
  struct Row {
    const char* name;
    Member member;
    std::vector<Place::Overwrite> overwrites;
    bool sees;
  };
  const Row row = GENERATE_COPY(values<Row>({
      {"an open channel", {"u"}, {}, true},
      {"a private one", {"u"}, {{"g", 0, view}}, false},
      {"a role opens it", {"u", {"a"}}, {{"g", 0, view}, {"a", view, 0}}, true},
      {"among roles, allowing wins", {"u", {"a", "b"}}, {{"a", view, 0}, {"b", 0, view}}, true},
      {"the member's own comes last", {"u", {"a"}}, {{"u", 0, view}, {"a", view, 0}}, false},
      {"the owner", {"boss"}, {{"boss", 0, view}}, true},
      {"an administrator", {"u", {"admin"}}, {{"u", 0, view}}, true},
  }));
  CAPTURE(row.name);
  CHECK((rights_of(row.member, guild, {.overwrites = row.overwrites}) != 0) == row.sees);
}

TEST_CASE("buttons fill rows of five, and one that Discord would refuse is left out") {
  chat::Post post;
  for (int number = 0; number < 30; ++number)
    post.buttons.push_back({"Go", fmt::format("/approve {}", number / 2 * 2)});
  post.buttons.push_back({"Long", std::string(101, 'x')});
  const Json rows = message_body("", post, {})["components"];
  REQUIRE(rows.size() == 3);
  for (const Json& row : rows) CHECK(row["components"].size() == 5);
}

TEST_CASE("a post is recognised by what shows of it") {
  const chat::Post post{.text = "All \u200Bdone \n", .persona = {.name = "CTO"}};
  CHECK(shows({{"content", "All done"}}, post));
  CHECK(shows({{"content", "[CTO] All done"}}, post));
  CHECK_FALSE(shows({{"content", "All done!"}}, post));
  const chat::Post upload{.file_name = "a b.txt", .file_content = "abc"};
  CHECK(shows(parse_json_or_null(R"({"attachments": [{"filename": "a_b.txt", "size": 3}]})"), upload));
  CHECK_FALSE(shows(parse_json_or_null(R"({"attachments": [{"filename": "a_b.txt", "size": 4}]})"), upload));
  CHECK_FALSE(shows({{"content", "…"}}, {}));
}

}  // namespace
}  // namespace crewd::discord

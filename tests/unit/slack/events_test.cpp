#include "slack/events.hpp"

#include "slack/references.hpp"
#include "slack/setup/manifest.hpp"
#include "slack/timestamp.hpp"
#include "support/catch.hpp"

namespace crewd::slack {
namespace {

std::optional<ParsedMessage> heard_in(std::string_view type, std::string_view payload) {
  const Frame frame = read_frame(fmt::format(R"({{"type":"{}","envelope_id":"e","payload":{}}})", type, payload), {});
  const auto* parsed = std::get_if<ParsedMessage>(&frame.content);
  return parsed ? std::optional(*parsed) : std::nullopt;
}

/// `fields` add to, or override, those of a person's message.
std::optional<ParsedMessage> heard_event(std::string_view fields) {
  return heard_in("events_api", fmt::format(R"({{"event":{{"type":"message","channel":"C1","user":"U1",)"
                                            R"("ts":"1700000000.000100",{}}}}})",
                                            fields));
}

}  // namespace

TEST_CASE("each shape of event gives its text, or is dropped") {
  struct Row {
    const char* name;
    const char* fields;
    std::optional<std::string> text;
  };
  const Row row = GENERATE(values<Row>({
      {"escapes", R"("text":"a &lt;b&gt; &amp;lt;")", "a <b> &lt;"},
      {"tokens", R"("text":"<@U2|x> <#C2|ops> <!here> <https://a.b?c&amp;d|e> <http://a.b|a.b>")",
       "<@U2> <#C2|ops> @here [e](https://a.b?c&d) a.b"},
      {"rich text repeats the text", R"("text":"a","blocks":[{"type":"rich_text","elements":[{"text":"b"}]}])", "a"},
      {"rich text alone",
       R"("blocks":[{"type":"rich_text","elements":[{"type":"rich_text_section","elements":[
          {"type":"text","text":"a<b "},{"type":"user","user_id":"U2"}]}]}])",
       "a<b <@U2>"},
      {"blocks", R"("text":"Alert","blocks":[{"type":"section","fields":[{"type":"mrkdwn","text":"cpu"}]}])",
       "Alert\ncpu"},
      {"a card in a container",
       R"("blocks":[{"type":"container","title":{"type":"plain_text","text":"a"},"child_blocks":[{"type":"layout","rows":[
          {"items":[{"block":{"type":"card","title":{"type":"mrkdwn","text":"b"},"body":{"type":"mrkdwn","text":"c"}}}]}]}]}])",
       "a\nb\nc"},
      {"a data table", R"("blocks":[{"type":"data_table","caption":"a","rows":[[{"type":"raw_number","text":"1"}]]}])",
       "a\n| 1 |"},
      {"a plan", R"("blocks":[{"type":"plan","title":"a","tasks":[{"type":"task_card","title":"b"}]}])", "a\nb"},
      {"a section's link button",
       R"("blocks":[{"type":"section","accessory":{"type":"button","url":"https://a.b","text":{"text":"c"}}}])",
       "[c](https://a.b)"},
      {"a date and a linked message",
       R"("blocks":[{"type":"rich_text","elements":[{"type":"date","fallback":"May 1"},
          {"type":"message_mention","url":"https://a.b"}]}])",
       "May 1\nhttps://a.b"},
      {"an attachment", R"("attachments":[{"title":"Down","fallback":"x","fields":[{"title":"a","value":"b"}]}])",
       "Down\na: b"},
      {"a file without words", R"("subtype":"file_share","files":[{"id":"F1"}])", ""},
      {"fields of the wrong type", R"("text":7,"blocks":"x","attachments":[null],"files":{})", ""},
      {"a join", R"("subtype":"channel_join","text":"<@U2> joined")", std::nullopt},
      {"an edit", R"("subtype":"message_changed","message":{"user":"U1","ts":"1.000001","text":"b"})", "b"},
      {"an edited mention", R"("type":"app_mention","edited":{},"text":"a")", "a"},
      {"an unfurl",
       R"("subtype":"message_changed","previous_message":{"text":"a"},
          "message":{"user":"U1","ts":"1.000001","text":"a","attachments":[{"text":"b"}]})",
       std::nullopt},
      {"a preview that grows",
       R"("subtype":"message_changed",
          "message":{"bot_id":"B1","ts":"1.000001","text":"a","metadata":{"event_type":"crewd_post"}})",
       std::nullopt},
      {"a stream in progress", R"("bot_id":"B2","streaming_state":"in_progress","text":"a")", std::nullopt},
      {"a stream that ends",
       R"("subtype":"message_changed","previous_message":{"streaming_state":"in_progress"},
          "message":{"bot_id":"B2","ts":"1.000001","text":"all","streaming_state":"completed"})",
       "all"},
  }));
  CAPTURE(row.name);
  const auto parsed = heard_event(row.fields);
  REQUIRE(parsed.has_value() == row.text.has_value());
  if (parsed) CHECK(parsed->message.text == *row.text);
}

TEST_CASE("only a person's own, real mentions count") {
  const auto parsed = heard_event(
      R"("text":"<@U2> <@U2> &lt;@U3&gt; <!subteam^S1> `<@U5> <!subteam^S2>`","attachments":[{"text":"<@U4>"}])");
  CHECK(parsed->message.mentions == std::vector<std::string>{"U2"});
  CHECK(parsed->groups == std::vector<std::string>{"S1"});
}

TEST_CASE("an install for a whole organisation takes the team from the event") {
  const auto parsed = heard_in("events_api", R"({"team_id":"T2","authorizations":[{"team_id":null}],
      "event":{"type":"message","channel":"C1","user":"U1","ts":"1700000000.000100"}})");
  CHECK(parsed.value_or(ParsedMessage{}).message.team == "T2");
}

TEST_CASE("a gateway's post is known by its metadata") {
  const auto parsed = heard_event(R"("user":null,"subtype":"bot_message","bot_id":"B1","thread_ts":"1700000000.000100",
                                    "metadata":{"event_type":"crewd_post","event_payload":{"key":"k"}})");
  CHECK(parsed->message.from_gateway);
  CHECK(parsed->message.key == "k");
  CHECK(parsed->message.sender.id == "B1");
  CHECK(parsed->message.thread.empty());
  CHECK(parsed->message.sent_at == Time(1'700'000'000s));
}

TEST_CASE("a slash command stands for a chat command") {
  const auto [command, text, meant] =
      GENERATE(table<std::string, std::string, std::string>({{"/model", "fast", "/model fast"},
                                                             {"/crewd", "stop", "/stop"},
                                                             {"/crewd", "", "/help"},
                                                             {"/x", "/new", "/new"}}));
  const auto parsed =
      heard_in("slash_commands",
               fmt::format(R"({{"command":"{}","text":"{}","user_id":"U1","channel_id":"D1"}})", command, text));
  CHECK(parsed->event == ParsedMessage::Event::pressed);
  CHECK(parsed->message.text == meant);
  CHECK(parsed->message.conversation.kind == chat::Kind::direct);
  CHECK_FALSE(is_ts(parsed->message.id));
}

TEST_CASE("only our own buttons are pressed") {
  constexpr const char* click = R"({{"type":"block_actions","user":{{"id":"U1"}},
      "container":{{"channel_id":"C1","thread_ts":"1.000001"}},"actions":[{{"action_id":"{}","value":"/approve 1"}}]}})";
  const auto ours = heard_in("interactive", fmt::format(click, "crewd_command_0"));
  CHECK(ours->message.text == "/approve 1");
  CHECK(ours->message.thread == "1.000001");
  CHECK_FALSE(heard_in("interactive", fmt::format(click, "other")));
}

TEST_CASE("a message is named by its link or its ts") {
  CHECK(parse_link("https://a.slack.com/archives/C1/p1700000000000100?thread_ts=1.2").value() ==
        config::MessageLink{"C1", "1700000000.000100"});
  CHECK(parse_link(" 1700000000.000100\n").value() == config::MessageLink{"", "1700000000.000100"});
  for (const char* bad : {"", "hello", "17", "https://a.slack.com/archives/C1"}) CHECK_FALSE(parse_link(bad));
}

TEST_CASE("the manifest carries the bot's name") {
  const Manifest made = manifest("Ada \"Ops\"").value();
  const Json json = parse_json(made.json).value();
  CHECK(text_at(member(json, "display_information"), "name") == "Ada \"Ops\"");
  CHECK(text_at(member(member(json, "features"), "bot_user"), "display_name") == "ada-ops");
  CHECK(made.create_link.contains("manifest_json=%7B"));
  CHECK(manifest(std::string(35, 'a')));
  CHECK_FALSE(manifest(std::string(36, 'a')));
}

}  // namespace crewd::slack

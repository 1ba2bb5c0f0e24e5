#include "crewd/config/messaging.hpp"

#include "support/home.hpp"
#include "tools/attachments/attachments.hpp"
#include "tools/attachments/media.hpp"
#include "tools/messaging/replies.hpp"
#include "tools/sessions/reach.hpp"

namespace crewd::tools {
namespace {

using namespace std::string_literals;

config::Snapshot crew_with_tools(const std::string& tools) {
  return config::Home().load("{agents: {list: [{id: 'cos'}, {id: 'cto'}, {id: 'builder'}]}, tools: {" + tools + "}}");
}

TEST_CASE("a file's name is made safe") {
  struct Row {
    std::string given;
    std::string expected;
  };
  const Row row = GENERATE(values<Row>({{"report.pdf", "report.pdf"},
                                        {"../../a.txt", "a.txt"},
                                        {"C:\\x\\a b$(c).txt", "a_b__c_.txt"},
                                        {"..", "file"},
                                        {"", "file"},
                                        {"-rf", "rf"},
                                        {".bashrc", "bashrc"},
                                        {"季度报告.xlsx", "季度报告.xlsx"},
                                        {std::string(300, 'a') + ".png", std::string(100, 'a') + ".png"}}));
  CHECK(safe_file_name(row.given) == row.expected);
}

TEST_CASE("media are known by their bytes, and held to the vendors' limits") {
  struct Row {
    const char* name;
    std::string bytes;
    const char* outcome;
  };
  const std::string png = "\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\0\1\0\0"s;
  const Row row =
      GENERATE_COPY(values<Row>({{"the tallest PNG", png + "\x1F\x40", "image/png"},
                                 {"one pixel more", png + "\x1F\x41", "pixels"},
                                 {"a heavy PNG", png + "\1\1" + std::string(3'750'000, ' '), "bytes"},
                                 {"a PNG cut short", png.substr(0, 10), "damaged"},
                                 {"JPEG", "\xFF\xD8\xFF\xE0\0\4xx\xFF\xC2\0\x11\x08\0\x10\0\x20"s, "image/jpeg"},
                                 {"JPEG without a frame", "\xFF\xD8\xFF\xE0\0\0"s, "damaged"},
                                 {"GIF", "GIF89a\2\0\3\0"s, "image/gif"},
                                 {"a wide WebP", "RIFF....WEBPVP8X........\x40\x1F\0\0\0\0"s, "pixels"},
                                 {"WebP", "RIFF....WEBPVP8L..../\0\0\0\0"s, "image/webp"},
                                 {"PDF", "%PDF-1.7", "application/pdf"},
                                 {"sound", "RIFF....WAVE", "not a JPEG"}}));
  CAPTURE(row.name);
  const auto media = as_media("name", row.bytes);
  config::check_says(media ? media->media_type : media.error().message, row.outcome);
}

TEST_CASE("MEDIA lines attach files, but not from code or mid-line") {
  const TextAndFiles parcel = unpack_media_lines(
      "See MEDIA:x\r\nMEDIA: `a b.png`\r\n```\nMEDIA:code\n```\nMEDIA:https://example.com/c.png\nMEDIA:a b.png");
  CHECK(parcel.text == "See MEDIA:x\n```\nMEDIA:code\n```\nhttps://example.com/c.png");
  CHECK(parcel.files == config::Texts{"a b.png"});
}

TEST_CASE("session keys are normalised") {
  struct Row {
    const char* written;
    const char* outcome;
  };
  const Row row =
      GENERATE(values<Row>({{"current", "own"},
                            {"main", "agent:cto:main"},
                            {" Builder ", "agent:builder:main"},
                            {"AGENT:COS:SLACK:CHANNEL:C1:THREAD:1.2", "agent:cos:slack:channel:c1:thread:1.2"},
                            {"agent:cos:slack:channel:C1:thread:", "ts of its first"},
                            {"agent:", "no agent"}}));
  const auto key = read_session_key(crew_with_tools(""), {.key = "own", .agent = "cto"}, row.written);
  config::check_says(key ? key->text : key.error().message, row.outcome);
}

TEST_CASE("visibility and agentToAgent decide what the CTO reaches") {
  struct Row {
    const char* name;
    const char* tools;
    const char* other;
    SessionRelation kin;
    bool looks;
    bool sends;
  };
  const SessionRelation delegated{.handed_by_session = true, .handed_by_agent = true};
  const Row row = GENERATE_COPY(values<Row>(
      {{"its own thread", "", "cto", {}, true, true},
       {"its own DM", "", "cto", {.is_private = true}, false, true},
       {"a stranger", "", "builder", {}, false, true},
       {"a delegation", "", "builder", delegated, true, true},
       {"self", "sessions: {visibility: 'self'}", "builder", delegated, false, false},
       {"tree", "sessions: {visibility: 'tree'}", "cto", {}, false, false},
       {"agent", "sessions: {visibility: 'agent'}", "builder", {}, false, false},
       {"all", "sessions: {visibility: 'all'}", "cos", {}, true, true},
       {"an unknown value", "sessions: {visibility: 'most'}", "cto", {}, false, false},
       {"a misspelt key", "sessions: {visibilty: 'all'}", "cos", {}, false, true},
       {"turned off", "agentToAgent: {enabled: false}", "builder", {.gave_work = true}, false, false},
       {"the target by role", "agentToAgent: {allow: ['CTO']}", "builder", {}, false, true},
       {"the target unlisted", "agentToAgent: {allow: ['ct*']}", "cos", {}, false, false},
       {"the caller unlisted", "agentToAgent: {allow: ['builder']}", "builder", {}, false, false},
       {"a wildcard anywhere", "agentToAgent: {allow: ['*o', 'c*s']}", "cos", {}, false, true},
       {"turned off since delegating", "agentToAgent: {enabled: false}", "builder", delegated, false, false},
       {"a reply", "agentToAgent: {allow: ['cos']}", "cos", {.gave_work = true}, false, true}}));
  CAPTURE(row.name);
  const config::Snapshot config = crew_with_tools(row.tools);
  CHECK(may_look(config, "cto", row.other, row.kin).has_value() == row.looks);
  CHECK(may_send(config, "cto", row.other, row.kin).has_value() == row.sends);
}

}  // namespace
}  // namespace crewd::tools

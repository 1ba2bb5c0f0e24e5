#include "model/markup.hpp"

#include "support/catch.hpp"

namespace crewd::model {
namespace {

const std::vector<ToolSpec>& offered_tools() {
  static const std::vector<ToolSpec> tools{
      {"read", "", R"({"properties":{"path":{"type":"string"},"limit":{"type":"integer"}}})"}};
  return tools;
}

/// Wherever the stream is cut, the preview is a first part of `visible`.
void check_previews(std::string_view reply, std::string_view visible) {
  for (std::size_t size = 0; size <= reply.size(); ++size) {
    if (size < reply.size() && (reply[size] & 0xC0) == 0x80) continue;
    std::string preview = text_so_far(reply.substr(0, size));
    preview.erase(preview.find_last_not_of(" \n") + 1);
    CAPTURE(preview);
    CHECK(visible.starts_with(preview));
  }
}

TEST_CASE("a call written as text becomes a call, and is never previewed") {
  const std::string markup = GENERATE(
      "<minimax:tool_call>\n<invoke name=\"read\">\n<parameter name=\"path\">12</parameter>\n<parameter "
      "name=\"limit\">3</parameter>\n</invoke>\n</minimax:tool_call>",
      R"(<function_calls><invoke name='read'><parameter name='path'>12</parameter><parameter name='limit'>3</parameter></invoke></function_calls>)",
      R"(<｜DSML｜function_calls><｜DSML｜invoke name="read"><｜DSML｜parameter name="path" string="true">12</｜DSML｜parameter><｜DSML｜parameter name="limit" string="false">3</｜DSML｜parameter></｜DSML｜invoke></｜DSML｜function_calls>)",
      "<tool_call>\n{\"name\": \"read\", \"arguments\": {\"path\": \"12\", \"limit\": 3}}\n</tool_call>",
      R"(<tool_call>{"name":"read","arguments":"{\"path\":\"12\",\"limit\":3}"})",
      "<tool_call>\n<function=read>\n<parameter=path>\n12\n</parameter>\n<parameter=limit>\n3\n</parameter>\n</"
      "function>\n</tool_call>",
      R"(<function=read>{"path":"12","limit":3}</function>)",
      "<tool_call>read\n<arg_key>path</arg_key>\n<arg_value>12</arg_value>\n<arg_key>limit</arg_key><arg_value>3</"
      "arg_value>\n</tool_call>",
      R"(<|tool_calls_section_begin|><|tool_call_begin|>functions.read:0<|tool_call_argument_begin|>{"path":"12","limit":3}<|tool_call_end|><|tool_calls_section_end|>)",
      "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>read\n```json\n{\"path\":\"12\",\"limit\":3}\n`"
      "``"
      "<｜tool▁call▁end｜><｜tool▁calls▁end｜>",
      R"(<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>read<｜tool▁sep｜>{"path":"12","limit":3}<｜tool▁call▁end｜>)",
      R"([TOOL_CALLS][{"name":"read","arguments":{"path":"12","limit":3}}])",
      R"([TOOL_REQUEST]{"name":"read","arguments":{"path":"12","limit":3}}[END_TOOL_REQUEST])",
      R"(<longcat_tool_call>{"name":"read","arguments":{"path":"12","limit":3}}</longcat_tool_call>)",
      R"(<|START_ACTION|>[{"tool_name":"read","parameters":{"path":"12","limit":3}}]<|END_ACTION|>)",
      R"([TOOL_CALLS]read[ARGS]{"path":"12","limit":3})",
      R"(<|python_tag|>{"name":"read","parameters":{"path":"12","limit":3}}<|eom_id|>)",
      R"(<|channel|>analysis<|message|>hm<|end|><|start|>assistant<|channel|>commentary to=functions.read <|constrain|>json<|message|>{"limit":3,"path":"12"}<|call|>)");
  const std::string lead = GENERATE("", "Let me look. ", "我看一下。\n");
  CAPTURE(lead, markup);
  const ParsedText parsed = parse_markup(lead + markup, offered_tools());
  REQUIRE(parsed.calls.size() == 1);
  CHECK(parsed.calls[0].name == "read");
  CHECK(parsed.calls[0].arguments == R"({"limit":3,"path":"12"})");
  CHECK(parsed.text == lead.substr(0, lead.size() - 1));
  check_previews(lead + markup, lead);
}

TEST_CASE("several calls are read, and a result that the model made up is not") {
  const std::string call = R"(<tool_call>{"name":"read","arguments":{}}</tool_call>)";
  const ParsedText parsed = parse_markup(call + "\n" + call + "<tool_response>42</tool_response> It is 42.", {});
  CHECK(parsed.calls.size() == 2);
  CHECK(parsed.text.empty());
}

TEST_CASE("bare JSON is a call only when it is the whole reply, and names an offered tool") {
  const std::string call = R"({"name":"read","arguments":{"path":"a"}})";
  CHECK(parse_markup(call, offered_tools()).calls.size() == 1);
  CHECK(parse_markup("<think>hm</think>[" + call + "]", offered_tools()).calls.size() == 1);
  CHECK(parse_markup("<tools>\n" + call + "\n</tools>", offered_tools()).calls.size() == 1);
  CHECK(parse_markup(call, {}).text == call);
  CHECK(parse_markup(call + " is the call.", offered_tools()).calls.empty());
  CHECK(parse_markup("```json\n" + call + "\n```", offered_tools()).flaw == ParsedText::Flaw::ambiguous);
  check_previews(call, "");
}

TEST_CASE("a reply that ends in what only looks like a call is in doubt") {
  const std::string reply =
      GENERATE(R"x([read(path="a")])x", "```tool_code\nread(path='a')\n```", "<read>\n<path>a</path>\n</read>",
               R"(functools[{"name":"read","arguments":{}}])", "I will look.\n\n{\"name\":\"read\",\"arguments\":{}}",
               "[Tool Call: read (ID: 1)]\nArguments: {}");
  CAPTURE(reply);
  const ParsedText parsed = parse_markup(reply, offered_tools());
  CHECK(parsed.flaw == ParsedText::Flaw::ambiguous);
  CHECK(parsed.calls.empty());
  CHECK(parse_markup(reply, {}).flaw == ParsedText::Flaw::none);
}

TEST_CASE("no call is made of markup that is broken or unfinished") {
  const std::string reply =
      GENERATE(R"(<tool_call>{"name":"read","arguments":{"path":"a)", "<tool_call>read", "<tool_call>\n",
               R"(<invoke name="read"><parameter name="path">half)",
               "<function=read><parameter=path>a<parameter=limit>3</parameter></function>",
               R"(<invoke name="read"><parameter name="path">a</parameter> b</parameter></invoke>)",
               "<|tool_call_start|>[read(path='a')]<|tool_call_end|>", "[TOOL_CALL]{tool => 'read'}[/TOOL_CALL]");
  CAPTURE(reply);
  const ParsedText parsed = parse_markup(reply, offered_tools());
  CHECK(parsed.flaw == ParsedText::Flaw::unreadable_call);
  CHECK(parsed.calls.empty());
  CHECK(parsed.text.empty());
}

TEST_CASE("reasoning goes, and the answer stays") {
  const std::string reply =
      GENERATE("<think>hm</think>\n\nanswer", "<THINKING>hm `</THINKING>answer", "<seed:think>hm</seed:think>answer",
               "[THINK]hm[/THINK]answer", "◁think▷hm◁/think▷answer", "<think>hm<final>answer</final>",
               "<think>hm<final>answer</final></think>", "<think>use <final>x</final></think><final>answer</final>",
               "<final>answer", "<think>hm</think><answer>answer</answer>", "answer<thought>hm</thought>",
               "answer\n<think>hm", "answer</think>", "answer<|im_end|>", "<|channel>thought\nhm<channel|>answer",
               "<|channel|>analysis<|message|>hm<|end|><|start|>assistant<|channel|>final<|message|>answer<|return|>");
  CAPTURE(reply);
  const ParsedText parsed = parse_markup(reply, offered_tools());
  CHECK(parsed.text == "answer");
  CHECK(parsed.flaw == ParsedText::Flaw::none);
  check_previews(reply, "answer");
}

TEST_CASE("reasoning that has no opening tag goes too") {
  CHECK(parse_markup(
            GENERATE("hm\n</think>\n\nanswer", "hm.</think>answer", "Hm. </think> answer", "hm <final>answer</final>"),
            {})
            .text == "answer");
}

TEST_CASE("an honest answer about markup is not changed") {
  const std::string reply =
      GENERATE("Qwen writes:\n```xml\n<tool_call>{\"name\":\"read\",\"arguments\":{}}</tool_call>\n```\nand stops.",
               "~~~\n<think>a</think>\n~~~", "Use `<think>` and `</think>`, or ``<|im_end|>``.",
               "> <tool_call>{\"name\":\"read\",\"arguments\":{}}</tool_call>", "Wrap it in <tool_call> tags.",
               "It ends at </think> as a rule.", "The <final> tag is OpenClaw's.", "a < b, <@U1>, [TODO] <b>x</b> ",
               "The XML is <answer>42</answer>.", "Drafts:\n[DRAFT] one\n[FINAL] two",
               "So:\n\n    <tool_call>\n    {\"name\":\"read\",\"arguments\":{}}\n    </tool_call>",
               "```\nfence = \"```\"\ntag = \"<think>a</think>\"\n```", "It uses <think> and </think> tags.",
               "Ask for <thinking>...</thinking> first.", "它用<think>和</think>标签。", "It ends (</think>) there.",
               "A turn ends with <|im_end|>, and <|channel|> names a channel.", "Use <tool_call></tool_call> tags.",
               "See read(2)", R"({"name":"read"})");
  CAPTURE(reply);
  const ParsedText parsed = parse_markup(reply, offered_tools());
  CHECK(parsed.text == reply);
  CHECK(parsed.calls.empty());
  CHECK(parsed.flaw == ParsedText::Flaw::none);
}

}  // namespace
}  // namespace crewd::model

// Tool calls and reasoning that a server leaves in the reply's text.
import assert from "node:assert/strict";
import fs from "node:fs";
import { answerNewest, CTO, forEach, forEachApi, replies, saying, sleep, until } from "../rig/index.mjs";

const HERMES = '<tool_call>\n{"name": "read", "arguments": {"path": "note.txt"}}\n</tool_call>';
const XML = '<invoke name="read"><parameter name="path">note.txt</parameter></invoke>';
const sentToSlack = (w) => JSON.stringify(w.slack.calls.map((call) => call.args));

async function runsCall(w, text) {
  fs.writeFileSync(w.workspace("cto", "note.txt"), "inside-the-note");
  w.model.script = replies({ text });
  await w.warmUp();
  assert.match(w.model.requests[1].results[0].text, /inside-the-note/);
  assert.doesNotMatch(sentToSlack(w), /note\.txt/);
}

export default {
  ...forEachApi("a call written as text is run, and not posted", (w) => runsCall(w, `Let me look.\n${XML}`), [
    "openai-completions",
    "openai-responses",
    "anthropic-messages",
    "ollama",
  ]),

  ...forEach(
    { "Qwen's tags": HERMES, "bare JSON": '{"name": "read", "parameters": {"path": "note.txt"}}' },
    (form) => `a call written as ${form} is run`,
    runsCall,
  ),

  async "a call that cannot be read is asked for again, with a reminder"(w) {
    w.model.script = replies({ text: HERMES.slice(0, 50) });
    await w.warmUp();
    assert.match(w.model.requests[1].fresh, /proper tool call/);
    assert.doesNotMatch(sentToSlack(w), /tool_call/);
  },

  async "a call that Ollama dropped is asked for again, but only once"(w) {
    w.useApi("ollama");
    w.model.script = replies({ text: "" });
    await w.warmUp();
    assert.match(w.model.requests[1].fresh, /proper tool call/);
    w.model.script = () => ({ text: "" });
    const root = w.ask(CTO);
    await until("a notice", () => w.repliesWith(root, "without a reply").length);
    assert.equal(w.model.requests.length, 4);
  },

  async "a model that only ever writes unreadable calls gives way to its fallback"(w) {
    w.config.agents.defaults.model.fallbacks = ["rig/spare"];
    w.model.script = (request) => (request.model === "main" ? { text: "<tool_call>\n{" } : answerNewest(request));
    await w.warmUp();
    assert.doesNotMatch(sentToSlack(w), /tool_call/);
  },

  async "markup in a code block is posted, and not run"(w) {
    w.model.script = saying(`Qwen writes:\n\`\`\`\n${HERMES}\n\`\`\``);
    const root = await w.warmUp();
    assert.equal(w.model.requests.length, 1);
    assert.equal(w.repliesWith(root, "note.txt").length, 1);
  },

  ...forEach(
    {
      "<final> after open reasoning": (answer) => `<think>musing<final>${answer}</final>`,
      "reasoning that was never opened": (answer) => `musing\n</think>\n\n${answer}`,
      "reasoning that is never closed": (answer) => `<think>${answer}`,
    },
    (shape) => `the answer survives ${shape}`,
    async (w, wrap) => {
      w.model.script = (request) => ({ text: wrap(answerNewest(request).text) });
      const root = await w.warmUp();
      assert.deepEqual(
        w.slack.botReplies(root).map((message) => message.text),
        [root.ans],
      );
    },
  ),

  async "a preview shows neither reasoning nor a call"(w) {
    w.slackConfig.streaming = "partial";
    await w.start();
    const text = ["<think>musing</think>", ...Array(40).fill("looking "), "<tool", "_call>", HERMES.slice(11)];
    const previewed = () => sentToSlack(w).includes("looking");
    w.model.script = replies({ text, pause: (n) => sleep(n > 41 ? 1_200 : previewed() ? 0 : 100) });
    const question = w.ask(CTO);
    await until("preview", previewed);
    await w.answered(question);
    assert.doesNotMatch(sentToSlack(w), /musing|tool_call|(<|&lt;)tool/);
  },

  async "a silence word inside a name is posted"(w) {
    w.model.script = (request) => ({ text: `${answerNewest(request).text} needs SENDER_NO_REPLY` });
    assert.equal(w.repliesWith(await w.warmUp(), "SENDER_NO_REPLY").length, 1);
  },
};

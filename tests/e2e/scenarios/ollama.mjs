// Ollama's own API.
import assert from "node:assert/strict";
import fs from "node:fs";
import { answerNewest, CTO, forEach, replies, unknownCall } from "../rig/index.mjs";

function useOllama(w, provider = {}, model = {}) {
  const models = [{ id: "tiny", name: "tiny", contextWindow: 32_768, maxTokens: 2_048, ...model }];
  w.config.models.providers.ollama = { baseUrl: w.model.url, api: "ollama", models, ...provider };
  w.config.agents.defaults.model = { primary: "ollama/tiny" };
}

export default {
  ...forEach(
    {
      "its root": (url) => ({ baseUrl: url }),
      "/v1": (url) => ({ baseUrl: `${url}/v1` }),
      "/v1 and OpenAI's API": (url) => ({ baseUrl: `${url}/v1`, api: "openai-completions" }),
    },
    (how) => `an Ollama named by ${how} is told the window, and not to cut the prompt`,
    async (w, provider) => {
      useOllama(w, provider(w.model.url));
      await w.warmUp();
      const { api, body, system } = w.model.requests[0];
      assert.equal(api, "chat");
      assert.deepEqual(body.options, { num_ctx: 32_768, num_predict: 2_048 });
      assert.deepEqual([body.truncate, body.shift], [false, false]);
      assert.match(system, /soul-of-cto/);
    },
  ),

  async "Ollama gets its thinking and each call's result back, and neither is posted"(w) {
    useOllama(w, {}, { reasoning: true });
    w.config.agents.defaults.thinkingDefault = "xhigh";
    w.model.script = replies({ thinking: "private-reasoning", calls: [unknownCall({ 字: 1 }), unknownCall({})] });
    const root = await w.warmUp();
    const { messages, think } = w.model.requests[1].body;
    const [said, ...results] = messages.slice(-3);
    assert.equal(think, "high");
    assert.equal(said.thinking, "private-reasoning");
    assert.deepEqual(said.tool_calls[0].function.arguments, { 字: 1 });
    assert.ok(results.every((result) => result.tool_name === "no_such_tool"));
    assert.doesNotMatch(JSON.stringify(w.slack.botReplies(root)), /private-reasoning|no_such_tool/);
  },

  async "Ollama gets an image as bare base64"(w) {
    useOllama(w, {}, { input: ["text", "image"] });
    await w.start();
    const png = Buffer.from("89504e470d0a1a0a0000000d494844520000000100000001", "hex");
    fs.writeFileSync(w.workspace("cto", "dot.png"), png);
    w.model.script = replies({ calls: [{ name: "read", args: { path: "dot.png" } }] });
    await w.answered(w.ask(CTO));
    assert.deepEqual(w.model.requests[1].body.messages.at(-1).images, [png.toString("base64")]);
  },

  ...forEach(
    { "breaks off": { cutOff: true }, "ends in an error": { streamError: "the runner has stopped" } },
    (how) => `an Ollama stream that ${how} is asked for again`,
    async (w, fault) => {
      useOllama(w);
      w.model.script = replies({ text: "half a thought", ...fault });
      const root = await w.warmUp();
      assert.equal(w.repliesWith(root, "half a").length, 0);
    },
  ),

  async "a thread that outgrows Ollama's window goes on, with its rules"(w) {
    useOllama(w);
    w.model.script = (request) => (request.tools.length ? answerNewest(request) : { text: "A summary." });
    const root = await w.warmUp();
    for (let i = 0; i < 6; i++) await w.answered(w.followUp(root, { before: `log${i} `.repeat(6_000) }));
    assert.match(w.model.requests.at(-1).system, /soul-of-cto/);
    assert.match(w.model.requests.at(-1).all, /A summary\./);
  },
};

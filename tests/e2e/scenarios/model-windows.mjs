// Small windows, output limits and other rules that a server shows only by refusing.
import assert from "node:assert/strict";
import fs from "node:fs";
import { answerNewest, CTO, forEach, replies, sleep, unknownCall, until } from "../rig/index.mjs";
import { MCP_SCRIPT } from "../rig/mcp.mjs";

const tokensIn = ({ bytes }) => bytes >> 2;
const answerOrSummary = (request) => (request.tools.length ? answerNewest(request) : { text: "A summary." });
const withFallback = (w) => (w.config.agents.defaults.model.fallbacks = ["rig/spare"]);

/** Answers as llama.cpp does with a window of this size. */
const llamaCpp = (window) => (request) => {
  const error = { code: 400, type: "exceed_context_size_error", n_prompt_tokens: tokensIn(request), n_ctx: window };
  return tokensIn(request) > window ? { status: 400, body: { error } } : answerOrSummary(request);
};

/** Answers as Groq does, which counts the output limit against the minute's tokens. */
const groq = (limit) => (request) => {
  const requested = tokensIn(request) + request.body.max_tokens;
  const message = `Request too large on tokens per minute (TPM): Limit ${limit}, Requested ${requested}`;
  const refusal = { status: 413, body: { error: { message, type: "tokens", code: "rate_limit_exceeded" } } };
  return request.model === "main" && requested > limit ? refusal : answerNewest(request);
};

/** Sends `count` bulky messages, and returns how many requests `script` refused. */
async function fillThread(w, script, count) {
  let refusals = 0;
  w.model.script = (request) => {
    const reply = script(request);
    if (reply.status) refusals += 1;
    return reply;
  };
  const root = await w.warmUp();
  for (let i = 0; i < count; i++) await w.answered(w.followUp(root, { before: `log${i} `.repeat(4_000) }));
  return refusals;
}

export default {
  async "the output limit is fitted to what the window has left"(w) {
    Object.assign(w.provider.models[0], { contextWindow: 16_000, maxTokens: 16_000 });
    await w.warmUp();
    const [request] = w.model.requests;
    assert.ok(
      request.body.max_tokens > 4_000 && tokensIn(request) + request.body.max_tokens <= 16_000,
      `${tokensIn(request)} + ${request.body.max_tokens}`,
    );
  },

  async "a refused output limit is lowered, once"(w) {
    const refusal = { status: 400, message: "Invalid max_tokens value, the valid range of max_tokens is [1, 4096]" };
    assert.equal(await fillThread(w, (r) => (r.body.max_tokens > 4096 ? refusal : answerNewest(r)), 1), 1);
    assert.equal(w.model.requests.at(-1).body.max_tokens, 4096);
  },

  async "a limit on tokens a minute is met by asking for less output"(w) {
    w.model.script = groq(8_000);
    const root = await w.warmUp();
    assert.equal(w.slack.botReplies(root).length, 1);
  },

  async "a limit on tokens a minute that nothing can meet goes to the fallback"(w) {
    withFallback(w);
    w.model.script = groq(600);
    await w.warmUp();
    assert.equal(w.model.requests.at(-1).model, "spare");
  },

  async "without a fallback, the thread is told of that limit"(w) {
    w.model.script = groq(600);
    await w.start();
    assert.match(await w.notice(w.ask(CTO)), /tokens a minute/);
  },

  async "the window that an error names is not passed again"(w) {
    assert.equal(await fillThread(w, llamaCpp(24_576), 12), 1);
  },

  ...forEach(
    { Chinese: "输入内容超过了模型的最大长度", Korean: "입력이 너무 깁니다", "no words at all": "Bad Request" },
    (language) => `an overflow in ${language} starts a compaction`,
    async (w, message) => {
      const script = (request) => (request.all.length > 70_000 ? { status: 400, message } : answerOrSummary(request));
      assert.ok((await fillThread(w, script, 6)) > 0);
      assert.match(w.model.requests.at(-1).all, /A summary\./);
    },
  ),

  async "a refusal that is not about size costs a long thread nothing"(w) {
    const root = await w.warmUp();
    await w.answered(w.followUp(root, { before: "early-words ".repeat(2_000) }));
    w.model.script = (request) => (request.tools.length ? { status: 400, message: "No." } : { text: "A summary." });
    assert.match(await w.notice(w.followUp(root)), /rejected/);
    w.model.script = answerNewest;
    await w.answered(w.followUp(root));
    assert.match(w.model.requests.at(-1).all, /early-words/);
  },

  async "a window that the instructions fill is explained, with the sizes"(w) {
    w.model.script = llamaCpp(1_024);
    await w.start();
    const notice = await w.notice(w.ask(CTO));
    assert.match(notice, /1024 tokens.*instructions take about \d+ tokens and its tools \d+.*tools\.deny/);
    assert.doesNotMatch(notice, /!compact/);
  },

  async "a window that the instructions fill gives way to the fallback"(w) {
    withFallback(w);
    w.model.script = (request) => (request.model === "main" ? llamaCpp(1_024)(request) : answerNewest(request));
    await w.warmUp();
  },

  async "the thread is told when a paste is shortened"(w) {
    w.model.script = llamaCpp(8_192);
    await w.start();
    const question = w.ask(CTO, { before: "paste ".repeat(6_000) });
    await w.answered(question);
    assert.match(await w.notice(question), /only its start and its end/);
  },

  async "the thread is told when the model refuses an image"(w) {
    w.provider.models[0].input = ["text", "image"];
    const png = Buffer.from("89504e470d0a1a0a0000000d494844520000000100000001", "hex");
    fs.writeFileSync(w.workspace("cto", "dot.png"), png);
    const read = { calls: [{ name: "read", args: { path: "dot.png" } }] };
    w.model.script = replies(read, { status: 400, message: "Could not process image" });
    assert.match(await w.notice(await w.warmUp()), /goes on without them/);
  },

  async "a server that wants reasoning with every call gets it after a compaction"(w) {
    const lacksReasoning = ({ body }) => body.messages.some((m) => m.tool_calls && !m.reasoning_content);
    const next = [];
    w.model.script = (request) =>
      lacksReasoning(request)
        ? {
            status: 400,
            message: "thinking is enabled but reasoning_content is missing in assistant tool call message",
          }
        : (next.shift() ?? answerOrSummary(request));
    const root = await w.warmUp();
    next.push({ thinking: "hm", calls: [unknownCall()] });
    await w.answered(w.followUp(root));
    assert.match(await w.command(root, "!compact"), /Compacted/);
    await w.answered(w.followUp(root));
    assert.match(w.model.requests.at(-1).raw, /no_such_tool/);
  },

  async "an MCP tool with a tuple reaches Claude in the form that it takes"(w) {
    w.useApi("anthropic-messages");
    w.config.mcp = { servers: { s: { command: process.execPath, args: [MCP_SCRIPT, `${w.home}/mcp.jsonl`] } } };
    await w.warmUp();
    assert.match(w.model.requests[0].raw, /"prefixItems":\[/);
  },

  async "Azure's API is called under OpenClaw's name, with a bearer key"(w) {
    Object.assign(w.provider, { api: "azure-openai-responses", baseUrl: w.model.url });
    await w.warmUp();
    assert.equal(w.model.requests[0].api, "responses");
    assert.match(w.model.requests[0].headers.authorization, /^Bearer ./);
  },

  async "Claude may think for long with nothing but pings"(w) {
    w.useApi("anthropic-messages");
    w.provider.timeoutSeconds = 1;
    await w.start();
    w.model.script = (request) => ({ ...answerNewest(request), thinking: "", pings: 18, pause: () => sleep(250) });
    const question = w.ask(CTO);
    await until("answer", () => w.repliesWith(question).length, w.patience + 5_000);
    assert.equal(w.model.requests.length, 1);
  },
};

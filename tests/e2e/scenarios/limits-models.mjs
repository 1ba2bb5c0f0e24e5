// A model server that sends more than any model would.
import assert from "node:assert/strict";
import { Readable, pipeline } from "node:stream";
import { MB, says, text, times } from "../rig/cases.mjs";
import { serve } from "../rig/http.mjs";
import { CTO, echo, forEach, unknownCall } from "../rig/index.mjs";

const PIECE = text(64 * 1024);
const event = (value) => `data: ${JSON.stringify(value)}\n\n`;
const chunk = (delta) => event({ choices: [{ delta }] });
const TOO_LONG = /odd\/main sent a reply that is over the limit on size/;

/** [the API, how the response starts, what it then repeats without end, the limit in the log] */
const ENDLESS = {
  text: ["openai-completions", "", chunk({ content: PIECE }), /reply is over 8 MB/],
  reasoning: ["openai-completions", "", chunk({ reasoning_content: PIECE }), /reply is over 8 MB/],
  "empty details": ["openai-completions", "", chunk({ reasoning_details: times(9000, () => ({})) }), /over 8 MB/],
  "a call's arguments": [
    "openai-completions",
    "",
    chunk({ tool_calls: [{ index: 0, function: { arguments: PIECE } }] }),
    /reply is over 8 MB/,
  ],
  "a Messages block": [
    "anthropic-messages",
    "",
    event({ type: "content_block_delta", index: 0, delta: { partial_json: PIECE } }),
    /reply is over 8 MB/,
  ],
  "Responses items": [
    "openai-responses",
    "",
    event({ type: "response.output_item.done", item: { type: "reasoning", encrypted_content: PIECE } }),
    /reply is over 8 MB/,
  ],
  "one document": ["openai-completions", '{"choices":[{"message":{"content":"', PIECE, /reply is over 8 MB/],
  "one event": ["openai-completions", "data: ", PIECE, /event is larger than 16 MB/],
  comments: ["openai-completions", "", `:${PIECE}\n`, /answer is over 134217728 bytes/],
};

/** Runs `play` with the CTO on a server that answers with what `body()` yields. Returns how often it was asked. */
async function withOddModel(w, { api, body, fallbacks }, play) {
  let asked = 0;
  const server = await serve((request, response) => {
    // The question about its models gets the same endless body, and is not counted.
    if (request.method === "POST") asked += 1;
    pipeline(Readable.from(body()), response, () => {});
  });
  w.config.models.providers.odd = { ...w.provider, api, baseUrl: server.url };
  w.agent("cto").model = { primary: "odd/main", fallbacks };
  await w.start().then(play).finally(server.close);
  return asked;
}

export default {
  ...forEach(
    ENDLESS,
    (subject) => `a response that is endless in ${subject} is stopped, and not asked for again`,
    async (w, [api, start, repeated, limit]) => {
      function* body() {
        for (yield start; ;) yield repeated;
      }
      const asked = await withOddModel(w, { api, body }, async () => {
        const question = w.ask(CTO);
        says(await w.notice(question, 4 * w.patience), TOO_LONG);
        await w.gateway.logged(limit);
        await w.command(question, "!model rig/main");
        await w.answered(w.followUp(question));
      });
      assert.equal(asked, 1);
    },
  ),

  async "an event of a million values is not built, and the fallback answers"(w) {
    const body = () => [`data: {"a":[${"{},".repeat(MB)}{}]}\n\n`];
    await withOddModel(w, { api: "openai-completions", body, fallbacks: ["rig/main"] }, () =>
      w.answered(w.ask(CTO), 4 * w.patience),
    );
  },

  async "a reply of just under 8 MB is taken"(w) {
    w.model.script = (request) => ({ ...echo(request), thinking: text(8 * MB - 100) });
    await w.start();
    await w.answered(w.ask(CTO), 4 * w.patience);
  },

  async "each of 1,000 calls in one reply gets its result"(w) {
    const calls = times(1000, (step) => unknownCall({ step }));
    w.model.script = ({ results, all }) => (results.length ? echo({ fresh: all }) : { calls });
    await w.start();
    await w.answered(w.ask(CTO), 6 * w.patience);
    assert.equal(w.model.requests.at(-1).results.length, 1000);
  },
};

// JSON as other programs write it.
import assert from "node:assert/strict";
import { toldOf } from "../rig/calls.mjs";
import { sendJson, serve } from "../rig/http.mjs";
import { BUILD, forEach, saying } from "../rig/index.mjs";
import { answerMcp } from "../rig/mcp.mjs";

const HALF = "🎉".slice(0, 1);
const texts = (...list) => list.map((text) => ({ type: "text", text }));

async function toldOfResult(w, result) {
  const server = await serve((_, response, body) => {
    const message = JSON.parse(body.length ? body : "{}");
    if (message.id === undefined) return response.writeHead(202).end();
    const answer = message.method === "tools/call" ? { result } : answerMcp(message);
    return sendJson(response, 200, { jsonrpc: "2.0", id: message.id, ...answer });
  });
  try {
    w.config.mcp = { servers: { s: { url: server.url, transport: "streamable-http" } } };
    w.gateway.writeFile("crewd.json", JSON.stringify({ ladder: { mcpTools: ["*"] } }));
    await w.start();
    return await toldOf(w, ["s__say-pid"]);
  } finally {
    server.close();
  }
}

export default {
  ...forEach(
    {
      "data beside a summary": [{ content: texts("One found."), structuredContent: { id: 7 } }, 'One found.\n{"id":7}'],
      "data that its text repeats": [
        { content: texts('{ "b": 2, "a": 1 }'), structuredContent: { a: 1, b: 2 } },
        '{ "b": 2, "a": 1 }',
      ],
      "a text that its data wraps": [{ content: texts("Sunny"), structuredContent: { result: "Sunny" } }, "Sunny"],
      "a list that its data wraps": [{ content: texts("a", "2"), structuredContent: { result: ["a", 2] } }, "a\n2"],
      "half an emoji": [{ content: texts(`${HALF}🎉 \\ud83c ${"🎉".slice(1)}`) }, "\ufffd🎉 \\ud83c \ufffd"],
    },
    (what) => `an MCP result reaches the model whole and once: ${what}`,
    async (w, [result, expected]) => assert.equal(await toldOfResult(w, result), expected),
  ),

  async "half an emoji loses neither a Slack message nor a model's reply"(w) {
    await w.start();
    w.model.script = saying(`cut ${HALF} short`);
    const question = w.ask(BUILD, { before: `launch ${HALF}` });
    assert.match((await w.modelSaw(question)).fresh, /launch \ufffd/);
    await w.answered(question);
    assert.equal(w.repliesWith(question, "cut \ufffd short").length, 1);
  },
};

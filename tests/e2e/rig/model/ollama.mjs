// Ollama's own API, /api/chat.
import { isSystem, PAUSE } from "./dialect.mjs";

const DEFAULT_WINDOW = 4096;
const line = (value) => `${JSON.stringify(value)}\n`;
const tokensIn = (body) => JSON.stringify([body.messages.map((m) => m.content), body.tools]).length >> 2;
const isOverWindow = (body) => tokensIn(body) > (body.options?.num_ctx ?? DEFAULT_WINDOW);
const asCall = ({ id, name, json }, index) => ({ id, function: { index, name, arguments: JSON.parse(json) } });
const frame = (a, message) => ({
  model: a.model,
  created_at: "2026-01-01T00:00:00Z",
  message: { role: "assistant", content: "", ...message },
  done: false,
});
const ending = (a) => ({ done: true, done_reason: "stop", prompt_eval_count: a.input, eval_count: a.output });

export const ollama = {
  contentType: "application/x-ndjson",

  read: ({ messages, tools = [] }) => ({
    system: messages
      .filter(isSystem)
      .map((m) => m.content)
      .join("\n"),
    tools: tools.map((t) => t.function.name),
    turns: messages
      .filter((m) => !isSystem(m))
      .map((m) => ({
        role: m.role,
        text: m.role === "tool" ? "" : m.content,
        callIds: (m.tool_calls ?? []).map((c) => c.id),
        results: m.role === "tool" ? [{ id: m.tool_call_id, text: m.content }] : [],
      })),
  }),

  findFlaw(body) {
    const { messages, think } = body;
    if (messages.some((m) => typeof m.content !== "string")) return "cannot unmarshal messages.content of type string";
    if (messages.some((m) => m.tool_calls?.some((c) => typeof c.function.arguments !== "object")))
      return "cannot unmarshal messages.tool_calls.function.arguments";
    if (messages.some((m) => m.images?.some((image) => image.startsWith("data:")))) return "illegal base64 data";
    if (![undefined, true, false, "low", "medium", "high"].includes(think)) return "invalid think value";
    // The real server answers such a request from what is left of it.
    if (body.truncate !== false && isOverWindow(body)) return "the prompt would have been cut in silence";
  },

  refusal: (body) => (isOverWindow(body) ? "the input length exceeds the context length" : undefined),
  error: (message) => ({ error: message }),

  whole: (a) => ({
    ...frame(a, { content: a.text, thinking: a.thinking, tool_calls: a.calls.map(asCall) }),
    ...ending(a),
  }),

  stream: (a) => [
    ...(a.thinking ? [line(frame(a, { thinking: a.thinking }))] : []),
    ...a.pieces.flatMap((content) => [line(frame(a, { content })), PAUSE]),
    ...a.calls.map((call, index) => line(frame(a, { tool_calls: [asCall(call, index)] }))),
    line({ ...frame(a), ...ending(a) }),
  ],

  streamError: (message) => line({ error: message }),
};

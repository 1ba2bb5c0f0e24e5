// Anthropic Messages, with thinking blocks that are signed and bound to what came before them.
import { halves, namedEvent, PAUSE, seal, textOf } from "./dialect.mjs";

const blocksOf = (content = []) => (typeof content === "string" ? [{ type: "text", text: content }] : content);
const withoutMarkers = (value) => JSON.stringify(value, (key, inner) => (key === "cache_control" ? undefined : inner));

/** Stands for the system prompt, the tools and the first `count` messages. */
function prefixOf({ system, tools, messages }, count = messages.length) {
  const blocks = messages
    .slice(0, count)
    .flatMap(({ role, content }) => blocksOf(content).map((block) => [role, block]));
  return seal(withoutMarkers([blocksOf(system), tools, blocks]));
}

function findBlockFlaw(block, body, index, epoch) {
  if (block.type === "text" && !block.text.trim()) return "text content blocks must be non-empty";
  if (block.type === "tool_use" && !/^[\w-]+$/.test(block.id)) return "tool_use.id: String should match pattern";
  if (block.type === "tool_use" && block.input?.constructor !== Object)
    return "tool_use.input: Input should be an object";
  if (block.type !== "thinking") return;
  const [signature, prefix] = (block.signature ?? "").split(".");
  if (block.cache_control) return "thinking.cache_control: Extra inputs are not permitted";
  if (signature !== seal(epoch, block.thinking)) return "Invalid `signature` in `thinking` block";
  const forgiven = body.thinking?.block_binding?.prefix_mismatch_behavior === "drop_block";
  if (!forgiven && prefix !== prefixOf(body, index)) return "the `thinking` block is bound to a different conversation";
}

function findMessageFlaw(body, index, epoch) {
  const blocks = blocksOf(body.messages[index].content);
  if (!blocks.length && body.messages[index].role !== "system") return "content must be non-empty";
  const firstText = blocks.findIndex((b) => b.type === "text");
  if (firstText >= 0 && firstText < blocks.findLastIndex((b) => b.type === "tool_result")) {
    return "`tool_use` ids were found without `tool_result` blocks immediately after";
  }
  return blocks.map((block) => findBlockFlaw(block, body, index, epoch)).find(Boolean);
}

function contentOf(a) {
  const signature = () => `${seal(a.epoch, a.thinking)}.${prefixOf(a.body)}`;
  return [
    ...(a.thinking === undefined ? [] : [{ type: "thinking", thinking: a.thinking, signature: signature() }]),
    ...(a.text ? [{ type: "text", text: a.text }] : []),
    ...a.calls.map(({ id, name, args }) => ({ type: "tool_use", id, name, input: args })),
  ];
}

/** A block's empty form, and the events that fill it. */
function unfold(block, index, a) {
  const delta = (type, fields) => namedEvent("content_block_delta", { index, delta: { type, ...fields } });
  if (block.type === "text") return [{ text: "" }, a.pieces.flatMap((text) => [delta("text_delta", { text }), PAUSE])];
  if (block.type === "tool_use") {
    const { json } = a.calls.find((call) => call.id === block.id);
    return [{ input: {} }, halves(json).map((partial_json) => delta("input_json_delta", { partial_json }))];
  }
  const thoughts = halves(block.thinking).map((thinking) => delta("thinking_delta", { thinking }));
  return [{ thinking: "", signature: "" }, [...thoughts, delta("signature_delta", { signature: block.signature })]];
}

export const messages = {
  read: (body) => ({
    system: textOf(body.system),
    tools: (body.tools ?? []).map((t) => t.name),
    turns: body.messages
      .filter((m) => m.role !== "system")
      .map(({ role, content }) => {
        const ofType = (type) => blocksOf(content).filter((b) => b.type === type);
        return {
          role,
          text: textOf(ofType("text")),
          callIds: ofType("tool_use").map((b) => b.id),
          results: ofType("tool_result").map((b) => ({ id: b.tool_use_id, text: textOf(b.content) })),
        };
      }),
  }),

  findFlaw(body, epoch) {
    if (!body.max_tokens) return "max_tokens: Field required";
    if (JSON.stringify(body.tools ?? []).includes('"items":['))
      return "input_schema must match JSON Schema draft 2020-12";
    if (body.messages[0]?.role !== "user") return "the first message must use the user role";
    if (body.messages.findLast((m) => m.role !== "system").role !== "user")
      return "the conversation must end with a user message";
    if (JSON.stringify(body).split('"cache_control":').length > 5) return "at most 4 blocks may have cache_control";
    const failed = body.messages.flatMap((message) => message.content).filter((block) => block.is_error);
    if (failed.flatMap((block) => block.content ?? []).some((part) => part.type && part.type !== "text"))
      return "tool_result: all content must be type `text` if `is_error` is true";
    const flaws = body.messages.map((_, index) => findMessageFlaw(body, index, epoch));
    const index = flaws.findIndex(Boolean);
    if (index >= 0) return `messages.${index}: ${flaws[index]}`;
  },

  whole: (a) => ({
    id: a.id,
    type: "message",
    role: "assistant",
    model: a.model,
    stop_reason: a.calls.length ? "tool_use" : "end_turn",
    content: contentOf(a),
    usage: { input_tokens: a.input, output_tokens: a.output },
  }),

  stream(a) {
    const whole = this.whole(a);
    const begun = { ...whole, content: [], stop_reason: null, usage: { input_tokens: a.input, output_tokens: 1 } };
    return [
      namedEvent("message_start", { message: begun }),
      ...whole.content.flatMap((block, index) => {
        const [empty, deltas] = unfold(block, index, a);
        const start = namedEvent("content_block_start", { index, content_block: { ...block, ...empty } });
        const pings = Array(block.type === "thinking" ? a.pings : 0).fill([namedEvent("ping"), PAUSE]);
        return [start, ...pings.flat(), ...deltas, namedEvent("ping"), namedEvent("content_block_stop", { index })];
      }),
      namedEvent("message_delta", {
        delta: { stop_reason: whole.stop_reason, stop_sequence: null },
        usage: { output_tokens: a.output },
      }),
      namedEvent("message_stop"),
    ];
  },

  streamError: (message) => namedEvent("error", { error: { type: "overloaded_error", message } }),
};

// OpenAI Responses, as it behaves with `store: false`: a reasoning item and what followed it replay only together.
import { halves, isSystem, namedEvent, PAUSE, seal, textOf } from "./dialect.mjs";

const itemsOf = ({ input }) => (typeof input === "string" ? [{ role: "user", content: input }] : input);
const isCall = (item) => ["function_call", "custom_tool_call"].includes(item.type);
const isAssistants = (item) => item.role === "assistant" || item.type === "reasoning" || isCall(item);
/** The items of an answer that reasoned are named after its reasoning item: rs_7, msg_rs_7, fc_rs_7_0. */
const reasoningIdOf = (item) => /^(?:msg|fc)_(rs_\d+)/.exec(item?.id ?? "")?.[1];

function turnsOf(items) {
  const turns = [];
  for (const item of items) {
    const role = isAssistants(item) ? "assistant" : item.type?.endsWith("_call_output") ? "tool" : "user";
    if (role !== "assistant" || turns.at(-1)?.role !== role) turns.push({ role, text: "", callIds: [], results: [] });
    const turn = turns.at(-1);
    if (isCall(item)) turn.callIds.push(item.call_id);
    else if (role === "tool") turn.results.push({ id: item.call_id, text: textOf(item.output) });
    else turn.text += textOf(item.content);
  }
  return turns;
}

function findReasoningFlaw(item, next, epoch) {
  if (!item.encrypted_content)
    return `Item with id '${item.id}' not found. Items are not persisted when \`store\` is set to false.`;
  if (item.encrypted_content !== seal(epoch, item.id))
    return `The encrypted content for item ${item.id} could not be verified.`;
  if (!Array.isArray(item.summary)) return "Missing required parameter: 'summary'.";
  if (reasoningIdOf(next) !== item.id)
    return `Item '${item.id}' of type 'reasoning' was provided without its required following item.`;
}

function findItemFlaw(item, index, items, epoch) {
  if (item.type === "reasoning") return findReasoningFlaw(item, items[index + 1], epoch);
  const needed = reasoningIdOf(item);
  if (needed && !items.slice(0, index).some(({ id }) => id === needed)) {
    return `Item '${item.id}' of type '${item.type}' was provided without its required 'reasoning' item: '${needed}'.`;
  }
  if (item.call_id?.length > 64) return "Invalid 'call_id': string too long.";
  if (item.type === "function_call" && typeof item.arguments !== "string")
    return "Invalid type for 'arguments': expected a string.";
  const wrong = item.role === "assistant" ? "input_text" : "output_text";
  if (Array.isArray(item.content) && item.content.some(({ type }) => type === wrong || type === "text")) {
    return `Invalid content type in a message of role '${item.role}'.`;
  }
}

function outputOf(a) {
  const reasoned = a.thinking !== undefined;
  const stem = reasoned ? `rs_${a.number}` : a.id;
  const sealed = a.body.include?.includes("reasoning.encrypted_content") ? seal(a.epoch, stem) : undefined;
  const summary = a.thinking ? [{ type: "summary_text", text: a.thinking }] : [];
  const message = {
    type: "message",
    id: `msg_${stem}`,
    role: "assistant",
    status: "completed",
    phase: a.calls.length ? "commentary" : "final_answer",
    content: [{ type: "output_text", text: a.text, annotations: [] }],
  };
  return [
    ...(reasoned ? [{ type: "reasoning", id: stem, summary, encrypted_content: sealed }] : []),
    ...(a.text ? [message] : []),
    ...a.calls.map(({ id, name, json, input }, i) => ({
      type: input ? "custom_tool_call" : "function_call",
      id: `fc_${stem}_${i}`,
      call_id: id,
      name,
      arguments: json,
      input,
      status: "completed",
    })),
  ];
}

/** An item's unfinished form, and the events that fill it. */
function unfold(item, output_index, a) {
  const delta = (kind) => (text) =>
    namedEvent(`response.${kind}.delta`, { item_id: item.id, output_index, delta: text });
  if (item.type === "message")
    return [{ content: [] }, a.pieces.map(delta("output_text")).flatMap((event) => [event, PAUSE])];
  if (item.type === "custom_tool_call") return [{ input: "" }, []];
  if (item.type === "function_call")
    return [{ arguments: "" }, halves(item.arguments).map(delta("function_call_arguments"))];
  return [
    { summary: [], encrypted_content: item.encrypted_content?.slice(0, 8) },
    halves(a.thinking).map(delta("reasoning_summary_text")),
  ];
}

export const responses = {
  read: (body) => ({
    system: [
      body.instructions,
      ...itemsOf(body)
        .filter(isSystem)
        .map((item) => textOf(item.content)),
    ]
      .filter(Boolean)
      .join("\n"),
    tools: (body.tools ?? []).map((t) => t.name),
    turns: turnsOf(itemsOf(body).filter((item) => !isSystem(item))),
  }),

  findFlaw(body, epoch) {
    if (body.tools?.some((tool) => tool.type === "function" && !tool.name))
      return "Missing required parameter: 'tools[0].name'.";
    return itemsOf(body)
      .map((item, index, items) => findItemFlaw(item, index, items, epoch))
      .find(Boolean);
  },

  whole: (a) => ({
    id: `resp_${a.id}`,
    object: "response",
    status: "completed",
    model: a.model,
    output: outputOf(a),
    usage: {
      input_tokens: a.input,
      input_tokens_details: { cached_tokens: 0 },
      output_tokens: a.output,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: a.input + a.output,
    },
  }),

  stream(a) {
    const whole = this.whole(a);
    const begun = { response: { ...whole, status: "in_progress", output: [], usage: null } };
    return [
      namedEvent("response.created", begun),
      namedEvent("response.in_progress", begun),
      ...whole.output.flatMap((item, output_index) => {
        const [unfinished, deltas] = unfold(item, output_index, a);
        const added = namedEvent("response.output_item.added", { output_index, item: { ...item, ...unfinished } });
        return [added, ...deltas, namedEvent("response.output_item.done", { output_index, item })];
      }),
      namedEvent("response.completed", { response: whole }),
    ];
  },

  streamError: (message) =>
    namedEvent("response.failed", { response: { status: "failed", error: { code: "server_error", message } } }),
};

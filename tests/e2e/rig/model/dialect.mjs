// What the model APIs share. A dialect has:
//   read(body) => {system, tools, turns: [{role, text, callIds, results: [{id, text}]}]}
//   findFlaw(body, epoch) => why the service would answer 400, beyond unpaired tool calls
//   whole(answer), stream(answer) => the response; a stream is a list of SSE events and PAUSEs
//   streamError(message) => the event that ends a stream in failure
//   and optionally: refusal(body) => why it turns a sound request down; error(message) => a failure's body; contentType
// Reasoning is sealed under an `epoch`; a seal from another epoch is refused.
import { createHash } from "node:crypto";

/** Follows each piece of text in a stream: where a script may slow it, stall it or break it. */
export const PAUSE = Symbol("pause");

export const textOf = (content) =>
  typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("\n");
export const isSystem = (message) => ["system", "developer"].includes(message.role);
export const namedEvent = (type, fields) => `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
export const seal = (...values) => createHash("sha256").update(JSON.stringify(values)).digest("base64").slice(0, 32);

export function halves(text) {
  const characters = [...text];
  const middle = characters.length >> 1;
  return [characters.slice(0, middle).join(""), characters.slice(middle).join("")].filter(Boolean);
}

export function findUnpairedCall(turns) {
  let open = new Set();
  for (const turn of turns) {
    for (const { id } of turn.results) if (!open.delete(id)) return `tool result ${id} follows no tool call`;
    if (open.size && !turn.results.length) break;
    if (turn.role === "assistant") open = new Set(turn.callIds);
  }
  return open.size ? `tool call ${[...open][0]} has no result` : undefined;
}

// What a player reads and writes.
import { textOf } from "../e2e/rig/model/dialect.mjs";
import { visibleText } from "../e2e/rig/slack/basics.mjs";
import { buttonsOf } from "./stage.mjs";

const kilobytes = (bytes) => (bytes / 1000).toFixed(0);

/** Words, and then a call for each line that starts with ">>>". */
export function readReply(written) {
  const [words, ...calls] = written.split(/^\s*>>> */m);
  const readCall = (call) => {
    const [, name, json] = /^([\w-]*)([^]*)/.exec(call);
    try {
      return { name, args: JSON.parse(json.trim() || "{}") };
    } catch (error) {
      throw new Error(`Nothing was sent: the arguments of ${name} are not JSON (${error.message}).`, { cause: error });
    }
  };
  if (!written.trim()) throw new Error("The reply is empty. Give it on standard input.");
  return { text: words.trim(), calls: calls.map(readCall) };
}

function showMessage({ role, content, tool_calls = [] }) {
  const calls = tool_calls.map(({ function: call }) => `>>> ${call.name} ${call.arguments}`);
  return [`--- ${role === "tool" ? "tool result" : role}`, textOf(content), ...calls].filter(Boolean).join("\n");
}

/** Shows requests, and remembers what it has shown. */
export class Viewer {
  #prompts = new Set();
  #tools = new Set();
  #conversations = [];

  show({ system, body, bytes }, number, onlyNew) {
    const isNew = (seen, text) => (!seen.has(text) && seen.add(text)) || !onlyNew;
    const tools = (body.tools ?? []).map(({ function: tool }) => tool);
    const schemas = tools
      .map(({ name, description, parameters }) => `${name}: ${description}\n  ${JSON.stringify(parameters)}`)
      .filter((schema) => isNew(this.#tools, schema));
    const messages = body.messages.filter(({ role }) => role !== "system" && role !== "developer").map(showMessage);
    const [conversation, known] = this.#place(number, [system, ...messages]);
    // The player's own last reply is no news either.
    const skipped = onlyNew && known > 1 && known <= messages.length ? known : 0;
    const agent = /the agent `([^`]+)`/.exec(system)?.[1] ?? "no agent";
    return [
      `===== request ${number}: ${agent}, conversation ${conversation}, ${kilobytes(bytes)} KB`,
      isNew(this.#prompts, system) ? `--- system\n${system}` : "",
      skipped && !schemas.length ? "" : `--- tools: ${tools.map(({ name }) => name).join(" ")}`,
      ...schemas,
      ...messages.slice(skipped),
    ]
      .filter(Boolean)
      .join("\n");
  }

  /** The conversation's number, and how many of these texts an earlier request of it began with. */
  #place(number, texts) {
    let index = this.#conversations.findIndex((one) => one.start === texts[1]);
    if (index < 0) index = this.#conversations.push({ start: texts[1], before: [], texts: [] }) - 1;
    const conversation = this.#conversations[index];
    if (conversation.number !== number) Object.assign(conversation, { number, before: conversation.texts, texts });
    const { before } = conversation;
    return [index + 1, before.every((text, i) => i === 0 || text === texts[i]) ? before.length : 0];
  }
}

export function showChat({ slack }) {
  const show = (message) => {
    const who = message.bot_id ? (message.username ?? "bot") : "PERSON";
    const labels = buttonsOf(message).map((button) => `[${button.text.text}]`);
    const blocks = message.blocks?.filter((block) => block.type !== "actions");
    const files = (message.files ?? []).map((file) => `(file ${file.name})`);
    const text = [`${who}: ${visibleText({ ...message, blocks })}`, ...files, labels.join(" ")].filter(Boolean);
    const indent = message.thread_ts ? "    " : "";
    return `${indent}* ${text.join("\n").replaceAll("\n", `\n${indent}  `)}`;
  };
  return [...slack.channels.values()]
    .filter(({ messages }) => messages.length)
    .flatMap(({ name, messages, replies }) => [
      `===== #${name}`,
      ...messages.filter((one) => !one.thread_ts).flatMap((root) => [root, ...(replies.get(root.ts) ?? [])].map(show)),
    ])
    .join("\n");
}

export async function showReport(play) {
  const lines = play
    .counts()
    .map(
      (part) =>
        `${part.name}: ${part.calls} calls, ${kilobytes(part.bytes)} KB (${kilobytes(part.schemaBytes)} of schemas), ` +
        `${part.cards} cards, ${part.inThread} bot messages in the person's thread, ${part.messages} in all`,
    );
  const outcome = await play.job.outcome(play.world, { ...play.setting, thread: play.parts.at(-1).thread });
  const checks = Object.entries(outcome).map(([what, met]) => `${met ? "yes" : "NO "}  ${what}`);
  return [...lines, ...checks].join("\n");
}

// What all parts of the Feishu simulator share.
import { createHash } from "node:crypto";

export const TENANT = "rigtenant0000001";
/** People go by these names. Each app knows them by another id: see `App.idOf`. */
export const OWNER = "Olivia";
export const GUEST = "Gus";

export const SCOPES = [
  "application:application:self_manage",
  "cardkit:card:write",
  "contact:user.base:readonly",
  "im:chat",
  "im:message",
  "im:message.group_at_msg:readonly",
  "im:message.group_msg",
  "im:message.p2p_msg:readonly",
  "im:message:send_as_bot",
  "im:resource",
];
export const RECEIVE = "im.message.receive_v1";
export const CLICK = "card.action.trigger";
export const EVENTS = [RECEIVE, "im.message.recalled_v1", "im.chat.member.user.added_v1"];

export class FeishuError extends Error {
  constructor(code, message, status) {
    super(message);
    Object.assign(this, { code, status });
  }
}

export function fail(code, message, status = 400) {
  throw new FeishuError(code, message, status);
}

/** An id that says nothing about order, and is the same in every run. */
export const idFor = (prefix, seed, digits = 32) =>
  `${prefix}_${createHash("sha256").update(`${prefix} ${seed}`).digest("hex").slice(0, digits)}`;

/** Every object within a card or a post, in reading order. */
export const partsOf = (value) =>
  value && typeof value === "object" ? [value, ...Object.values(value).flatMap(partsOf)] : [];

/** What a message says, with Markdown and mention tags as they were sent. */
export function visibleText({ content }) {
  const shown = partsOf(content.body ?? content).filter((part) => part.tag !== "plain_text");
  return shown
    .map((part) => [part.text, part.content, part.file_name].find((words) => typeof words === "string"))
    .filter(Boolean)
    .join("\n");
}

/** A card's buttons, as {label, value}. */
export const buttonsOf = ({ content }) =>
  partsOf(content)
    .filter((part) => part.tag === "button")
    .map((button) => ({ label: button.text.content, value: button.behaviors?.[0].value ?? button.value }));

/** The ids that a bot's message would notify, "all" among them. Code protects nothing here. */
export const pingsIn = (message) =>
  [...visibleText(message).matchAll(/<at\s+(?:user_id|open_id|ids?)\s*=\s*["']?([\w-]+)/gi)].map((match) => match[1]);

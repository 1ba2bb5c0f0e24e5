// The two shapes in which an app sees a message: as an event, and as an item of history.
import { idFor, partsOf, TENANT } from "./basics.mjs";

const nameOf = (who) => who.botName ?? who;
const keyOf = (index) => `@_user_${index + 1}`;

function placeOf({ id, chat, root, parent, thread, at }) {
  const ids = { message_id: id, chat_id: chat.id, root_id: root?.id, parent_id: parent?.id, thread_id: thread?.id };
  return { ...ids, create_time: String(at) };
}

export function asEvent(app, message) {
  const { chat, from, root } = message;
  const idsOf = (who) => ({ open_id: app.idOf(who), union_id: idFor("on", nameOf(who)) });
  const mentions = message.mentions.map((who, index) => ({
    key: keyOf(index),
    id: { ...idsOf(who), ...(who === app && app.mentionId && { open_id: app.mentionId }) },
    name: nameOf(who),
    mentioned_type: who.appId ? "bot" : "user",
    tenant_key: TENANT,
  }));
  // As users report: a topic's first event may lack its thread's id, and later ones their root's.
  const gaps =
    chat.mode === "topic" && (root ? { root_id: undefined, parent_id: undefined } : { thread_id: undefined });
  return {
    sender: { sender_id: idsOf(from), sender_type: from.appId ? "bot" : "user", tenant_key: TENANT },
    message: {
      ...placeOf(message),
      ...gaps,
      chat_type: { p2p: "p2p", topic: "topic_group" }[chat.mode] ?? "group",
      message_type: message.type,
      content: JSON.stringify(message.content),
      mentions: mentions.length ? mentions : undefined,
    },
  };
}

/** Markdown cannot be read back: it returns as plain runs and links. */
function readPost(content) {
  const { title = "", content: rows } = content.content ? content : Object.values(content)[0];
  const runs = (line) =>
    line.split(/(\[[^\]]*\]\([^)]*\)|<at [^>]*>[^<]*<\/at>)/).map((piece, index) => {
      const [, text, href] = /^\[(.*)\]\((.*)\)$/.exec(piece) ?? [];
      if (index % 2 === 0) return { tag: "text", text: piece.replace(/[*`~]|^#+ /g, "") };
      return href ? { tag: "a", text, href } : { tag: "at", user_id: "@_user_1", user_name: "" };
    });
  return { title, content: rows.flatMap((row) => (row[0]?.tag === "md" ? row[0].text.split("\n").map(runs) : [row])) };
}

function readContent({ type, content }, { card_msg_content_type }) {
  if (type === "post") return readPost(content);
  if (type !== "interactive" || card_msg_content_type === "user_card_content") return content;
  const title = partsOf(content.header).find((part) => part.content)?.content ?? null;
  return { title, elements: [[{ tag: "text", text: "请升级至最新版本客户端，以查看内容" }]] };
}

export function asItem(app, message, query = {}) {
  const { from, deleted = false } = message;
  const idsOf = (who) => (who.appId ? { id: who.appId, id_type: "app_id" } : { id: app.idOf(who), id_type: "open_id" });
  return {
    ...placeOf(message),
    msg_type: message.type,
    update_time: String(message.updatedAt ?? message.at),
    updated: Boolean(message.updatedAt),
    deleted,
    sender: { ...idsOf(from), sender_type: from.appId ? "app" : "user", tenant_key: TENANT },
    body: { content: deleted ? "This message was recalled" : JSON.stringify(readContent(message, query)) },
    mentions: message.mentions.map((who, index) => ({ key: keyOf(index), ...idsOf(who), name: nameOf(who) })),
  };
}

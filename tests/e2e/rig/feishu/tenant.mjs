// What a Feishu tenant holds, and the events that changes to it cause.
import { changed } from "../wait.mjs";
import { App } from "./app.mjs";
import { buttonsOf, CLICK, fail, GUEST, idFor, OWNER, RECEIVE, TENANT } from "./basics.mjs";
import { asEvent } from "./shapes.mjs";

export class Tenant {
  apps = new Map();
  chats = new Map();
  messages = new Map();
  threads = new Map();
  /** By key: {bytes, name, type, kind}. */
  resources = new Map();
  people = [OWNER, GUEST];
  /** Optional observer of every message that a bot posts or edits. */
  onBotMessage;
  /** Added to the time. A scenario sets it below zero to put things in the past. */
  clockOffset = 0;
  #lastAt = 0;

  get now() {
    return Date.now() + this.clockOffset;
  }

  addApp(name) {
    return this.apps.set(name, new App(name)).get(name);
  }

  /** `mode` is "group" or "topic". Without `bots`, every app is in it. Returns its id. */
  addChat(name, { mode = "group", people = this.people, ...rest } = {}) {
    const id = idFor("oc", name);
    this.chats.set(id, { id, name, mode, people: [...people], messages: [], ...rest });
    return id;
  }

  /** The id of a person's DM with an app's bot. */
  directWith(person, app = [...this.apps.values()][0]) {
    const name = `${person} and ${app.name}`;
    const id = idFor("oc", name);
    return this.chats.has(id) ? id : this.addChat(name, { mode: "p2p", people: [person], bots: [app] });
  }

  botsIn(chat) {
    return chat.bots ?? [...this.apps.values()];
  }

  /** With `app`, as that app may see it. */
  chat(id, app) {
    const chat = this.chats.get(id) ?? fail(230001, "invalid chat_id");
    if (app && !this.botsIn(chat).includes(app)) fail(230002, "Bot/User can NOT be out of the chat.");
    return chat.dissolved ? fail(232009, "The chat has been dissolved.") : chat;
  }

  message(id, app) {
    const message = this.messages.get(id) ?? fail(99992354, "not a valid open_message_id");
    this.chat(message.chat.id, app);
    return message;
  }

  /**
   * A person writes. `mentions` are people or apps, for "@_user_1" and so on, which are put in front unless the text
   * has them. `under` is a message whose thread this joins, and `quoting` one that it only quotes.
   */
  say(chatId, text, { mentions = [], ...extra } = {}) {
    const keys = mentions.map((who, index) => `@_user_${index + 1} `).filter((key) => !text.includes(key.trim()));
    return this.publish(chatId, { type: "text", content: { text: keys.join("") + text }, mentions, ...extra });
  }

  /** A person sends a "file", an "image", "audio" or "media". */
  attach(chatId, type, { name, bytes }, extra) {
    const key = this.store(type === "image" ? "image" : "file", { name, bytes });
    const content = type === "image" ? { image_key: key } : { file_key: key, file_name: name };
    return this.publish(chatId, { type, content, ...extra });
  }

  store(kind, file) {
    const key = idFor(kind === "image" ? "img_v3" : "file_v3", this.resources.size);
    this.resources.set(key, { kind, ...file });
    return key;
  }

  publish(chatId, { under, quoting, ...fields }) {
    const chat = this.chat(chatId);
    const at = (this.#lastAt = Math.max(this.#lastAt + 1, this.now));
    const id = idFor("om", this.messages.size);
    const message = { id, chat, at, from: chat.people[0], mentions: [], reactions: [], edits: 0, ...fields };
    if (under) {
      const thread = under.thread ?? this.#openThread(under);
      Object.assign(message, { thread, root: thread.root, parent: thread.root });
      thread.replies.push(message);
    } else if (quoting) Object.assign(message, { root: quoting.root ?? quoting, parent: quoting });
    else if (chat.mode === "topic") this.#openThread(message);
    chat.messages.push(message);
    this.messages.set(id, message);
    if (message.from.appId) this.onBotMessage?.(message);
    this.announce(message);
    return message;
  }

  /** Sends a message's event, again if need be. */
  announce(message) {
    for (const app of this.botsIn(message.chat)) if (hears(app, message)) app.deliver(RECEIVE, asEvent(app, message));
    changed();
  }

  /** No event tells of an edit. */
  edit(message, content) {
    Object.assign(message, { content, updatedAt: this.now, edits: message.edits + 1 });
    if (message.from.appId) this.onBotMessage?.(message);
  }

  recall(message) {
    message.deleted = true;
    const event = { message_id: message.id, chat_id: message.chat.id, recall_time: String(this.now) };
    this.#tell(message.chat, "im.message.recalled_v1", event);
  }

  invite(chatId, person) {
    this.chat(chatId).people.push(person);
    this.#tell(this.chat(chatId), "im.chat.member.user.added_v1", { chat_id: chatId, users: [{ name: person }] });
  }

  /** Resolves with the app's answer, or with the code that the person is shown. */
  async click(card, label, person = OWNER) {
    const [app, { value }] = [card.from, buttonsOf(card).find((button) => button.label === label)];
    const answer = await app.deliver(CLICK, {
      operator: { tenant_key: TENANT, open_id: app.idOf(person) },
      token: idFor("c", Math.random()),
      action: { tag: "button", value },
      context: { open_message_id: card.id, open_chat_id: card.chat.id },
    });
    return answer ?? { code: 200340 };
  }

  /** What bots have posted in a chat, its threads included, and not recalled. */
  botMessages(chatId) {
    return this.chats.get(chatId).messages.filter(isShownByBot);
  }

  /** The same for the thread of `message`. */
  botReplies({ id }) {
    return this.messages.get(id).thread?.replies.filter(isShownByBot) ?? [];
  }

  #openThread(root) {
    root.thread = { id: idFor("omt", root.id, 16), root, replies: [] };
    return this.threads.set(root.thread.id, root.thread).get(root.thread.id);
  }

  #tell(chat, type, event) {
    for (const app of this.botsIn(chat)) app.deliver(type, event);
    changed();
  }
}

const isShownByBot = (message) => message.from.appId && !message.deleted;

function hears(app, { chat, from, mentions }) {
  const has = (scope) => app.scopes.includes(scope);
  if (from.appId) return from !== app && mentions.includes(app) && has("im:message.group_at_msg.include_bot:readonly");
  if (chat.mode === "p2p") return has("im:message.p2p_msg:readonly");
  return has("im:message.group_msg") || (mentions.includes(app) && has("im:message.group_at_msg:readonly"));
}

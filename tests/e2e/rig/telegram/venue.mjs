// Telegram, as the contract suite and the chaos run see a platform. See ../chat.mjs.
import { GENERAL, GUEST, OWNER } from "./basics.mjs";
import { rootOf } from "./chat.mjs";
import { Telegram } from "./server.mjs";

const FAULTS = { throttle: { retryAfter: 1 }, error: { status: 502 }, lost: "reset-after" };
/** Rooms take these forms in turn. Tasks are topics in a forum's General, and chains of replies in the others. */
const ROOM_KINDS = ["supergroup", "general", "topic"];
const personOf = (id) => [OWNER, GUEST].find((person) => String(person.id) === id);

function kindOf(method) {
  if (method.startsWith("edit")) return "edit";
  return method.startsWith("send") && method !== "sendChatAction" ? "send" : "other";
}

/** The topic that a bot's "→ title" leads to. */
const topicPointedTo = ({ text, entities }) => text.startsWith("→ ") && Number(entities[0]?.url?.split("/").at(-1));

export default class TelegramVenue {
  name = "telegram";
  can = { history: false, deletions: false, limit: 4096, exactlyOnce: true };
  env = {};
  owner = String(OWNER.id);
  guest = String(GUEST.id);
  bots = [];
  fault;
  /** By room: {chat, topic}. */
  #places = new Map();

  static async start() {
    const venue = Object.assign(new TelegramVenue(), { telegram: await Telegram.start() });
    venue.telegram.fault = ({ method }) =>
      method === "getUpdates" ? undefined : FAULTS[venue.fault?.(kindOf(method))];
    venue.addBot("default");
    return venue;
  }

  stop() {
    this.telegram.close();
  }

  get simulator() {
    return this.telegram;
  }

  get calls() {
    return this.telegram.calls.filter(({ method }) => method !== "getUpdates");
  }

  get settled() {
    return this.bots.every(({ own }) => !own.updates.length || !own.polls);
  }

  drop() {
    this.telegram.dropPolls();
  }

  addBot(account) {
    const { telegram } = this;
    const own = telegram.addBot(account);
    for (const chat of telegram.chats.filter(({ type }) => type !== "private"))
      chat.join(own, "administrator", { can_manage_topics: true });
    this.bots.push({
      account,
      own,
      mention: `@${own.username}`,
      secrets: [own.token.split(":")[1]],
      get connects() {
        return telegram.callsTo("deleteWebhook").filter(({ bot }) => bot === own).length;
      },
      get connected() {
        return own.listening;
      },
    });
    return this.bots.at(-1);
  }

  addRoom(name, people = [this.owner, this.guest], kind = ROOM_KINDS[this.#places.size % ROOM_KINDS.length]) {
    const others = people.filter((id) => id !== this.owner).map(personOf);
    const chat = this.telegram.addGroup(name, { type: kind === "supergroup" ? kind : "forum", people: others });
    const topic = kind === "topic" ? chat.addTopic(name, OWNER).id : undefined;
    const room = topic ? `${chat.id}:topic:${topic}` : String(chat.id);
    this.#places.set(room, { chat, topic });
    return room;
  }

  direct(user = this.owner, bot = this.bots[0]) {
    const room = `${user}@${bot.own.id}`;
    this.#places.set(room, { chat: this.telegram.dm(bot.own, personOf(user)) });
    return room;
  }

  credentials({ own }) {
    return { botToken: own.token, apiRoot: this.telegram.url };
  }

  rooms(entries) {
    const groupOf = ([room, rules]) => {
      const { chat, topic } = this.#places.get(room);
      return [chat.id, topic ? { topics: { [topic]: rules } } : rules];
    };
    const groups = Object.fromEntries(Object.entries(entries).map(groupOf));
    return { autoThread: true, groupAllowFrom: [this.owner, this.guest], groups };
  }

  peer(id) {
    return { kind: "group", id };
  }

  say(room, text, { user = this.owner, thread, files = [] } = {}) {
    const { chat, topic } = this.#places.get(room);
    const root = thread && this.#rootOf(thread.stored);
    const taskTopic =
      root && topicPointedTo(this.#pointers(chat).find(({ replyTo }) => replyTo === root) ?? { text: "" });
    const where = taskTopic ? { topic: taskTopic } : { topic, replyTo: root };
    const documents = files.map(({ name, type, content }) => ({
      media: { document: this.telegram.addFile(content, { file_name: name, mime_type: type }) },
      extra: files.length > 1 ? { media_group_id: `album-${chat.messages.length}` } : {},
    }));
    const sent = (files.length ? documents : [{}]).map((file, i) =>
      this.telegram.say(chat, i ? "" : text, { from: personOf(user), ...where, ...file }),
    );
    return this.#view(room, sent[0]);
  }

  edit({ stored }, text) {
    this.telegram.edit(stored, text);
  }

  remove({ stored }) {
    stored.deleted = true;
  }

  press({ stored }, label, user = this.owner) {
    this.telegram.press(stored, `^${label}$`, personOf(user));
  }

  link({ stored: { chat, topic, id } }) {
    return `https://t.me/c/${String(chat.id).slice(4)}/${chat.is_forum ? `${topic ?? GENERAL}/` : ""}${id}`;
  }

  posts(room) {
    const { chat } = this.#places.get(room);
    const pointers = this.#pointers(chat);
    const posts = this.telegram.botMessages(chat).filter((message) => !topicPointedTo(message));
    return posts.map((message) => this.#view(room, message, pointers));
  }

  #pointers(chat) {
    return this.telegram.botMessages(chat).filter(topicPointedTo);
  }

  #rootOf(message, pointers = this.#pointers(message.chat)) {
    return rootOf((message.topic && pointers.find((each) => topicPointedTo(each) === message.topic)) || message);
  }

  #view(room, stored, pointers) {
    const root = this.#rootOf(stored, pointers);
    return {
      stored,
      id: String(stored.id),
      room,
      thread: root === stored ? undefined : String(root.id),
      text: stored.text,
      bot: this.bots.find(({ own }) => own.id === stored.from.id),
      buttons: (stored.buttons ?? []).flat().map(({ text }) => text),
      files: stored.file ? [{ name: stored.file.name, content: stored.file.bytes }] : [],
      pingsAll: false,
    };
  }
}

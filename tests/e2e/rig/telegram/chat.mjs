// A chat and its messages, and how each bot in it is shown them.
import { GENERAL, now } from "./basics.mjs";

export class Chat {
  /**
   * {chat, from, text, entities, date, topic, replyTo, buttons, media, extra, versions, deleted}. `topic` is a topic's
   * id, `replyTo` a message, `media` such as {document}, and `extra` more fields for the wire.
   */
  messages = [];
  /** By id: {user, status, ...rights}. */
  members = new Map();
  /** By id: {name, closed, notice}. */
  topics = new Map();
  /** The id of the supergroup that it has become. */
  migratedTo;
  /** In a private chat, the person has blocked the bot. */
  blocked = false;
  #lastId = GENERAL;

  /** `facts` are as on the wire: {id, type, title, is_forum, username}. */
  constructor(facts, bots) {
    Object.assign(this, facts);
    this.facts = facts;
    this.allBots = bots;
  }

  get bots() {
    return [...this.allBots.values()].filter((bot) => this.members.has(bot.id));
  }

  join(who, status = "member", rights = {}) {
    this.members.set(who.id, { user: who.user ?? who, status, ...rights });
  }

  isAdmin(who) {
    return ["creator", "administrator"].includes(this.members.get(who.id)?.status);
  }

  /** Only a supergroup gives a message one id for all. */
  add(fields) {
    const message = { chat: this, text: "", entities: [], date: now(), versions: [], ids: new Map(), ...fields };
    const shared = this.type === "supergroup" && ++this.#lastId;
    for (const bot of this.bots) message.ids.set(bot, shared || ++bot.lastMessageId);
    message.id = shared || [...message.ids.values()][0];
    this.messages.push(message);
    return message;
  }

  /** Returns the notice, whose id is the topic's. */
  addTopic(name, from) {
    const notice = this.add({ from, service: true, extra: { forum_topic_created: { name, icon_color: 7_322_096 } } });
    notice.topic = notice.id;
    this.topics.set(notice.id, { name, notice });
    return notice;
  }

  find(bot, id) {
    return this.messages.findLast((message) => message.ids.get(bot) === Number(id) && !message.deleted);
  }

  /** Whether `bot` gets an update for the message. */
  reaches(bot, message) {
    const sender = this.bots.find(({ id }) => id === message.from.id);
    if (sender === bot) return false;
    if (message.service || this.type === "private") return true;
    const aimed = message.replyTo?.from.id === bot.id || new RegExp(`^/\\w+@${bot.username}\\b`).test(message.text);
    const hearsAll = !bot.privacy || this.isAdmin(bot);
    if (!message.from.is_bot || message.extra?.sender_chat) return aimed || hearsAll;
    return aimed ? bot.hearsBots || Boolean(sender?.hearsBots) : bot.hearsBots && hearsAll;
  }

  /** The message as the Bot API gives it to `bot`. */
  show(bot, message, nested = false) {
    const { from, date, edit_date, text, entities, topic, media, buttons, extra } = message;
    const [textKey, entitiesKey] = media ? ["caption", "caption_entities"] : ["text", "entities"];
    // In a topic, a message that replies to nothing points to the topic's notice.
    const parent = message.replyTo ?? (message.service ? undefined : this.topics.get(topic)?.notice);
    return {
      message_id: message.ids.get(bot) ?? message.id,
      from,
      chat: this.facts,
      date,
      edit_date,
      ...(topic ? { message_thread_id: topic, is_topic_message: true } : this.#chainOf(message)),
      ...(parent && !nested && !parent.deleted && { reply_to_message: this.show(bot, parent, true) }),
      ...(text && { [textKey]: text }),
      ...(entities.length && { [entitiesKey]: entities }),
      ...(buttons?.length && { reply_markup: { inline_keyboard: buttons } }),
      ...media,
      ...extra,
    };
  }

  /** A supergroup marks a reply outside any topic with a `message_thread_id` too, which is no topic's. */
  #chainOf(message) {
    return this.type === "supergroup" && message.replyTo ? { message_thread_id: rootOf(message).id } : {};
  }
}

/** The start of the chain of replies that a message is in. */
export const rootOf = (message) => (message.replyTo ? rootOf(message.replyTo) : message);

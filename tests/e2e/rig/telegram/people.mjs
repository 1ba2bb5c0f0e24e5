// Telegram as people use it: making bots and groups, writing, editing and pressing buttons.
import { changed } from "../wait.mjs";
import { GENERAL, now, OWNER } from "./basics.mjs";
import { Bot } from "./bot.mjs";
import { Chat } from "./chat.mjs";
import { withFoundEntities } from "./entities.mjs";

export class People {
  /** By name. */
  bots = new Map();
  chats = [];
  /** By file_id: {bytes, size, path}. */
  files = new Map();
  /** Presses of buttons by id: {bot, answered}. */
  presses = new Map();

  addBot(name) {
    const bot = new Bot(name, 7_000_000_001 + this.bots.size);
    this.bots.set(name, bot);
    return bot;
  }

  /** `type` is "forum", "supergroup" or "group". OWNER made it. The bots may manage a forum's topics. */
  addGroup(title, { type = "supergroup", bots = [...this.bots.values()], people = [], username } = {}) {
    const id = (type === "group" ? -4_000_000_001 : -1_002_000_000_001) - this.chats.length;
    const kind = type === "forum" ? { type: "supergroup", is_forum: true } : { type };
    const chat = new Chat({ id, title, username, ...kind }, this.bots);
    chat.join(OWNER, "creator");
    for (const who of [...people, ...bots]) chat.join(who);
    if (chat.is_forum) for (const bot of bots) chat.join(bot, "administrator", { can_manage_topics: true });
    this.chats.push(chat);
    return chat;
  }

  /** The chat with this id, as `bot` means it: a private chat has the person's id, whichever bot it is with. */
  chatOf(bot, id) {
    const named = (chat) => String(chat.id) === String(id) || (chat.username && `@${chat.username}` === id);
    return this.chats.find((chat) => named(chat) && (chat.type !== "private" || chat.members.has(bot.id)));
  }

  /** The private chat, which the person starts if they have not yet. */
  dm(bot, person = OWNER) {
    const known = this.chatOf(bot, person.id);
    if (known) return known;
    const { id, first_name, username } = person;
    const chat = new Chat({ id, type: "private", first_name, username }, this.bots);
    [person, bot].forEach((who) => chat.join(who));
    this.chats.push(chat);
    return chat;
  }

  /** Tells the bots in its chat of a message. */
  announce(message, type = "message") {
    const { chat } = message;
    for (const bot of chat.bots) if (chat.reaches(bot, message)) bot.push(type, chat.show(bot, message));
    changed();
    return message;
  }

  /** `fields` are a message's, as Chat.messages lists them. A reply goes into the topic of what it answers. */
  say(chat, text, { entities, ...fields } = {}) {
    const from = chat.type === "private" ? chat.members.get(chat.id).user : OWNER;
    const topic = fields.topic === GENERAL ? undefined : (fields.topic ?? fields.replyTo?.topic);
    return this.announce(chat.add({ from, text, entities: withFoundEntities(text, entities), ...fields, topic }));
  }

  edit(message, text) {
    Object.assign(message, { text, entities: withFoundEntities(text), edit_date: now() });
    this.announce(message, "edited_message");
  }

  /** Returns its id. */
  addTopic(chat, name, from = OWNER) {
    return this.announce(chat.addTopic(name, from)).id;
  }

  /** What goes under a key of a message's `media`, such as `document` or `voice`. */
  addFile(content, facts = {}) {
    const bytes = Buffer.from(content);
    const file_id = `file-${this.files.size + 1}`;
    const file = { file_id, file_unique_id: `unique-${file_id}`, file_size: bytes.length, ...facts };
    this.files.set(file_id, { bytes, size: file.file_size, path: `documents/${file_id}` });
    return file;
  }

  /** For `media.photo`: a thumbnail, and the image. */
  addPhoto(content) {
    return [this.addFile("thumbnail", { width: 90, height: 60 }), this.addFile(content, { width: 1280, height: 853 })];
  }

  /** Presses the button whose label matches. Returns {answered}, which follows the bot's answer. */
  press(message, label, from = OWNER) {
    const button = message.buttons.flat().find(({ text }) => new RegExp(label).test(text));
    const bot = message.chat.bots.find(({ id }) => id === message.from.id);
    const id = String(9_000_000_000_000_000_000n + BigInt(this.presses.size));
    this.presses.set(id, { bot, answered: false });
    const shown = message.chat.show(bot, message);
    bot.push("callback_query", { id, from, message: shown, chat_instance: "1", data: button.callback_data });
    return this.presses.get(id);
  }

  /** Adds someone to a group, or with "left" or "kicked" takes them out. */
  setMember(chat, who, status = "member") {
    const user = who.user ?? who;
    const leaves = ["left", "kicked"].includes(status);
    const old_chat_member = chat.members.get(who.id) ?? { user, status: "left" };
    if (leaves) chat.members.delete(who.id);
    else chat.join(who, status);
    const change = { chat: chat.facts, from: OWNER, date: now(), old_chat_member, new_chat_member: { user, status } };
    if (who instanceof Bot) who.push("my_chat_member", change);
    const extra = leaves ? { left_chat_member: user } : { new_chat_members: [user] };
    this.announce(chat.add({ from: OWNER, service: true, extra }));
  }

  /** Makes a basic group a supergroup, which is returned. */
  migrate(group) {
    const chat = this.addGroup(group.title);
    chat.members = group.members;
    this.announce(group.add({ from: OWNER, service: true, extra: { migrate_to_chat_id: chat.id } }));
    this.announce(chat.add({ from: OWNER, service: true, extra: { migrate_from_chat_id: group.id } }));
    group.migratedTo = chat.id;
    return chat;
  }

  /** What bots have posted and not deleted, in one chat or in all. */
  botMessages(chat) {
    const ours = new Set([...this.bots.values()].map(({ id }) => id));
    const all = (chat ? [chat] : this.chats).flatMap(({ messages }) => messages);
    return all.filter(({ from, deleted, service }) => ours.has(from.id) && !deleted && !service);
  }
}

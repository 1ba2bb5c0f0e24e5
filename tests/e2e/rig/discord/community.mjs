// What Discord holds: servers, people, channels and messages, and the events that changes to them cause.
import { changed } from "../wait.mjs";
import { EPOCH, fail, GUEST, GUILD, INVITED, isThread, OWNER, Right, timeOf, Type } from "./basics.mjs";
import { Bot } from "./bot.mjs";
import { channelJson, guildJson, messageEvent } from "./views.mjs";

const EVERYTHING = (1n << 53n) - 1n;
const idsIn = (text, pattern) => [...new Set([...text.matchAll(pattern)].map((match) => match[1]))];

export class Community {
  bots = new Map();
  users = new Map();
  guilds = new Map();
  /** Threads and DMs too. Each has its `messages`, oldest first. */
  channels = new Map();
  webhooks = new Map();
  files = new Map();
  /** Each time that a bot's words notified a crowd: {message, whom}. */
  massPings = [];
  /** Optional observer of every message a bot posts or edits. */
  onBotMessage;
  #lastId = 0n;

  constructor() {
    this.addGuild(GUILD, "Rig Crew");
    this.addPerson(OWNER, "owner");
    this.addPerson(GUEST, "guest");
  }

  nextId() {
    const now = (BigInt(Date.now()) - EPOCH) << 22n;
    this.#lastId = now > this.#lastId ? now : this.#lastId + 1n;
    return String(this.#lastId);
  }

  /** Everyone may only look and write. Bots get their rights from their own roles. */
  addGuild(id, name) {
    const permissions = Right.view | Right.send;
    const roles = [{ id, name: "@everyone", permissions }];
    this.guilds.set(id, { id, name, owner_id: OWNER, roles, members: new Map() });
    for (const user of this.users.values()) this.join(id, user);
    return id;
  }

  addPerson(id, username, more = {}) {
    const user = { id, username, global_name: null, discriminator: "0", avatar: null, ...more };
    this.users.set(id, user);
    for (const guild of this.guilds.keys()) this.join(guild, user);
    return user;
  }

  addBot(name) {
    const bot = new Bot(this, name, this.bots.size + 1);
    this.bots.set(name, bot);
    bot.user = this.addPerson(bot.id, name, { bot: true });
    return bot;
  }

  join(guildId, user) {
    const guild = this.guilds.get(guildId);
    const roles = user.bot ? [this.addRole(user.username, INVITED, guildId, { bot_id: user.id })] : [];
    guild.members.set(user.id, { roles });
    this.botOf(user.id)?.dispatch("GUILD_CREATE", guildJson(this, guild, this.botOf(user.id)));
  }

  botOf(id) {
    return [...this.bots.values()].find((bot) => bot.id === id);
  }

  addRole(name, permissions = 0n, guildId = GUILD, tags) {
    const role = { id: this.nextId(), name, permissions, tags };
    this.guilds.get(guildId).roles.push(role);
    this.#tellGuild(guildId, "GUILD_ROLE_CREATE", { role: { ...role, permissions: String(permissions) } });
    return role.id;
  }

  /** The role that Discord made for a bot. */
  roleOf(bot, guildId = GUILD) {
    return this.guilds.get(guildId).roles.find((role) => role.tags?.bot_id === bot.id);
  }

  /** Gives a bot rights, and takes others away. */
  grant(bot, give, take = 0n) {
    const role = this.roleOf(bot);
    role.permissions = (role.permissions | give) & ~take;
    this.#tellGuild(GUILD, "GUILD_ROLE_UPDATE", { role: { ...role, permissions: String(role.permissions) } });
  }

  /** Without the members intent, no bot hears of it. */
  giveRole(user, role, guildId = GUILD) {
    this.guilds.get(guildId).members.get(user).roles.push(role);
  }

  addChannel(id, name, fields = {}) {
    const channel = { id, name, type: Type.text, guild_id: GUILD, overwrites: [], messages: [], ...fields };
    this.channels.set(id, channel);
    if (channel.guild_id) this.tellChannel(isThread(channel) ? "THREAD_CREATE" : "CHANNEL_CREATE", channel);
    return id;
  }

  /** Only these people, the bots and the server's owner can read it from now on. */
  makePrivate(id, invited) {
    const channel = this.channel(id);
    const readers = [...invited, ...[...this.bots.values()].map((bot) => bot.id)];
    channel.overwrites = [
      { id: channel.guild_id, type: 0, allow: 0n, deny: Right.view },
      ...readers.map((user) => ({ id: user, type: 1, allow: Right.view, deny: 0n })),
    ];
    this.tellChannel("CHANNEL_UPDATE", channel);
  }

  /** The id of the DM between a person and a bot. */
  directWith(user, bot = this.bots.values().next().value) {
    const known = [...this.channels.values()].find((one) => one.user === user && one.bot === bot.id);
    const fields = { type: Type.direct, guild_id: undefined, user, bot: bot.id };
    return known?.id ?? this.addChannel(this.nextId(), undefined, fields);
  }

  /** Starts a thread: on the message with this `id`, or standing alone. */
  addThread(parentId, name, { id = this.nextId(), owner_id = OWNER, ...fields } = {}) {
    const parent = this.channel(parentId);
    const place = { type: Type.thread, guild_id: parent.guild_id, parent_id: parentId };
    this.addChannel(id, name, { ...place, owner_id, members: [owner_id], ...fields });
    const author = this.users.get(owner_id);
    const message_reference = { channel_id: parentId, message_id: id };
    if (parent.messages.some((m) => m.id === id)) this.publish(id, { author, type: 21, message_reference });
    else if (parent.type === Type.text && !fields.type) this.publish(parentId, { author, type: 18, content: name });
    return id;
  }

  /** A person starts a post in a forum. Its first message has the thread's id. */
  startPost(forum, name, content, user = OWNER) {
    const id = this.addThread(forum, name, { owner_id: user });
    return this.say(id, content, { id, user });
  }

  archive(id, { locked = false, archived = true } = {}) {
    const archived_at = timeOf(this.nextId());
    this.tellChannel("THREAD_UPDATE", Object.assign(this.channel(id), { archived, locked, archived_at }));
  }

  removeChannel(id) {
    const channel = this.channel(id);
    this.tellChannel(isThread(channel) ? "THREAD_DELETE" : "CHANNEL_DELETE", channel);
    this.channels.delete(id);
  }

  /** A person posts; `extra` takes user, replyTo (a message), attachments, flags and so on. */
  say(channelId, content, { user = this.channel(channelId).user ?? OWNER, replyTo, ...extra } = {}) {
    const reply = replyTo && { type: 19, message_reference: { channel_id: channelId, message_id: replyTo.id } };
    const message = this.publish(channelId, { author: this.users.get(user), content, ...reply, ...extra });
    if (/https?:\/\//.test(content)) this.edit(message, { embeds: [{ type: "link", title: "A preview" }] });
    return message;
  }

  /** A person answers in the thread of `root`, which they start if need be. */
  sayUnder(root, content, extra) {
    if (!this.channels.has(root.id)) this.addThread(root.channel_id, "thread", { id: root.id });
    return this.say(root.id, content, extra);
  }

  /** A file for a message's `attachments`. */
  attach(filename, content_type, bytes, more = {}) {
    const id = this.nextId();
    this.files.set(id, { bytes: Buffer.from(bytes), content_type, signature: 0 });
    return { id, filename, content_type, size: Buffer.byteLength(bytes), ...more };
  }

  /** `allowed` is the request's allowed_mentions. */
  publish(channelId, fields, allowed) {
    const channel = this.channel(channelId);
    if (channel.archived) this.archive(channelId, { archived: false });
    const message = { id: this.nextId(), channel_id: channelId, type: 0, content: "", flags: 0, ...fields };
    channel.messages.push(message);
    channel.last_message_id = message.id;
    this.#written(message, "MESSAGE_CREATE", allowed);
    return message;
  }

  /** Changes a message, as a link's preview does. */
  edit({ channel_id, id }, changes, allowed) {
    const message = Object.assign(this.message(channel_id, id), changes);
    this.#written(message, "MESSAGE_UPDATE", allowed);
    return message;
  }

  /** Its author edits a message. */
  reword(message, content) {
    return this.edit(message, { content, edited_timestamp: new Date().toISOString() });
  }

  /** One message, or several as a moderator's purge. */
  remove(...messages) {
    const channel = this.channel(messages[0].channel_id);
    const ids = messages.map(({ id }) => id);
    channel.messages = channel.messages.filter(({ id }) => !ids.includes(id));
    const [name, which] = ids.length > 1 ? ["MESSAGE_DELETE_BULK", { ids }] : ["MESSAGE_DELETE", { id: ids[0] }];
    this.#tell(channel, name, () => ({ ...which, channel_id: channel.id, guild_id: channel.guild_id }));
  }

  channel(id) {
    return this.channels.get(id) ?? fail(10003);
  }

  message(channelId, id) {
    return this.channel(channelId).messages.findLast((message) => message.id === id) ?? fail(10008);
  }

  /** What our bots have said in a channel or a thread, oldest first. */
  botMessages(channelId) {
    const messages = this.channels.get(channelId)?.messages ?? [];
    return messages.filter((m) => [0, 19, 20].includes(m.type) && (this.botOf(m.author.id) || m.application_id));
  }

  /** What a user may do in a channel: their roles, then its overwrites for everyone, for roles and for them. */
  rights(user, channel) {
    if (!channel.guild_id) return [channel.user, channel.bot].includes(user) ? INVITED : 0n;
    if (channel.type === Type.privateThread && !channel.members.includes(user)) return 0n;
    if (isThread(channel)) return this.rights(user, this.channel(channel.parent_id));
    const guild = this.guilds.get(channel.guild_id);
    const held = guild.members.get(user)?.roles;
    if (!held) return 0n;
    const union = (list, key) => list.reduce((all, one) => all | one[key], 0n);
    const roles = guild.roles.filter(({ id }) => id === guild.id || held.includes(id));
    let rights = union(roles, "permissions");
    if (user === guild.owner_id || rights & Right.administrator) return EVERYTHING;
    for (const ids of [[guild.id], held, [user]]) {
      const layer = channel.overwrites.filter(({ id }) => ids.includes(id));
      rights = (rights & ~union(layer, "deny")) | union(layer, "allow");
    }
    return rights & Right.view ? rights : 0n;
  }

  /** Bots are told of every channel, but only of the threads that they can see. */
  tellChannel(name, channel) {
    if (isThread(channel)) this.#tell(channel, name, () => channelJson(this, channel));
    else this.#tellGuild(channel.guild_id, name, channelJson(this, channel));
  }

  #tellGuild(guild_id, name, data) {
    for (const bot of this.bots.values())
      if (this.guilds.get(guild_id).members.has(bot.id)) bot.dispatch(name, { guild_id, ...data });
  }

  #tell(channel, name, dataFor) {
    for (const bot of this.bots.values()) if (this.rights(bot.id, channel)) bot.dispatch(name, dataFor(bot));
    changed();
  }

  #written(message, name, allowed = { parse: ["everyone", "roles", "users"], replied_user: true }) {
    const permitted = (kind) => (id) => allowed.parse?.includes(kind) || allowed[kind]?.includes(id);
    const channel = this.channel(message.channel_id);
    const replied = message.type === 19 && channel.messages.find((m) => m.id === message.message_reference.message_id);
    const users = idsIn(message.content, /<@!?(\d+)>/g).filter(permitted("users"));
    if (replied && allowed.replied_user) users.push(replied.author.id);
    message.mentions = [...new Set(users)].flatMap((id) => this.users.get(id) ?? []);
    message.mention_roles = idsIn(message.content, /<@&(\d+)>/g).filter(permitted("roles"));
    message.mention_everyone = /@(everyone|here)/.test(message.content) && Boolean(permitted("everyone")());
    if (message.author.bot) {
      const whom = message.mention_everyone ? "everyone" : message.mention_roles[0];
      if (whom) this.massPings.push({ message, whom });
      this.onBotMessage?.(message);
    }
    this.#tell(channel, name, (bot) => messageEvent(this, message, bot, name));
  }
}

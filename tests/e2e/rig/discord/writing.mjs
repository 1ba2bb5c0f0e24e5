// The REST calls that post and change things. Each takes the simulator, the bot, the request, and the ids in its path.
import { randomUUID } from "node:crypto";
import { AppFlag, check, fail, isThread, Right, timeOf, Type } from "./basics.mjs";
import { applicationJson, guildFor, reach } from "./reading.mjs";
import { channelJson, messageJson } from "./views.mjs";

const MOST_FILE_BYTES = 10 << 20;
const fits = (text, most) => typeof text === "string" && text.trim().length > 0 && text.length <= most;
const isHookName = (name) => fits(name, 80) && !/discord|clyde/i.test(name);

/** The fields of a message that a request sets. Lengths are in UTF-16 units, and invisible characters are stripped. */
export function contentOf(discord, { body, files = [] }) {
  const { content, components, embeds, flags, allowed_mentions: allowed } = body;
  check((content?.length ?? 0) <= 2000, "content");
  check((allowed?.users?.length ?? 0) <= 100 && (allowed?.users ?? []).every((id) => /^\d+$/.test(id)), "users");
  check(!(allowed?.parse?.includes("users") && allowed.users?.length), "allowed_mentions");
  const rows = (components ?? []).filter(({ type }) => type === 1).map((row) => row.components);
  const buttons = rows.flat().filter(({ type, url }) => type === 2 && !url);
  check(rows.length <= 5 && rows.every((row) => row.length >= 1 && row.length <= 5), "components");
  check(new Set(buttons.map((button) => button.custom_id)).size === buttons.length, "custom_id");
  for (const button of buttons) check(fits(button.custom_id, 100) && fits(button.label, 80), "components");
  if (files.some(({ bytes }) => bytes.length > MOST_FILE_BYTES)) fail(40005);
  const attach = ({ name, type, bytes }) => discord.attach(name.replaceAll(" ", "_"), type, bytes);
  const attachments = files.length ? files.map(attach) : undefined;
  const fields = { content: content?.replace(/[\u200b\u202e]/g, "").trim(), components, embeds, flags, attachments };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined && value !== null));
}

function publish(discord, channel, request, fields) {
  const message = { ...contentOf(discord, request), ...fields };
  if (!(message.content || message.attachments || message.embeds?.length || message.components?.length)) fail(50006);
  if (channel.locked) fail(160005);
  if ([Type.forum, Type.category].includes(channel.type)) fail(50008);
  return discord.publish(channel.id, message, request.body.allowed_mentions);
}

function post(discord, bot, request, id) {
  const { nonce, enforce_nonce, message_reference: reference } = request.body;
  const right = isThread(discord.channel(id)) ? Right.sendInThreads : Right.send;
  const channel = reach(discord, bot, id, right | (request.files?.length ? Right.attach : 0n));
  check(String(nonce ?? "").length <= 25, "nonce");
  if (discord.closedToBots.includes(channel.user)) fail(50007);
  const first = enforce_nonce && discord.nonces.get(`${bot.id} ${nonce}`);
  if (first && Date.now() - timeOf(first.id) < discord.nonceMs) return { ...messageJson(discord, first, bot), nonce };

  const replies = reference && channel.messages.some((message) => message.id === reference.message_id);
  if (reference && !(discord.rights(bot.id, channel) & Right.history)) fail(160002);
  check(!reference || replies || reference.fail_if_not_exists === false, "message_reference");
  const reply = replies && { type: 19, message_reference: { channel_id: id, message_id: reference.message_id } };
  const message = publish(discord, channel, request, { author: bot.user, nonce, ...reply });
  if (nonce) discord.nonces.set(`${bot.id} ${nonce}`, message);
  return { ...messageJson(discord, message, bot), nonce };
}

export function change(discord, bot, request, message, author) {
  if (message.author.id !== author) fail(50005);
  if (discord.channel(message.channel_id).archived) fail(50083);
  const changes = { ...contentOf(discord, request), edited_timestamp: new Date().toISOString() };
  return messageJson(discord, discord.edit(message, changes, request.body.allowed_mentions), bot);
}

function remove(discord, message, author) {
  if (message.author.id !== author) fail(50013);
  if (discord.channel(message.channel_id).archived) fail(50083);
  discord.remove(message);
}

function startThread(discord, bot, { body }, parent, id) {
  const [name, auto_archive_duration] = [body.name, body.auto_archive_duration ?? 1440];
  check(fits(name, 100), "name");
  check([60, 1440, 4320, 10080].includes(auto_archive_duration), "auto_archive_duration");
  if (discord.channels.has(id)) fail(160004);
  return discord.channel(discord.addThread(parent.id, name, { id, owner_id: bot.id, auto_archive_duration }));
}

function threadOnMessage(discord, bot, request, id, message) {
  if (discord.channel(id).type !== Type.text) fail(50024);
  const parent = reach(discord, bot, id, Right.createThreads);
  return channelJson(discord, startThread(discord, bot, request, parent, discord.message(id, message).id));
}

function threadAlone(discord, bot, request, id) {
  const isForum = discord.channel(id).type === Type.forum;
  const parent = reach(discord, bot, id, isForum ? Right.send : Right.createThreads);
  if (!isForum) return channelJson(discord, startThread(discord, bot, request, parent));
  check(request.body.message, "message");
  if (parent.flags & 16 && !request.body.applied_tags?.length) fail(40067);
  const first = { ...request, body: request.body.message };
  contentOf(discord, first);
  const thread = startThread(discord, bot, request, parent);
  thread.applied_tags = request.body.applied_tags;
  const message = publish(discord, thread, first, { id: thread.id, author: bot.user });
  return { ...channelJson(discord, thread), message: messageJson(discord, message, bot) };
}

const reacting = (adds) => (discord, bot, request, id, messageId, emoji) => {
  const message = discord.message(reach(discord, bot, id, Right.react | Right.history).id, messageId);
  if (!/^\p{Extended_Pictographic}|^\w+:\d+$/u.test(emoji)) fail(10014);
  message.reactions = [...(message.reactions ?? []).filter((one) => one !== emoji), ...(adds ? [emoji] : [])];
};

function addWebhook(discord, bot, { body }, id) {
  if (![Type.text, Type.forum].includes(reach(discord, bot, id, Right.webhooks).type)) fail(50024);
  check(isHookName(body.name), "name");
  if ([...discord.webhooks.values()].filter((hook) => hook.channel_id === id).length >= 15) fail(30007);
  const hook = { id: discord.nextId(), type: 1, channel_id: id, name: body.name, application_id: bot.appId };
  discord.webhooks.set(hook.id, Object.assign(hook, { token: `rig-webhook-secret-${randomUUID()}`, user: bot.user }));
  return hook;
}

/** Gives `act` the hook's own bot, the hook, and the channel or thread that the request is for. */
const byWebhook = (act) => (discord, _, request, id, token, messageId) => {
  const hook = discord.webhooks.get(id);
  if (hook?.token !== token) fail(10015);
  const channel = discord.channel(request.query.thread_id ?? hook.channel_id);
  if (![channel.id, channel.parent_id].includes(hook.channel_id)) fail(10003);
  return act(discord, discord.botOf(hook.user.id), request, hook, channel, messageId);
};

function execute(discord, bot, request, { id, name, application_id }, channel) {
  const { username = name } = request.body;
  check(isHookName(username), "username");
  const author = { id, username, discriminator: "0000", avatar: null, bot: true };
  const message = publish(discord, channel, request, { author, webhook_id: id, application_id });
  return request.query.wait === "true" ? messageJson(discord, message, bot) : undefined;
}

function addCommand(discord, bot, command) {
  for (const { name, description = "", type = 1 } of [command, ...(command.options ?? [])])
    check(/^[-_\p{Ll}\p{Lo}\p{N}]{1,32}$/u.test(name) && (type === 4 || fits(description, 100)), "name");
  const stored = { type: 1, ...command, id: discord.nextId(), application_id: bot.appId, version: "1" };
  bot.commands = [...bot.commands.filter(({ name }) => name !== command.name), stored];
  return stored;
}

const messageIn = (discord, bot, id, message) => discord.message(reach(discord, bot, id).id, message);

export const writingRoutes = {
  "POST /channels/:id/messages": post,
  "PATCH /channels/:id/messages/:id": (discord, bot, request, ...ids) =>
    change(discord, bot, request, messageIn(discord, bot, ...ids), bot.id),
  "DELETE /channels/:id/messages/:id": (discord, bot, request, ...ids) =>
    remove(discord, messageIn(discord, bot, ...ids), bot.id),
  "POST /channels/:id/messages/:id/threads": threadOnMessage,
  "POST /channels/:id/threads": threadAlone,
  "PATCH /channels/:id": (discord, bot, { body }, id) => {
    const thread = reach(discord, bot, id, Right.sendInThreads);
    if (!isThread(thread) || thread.locked) fail(50013);
    discord.archive(id, { archived: body.archived ?? false });
    return channelJson(discord, thread);
  },
  "POST /channels/:id/typing": (discord, bot, request, id) => void reach(discord, bot, id),
  "PUT /channels/:id/messages/:id/reactions/:text/@me": reacting(true),
  "DELETE /channels/:id/messages/:id/reactions/:text/@me": reacting(false),
  "POST /users/@me/channels": (discord, bot, { body }) => {
    if (!discord.users.has(body.recipient_id)) fail(10013);
    return channelJson(discord, discord.channel(discord.directWith(body.recipient_id, bot)));
  },
  "POST /guilds/:id/channels": (discord, bot, { body }, id) => {
    if (!(discord.roleOf(bot, guildFor(bot, id).id).permissions & Right.manageChannels)) fail(50013);
    check(fits(body.name, 100), "name");
    const made = discord.addChannel(discord.nextId(), body.name, { guild_id: id, type: body.type ?? Type.text });
    return channelJson(discord, discord.channel(made));
  },
  "POST /channels/:id/webhooks": addWebhook,
  "POST /webhooks/:id/:text": byWebhook(execute),
  "PATCH /webhooks/:id/:text/messages/:id": byWebhook((discord, bot, request, hook, channel, id) =>
    change(discord, bot, request, discord.message(channel.id, id), hook.id),
  ),
  "DELETE /webhooks/:id/:text/messages/:id": byWebhook((discord, bot, request, hook, channel, id) =>
    remove(discord, discord.message(channel.id, id), hook.id),
  ),
  "PATCH /applications/@me": (discord, bot, { body }) => {
    bot.flags = (body.flags ?? bot.flags) & (AppFlag.content | AppFlag.members | AppFlag.presences);
    return applicationJson(discord, bot);
  },
  "PUT /applications/:id/commands": (discord, bot, { body }, id) => {
    if (id !== bot.appId) fail(50001);
    check(body.length <= 100 && new Set(body.map(({ name }) => name)).size === body.length, "commands");
    bot.commands = [];
    return body.map((command) => addCommand(discord, bot, command));
  },
  "POST /applications/:id/commands": (discord, bot, { body }) => addCommand(discord, bot, body),
};

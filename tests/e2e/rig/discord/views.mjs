// How what Discord holds looks on the wire.
import { AppFlag, Intent, isThread, timeOf, Type } from "./basics.mjs";

const JOINED = "2026-01-01T00:00:00.000000+00:00";
export const timestamp = (time) => new Date(time).toISOString().replace("Z", "000+00:00");

export const roleJson = (role, position) => ({
  ...role,
  permissions: String(role.permissions),
  managed: Boolean(role.tags),
  mentionable: true,
  hoist: false,
  color: 0,
  colors: { primary_color: 0, secondary_color: null, tertiary_color: null },
  flags: 0,
  position,
});

export function memberJson(discord, guildId, user) {
  const member = discord.guilds.get(guildId)?.members.get(user);
  return member && { ...member, user: discord.users.get(user), joined_at: JOINED, deaf: false, mute: false, flags: 0 };
}

export function channelJson(discord, channel) {
  const { id, type, name, guild_id, parent_id = null, last_message_id = null, flags = 0 } = channel;
  if (type === Type.direct) return { id, type, last_message_id, flags, recipients: [discord.users.get(channel.user)] };
  const common = { id, type, name, guild_id, parent_id, last_message_id, flags };
  if (isThread(channel)) {
    const { archived = false, locked = false, auto_archive_duration = 1440, archived_at = timeOf(id) } = channel;
    const thread_metadata = { archived, locked, auto_archive_duration, archive_timestamp: timestamp(archived_at) };
    const message_count = channel.messages.filter((m) => m.type !== 21 && m.id !== id).length;
    return { ...common, owner_id: channel.owner_id, thread_metadata, message_count };
  }
  const permission_overwrites = channel.overwrites.map((o) => ({ ...o, allow: String(o.allow), deny: String(o.deny) }));
  const forum = type === Type.forum && { available_tags: channel.available_tags ?? [] };
  return { ...common, position: 0, permission_overwrites, ...forum };
}

export const channelsOf = (discord, guild) =>
  [...discord.channels.values()].filter((channel) => channel.guild_id === guild.id && !isThread(channel));

export const threadsOf = (discord, guild, bot) =>
  [...discord.channels.values()].filter((c) => c.guild_id === guild.id && isThread(c) && discord.rights(bot.id, c));

/** As REST has it. */
export function guildBasics({ id, name, owner_id, roles }) {
  return { id, name, owner_id, roles: roles.map(roleJson), icon: null, emojis: [], stickers: [], features: [] };
}

/** As the gateway has it. Of the members, a bot is sent only itself. */
export function guildJson(discord, guild, bot) {
  const json = (channel) => channelJson(discord, channel);
  return {
    ...guildBasics(guild),
    joined_at: JOINED,
    unavailable: false,
    member_count: guild.members.size,
    members: [memberJson(discord, guild.id, bot.id)],
    channels: channelsOf(discord, guild).map((channel) => ({ ...json(channel), guild_id: undefined })),
    threads: threadsOf(discord, guild, bot)
      .filter((thread) => !thread.archived)
      .map(json),
    presences: [],
    voice_states: [],
  };
}

/** As history has it: with no nonce, server or member. Without the right to read content, most of it is empty. */
export function messageJson(discord, message, bot, reads = bot.flags & AppFlag.content, nested = false) {
  const { nonce, reactions, attachments = [], ...fields } = message;
  const channel = discord.channel(message.channel_id);
  const signed = (file) => {
    const name = encodeURIComponent(file.filename);
    const url = `${discord.origin}/attachments/${channel.id}/${file.id}/${name}?hm=${discord.files.get(file.id).signature}`;
    return { ...file, url, proxy_url: url };
  };
  const json = { timestamp: timestamp(timeOf(message.id)), edited_timestamp: null, tts: false, pinned: false };
  Object.assign(json, { embeds: [], components: [], ...fields, attachments: attachments.map(signed) });
  if (message.message_snapshots) {
    json.message_snapshots = message.message_snapshots.map(({ message: copy }) => ({
      message: { type: 0, embeds: [], ...copy, attachments: (copy.attachments ?? []).map(signed) },
    }));
  }
  if (!nested && [19, 21].includes(message.type)) {
    const { channel_id, message_id } = message.message_reference;
    const original = discord.channels.get(channel_id)?.messages.find(({ id }) => id === message_id);
    json.referenced_message = original ? messageJson(discord, original, bot, reads, true) : null;
  }
  const thread = message.id !== channel.id && discord.channels.get(message.id);
  if (thread) Object.assign(json, { thread: channelJson(discord, thread), flags: json.flags | 32 });
  const concerns = !channel.guild_id || [message.author, ...message.mentions].some(({ id }) => id === bot.id);
  return reads || concerns ? json : { ...json, content: "", embeds: [], attachments: [], components: [] };
}

/** As the gateway has it. */
export function messageEvent(discord, message, bot, name) {
  const { guild_id, type } = discord.channel(message.channel_id);
  const member = memberJson(discord, guild_id, message.author.id);
  return {
    ...messageJson(discord, message, bot, bot.intents & Intent.content),
    guild_id,
    channel_type: type,
    member: member && { ...member, user: undefined },
    nonce: name === "MESSAGE_CREATE" ? message.nonce : undefined,
  };
}

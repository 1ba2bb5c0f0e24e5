// The REST calls that change nothing. Each takes the simulator, the bot, the request, and the ids in its path.
import { AppFlag, check, fail, Right, Type } from "./basics.mjs";
import { channelJson, channelsOf, guildBasics, memberJson, messageJson, roleJson, threadsOf } from "./views.mjs";

/** The channel, if the bot can see it and has these rights there. */
export function reach(discord, bot, id, needed = 0n) {
  const channel = discord.channel(id);
  const rights = discord.rights(bot.id, channel) || fail(50001);
  return (rights & needed) === needed ? channel : fail(50013);
}

export const guildFor = (bot, id) => bot.guilds.find((guild) => guild.id === id) ?? fail(10004);

export const applicationJson = (discord, bot) => ({
  id: bot.appId,
  name: bot.name,
  flags: bot.flags,
  bot: bot.user,
  owner: discord.users.get(discord.guilds.values().next().value.owner_id),
});

function limitOf(query, usual, most) {
  const limit = Number(query.limit ?? usual);
  check(limit >= 1 && limit <= most, "limit");
  return limit;
}

/** With `after` it gives the newest of what follows, so a client that pages forwards misses messages. */
function history(discord, bot, { query }, id) {
  const channel = reach(discord, bot, id);
  const limit = limitOf(query, 50, 100);
  for (const key of ["before", "after"]) check(/^\d*$/.test(query[key] ?? ""), key);
  if (!(discord.rights(bot.id, channel) & Right.history)) return [];
  const fits = ({ id }) =>
    query.before ? BigInt(id) < BigInt(query.before) : !query.after || BigInt(id) > BigInt(query.after);
  const page = channel.messages.filter(fits).slice(-limit);
  return page.reverse().map((message) => messageJson(discord, message, bot));
}

const archivedThreads = (type) => (discord, bot, request, id) => {
  const parent = reach(discord, bot, id, Right.history);
  if (![Type.text, Type.forum].includes(parent.type)) fail(50024);
  const before = request.query.before ? Date.parse(request.query.before) : Infinity;
  const all = threadsOf(discord, { id: parent.guild_id }, bot)
    .filter((one) => one.parent_id === id && one.type === type && one.archived && one.archived_at < before)
    .sort((a, b) => b.archived_at - a.archived_at);
  const threads = all.slice(0, limitOf(request.query, 50, 100)).map((thread) => channelJson(discord, thread));
  return { threads, members: [], has_more: all.length > threads.length };
};

function members(discord, bot, { query }, id) {
  const ids = [...guildFor(bot, id).members.keys()].sort();
  if (!(bot.flags & AppFlag.members)) fail(50001);
  const page = ids.filter((user) => BigInt(user) > BigInt(query.after ?? 0)).slice(0, limitOf(query, 1, 1000));
  return page.map((user) => memberJson(discord, id, user));
}

export const readingRoutes = {
  "GET /gateway/bot": (discord, bot) => ({
    url: discord.gatewayUrl,
    shards: 1,
    session_start_limit: { total: 1000, remaining: bot.remaining, reset_after: 3_600_000, max_concurrency: 1 },
  }),
  "GET /users/@me": (discord, bot) => bot.user,
  "GET /users/@me/channels": () => [],
  "GET /users/@me/guilds": (discord, bot, { query }) =>
    bot.guilds.filter(({ id }) => BigInt(id) > BigInt(query.after ?? 0)).map(({ id, name }) => ({ id, name })),
  "GET /users/:id": (discord, bot, request, id) => discord.users.get(id) ?? fail(10013),
  "GET /applications/@me": applicationJson,
  "GET /oauth2/applications/@me": applicationJson,
  "GET /applications/:id/commands": (discord, bot) => bot.commands,
  "GET /guilds/:id": (discord, bot, request, id) => guildBasics(guildFor(bot, id)),
  "GET /guilds/:id/roles": (discord, bot, request, id) => guildFor(bot, id).roles.map(roleJson),
  "GET /guilds/:id/channels": (discord, bot, request, id) =>
    channelsOf(discord, guildFor(bot, id)).map((channel) => channelJson(discord, channel)),
  "GET /guilds/:id/members": members,
  "GET /guilds/:id/members/:id": (discord, bot, request, id, user) =>
    memberJson(discord, guildFor(bot, id).id, user) ?? fail(10007),
  "GET /guilds/:id/threads/active": (discord, bot, request, id) => ({
    threads: threadsOf(discord, guildFor(bot, id), bot)
      .filter((thread) => !thread.archived)
      .map((thread) => channelJson(discord, thread)),
    members: [],
  }),
  "GET /channels/:id": (discord, bot, request, id) => channelJson(discord, reach(discord, bot, id)),
  "GET /channels/:id/messages": history,
  "GET /channels/:id/messages/:id": (discord, bot, request, id, message) =>
    messageJson(discord, discord.message(reach(discord, bot, id, Right.history).id, message), bot),
  "GET /channels/:id/threads/archived/public": archivedThreads(Type.thread),
  "GET /channels/:id/users/@me/threads/archived/private": archivedThreads(Type.privateThread),
  "GET /channels/:id/webhooks": (discord, bot, request, id) => {
    reach(discord, bot, id, Right.webhooks);
    const hooks = [...discord.webhooks.values()].filter((hook) => hook.channel_id === id);
    return hooks.map((hook) => (hook.application_id === bot.appId ? hook : { ...hook, token: undefined }));
  },
};

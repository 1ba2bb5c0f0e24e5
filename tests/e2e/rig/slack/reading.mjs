// The Web API methods that only read. Each is (slack, app, args) => the answer's fields.
import { fail, isDirect, ORGANISATION, TEAM } from "./basics.mjs";

const truthy = (value) => [true, "true", "1", 1].includes(value);

function page(slack, key, items, { cursor, limit }, show) {
  const from = Number(cursor || 0);
  const to = from + Math.min(Number(limit || slack.pageSize), slack.pageSize);
  const more = to < items.length;
  return {
    [key]: items.slice(from, to).map(show),
    has_more: more,
    response_metadata: { next_cursor: more ? String(to) : "" },
  };
}

function inRange({ ts }, { oldest, latest, inclusive }) {
  if (truthy(inclusive) && (ts === oldest || ts === latest)) return true;
  return (!oldest || Number(ts) > Number(oldest)) && (!latest || Number(ts) < Number(latest));
}

/** A stored message as history returns it: no channel, thread summary on parents, metadata only on request. */
function listed({ replies: threads }, { channel, metadata, ...message }, args) {
  const replies = threads.get(message.ts);
  const summary = replies?.length && {
    thread_ts: message.ts,
    reply_count: replies.length,
    latest_reply: replies.at(-1).ts,
  };
  const shown = truthy(args.include_all_metadata) ? metadata : metadata && { event_type: metadata.event_type };
  return { ...message, ...summary, metadata: shown };
}

function describeChannel({ id, name, user, joined = true, isPrivate = false, archived = false }) {
  if (isDirect(id)) return { id, is_im: true, user };
  return {
    id,
    name,
    is_channel: true,
    is_im: false,
    is_mpim: false,
    is_private: isPrivate,
    is_member: joined,
    is_archived: archived,
    topic: { value: "" },
    purpose: { value: "" },
  };
}

function listChannels(slack, app, args) {
  const types = (args.types ?? "public_channel").split(",");
  if (slack.teams && !slack.teams.includes(args.team_id))
    fail(args.team_id ? "team_access_not_granted" : "missing_argument");
  const wanted = [...slack.channels.values()].filter(({ id, isPrivate, team = TEAM }) =>
    isDirect(id)
      ? types.includes("im")
      : types.includes(isPrivate ? "private_channel" : "public_channel") && team === (args.team_id || TEAM),
  );
  return page(slack, "channels", wanted, args, describeChannel);
}

const userIds = (slack, people = slack.people) => [...people, ...[...slack.apps.values()].map((app) => app.userId)];

function describeUser(slack, id) {
  const name = id.toLowerCase();
  return {
    id,
    team_id: TEAM,
    name,
    real_name: name,
    is_bot: id.startsWith("U0BOT"),
    is_restricted: slack.restricted.includes(id),
    is_owner: id === slack.admins[0],
    is_admin: slack.admins.includes(id),
    tz: slack.zones[id],
    profile: { display_name: name, real_name: name },
  };
}

export const readingMethods = {
  "auth.test": (slack, app) => ({
    url: "https://rig.slack.com/",
    team: "Rig",
    user: app.name,
    team_id: slack.teams ? ORGANISATION : TEAM,
    user_id: app.userId,
    bot_id: app.botId,
    is_enterprise_install: Boolean(slack.teams),
  }),
  "auth.teams.list": (slack, app, args) => page(slack, "teams", slack.teams ?? [TEAM], args, (id) => ({ id })),
  "conversations.info": (slack, app, args) => ({ channel: describeChannel(slack.channel(args.channel)) }),
  "conversations.list": listChannels,
  "users.conversations": listChannels,
  "conversations.members": (slack, app, args) =>
    page(slack, "members", userIds(slack, slack.readersOf(args.channel)), args, (id) => id),
  "conversations.history"(slack, app, args) {
    const channel = slack.channel(args.channel);
    const roots = channel.messages.filter(
      (m) => (!m.thread_ts || m.subtype === "thread_broadcast") && inRange(m, args),
    );
    return page(slack, "messages", roots.reverse(), args, (m) => listed(channel, m, args));
  },
  "conversations.replies"(slack, app, args) {
    const channel = slack.channel(args.channel);
    const root = channel.byTs.get(args.ts) ?? fail("thread_not_found");
    const replies = (channel.replies.get(root.ts) ?? []).filter((m) => inRange(m, args));
    return page(slack, "messages", [root, ...replies], args, (m) => listed(channel, m, args));
  },
  "users.info": (slack, app, { user }) =>
    userIds(slack).includes(user) ? { user: describeUser(slack, user) } : fail("user_not_found"),
  "users.list": (slack, app, args) => page(slack, "members", userIds(slack), args, (id) => describeUser(slack, id)),
  "bots.info"(slack, app, args) {
    const bot = [...slack.apps.values()].find((a) => a.botId === args.bot) ?? fail("bot_not_found");
    return { bot: { id: bot.botId, name: bot.name, app_id: bot.appId, user_id: bot.userId } };
  },
};

// Discord's numbers, and the ids of the simulated server's people.
export const GUILD = "1100000000000000001";
export const OWNER = "1200000000000000001";
export const GUEST = "1200000000000000002";

export const EPOCH = 1420070400000n;
export const timeOf = (id) => Number((BigInt(id) >> 22n) + EPOCH);

export const Type = { text: 0, direct: 1, voice: 2, category: 4, thread: 11, privateThread: 12, forum: 15 };
export const isThread = ({ type }) => type === Type.thread || type === Type.privateThread;

const bits = (places) => Object.fromEntries(Object.entries(places).map(([name, place]) => [name, 1n << BigInt(place)]));
export const Right = bits({
  administrator: 3,
  manageChannels: 4,
  react: 6,
  view: 10,
  send: 11,
  embed: 14,
  attach: 15,
  history: 16,
  mentionEveryone: 17,
  webhooks: 29,
  createThreads: 35,
  sendInThreads: 38,
});
/** What the usual invitation grants, and the right to ping everyone, which OpenCrew's guide adds. */
export const INVITED = 309237763136n | Right.mentionEveryone;

export const Intent = {
  guilds: 1,
  members: 1 << 1,
  presences: 1 << 8,
  guildMessages: 1 << 9,
  directMessages: 1 << 12,
  content: 1 << 15,
};
/** The application's flags that allow the privileged intents. */
export const AppFlag = { presences: 1 << 13, members: 1 << 15, content: 1 << 19 };

const ERRORS = {
  0: [404, "404: Not Found"],
  10003: [404, "Unknown Channel"],
  10004: [404, "Unknown Guild"],
  10007: [404, "Unknown Member"],
  10008: [404, "Unknown Message"],
  10013: [404, "Unknown User"],
  10014: [400, "Unknown Emoji"],
  10015: [404, "Unknown Webhook"],
  10062: [404, "Unknown interaction"],
  30007: [400, "Maximum number of webhooks reached (15)"],
  40005: [413, "Request entity too large"],
  40060: [400, "Interaction has already been acknowledged."],
  40067: [400, "A tag is required to create a forum post in this channel"],
  50001: [403, "Missing Access"],
  50005: [403, "Cannot edit a message authored by another user"],
  50006: [400, "Cannot send an empty message"],
  50007: [403, "Cannot send messages to this user"],
  50008: [400, "Cannot send messages in a non-text channel"],
  50013: [403, "Missing Permissions"],
  50024: [400, "Cannot execute action on this channel type"],
  50035: [400, "Invalid Form Body"],
  50083: [400, "Thread is archived"],
  50109: [400, "The request body contains invalid JSON."],
  160002: [400, "Cannot reply without permission to read message history"],
  160004: [400, "A thread has already been created for this message"],
  160005: [403, "Thread is locked"],
  200000: [400, "Message was blocked by automatic moderation"],
};

export class DiscordError extends Error {
  constructor(code, field) {
    const [status, message] = ERRORS[code];
    super(message);
    const errors = field && { [field]: { _errors: [{ code: "BASE_TYPE_INVALID", message: `${field} is invalid` }] } };
    Object.assign(this, { status, body: { code, message, errors } });
  }
}

export function fail(code, field) {
  throw new DiscordError(code, field);
}

/** Refuses the request as malformed unless `holds`. */
export const check = (holds, field) => holds || fail(50035, field);

// Discord, as the contract suite and the chaos run see a platform. See ../chat.mjs.
import { GUEST, GUILD, OWNER } from "./basics.mjs";
import { buttonsOf, click } from "./interactions.mjs";
import { Discord } from "./server.mjs";

const FAULTS = { throttle: { retryAfter: 0.7 }, error: { status: 503 }, lost: "reset-after" };
const KINDS = {
  "POST /channels/:id/messages": "send",
  "POST /webhooks/:id/:text": "send",
  "PATCH /channels/:id/messages/:id": "edit",
  "PATCH /webhooks/:id/:text/messages/:id": "edit",
};

export default class DiscordVenue {
  name = "discord";
  can = { history: true, deletions: true, limit: 2000, exactlyOnce: true };
  owner = OWNER;
  guest = GUEST;
  bots = [];
  /** Events are not acknowledged. */
  settled = true;
  fault;
  #drops = 0;

  static async start() {
    const discord = await Discord.start();
    const venue = Object.assign(new DiscordVenue(), { discord });
    // Short, so that the gateway is never held back for longer than a scenario waits to see it quiet.
    discord.rate.windowMs = 300;
    discord.fault = ({ route }) => FAULTS[venue.fault?.(KINDS[route] ?? "other")];
    venue.addBot("default");
    return venue;
  }

  stop() {
    this.discord.close();
  }

  get simulator() {
    return this.discord;
  }

  get env() {
    return { DISCORD_API_URL: this.discord.url };
  }

  get calls() {
    return this.discord.calls;
  }

  /** Every other time, the first included, the sessions go too, and nothing is replayed. */
  drop() {
    const expires = this.#drops++ % 2 === 0;
    this.bots.forEach(({ app }) => (expires ? app.expire() : app.reset()));
  }

  addBot(account) {
    const app = this.discord.addBot(account);
    for (const { id, people } of this.discord.channels.values()) if (people) this.discord.makePrivate(id, people);
    this.bots.push({
      account,
      app,
      mention: app.mention,
      secrets: [app.token],
      get connects() {
        return app.connects;
      },
      get connected() {
        return app.sockets.size > 0;
      },
    });
    return this.bots.at(-1);
  }

  addRoom(name, people = [OWNER, GUEST]) {
    const id = this.discord.addChannel(this.discord.nextId(), `${name}-room`, { people });
    this.discord.makePrivate(id, people);
    return id;
  }

  direct(user = OWNER, { app } = this.bots[0]) {
    return this.discord.directWith(user, app);
  }

  credentials({ app }) {
    return { token: app.token };
  }

  rooms(entries) {
    const channels = Object.entries(entries).map(([id, rules]) => [id, { autoThread: true, ...rules }]);
    return { groupPolicy: "allowlist", guilds: { [GUILD]: { channels: Object.fromEntries(channels) } } };
  }

  peer(id) {
    return { kind: "channel", id };
  }

  say(room, text, { user = OWNER, thread, files = [] } = {}) {
    const { discord } = this;
    const extra = { user, attachments: files.map(({ name, type, content }) => discord.attach(name, type, content)) };
    if (!thread || !discord.channel(room).guild_id) return this.view(discord.say(room, text, extra));
    return this.view(discord.sayUnder({ channel_id: room, id: thread.thread ?? thread.id }, text, extra));
  }

  edit(message, text) {
    this.discord.reword(this.stored(message), text);
  }

  remove(message) {
    this.discord.remove(this.stored(message));
  }

  press(message, label, user = OWNER) {
    return click(this.discord, this.stored(message), label, user);
  }

  link({ room, thread, id }) {
    return `https://discord.com/channels/${this.discord.channel(room).guild_id ?? "@me"}/${thread ?? room}/${id}`;
  }

  posts(room) {
    const places = [...this.discord.channels.values()].filter(({ id, parent_id }) => [id, parent_id].includes(room));
    const messages = places.flatMap(({ id }) => this.discord.botMessages(id));
    return messages.sort((a, b) => a.id.localeCompare(b.id)).map((message) => this.view(message));
  }

  /** The simulator's own message. */
  stored({ room, thread, id }) {
    return this.discord.message(thread ?? room, id);
  }

  view(message) {
    const { id, parent_id } = this.discord.channel(message.channel_id);
    const files = message.attachments ?? [];
    return {
      id: message.id,
      room: parent_id ?? id,
      thread: parent_id && id,
      text: message.content,
      bot: this.bots.find(({ app }) => app.id === message.author.id || app.appId === message.application_id),
      buttons: buttonsOf(message).map(({ label }) => label),
      files: files.map((file) => ({ name: file.filename, content: this.discord.files.get(file.id).bytes })),
      pingsAll: this.discord.massPings.some((ping) => ping.message === message),
    };
  }
}

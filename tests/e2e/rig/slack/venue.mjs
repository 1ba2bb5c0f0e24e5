// The stage's own Slack, as the contract suite and the chaos run see a platform. See ../chat.mjs.
import { GUEST, OWNER, visibleText } from "./basics.mjs";
import { addFile } from "./files.mjs";
import { click } from "./interactions.mjs";

const FAULTS = { throttle: { retryAfter: 1 }, error: { status: 503 }, lost: "reset-after" };
const KINDS = { "chat.postMessage": "send", "chat.update": "edit" };

export default class SlackVenue {
  name = "slack";
  can = { history: true, deletions: true, limit: 4000, exactlyOnce: true };
  owner = OWNER;
  guest = GUEST;
  bots = [];
  fault;

  static start({ slack, main }) {
    const venue = Object.assign(new SlackVenue(), { slack });
    slack.fault = ({ method }) => FAULTS[venue.fault?.(KINDS[method] ?? "other")];
    venue.addBot("default", main);
    return venue;
  }

  stop() {}

  get simulator() {
    return this.slack;
  }

  get env() {
    return { SLACK_API_URL: this.slack.url };
  }

  get calls() {
    return this.slack.calls;
  }

  get settled() {
    return !this.bots.some(({ app }) => app.awaitsAck);
  }

  drop() {
    this.bots.forEach(({ app }) => app.reset());
  }

  addBot(account, app = this.slack.addApp(account)) {
    this.bots.push({
      account,
      app,
      mention: app.mention,
      secrets: [app.botToken, app.appToken],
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
    const id = this.slack.addChannel(`C0ROOM${String(this.slack.channels.size).padStart(3, "0")}`, `${name}-room`);
    this.slack.makePrivate(id, people);
    return id;
  }

  direct(user = OWNER) {
    return this.slack.directWith(user);
  }

  credentials({ app }) {
    return { botToken: app.botToken, appToken: app.appToken };
  }

  rooms(channels) {
    return { replyToMode: "all", groupPolicy: "allowlist", channels };
  }

  peer(id) {
    return { kind: "channel", id };
  }

  say(room, text, { user = OWNER, thread, files = [] } = {}) {
    const shared = files.map(({ name, content, type }) => addFile(this.slack, name, content, type));
    const extra = { user, thread_ts: thread && (thread.thread ?? thread.id) };
    return this.#view(this.slack.say(room, text, { ...extra, ...(files.length && { files: shared }) }));
  }

  edit(message, text) {
    this.slack.reword(this.#stored(message), text);
  }

  remove(message) {
    this.slack.remove(this.#stored(message));
  }

  press(message, label, user = OWNER) {
    click(this.slack, this.#stored(message), new RegExp(`^${label}$`), user);
  }

  link({ room, id }) {
    return `https://rig.slack.com/archives/${room}/p${id.replace(".", "")}`;
  }

  posts(room) {
    const { messages } = this.slack.channel(room);
    return messages.filter((message) => message.bot_id).map((message) => this.#view(message));
  }

  #stored({ room, id }) {
    return this.slack.message({ channel: room, ts: id });
  }

  #view(message) {
    const elements = (message.blocks ?? []).flatMap((block) => block.elements ?? []);
    return {
      id: message.ts,
      room: message.channel,
      thread: message.thread_ts,
      text: visibleText(message).replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&"),
      bot: this.bots.find(({ app }) => app.botId === message.bot_id),
      buttons: elements.filter(({ type }) => type === "button").map(({ text }) => text.text),
      files: (message.files ?? []).map(({ id, name }) => ({ name, content: this.slack.files.get(id).bytes })),
      pingsAll: /<!(here|channel|everyone)/.test(visibleText(message)),
    };
  }
}

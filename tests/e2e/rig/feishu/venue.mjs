// The simulated Feishu as the contract suite and the chaos run see a platform.
import { buttonsOf, GUEST, OWNER, pingsIn, visibleText } from "./basics.mjs";
import { Feishu } from "./server.mjs";

const FAULTS = { throttle: { retryAfter: 1 }, error: { status: 503 }, lost: "reset-after" };

export default class FeishuVenue {
  name = "feishu";
  can = { history: true, deletions: true, edits: false, limit: 4000, exactlyOnce: true };
  env = {};
  bots = [];
  fault;

  static async start() {
    const venue = new FeishuVenue();
    venue.feishu = await Feishu.start();
    venue.feishu.fault = ({ name }) => FAULTS[venue.fault?.(["send", "edit"].includes(name) ? name : "other")];
    const { app } = venue.addBot("default");
    Object.assign(venue, { owner: app.idOf(OWNER), guest: app.idOf(GUEST) });
    return venue;
  }

  stop() {
    this.feishu.close();
  }

  get simulator() {
    return this.feishu;
  }

  get calls() {
    return this.feishu.calls;
  }

  get settled() {
    return !this.bots.some(({ app }) => app.awaitsAck);
  }

  drop() {
    this.bots.forEach(({ app }) => app.reset());
  }

  addBot(account) {
    const app = this.feishu.addApp(account);
    this.bots.push({
      account,
      app,
      mention: `@${app.botName}`,
      secrets: [app.appSecret],
      get connects() {
        return app.connects;
      },
      get connected() {
        return app.sockets.size > 0;
      },
    });
    return this.bots.at(-1);
  }

  addRoom(name, people = [this.owner, this.guest]) {
    return this.feishu.addChat(name, { people: people.map((id) => this.#person(id)) });
  }

  direct(user = this.owner, bot = this.bots[0]) {
    return this.feishu.directWith(this.#person(user), bot.app);
  }

  credentials({ app }) {
    return { appId: app.appId, appSecret: app.appSecret, domain: this.feishu.origin };
  }

  rooms(groups) {
    return { groupPolicy: "allowlist", groupSessionScope: "group_topic", replyInThread: "enabled", groups };
  }

  peer(id) {
    return { kind: "group", id };
  }

  say(room, text, { user = this.owner, thread, files = [] } = {}) {
    const called = this.bots.filter(({ mention }) => text.includes(mention));
    const words = called.reduce((all, { mention }, i) => all.replaceAll(mention, `@_user_${i + 1}`), text);
    const under = thread && this.#stored(thread);
    const extra = { from: this.#person(user), under, mentions: called.map(({ app }) => app) };
    if (!files.length) return this.#view(this.feishu.say(room, words, extra));
    // Only rich text holds both words and files.
    const elements = files.map(({ name, type, content }) => {
      const file = { name, bytes: Buffer.from(content) };
      return type.startsWith("image/")
        ? { tag: "img", image_key: this.feishu.store("image", file) }
        : { tag: "media", file_key: this.feishu.store("file", file), file_name: name };
    });
    const content = { title: "", content: [[{ tag: "text", text: words }], elements] };
    return this.#view(this.feishu.publish(room, { type: "post", content, ...extra }));
  }

  edit(message, text) {
    this.feishu.edit(this.#stored(message), { text });
  }

  remove(message) {
    this.feishu.recall(this.#stored(message));
  }

  press(message, label, user = this.owner) {
    this.feishu.click(this.#stored(message), label, this.#person(user));
  }

  link({ id, room }) {
    return `https://applink.feishu.cn/client/chat/open?openChatId=${room}&message_id=${id}`;
  }

  posts(room) {
    return this.feishu.botMessages(room).map((message) => this.#view(message));
  }

  #person(id) {
    return this.feishu.personWith(this.bots[0].app, id);
  }

  #stored({ id }) {
    return this.feishu.messages.get(id);
  }

  #view(message) {
    const { id, chat, from, content, edits } = message;
    const file = this.feishu.resources.get(content.file_key ?? content.image_key);
    return {
      id,
      room: chat.id,
      thread: message.thread?.root === message ? undefined : message.thread?.root.id,
      text: visibleText(message).replace(/<at [^>]*>([^<]*)<\/at>/g, "@$1"),
      bot: this.bots.find(({ app }) => app === from),
      buttons: buttonsOf(message).map(({ label }) => label),
      files: file ? [{ name: file.name, content: file.bytes }] : [],
      edits,
      pingsAll: pingsIn(message).includes("all"),
    };
  }
}

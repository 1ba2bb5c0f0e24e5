// The crew on any platform. Each has a `<name>/venue.mjs` over its simulator, whose interface is in ../README.md.
import assert from "node:assert/strict";
import fs from "node:fs";
import { agentOf, DESKS } from "./crew.mjs";
import { until } from "./wait.mjs";

const venueOf = (name) => new URL(`${name}/venue.mjs`, import.meta.url);
export const PLATFORMS = fs.readdirSync(new URL(".", import.meta.url)).filter((name) => fs.existsSync(venueOf(name)));

export class Chat {
  /** Each agent's room. */
  desks = {};
  #entries = {};

  /** Takes the stage's usual Slack section out of the config, and puts this platform's in. `tls` needs `w.useTls()`. */
  static async open(w, name, { agents = Object.keys(DESKS), people, tls } = {}) {
    if (!w.venues.length) Object.assign(w.config, { channels: {}, bindings: [] });
    const venue = await (await import(venueOf(name))).default.start(w);
    w.venues.push(venue);
    w.keep({ close: () => venue.stop() });
    const front = tls && (await w.secure(venue.simulator));
    Object.assign(w.gateway.env, venue.env);
    const section = (w.config.channels[name] = { ...venue.credentials(venue.bots[0]), allowFrom: [venue.owner] });
    const chat = Object.assign(new Chat(), { w, name, venue, section, front });
    for (const agent of agents) chat.desks[agent] = chat.admit(venue.addRoom(agent, people?.(venue)), agent);
    return chat;
  }

  /** Lists a room, and binds it. */
  admit(room, agentId, rules = { requireMention: false }) {
    this.setRules(room, rules);
    this.w.config.bindings.push({ agentId, match: { channel: this.name, peer: this.venue.peer(room) } });
    return room;
  }

  setRules(room, rules) {
    this.#entries[room] = rules;
    Object.assign(this.section, this.venue.rooms(this.#entries));
  }

  /** A second bot, with an agent of its own, in the CTO's room. */
  addOrchestrator() {
    const { w, venue } = this;
    const bot = venue.addBot("orchestrator");
    w.addAgent("orchestrator");
    this.setRules(this.desks.cto, { requireMention: false, allowBots: true });
    const own = venue.rooms({ [this.desks.cto]: { requireMention: true, allowBots: true } });
    this.section.accounts = {
      default: venue.credentials(venue.bots[0]),
      orchestrator: { ...venue.credentials(bot), ...own },
    };
    w.config.bindings.unshift({ agentId: "orchestrator", match: { channel: this.name, accountId: "orchestrator" } });
    return bot;
  }

  /** Starts the gateway, and waits for the bots of every platform. */
  async start() {
    const { w } = this;
    const bots = w.venues.flatMap((venue) => venue.bots).map((bot) => [bot, bot.connects]);
    await w.start([]);
    const isUp = () => {
      if (!w.gateway.running) throw new Error(`the gateway exited: ${w.gateway.output.slice(-300).trim()}`);
      return bots.every(([bot, before]) => bot.connects > before && bot.connected);
    };
    await until("connection of every bot", isUp, w.patience);
  }

  async stop(signal) {
    await this.w.gateway.stop(signal);
    await until("end of the connections", () => this.w.venues.every(({ bots }) => !bots.some((bot) => bot.connected)));
  }

  /** As World.ask. `where` is a room, or a message in whose thread to ask. */
  ask(where, { before = "", ...extra } = {}) {
    const markers = this.w.markers();
    return { ...this.say(where, `${before} ${markers.ask}`.trim(), extra), ...markers };
  }

  say(where, text, extra = {}) {
    return where.room
      ? this.venue.say(where.room, text, { thread: where, ...extra })
      : this.venue.say(where, text, extra);
  }

  /** Our bots' posts with that text: in a room, or in the thread of a message. */
  posts(where, text = "") {
    const isThere = (post) => !where.room || post.thread === (where.thread ?? where.id);
    const matches = (post) => (text.test ? text.test(post.text) : post.text.includes(text));
    return this.venue.posts(where.room ?? where).filter((post) => isThere(post) && matches(post));
  }

  posted(where, text) {
    return until(`post with ${text}`, () => this.posts(where, text)[0], this.w.patience);
  }

  /** In the question's thread. */
  answered(question) {
    return this.posted(question, question.ans);
  }

  async answeredOnce(...questions) {
    for (const { room, ans } of questions) await this.posted(room, ans);
    await this.w.quiet();
    for (const { room, ans } of questions) assert.equal(this.posts(room, ans).length, 1, `copies of ${ans}`);
  }

  async answeredBy(question) {
    await this.answeredOnce(question);
    return this.w.requestsFor(question).map(agentOf);
  }

  /** The open approval card in a message's thread, or in a room. */
  card(where) {
    return until("card", () => this.posts(where).find(({ buttons }) => buttons.includes("Approve")), this.w.patience);
  }
}

/** The same scenarios for each platform. Each is given the world and a Chat that has not been started. */
export const onEachPlatform = (scenarios, platforms = PLATFORMS) =>
  Object.fromEntries(
    platforms.flatMap((name) =>
      Object.entries(scenarios).map(([title, play]) => [
        `${title} (${name})`,
        async (w) => play(w, await Chat.open(w, name)),
      ]),
    ),
  );

// A job on a real gateway, whose model waits for each reply. It also plays the person, and keeps the counts.
import { click, until } from "../e2e/rig/index.mjs";

const A_DAY_S = 86_400;
const UNSETTLED =
  "SELECT (SELECT count(*) FROM inbox WHERE finished_at IS NULL) + (SELECT count(*) FROM outbox WHERE delivery = 0)";

export const buttonsOf = (message) =>
  (message.blocks ?? []).flatMap((block) => block.elements ?? []).filter((element) => element.type === "button");
/** A card may be shown in several places, always under one number. */
const cardOf = (button) => /^\/approve (\d+)/.exec(button.value)?.[1];

export class Play {
  /** {name, thread, firstRequest, cards, messages} for each part of the job that has begun. */
  parts = [];
  #waiting = [];
  #cards = new Set();
  #pressed = new Set();

  /** `options` has `opencrew`, a folder, and `person`, true when someone plays the person too. */
  constructor(world, job, options = {}) {
    Object.assign(this, { world, job, options });
  }

  async start() {
    const { world } = this;
    world.provider.timeoutSeconds = A_DAY_S;
    world.model.script = (request) => new Promise((answer) => this.#waiting.push({ request, answer }));
    world.slack.onBotMessage = (message) => this.#count(message);
    this.setting = (await this.job.setUp(world, this.options)) ?? {};
    await world.start();
    await this.#beginPart();
  }

  /** The oldest request that waits; undefined once neither the crew nor the scripted person has more to do. */
  async next() {
    for (;;) {
      await this.#settle();
      if (this.#waiting.length) return this.#waiting[0].request;
      if (this.options.person || !(this.#approve() || (await this.#beginPart()))) return undefined;
    }
  }

  reply(reply) {
    if (!this.#waiting.length) throw new Error("No request waits for a reply.");
    this.#waiting.shift().answer(reply);
  }

  /** The person writes in the thread of the latest part. */
  say(text) {
    const { channel, ts } = this.parts.at(-1).thread;
    this.world.slack.say(channel, text, { thread_ts: ts });
  }

  press(label) {
    if (!this.#press((button) => button.text.text.toLowerCase() === label.toLowerCase()))
      throw new Error(`No message has a button "${label}". \`chat\` shows them.`);
  }

  /** For each part: model calls, their bytes, the bytes of tool schemas among those, cards, and bots' messages. */
  counts() {
    return this.parts.map(({ name, firstRequest, cards, messages, thread }, i) => {
      const requests = this.world.model.requests.slice(firstRequest, this.parts[i + 1]?.firstRequest);
      const sum = (size) => requests.reduce((total, request) => total + size(request), 0);
      const posts = [...this.world.slack.botReplies(thread), ...this.world.slack.statusMessages(thread)];
      const inThread = new Set(posts.map(({ ts }) => ts).filter((ts) => messages.has(ts)));
      return {
        name,
        calls: requests.length,
        bytes: sum((request) => request.bytes),
        schemaBytes: sum((request) => Buffer.byteLength(JSON.stringify(request.body.tools ?? []))),
        cards,
        inThread: inThread.size,
        messages: messages.size,
      };
    });
  }

  async #beginPart() {
    const part = this.job.parts[this.parts.length];
    if (!part) return false;
    const firstRequest = this.world.model.requests.length;
    const thread = await part.begin(this.world, { ...this.setting, thread: this.parts.at(-1)?.thread });
    this.parts.push({ name: part.name, thread, firstRequest, cards: 0, messages: new Set() });
    return true;
  }

  /** Until a request waits, or the gateway has nothing left to do. */
  async #settle() {
    const { world } = this;
    const waits = () => (this.#waiting = this.#waiting.filter(({ request }) => !request.abandoned)).length > 0;
    const isIdle = async () => Number(await world.gateway.sql(UNSETTLED)) === 0;
    const settled = async () => {
      if (waits()) return true;
      if (!(await isIdle())) return false;
      await world.quiet();
      return waits() || isIdle();
    };
    await until("request, and no end of the crew's work (try `next` again)", settled, 4 * world.patience);
  }

  #count(message) {
    const part = this.parts.at(-1);
    if (!part) return;
    if (!this.parts.some(({ messages }) => messages.has(message.ts))) part.messages.add(message.ts);
    for (const card of buttonsOf(message).map(cardOf)) {
      if (card && !this.#cards.has(card)) part.cards += 1;
      this.#cards.add(card);
    }
  }

  /** The scripted person takes the first choice on each card, unless this part of the job leaves it waiting. */
  #approve() {
    if (this.job.parts[this.parts.length - 1].leavesCards) return false;
    const button = this.#press((one) => cardOf(one) && !this.#pressed.has(cardOf(one)));
    if (button) this.#pressed.add(cardOf(button));
    return Boolean(button);
  }

  #press(isWanted) {
    const { slack } = this.world;
    const posts = [...slack.channels.keys()].flatMap((channel) => slack.botMessages(channel));
    for (const message of posts.sort((left, right) => right.ts.localeCompare(left.ts))) {
      const button = buttonsOf(message).find(isWanted);
      if (!button) continue;
      click(slack, message, { test: (label) => label === button.text.text });
      return button;
    }
    return undefined;
  }
}

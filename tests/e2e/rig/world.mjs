// What a scenario is given: a stage, and the ways to talk to its gateway and wait for what that does.
import assert from "node:assert/strict";
import { agentOf, CTO } from "./crew.mjs";
import { echo } from "./model/server.mjs";
import { visibleText } from "./slack/basics.mjs";
import { Stage } from "./stage.mjs";
import { Gate, PATIENCE_MS, sleep, until } from "./wait.mjs";

const CALM_MS = 400;
/** A gateway that keeps making calls, as one does that retries, is not waited for beyond this many spells. */
const MOST_CALM_SPELLS = 20;
const IDLE_LOOKS = 3;

export class World extends Stage {
  #asked = 0;
  /** The platforms that chat.mjs has added. */
  venues = [];
  /** Raised by a scenario that gives the gateway seconds of work, which a sanitizer and a busy machine multiply. */
  workload = 1;

  /** The time allowed for one thing to happen. A slow kind of gateway gets more. */
  get patience() {
    return PATIENCE_MS * (this.gateway.kind.slowness ?? 1) * this.workload;
  }

  save() {
    this.gateway.writeConfig(this.config);
  }

  /** Starts the gateway on the config as it is on disk, and waits for these apps to connect. */
  async launch(apps = [...this.slack.apps.values()]) {
    const before = apps.map((app) => app.connects);
    this.gateway.start();
    await until(
      "Socket Mode connection of every account",
      () => {
        if (!this.gateway.running) throw new Error(`the gateway exited: ${this.gateway.output.slice(-300).trim()}`);
        return apps.every((app, i) => app.connects > before[i]);
      },
      this.patience,
    );
  }

  async start(apps) {
    this.save();
    await this.launch(apps);
  }

  /** Stops the gateway, and waits until Slack knows. */
  async stop(signal) {
    await this.gateway.stop(signal);
    await until("end of the sockets", () => [...this.slack.apps.values()].every((app) => !app.sockets.size));
  }

  /** Starts the gateway without waiting for any app to connect. */
  startUnconnected() {
    return this.start([]);
  }

  async restart(signal) {
    await this.stop(signal);
    await this.start();
  }

  /** Starts the gateway and has it answer one message, which is returned. */
  async warmUp() {
    await this.start();
    const first = this.ask(CTO);
    await this.answered(first);
    await this.quiet();
    return first;
  }

  /** Makes an edit, by default saving `config`, and waits until the log speaks of a reload, by default good or bad. */
  async reload(edit = () => this.save(), outcome = /reload/i) {
    const mark = this.gateway.mark();
    edit();
    await this.gateway.logged(outcome, mark);
  }

  /** Posts "ask-N" and returns the message; `.ask` and `.ans` are its markers. */
  ask(channel, { before = "", ...extra } = {}) {
    const markers = this.markers();
    return { ...this.slack.say(channel, `${before} ${markers.ask}`.trim(), extra), ...markers };
  }

  /** A question's markers, for a message that the scenario words itself. */
  markers() {
    const number = String(++this.#asked).padStart(6, "0");
    return { ask: `ask-${number}`, ans: `ans-${number}` };
  }

  followUp(root, extra = {}) {
    return this.ask(root.channel, { thread_ts: root.ts, ...extra });
  }

  /** Posts `text` in the thread of `root` and returns the text of the next thing that a bot posts there. */
  async command(root, text, extra) {
    const before = this.slack.botReplies(root).length;
    this.slack.say(root.channel, text, { thread_ts: root.ts, ...extra });
    return visibleText(await until(`reply to ${text}`, () => this.slack.botReplies(root)[before]));
  }

  /** The bots' messages in the question's thread that hold `text`. */
  repliesWith(question, text = question.ans) {
    return this.slack.botReplies(question).filter((m) => visibleText(m).includes(text));
  }

  /** The bots' messages anywhere in the question's channel that hold its answer. */
  answersTo(question) {
    return this.slack.botMessages(question.channel).filter((m) => visibleText(m).includes(question.ans));
  }

  /** Waits for the answer, in the question's thread. */
  answered(question, ms = this.patience) {
    return until(`answer to ${question.ask}`, () => this.repliesWith(question)[0], ms);
  }

  /** Waits for the answer, in a thread or not. */
  answeredAnywhere(question) {
    return until(`answer to ${question.ask}`, () => this.answersTo(question)[0]);
  }

  /** Takes one question or a list. */
  async answeredOnce(questions, ms) {
    const list = [questions].flat();
    for (const question of list) await this.answered(question, ms);
    await this.quiet();
    for (const question of list)
      assert.equal(this.answersTo(question).length, 1, `${question.ask} was not answered exactly once`);
  }

  /** Waits for the answer and returns the agents that were asked for it. */
  async answeredBy(question) {
    await this.answeredAnywhere(question);
    await this.quiet();
    return this.requestsFor(question).map(agentOf);
  }

  /** Checks that none of these started a turn. */
  async ignored(...questions) {
    await this.quiet();
    for (const question of questions)
      assert.equal(this.requestsFor(question).length, 0, `"${question.text}" started a turn`);
  }

  /** Waits for something in the question's thread that answers no question, and returns its text. */
  notice(question, ms = this.patience) {
    const find = () =>
      this.slack
        .botReplies(question)
        .map(visibleText)
        .find((text) => !/ans-\d/.test(text));
    return until(`notice for ${question.ask}`, find, ms);
  }

  modelSaw(question) {
    return until(`model request for ${question.ask}`, () => this.requestsFor(question)[0], this.patience);
  }

  requestsFor(question) {
    return this.model.requests.filter((r) => r.fresh.includes(question.ask));
  }

  /** The model keeps every request waiting until the returned gate is opened, and then follows `script`. */
  holdModel(script = echo) {
    const gate = new Gate();
    this.model.script = (request) => gate.opened.then(() => script(request));
    return gate;
  }

  /** Waits until the gateway has acknowledged all that it was sent. */
  acknowledged() {
    const isTaken = () =>
      ![...this.slack.apps.values()].some((app) => app.awaitsAck) && this.venues.every(({ settled }) => settled);
    return until("acknowledgement", isTaken, this.patience);
  }

  /**
   * The same, and then until the gateway is idle and has called neither a platform nor the model for a while. Use it before
   * checking that something did not happen. For something that must happen, use `until`.
   */
  async quiet() {
    const count = () =>
      [this.slack, ...this.venues].reduce((sum, { calls }) => sum + calls.length, this.model.requests.length);
    await this.acknowledged();
    for (let seen = -1, rounds = 0; seen !== count() && rounds < MOST_CALM_SPELLS; rounds++) {
      seen = count();
      await sleep(CALM_MS * (this.gateway.kind.slowness ?? 1));
      await this.#idle();
    }
  }

  /** On a busy machine a gateway may be silent for want of a core. Between looks, the simulators read what it sent. */
  async #idle() {
    const deadline = performance.now() + this.patience;
    for (let looks = 0; looks < IDLE_LOOKS && performance.now() < deadline;) {
      looks = this.gateway.busy ? 0 : looks + 1;
      await sleep(5);
    }
  }

  /** Waits until the gateway's own HTTP server answers `path` with `status`, and returns the body. */
  async served(path, status, ms) {
    const get = async () => {
      const response = await fetch(this.gatewayUrl + path, { signal: AbortSignal.timeout(5_000) });
      return { status: response.status, body: await response.text() };
    };
    const probe = async () => {
      const answer = await get().catch(() => sleep(20));
      return answer?.status === status && answer;
    };
    return (await until(`status ${status} from ${path}`, probe, ms)).body;
  }
}

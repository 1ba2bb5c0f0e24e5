// Faults that any gateway meets. Each case judges only what a person in Slack would see, never how it is done.
import assert from "node:assert/strict";
import fs from "node:fs";
import {
  agentOf,
  answerNewest,
  BUILD,
  carries,
  CTO,
  faultOn,
  RANDOM,
  replies,
  sleep,
  until,
} from "../e2e/rig/index.mjs";

const DUPLICATE_WINDOW_MS = 10_000;
const ASK_AGAIN_MS = 20_000;
const ENDLESS_TURNS = 30;
const NOTICE_FILE_MS = 5_000;

const RELOAD = "The config is saved half written, then whole with a new agent";
const LOOP = "Two bots keep handing the word to each other";
/** A case is not played against a gateway that `lacks` what it needs. */
export const NEEDS = { [RELOAD]: "reload on saving", [LOOP]: "bots that hear each other" };

const slowly = (ms) => (request) => ({ ...answerNewest(request), delayMs: ms });

async function stopDuringModelCall(w, signal) {
  w.model.script = slowly(2_000);
  const question = w.ask(CTO);
  await w.modelSaw(question);
  await w.stop(signal);
  // However a resumed turn is worded, the answer is owed to the last question.
  w.model.script = ({ all }) => ({ text: all.includes(question.ask) ? question.ans : "NO_REPLY" });
  await w.start();
  await w.answeredOnce(question);
}

/** Applies `fault` to the first `times` calls that carry the answer to a new question. */
async function answerDespite(w, fault, times = 1) {
  const question = w.ask(CTO);
  w.slack.fault = faultOn((call) => carries(call, question), fault, times);
  await w.answered(question);
  return question;
}

async function notRepeated(w, question) {
  await sleep(DUPLICATE_WINDOW_MS);
  await w.answeredOnce(question);
}

/** Asks again now and then, as a person would, so that a gateway may take its time to recover. */
async function answeredInTheEnd(w, ask) {
  const asked = [];
  const asking = setInterval(() => asked.push(ask()), ASK_AGAIN_MS);
  asked.push(ask());
  try {
    await until("answer", () => asked.some((question) => w.repliesWith(question).length), w.patience);
  } finally {
    clearInterval(asking);
  }
}

/** Each is given a world whose gateway has answered `root`. */
export default {
  "Killed during a model call": (w) => stopDuringModelCall(w, "SIGKILL"),
  "Restarted during a model call": (w) => stopDuringModelCall(w, "SIGTERM"),

  async "Killed after Slack took the reply, before it said so"(w) {
    const question = await answerDespite(w, "hang-after");
    await w.restart();
    await notRepeated(w, question);
  },

  async "An event is delivered again after a restart"(w, root) {
    await w.restart();
    w.main.deliver(w.slack.eventOf(root), { attempt: 2 });
    await notRepeated(w, root);
  },

  async "Messages are sent while the gateway is down"(w, root) {
    await w.stop("SIGTERM");
    const missed = [w.ask(BUILD), w.followUp(root)];
    await w.start();
    await w.answeredOnce([root, ...missed]);
  },

  async "A message is sent into a socket that has died silently"(w) {
    w.main.silence();
    await w.answeredOnce(w.ask(CTO));
  },

  "Slack takes the reply and the connection resets": async (w) => notRepeated(w, await answerDespite(w, "reset-after")),
  "Slack answers 503 three times": async (w) => w.answeredOnce(await answerDespite(w, { status: 503 }, 3)),
  "Slack answers 429": async (w) => w.answeredOnce(await answerDespite(w, { retryAfter: 2 })),

  async "Messages arrive during a turn"(w, root) {
    w.model.script = ({ fresh }) => ({
      text: (fresh.match(/ask-\d+/g) ?? []).join(" ").replaceAll("ask", "ans"),
      delayMs: 500,
    });
    const first = w.followUp(root);
    await w.modelSaw(first);
    for (const question of [first, w.followUp(root), w.followUp(root)]) await w.answered(question);
  },

  async "The model is overloaded twice"(w) {
    const overloaded = { status: 529, message: "Overloaded" };
    w.model.script = replies(overloaded, overloaded);
    await w.answeredOnce(w.ask(BUILD));
  },

  async "The model's stream is cut"(w) {
    w.model.script = replies({ text: "half a thought that must not stand", cutOff: true });
    const question = w.ask(BUILD);
    await w.answeredOnce(question);
    assert.equal(w.repliesWith(question, "half a").length, 0, "the cut-off text was left in the thread");
  },

  async "The model refuses the key, then accepts it"(w) {
    w.model.script = () => ({ status: 401, message: "invalid x-api-key" });
    const question = w.ask(BUILD);
    await w.notice(question);
    w.model.script = answerNewest;
    await answeredInTheEnd(w, () => w.followUp(question));
  },

  async [RELOAD](w) {
    fs.truncateSync(w.gateway.configPath, fs.statSync(w.gateway.configPath).size >> 1);
    await sleep(NOTICE_FILE_MS);
    await w.answered(w.ask(CTO));
    w.addAgent("research", RANDOM);
    w.model.script = (request) => (agentOf(request) === "research" ? answerNewest(request) : { text: "Not me." });
    w.save();
    await answeredInTheEnd(w, () => w.ask(RANDOM));
  },

  async [LOOP](w) {
    const app = w.addOrchestrator();
    await w.restart("SIGTERM");
    w.model.script = (request) => ({
      text: `${(agentOf(request) === "cto" ? app : w.main).mention} point ${w.model.requests.length}, your turn`,
    });
    const root = w.ask(CTO, { before: app.mention });
    const turns = () => w.slack.botReplies(root).length;
    await until("exchange between the bots", () => turns() >= 4, w.patience);
    for (let before = 0; before < turns() && turns() < ENDLESS_TURNS;) {
      before = turns();
      await sleep(DUPLICATE_WINDOW_MS);
    }
    assert.ok(turns() < ENDLESS_TURNS, `still going after ${ENDLESS_TURNS} turns`);
  },
};

// Traffic, kills, socket resets, failing calls and reloads, all together. The seed fixes the sequence of traffic,
// kills, resets and reloads; which calls fail also depends on the order in which the gateway makes them.
import { Chat } from "./chat.mjs";
import { echo } from "./model/server.mjs";
import { sleep } from "./wait.mjs";

/** Shares of all messages. */
const REPLIES = 0.6;
const RESETS = 0.01;
const RELOADS = 0.02;
/** Shares of the calls that each can hit. */
const SLACK_FAULTS = [
  { share: 0.03, fault: "reset-after", only: "chat.postMessage" },
  { share: 0.01, fault: "error-after", only: "chat.postMessage" },
  { share: 0.01, fault: "reset-before" },
  { share: 0.02, fault: { status: 503 } },
  { share: 0.005, fault: { retryAfter: 1 } },
];
const VENUE_FAULTS = [
  { share: 0.04, fault: "lost", only: "send" },
  { share: 0.02, fault: "error" },
  { share: 0.005, fault: "throttle" },
];
const REPEAT_MARK = /may be a repeat/;
export const MODEL_FAULTS = [
  { status: 500 },
  { status: 529 },
  { status: 429, headers: { "retry-after": "1" } },
  { text: "half a thought", cutOff: true },
];
const MODEL_FAULT_SHARE = 0.04;
/** A message is lost when this long passes, with no faults, without any further answer. */
const GIVE_UP_MS = 90_000;
const LATE_DUPLICATES_MS = 3_000;

/** A linear congruential generator: numbers in [0, 1). */
export function seeded(seed) {
  let state = seed >>> 0;
  const random = () => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
  return {
    chance: (share) => random() < share,
    below: (n) => Math.floor(random() * n),
    pick: (list) => list[Math.floor(random() * list.length)],
  };
}

function injectSlackFaults(w, dice, counts) {
  w.slack.fault = ({ method }) => {
    const hit = SLACK_FAULTS.find(({ share, only = method }) => only === method && dice.chance(share));
    if (hit) counts.chatFaults += 1;
    return hit?.fault;
  };
}

export function injectChatFaults({ w, venue }, dice, counts) {
  venue.fault = (kind) => {
    const hit = VENUE_FAULTS.find(({ share, only = kind }) => only === kind && dice.chance(share));
    if (hit) counts.chatFaults += 1;
    return hit?.fault;
  };
  if (venue.name === "slack") injectSlackFaults(w, dice, counts);
}

function injectModelFaults(w, dice, counts) {
  // The model fails once at most for a message, so that giving up with a notice is never the right outcome.
  const failedFor = new Set();
  w.model.script = (request) => {
    const asks = request.fresh.match(/ask-\d+/g) ?? [];
    if (asks.some((ask) => failedFor.has(ask)) || !dice.chance(MODEL_FAULT_SHARE))
      return { ...echo(request), delayMs: dice.below(60) };
    asks.forEach((ask) => failedFor.add(ask));
    counts.modelFaults += 1;
    return dice.pick(MODEL_FAULTS);
  };
}

/** Half of the replies go to the latest threads, where turns are running, and half to any. */
function speak(chat, dice, roots) {
  if (roots.length && dice.chance(REPLIES)) return chat.ask(dice.pick(dice.chance(0.5) ? roots.slice(-5) : roots));
  roots.push(chat.ask(dice.pick(Object.values(chat.desks))));
  return roots.at(-1);
}

function editConfig(w, dice) {
  w.config.messages = { queue: { mode: dice.pick(["steer", "followup", "collect"]) } };
  w.config.agents.defaults.maxConcurrent = dice.pick([16, 32, 64]);
  if (dice.chance(0.2)) w.gateway.writeConfig('{ "channels": ');
  else w.save();
}

/** Which messages are followed by a kill: one at a random place in each equal stretch. */
export function planKills(dice, messages, kills) {
  const edge = (n) => Math.floor((n * messages) / kills);
  return new Set(Array.from({ length: kills }, (_, n) => edge(n) + dice.below(edge(n + 1) - edge(n))));
}

async function storm(chat, { messages, kills, seed, rate }, counts) {
  const { w } = chat;
  const dice = seeded(seed);
  const [questions, roots, killAfter] = [[], [], planKills(dice, messages, kills)];
  const say = () => questions.push(speak(chat, dice, roots));
  for (let sent = 0; sent < messages; sent++) {
    if (killAfter.has(sent)) {
      // Half of these messages are in flight at the kill, and half are sent while nobody listens.
      const inFlight = dice.chance(0.5);
      if (inFlight) say();
      await sleep(dice.below(30));
      await w.gateway.stop();
      if (!inFlight) say();
      w.gateway.start();
      counts.kills += 1;
    } else say();
    if (dice.chance(RESETS)) {
      chat.venue.drop();
      counts.resets += 1;
    }
    if (dice.chance(RELOADS)) {
      editConfig(w, dice);
      counts.reloads += 1;
    }
    await sleep(dice.below(2_000 / rate));
  }
  return questions;
}

/** Where a platform cannot send exactly once, one more copy is allowed, if it is marked. */
function judge(chat, questions) {
  const posts = Object.values(chat.desks).flatMap((room) => chat.posts(room));
  const answers = new Map(questions.map(({ ans }) => [ans, []]));
  for (const post of posts) for (const ans of post.text.match(/ans-\d+/g) ?? []) answers.get(ans)?.push(post);
  const those = (test) =>
    questions
      .filter((question) => test(answers.get(question.ans), question))
      .map((question) => `${question.ask} ${chat.venue.link(question)}`);
  const isRepeated = (found) => !chat.venue.can.exactlyOnce && found.length === 2 && REPEAT_MARK.test(found[1].text);
  return {
    lost: those((found) => found.length === 0),
    answeredTwice: those((found) => found.length > 1 && !isRepeated(found)),
    misplaced: those((found, question) => found.some((post) => post.thread !== (question.thread ?? question.id))),
    markedRepeats: those(isRepeated),
    notices: posts.map(({ text }) => text).filter((text) => !/ans-\d/.test(text)),
  };
}

async function drain(chat, questions) {
  const { w } = chat;
  let [owed, progressAt] = [Infinity, 0];
  while (owed > 0 && w.gateway.running) {
    const stillOwed = judge(chat, questions).lost.length;
    if (stillOwed < owed) [owed, progressAt] = [stillOwed, performance.now()];
    if (performance.now() - progressAt > GIVE_UP_MS) break;
    await sleep(250);
  }
  await sleep(LATE_DUPLICATES_MS);
  await w.quiet();
}

/** `rate` is in messages a second. Returns counts of what was done, and lists of the messages that went wrong. */
export async function runChaos(w, options) {
  const counts = { messages: options.messages, kills: 0, resets: 0, reloads: 0, chatFaults: 0, modelFaults: 0 };
  const chat = await Chat.open(w, options.platform ?? "slack");
  await chat.start();
  await chat.answeredOnce(chat.ask(chat.desks.cto));
  w.model.keepRequests = false;
  const dice = seeded(~options.seed);
  injectChatFaults(chat, dice, counts);
  injectModelFaults(w, dice, counts);
  const questions = await storm(chat, options, counts);
  w.slack.fault = chat.venue.fault = undefined;
  w.model.script = echo;
  await drain(chat, questions);
  return { counts, ...judge(chat, questions) };
}

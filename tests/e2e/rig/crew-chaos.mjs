// Every kind of crew work on every platform at once, under kills, failing calls, and agents that are renamed or removed.
// The seed fixes the sequence of requests, kills and edits, but not the gateway's timing.
import { injectChatFaults, MODEL_FAULTS, planKills, seeded } from "./chaos.mjs";
import { letHoursPass } from "./saved-state.mjs";
import { sleep, until } from "./wait.mjs";
import { ALL_KINDS, openWholeCrew, ownSettings } from "./whole-crew.mjs";
import { BOARD_MEMBERS, commandsRun } from "./work.mjs";

const AGENTS = ["cos", "cto", "builder", ...Object.keys(BOARD_MEMBERS)];
/** Shares of the requests that are followed by one. */
const EDITS = 0.25;
const RESETS = 0.02;
const DELETIONS = 0.03;
const MODEL_FAULT_SHARE = 0.04;
const PRESS_AGAIN_MS = 2_000;
/** Longer than the pause before a failed call is repeated. */
const SETTLED_MS = 5_000;
/** Past the crew's reminders, and then past its deadlines. */
const WAITS_IN_HOURS = [3, 25, 25];

/** Edits of `w.config`, and of `own`, which is crewd.json. */
const EDITORS = {
  renames(w, own, id) {
    const name = `${id}2`;
    w.agent(id).id = name;
    for (const binding of w.config.bindings) if (binding.agentId === id) binding.agentId = name;
    const { members } = own.board;
    if (members[id]) members[name] = members[id];
    else own.agents = { [name]: { role: id } };
    delete members[id];
  },
  removals(w, own, id) {
    w.config.agents.list = w.config.agents.list.filter((agent) => agent.id !== id);
    w.config.bindings = w.config.bindings.filter((binding) => binding.agentId !== id);
    delete own.board.members[id];
  },
};

/** The model fails once at most for a transcript, so that giving up is never the right outcome. */
function failingModel(dice, counts, script) {
  const failed = new Set();
  return (request) => {
    if (failed.has(request.all) || !dice.chance(MODEL_FAULT_SHARE)) return script(request);
    failed.add(request.all);
    counts.modelFaults += 1;
    return dice.pick(MODEL_FAULTS);
  };
}

/** Approves every card, and again while it stays open, since a kill can lose a press. Returns how to stop. */
function approveCards(chats) {
  const pressedAt = new Map();
  const timer = setInterval(() => {
    for (const { venue, desks } of chats) {
      for (const card of venue.posts(desks.builder).filter(({ buttons }) => buttons.includes("Approve"))) {
        if (!card.bot.connected || Date.now() - pressedAt.get(card.id) < PRESS_AGAIN_MS) continue;
        pressedAt.set(card.id, Date.now());
        venue.press(card, "Approve");
      }
    }
  }, PRESS_AGAIN_MS / 4);
  return () => clearInterval(timer);
}

function makeRequest(chat, kind, n) {
  const { desk, files, send } = ALL_KINDS[kind];
  const request = { chat, kind, n, ask: `request-${kind}-${n}` };
  if (!send) return { ...request, message: chat.say(chat.desks[desk], request.ask, { files: files?.(n) }) };
  const isTaken = () => send(chat.w, request.ask).catch(() => sleep(100));
  return { ...request, taken: until("an answer", isTaken, chat.w.patience).catch((error) => (request.error = error)) };
}

async function storm(w, chats, { seed, count, kills, rate, troubles }, counts) {
  const dice = seeded(seed);
  const [original, kinds, killAfter] = [
    structuredClone(w.config),
    Object.keys(ALL_KINDS),
    planKills(dice, count, kills),
  ];
  const editors = troubles.flatMap((trouble) => EDITORS[trouble] ?? []);
  const requests = [];
  let connectsAtKill = 0;
  for (let n = 1; n <= count; n++) {
    const chat = dice.pick(chats);
    requests.push(makeRequest(chat, kinds[n - 1] ?? dice.pick(kinds), n));
    const scrap = dice.chance(DELETIONS) && chat.say(chat.desks.cto, `Please forget that I said this ${n}`);
    await sleep(dice.below(2_000 / rate));
    if (scrap) chat.venue.remove(scrap);
    if (dice.chance(RESETS) && troubles.includes("faults")) {
      dice.pick(chats).venue.drop();
      counts.resets += 1;
    }
    if (killAfter.has(n - 1)) {
      await w.gateway.stop();
      connectsAtKill = w.main.connects;
      w.gateway.start();
      counts.kills += 1;
    }
    // Each edit undoes the one before. The last one stays: work must end without its agent coming back.
    if (dice.chance(EDITS) && editors.length) {
      const own = ownSettings();
      w.config = structuredClone(original);
      dice.pick(editors)(w, own, dice.pick(AGENTS));
      // A gateway that read one file before the edit and the other after it would rightly refuse to start.
      await until("a started gateway", () => w.main.connects > connectsAtKill, w.patience);
      w.save();
      w.gateway.writeFile("crewd.json", own);
      counts.edits += 1;
    }
  }
  await Promise.all(requests.map(({ taken }) => taken));
  return requests;
}

/** What shows that work is going on, rather than how it ended. */
const isProgress = (text) => /wip-\d|\(request \d+\)|^Approved|already|^All done|Working|half a/i.test(text);

/** The texts of our bots' posts, by platform, room and thread. */
function postsByThread(chats) {
  const threads = new Map();
  for (const { name, venue, desks } of chats) {
    for (const { room, thread, text } of Object.values(desks).flatMap((desk) => venue.posts(desk))) {
      const key = thread ? `${name} ${room} ${thread}` : "top";
      threads
        .set(key, threads.get(key) ?? [])
        .get(key)
        .push(text);
    }
  }
  return threads;
}

/** For each request: "answered", "explained" when a person can see why it was not, or "open". */
async function outcomesOf(w, chats, requests) {
  const list = (...args) => w.gateway.json(...args, "--limit", String(10 * requests.length));
  const [inbox, boardTasks] = await Promise.all([list("inbox"), list("board", "tasks")]);
  const threads = postsByThread(chats);
  return requests.map((request) => {
    const { chat, kind, n, message } = request;
    const [share, ans] = [`share-${kind}-${n}`, `ans-${n}.`];
    const posts = message
      ? (threads.get(`${chat.name} ${message.room} ${message.id}`) ?? [])
      : (threads.get("top") ?? []).filter((text) => text.includes(ans));
    const answers =
      posts.filter((text) => text.includes(ans)).length +
      boardTasks.filter(({ name, status }) => name === share && status === "completed").length;
    if (answers) return { ...request, posts, answers, outcome: "answered" };
    const mentions = new RegExp(`(${request.ask}|${share}|Step ${n})\\b`);
    const isAbout = (item) => (message && item.thread === message.id) || mentions.test(`${item.title} ${item.detail}`);
    const reason = posts.find((text) => !isProgress(text)) ?? inbox.find(isAbout)?.title;
    const onBoard = boardTasks.find(({ name }) => name === share);
    return { ...request, posts, answers, reason, onBoard, outcome: reason ? "explained" : "open" };
  });
}

/** A pause before connecting again, or for a platform's rate limit, is no silence. */
async function isHeldBack(w) {
  if (!w.gateway.running) return false;
  if (w.venues.some(({ bots }) => bots.some((bot) => !bot.connected))) return true;
  return Number(await w.gateway.sql("SELECT count(*) FROM outbox WHERE delivery = 0")) > 0;
}

/** Waits until all are answered, or the gateway has fallen silent but for its heartbeats. */
async function settle(w, chats, requests, counts) {
  const activity = () => w.venues.reduce((sum, { calls }) => sum + calls.length, counts.modelCalls);
  for (let [seen, since] = [-1, 0]; ;) {
    await w.quiet();
    if (seen !== activity() || (await isHeldBack(w))) [seen, since] = [activity(), performance.now()];
    const outcomes = await outcomesOf(w, chats, requests);
    const done = outcomes.every(({ outcome }) => outcome === "answered");
    if (done || performance.now() - since > SETTLED_MS) return outcomes;
  }
}

/** Lists of the requests that went wrong, and of those that ended in a reason instead of an answer. */
function judge(outcomes, commands, told) {
  const describe = ({ chat, ask, n, message, posts, reason }) =>
    `${ask} ${message ? chat.venue.link(message) : "-"} ${reason ?? posts.join(" | ").slice(-300)} ${told.get(n) ?? ""}`;
  const those = (test) => outcomes.filter(test).map(describe);
  const runs = (n) => commands.filter((each) => each === n).length;
  return {
    open: outcomes
      .filter(({ outcome }) => outcome === "open")
      .map((each) => `${describe(each)} ${JSON.stringify(each.onBoard) ?? ""}`),
    answeredTwice: those(({ answers }) => answers > 1),
    runTwice: those(({ n }) => runs(n) > 1),
    answeredUnrun: those(({ kind, n, answers }) => ["card", "sandbox"].includes(kind) && answers && !runs(n)),
    explained: those(({ outcome }) => outcome === "explained"),
  };
}

/**
 * `troubles` are any of "faults", "renames" and "removals", and `rate` is in requests a second. Returns counts of what
 * was done, and the lists of `judge`.
 */
export async function runCrewChaos(w, options) {
  const counts = {
    requests: options.count,
    kills: 0,
    edits: 0,
    resets: 0,
    chatFaults: 0,
    modelFaults: 0,
    modelCalls: 0,
  };
  const [{ chats, play }, dice] = [await openWholeCrew(w), seeded(~options.seed)];
  /** By request, what the model was told before it gave up. */
  const told = new Map();
  const crew = async (request) => {
    const reply = await play(request);
    const [, n] = /problem-(\d+)/.exec(reply.text) ?? [];
    if (n && !told.has(Number(n))) told.set(Number(n), request.fresh.slice(-500));
    if (reply.text !== "NO_REPLY") counts.modelCalls += 1;
    return reply;
  };
  await chats[0].start();
  w.model.keepRequests = false;
  w.model.script = (request) => sleep(dice.below(150)).then(() => crew(request));
  if (options.troubles.includes("faults")) {
    for (const chat of chats) injectChatFaults(chat, dice, counts);
    w.model.script = failingModel(dice, counts, w.model.script);
  }
  const stopApproving = approveCards(chats);
  try {
    const requests = await storm(w, chats, options, counts);
    for (const simulator of [w.slack, ...w.venues]) simulator.fault = undefined;
    w.model.script = crew;
    let outcomes = await settle(w, chats, requests, counts);
    for (const hours of WAITS_IN_HOURS) {
      if (outcomes.every(({ outcome }) => outcome !== "open")) break;
      await chats[0].stop("SIGTERM");
      await letHoursPass(w, hours);
      await chats[0].start();
      outcomes = await settle(w, chats, requests, counts);
    }
    // The desk of an agent that has gone falls to another.
    const commands = AGENTS.flatMap((agent) => commandsRun(w, agent));
    return { counts, ...judge(outcomes, commands, told) };
  } finally {
    stopApproving();
  }
}

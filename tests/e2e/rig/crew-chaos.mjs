// Every kind of crew work at once, under kills, failing calls, and agents that are renamed or removed. The seed fixes
// the sequence of requests, kills and edits, but not the gateway's timing.
import { hasButtons } from "./calls.mjs";
import { injectSlackFaults, MODEL_FAULTS, seeded } from "./chaos.mjs";
import { letHoursPass } from "./saved-state.mjs";
import { visibleText } from "./slack/basics.mjs";
import { click } from "./slack/interactions.mjs";
import { sleep, until } from "./wait.mjs";
import { addBoardTeam, BOARD_MEMBERS, commandsRun, KINDS, playCrew, requestWork } from "./work.mjs";

const AGENTS = ["cos", "cto", "builder", ...Object.keys(BOARD_MEMBERS)];
/** Shares of the requests that are followed by one. */
const KILLS = 0.15;
const EDITS = 0.25;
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
function approveCards(w, requests) {
  const pressedAt = new Map();
  const timer = setInterval(() => {
    for (const card of requests.flatMap((request) => w.slack.botReplies(request)).filter(hasButtons)) {
      if (!/"Approve"/.test(JSON.stringify(card.blocks)) || Date.now() - pressedAt.get(card) < PRESS_AGAIN_MS) continue;
      pressedAt.set(card, Date.now());
      click(w.slack, card, /^Approve$/);
    }
  }, 200);
  return () => clearInterval(timer);
}

async function storm(w, { seed, count, troubles }, requests, counts) {
  const dice = seeded(seed);
  const [original, kinds] = [structuredClone(w.config), Object.keys(KINDS)];
  const editors = troubles.flatMap((trouble) => EDITORS[trouble] ?? []);
  let connectsAtKill = 0;
  for (let n = 1; n <= count; n++) {
    requests.push(requestWork(w, n <= kinds.length ? kinds[n - 1] : dice.pick(kinds), n));
    await sleep(dice.below(250));
    if (dice.chance(KILLS) && troubles.includes("kills")) {
      await w.gateway.stop();
      connectsAtKill = w.main.connects;
      w.gateway.start();
      counts.kills += 1;
    }
    // Each edit undoes the one before. The last one stays: work must end without its agent coming back.
    if (dice.chance(EDITS) && editors.length) {
      const own = { board: { members: { ...BOARD_MEMBERS } } };
      w.config = structuredClone(original);
      dice.pick(editors)(w, own, dice.pick(AGENTS));
      // A gateway that read one file before the edit and the other after it would rightly refuse to start.
      await until("a started gateway", () => w.main.connects > connectsAtKill, w.patience);
      w.save();
      w.gateway.writeFile("crewd.json", own);
      counts.edits += 1;
    }
  }
}

/** What shows that work is going on, rather than how it ended. */
const isProgress = (text) => /wip-\d|\(request \d+\)|^Approved|already|^All done/i.test(text);

/** For each request: "answered", "explained" when a person can see why it was not, or "open". */
async function outcomesOf(w, requests) {
  const list = (...args) => w.gateway.json(...args, "--limit", "500");
  const [inbox, boardTasks] = await Promise.all([list("inbox"), list("board", "tasks")]);
  return requests.map((request) => {
    const { kind, n, ts, ans } = request;
    const share = `share-${kind}-${n}`;
    const boardTask = boardTasks.find(({ name }) => name === share);
    const posts = w.slack.botReplies(request).map(visibleText);
    const answers = posts.filter((text) => text.includes(ans)).length + Number(boardTask?.status === "completed");
    const mentions = new RegExp(`(${share}|Step ${n})\\b`);
    const isListed = inbox.some((item) => item.thread === ts || mentions.test(`${item.title} ${item.detail}`));
    const explained = isListed || posts.some((text) => !isProgress(text));
    return { ...request, posts, answers, outcome: answers ? "answered" : explained ? "explained" : "open" };
  });
}

/** Waits until all are answered, or the gateway has fallen silent. */
async function settle(w, requests) {
  const activity = () => w.model.requests.length + w.slack.calls.length;
  for (let [seen, since] = [-1, 0]; ;) {
    await w.quiet();
    if (seen !== activity()) [seen, since] = [activity(), performance.now()];
    const outcomes = await outcomesOf(w, requests);
    const done = outcomes.every(({ outcome }) => outcome === "answered");
    if (done || performance.now() - since > SETTLED_MS) return outcomes;
  }
}

/**
 * `troubles` are any of "kills", "faults", "renames" and "removals". Returns counts of what was done, how each request
 * ended, and the commands that were run.
 */
export async function runCrewChaos(w, options) {
  const counts = { kills: 0, edits: 0, chatFaults: 0, modelFaults: 0 };
  const [requests, dice] = [[], seeded(~options.seed)];
  const slowCrew = (request) => sleep(dice.below(150)).then(() => playCrew()(request));
  addBoardTeam(w);
  await w.start();
  w.model.script = slowCrew;
  if (options.troubles.includes("faults")) {
    injectSlackFaults(w, dice, counts);
    w.model.script = failingModel(dice, counts, slowCrew);
  }
  const stopApproving = approveCards(w, requests);
  try {
    await storm(w, options, requests, counts);
    w.slack.fault = undefined;
    w.model.script = playCrew();
    let outcomes = await settle(w, requests);
    for (const hours of WAITS_IN_HOURS) {
      if (outcomes.every(({ outcome }) => outcome !== "open")) break;
      await w.stop("SIGTERM");
      await letHoursPass(w, hours);
      await w.start();
      outcomes = await settle(w, requests);
    }
    return { counts, outcomes, commands: commandsRun(w) };
  } finally {
    stopApproving();
  }
}

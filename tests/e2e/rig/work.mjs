// One request of each kind that a crew works on, and a model that plays every agent in it. The model keeps no state:
// it reads its next step from the transcript, so it carries on after any restart.
//
// A person posts "request-KIND-N". Whoever is handed a share gets "share-KIND-N" and returns "result-N.". The person is
// told "wip-N." meanwhile, and at last "ans-N.", or "problem-N." when the agent learns that it went wrong.
import fs from "node:fs";
import { exec } from "./calls.mjs";
import { agentOf, BUILD, DESKS } from "./crew.mjs";
import { call, closeout } from "./protocol.mjs";

export const PLANNING = "C0RIGPLN1";
export const BOARD_MEMBERS = { planner: "planner", maker: "executor", checker: "reviewer" };
const SILENCE = "NO_REPLY";

export function addBoardTeam(w) {
  w.slack.addChannel(PLANNING, "planning");
  for (const id of Object.keys(BOARD_MEMBERS)) w.addAgent(id, id === "planner" && PLANNING);
  w.gateway.writeFile("crewd.json", { board: { members: BOARD_MEMBERS } });
}

/** The part of an agent that makes one call and waits for its result. */
export function asking({ request, n, spoke }, firstCall, answer = `ans-${n}.`) {
  if (!spoke) return firstCall;
  if (request.fresh.includes(`result-${n}.`)) return answer;
  // Messages marks an error beside its text, and what came of an approved call follows the result "Waiting".
  const isError = request.raw.includes('"is_error":true') || request.fresh.includes("outcome is unknown");
  const accepted = request.results.length && !isError && !/^Error|unknown|"failed"/i.test(request.results[0].text);
  return accepted ? `wip-${n}.` : `problem-${n}.`;
}

function delegation(turn) {
  const { request, n, agent, share, isShare, spoke } = turn;
  const done = closeout(`${agent}'s result-${n}.`);
  if (agent === "builder") return turn.last(done);
  if (spoke && /owes a closeout/i.test(request.fresh) && !request.fresh.includes(`result-${n}.`))
    return closeout(`wip-${n}.`);
  const to = agent === "cos" ? "cto" : "builder";
  const handOver = call("delegate", { to, title: `Step ${n}`, objective: share, doneWhen: "It works" });
  const reply = asking(turn, handOver, isShare ? done : undefined);
  return isShare && reply === `problem-${n}.` ? `Status: blocked\n${reply}` : reply;
}

function board({ request, n, agent, share, last }) {
  if (request.results.length) return /^Error|unknown/i.test(request.results[0].text) ? `problem-${n}.` : `wip-${n}.`;
  if (agent === "maker") return last(call("board", { action: "submit", summary: "Made." }));
  if (agent === "checker") return call("board", { action: "review", result: "approved", score: 4 });
  if (/Sub-task \w{6} "/.test(request.all)) return call("board", { action: "retry" });
  const step = (name, after) => ({ name: `${share} ${name}`, deliverable: "A note", acceptance: "It exists", after });
  return call("board", { action: "plan", name: share, sub_tasks: [step("draft"), step("edit", [`${share} draft`])] });
}

function discussion({ request, n, agent, last }) {
  if (agent === "builder") return last(`wip-${n}. My view is in, after ${request.turns.length} messages.`);
  const criteria = (second) => `Criteria Status:\n1. ✅\n2. ${second}`;
  const moves = [
    `DISCUSSION SPEC\nGoal: wip-${n}.\nAcceptance criteria:\n1. Costs\n2. A choice\n\n@builder what does it cost?`,
    `${criteria("❌")}\n\n@builder wip-${n}. Which one?`,
    `DISCUSSION_CLOSE\nTopic: Storage\nConsensus: ans-${n}.\n${criteria("✅")}\n\nActions: none`,
  ];
  return moves[request.turns.filter((turn) => turn.role === "assistant").length] ?? SILENCE;
}

/** Whose desk each kind is asked at, and the next reply in it. `last` marks the step that the others wait for. */
export const KINDS = {
  question: { desk: "cto", play: ({ n, last }) => last(`ans-${n}.`) },
  card: {
    desk: "builder",
    play: (turn) => asking(turn, { calls: [exec(`echo ${turn.n} >>ran; echo result-$((${turn.n})).`, ELEVATED)] }),
  },
  delegation: { desk: "cos", play: delegation },
  subagent: {
    desk: "builder",
    play: (turn) =>
      turn.isShare ? turn.last(`result-${turn.n}.`) : asking(turn, call("sessions_spawn", { task: turn.share })),
  },
  handoff: {
    desk: "cto",
    play(turn) {
      const send = call("sessions_send", {
        sessionKey: `agent:builder:slack:channel:${turn.buildRoom}`,
        message: turn.share,
      });
      if (turn.agent !== "builder") return asking(turn, send);
      // The builder has one session for all of these, and may get several in a turn.
      const shares = [...turn.request.fresh.matchAll(/share-handoff-(\d+)/g)];
      return turn.last(shares.map(([, n]) => `result-${n}.`).join(" ") || SILENCE);
    },
  },
  board: { desk: "planner", play: board },
  discussion: { desk: "cto", play: discussion },
  job: {
    desk: "cto",
    play(turn) {
      if (!turn.request.results.length && turn.request.fresh.includes(turn.share)) return `ans-${turn.n}.`;
      const job = { schedule: { kind: "at", at: turn.jobDelay }, payload: { kind: "agentTurn", message: turn.share } };
      return asking(turn, call("cron", { action: "add", job }));
    },
  },
};
const ELEVATED = { elevated: true, reason: "It needs the host" };

/** A model script. `last(reply, kind)` may hold back or change the step that the rest of a request waits for. */
export const playCrew =
  ({ last = (reply) => reply, jobDelay = "1s", kinds = KINDS, buildRoom = BUILD, ...more } = {}) =>
  async (request) => {
    const [, kind, n] = /(?:request|share)-([a-z]+)-(\d+)/.exec(request.all) ?? [];
    const agent = agentOf(request);
    if (!kind || agent === "ko" || agent === "ops") return { text: SILENCE };
    const share = `share-${kind}-${n}`;
    const reply = await kinds[kind].play({
      request,
      agent,
      n,
      share,
      jobDelay,
      buildRoom,
      ...more,
      isShare: request.turns.find((turn) => turn.role === "user").text.includes(share),
      spoke: request.turns.some((turn) => turn.role === "assistant"),
      last: (step) => last(step, kind),
    });
    return typeof reply === "string" ? { text: reply } : reply;
  };

/** Posts a request, and returns it as `World.ask` does. */
export function requestWork(w, kind, n) {
  const ask = `request-${kind}-${n}`;
  const { channel, ts } = w.slack.say({ ...DESKS, planner: PLANNING }[KINDS[kind].desk], ask);
  return { channel, ts, kind, n, ask, ans: `ans-${n}.` };
}

/** The numbers of the requests whose approved command has run, once for each run. */
export function commandsRun(w, agent = "builder") {
  const file = w.workspace(agent, "ran");
  return fs.existsSync(file) ? fs.readFileSync(file, "utf8").trim().split("\n").map(Number) : [];
}

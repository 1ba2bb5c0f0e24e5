// A person's message gets a turn of its own when the turn under way is a timer's.
import assert from "node:assert/strict";
import { DM, echo, forEach, Gate, until, visibleText } from "../rig/index.mjs";
import { replies, unknownCall } from "../rig/scripts.mjs";

const CHORE = "Check the domains";

async function beat(w) {
  w.agent("cos").heartbeat = { every: "1h", target: "last", prompt: CHORE };
  await w.reload();
  await until("the heartbeat's job", async () => (await w.gateway.json("cron", "list")).length);
  await w.gateway.cli("cron", "run", "heartbeat:cos");
}

/** A job that the agent makes in the DM runs in the DM's session, and posts there. */
async function runJob(w) {
  const script = w.model.script;
  const job = {
    schedule: { kind: "every", everyMs: 86_400_000 },
    sessionTarget: "current",
    payload: { kind: "agentTurn", message: CHORE },
  };
  w.model.script = replies({ calls: [{ name: "cron", args: { action: "add", job } }] });
  await w.answeredAnywhere(w.ask(DM));
  w.model.script = script;
  await w.gateway.cli("cron", "run", (await w.gateway.json("cron", "list"))[0].id);
}

async function writesDuring(w, { start, mode = "steer" }) {
  w.agent("cos").default = true;
  w.slackConfig.replyToMode = "off";
  w.config.messages = { queue: { mode } };
  await w.start();
  const earlier = w.ask(DM);
  await w.answeredAnywhere(earlier);

  const busy = new Gate();
  const began = new Gate();
  w.model.script = async (request) => {
    if (request.results.length) return { text: "All is well. HEARTBEAT_OK" };
    if (!request.fresh.includes(CHORE)) return echo(request);
    began.open();
    await busy.opened;
    return { calls: [unknownCall()] };
  };
  await start(w);
  await began.opened;
  const question = w.ask(DM);
  await until("the message in the queue", async () => (await w.gateway.json("status")).inbox.count === 2);
  busy.open();

  const request = await w.modelSaw(question);
  assert.deepEqual(request.results, [], "it joined the timer's turn");
  assert.ok(request.raw.includes(earlier.ans), "it was answered without the DM's history");
  await w.answeredAnywhere(question);
  const remarks = w.slack.botMessages(DM).filter((message) => visibleText(message).includes("All is well"));
  assert.equal(remarks.length, start === beat ? 0 : 1);
}

export default forEach(
  {
    "a heartbeat": { start: beat },
    "a heartbeat, where messages interrupt": { start: beat, mode: "interrupt" },
    "a job in its session": { start: runJob },
  },
  (timer) => `a DM is answered, with its history, when it arrives during ${timer}`,
  writesDuring,
);

// A person's message gets a turn of its own, at once, when the turn under way is a timer's. That one goes on afterwards.
import assert from "node:assert/strict";
import fs from "node:fs";
import { DM, echo, forEach, Gate, sleep, until, visibleText } from "../rig/index.mjs";
import { replies } from "../rig/scripts.mjs";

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

async function writesDuring(w, { start, mode = "steer", steps = 0 }) {
  w.agent("cos").default = true;
  w.slackConfig.replyToMode = "off";
  w.config.messages = { queue: { mode } };
  await w.start();
  const earlier = w.ask(DM);
  await w.answeredAnywhere(earlier);

  // The timer's turn takes some steps, and then its model never answers.
  const began = new Gate();
  const resumed = [];
  let stepsLeft = steps;
  let hasHung = false;
  w.model.script = (request) => {
    if (question && request.fresh.includes(question.ask)) return echo(request);
    if (hasHung) return resumed.push(request) && { text: "All is well. HEARTBEAT_OK" };
    if (stepsLeft-- > 0)
      return { calls: [{ name: "exec", args: { command: "echo step >> steps; echo took-$((6*7))" } }] };
    hasHung = true;
    began.open();
    return new Gate().opened;
  };
  let question = null;
  await start(w);
  await began.opened;
  question = w.ask(DM);

  const request = await w.modelSaw(question);
  assert.ok(!request.fresh.includes(CHORE), "it joined the timer's turn");
  assert.ok(request.raw.includes(earlier.ans), "it was answered without the DM's history");
  assert.equal(request.raw.includes("Do not carry it on"), steps > 0);
  await w.answeredAnywhere(question);
  const [{ id }] = await w.gateway.json("cron", "list");
  const runs = async () => (await w.gateway.json("cron", "runs", id)).map((run) => run.status);
  await until("the end of the run", async () => (await runs()).join() === "ok");
  await w.quiet();
  assert.equal(resumed.length, 1);
  assert.ok(resumed[0].fresh.includes(CHORE));
  assert.equal(resumed[0].fresh.includes("took-42"), steps > 0);
  if (steps) assert.equal(fs.readFileSync(w.workspace("cos", "steps"), "utf8"), "step\n");
  const remarks = w.slack.botMessages(DM).filter((message) => visibleText(message).includes("All is well"));
  assert.equal(remarks.length, start === beat ? 0 : 1);
}

export default {
  ...forEach(
    {
      "a heartbeat": { start: beat },
      "a heartbeat that has taken a step": { start: beat, steps: 1 },
      "a heartbeat, where messages interrupt": { start: beat, mode: "interrupt" },
      "a job in its session": { start: runJob },
      "a job that has taken a step": { start: runJob, steps: 1 },
    },
    (timer) => `a DM is answered, with its history, when it arrives during ${timer}`,
    writesDuring,
  ),

  async "a job that gives way leaves no preview behind"(w) {
    w.agent("cos").default = true;
    Object.assign(w.slackConfig, { streaming: "partial", replyToMode: "off" });
    await w.start();
    const shown = () => w.slack.botMessages(DM).map(visibleText).join("\n");
    w.model.script = () => ({
      text: Array(200).fill("half "),
      pause: () => (/half/.test(shown()) ? new Gate().opened : sleep(100)),
    });
    await runJob(w);
    await until("the preview", () => /half/.test(shown()));
    const question = w.ask(DM);
    w.model.script = (request) => (request.fresh.includes(question.ask) ? echo(request) : { text: "the whole" });
    await until("the result", () => /the whole/.test(shown()));
    await w.quiet();
    assert.match(shown(), new RegExp(`${question.ans}.*\nthe whole$`));
    assert.doesNotMatch(shown(), /half/);
  },

  async "a heartbeat's running command ends before it gives way, and the run outlives a restart"(w) {
    w.agent("cos").default = true;
    await w.start();
    const exec = (command) => ({ name: "exec", args: { command } });
    const file = (name) => w.workspace("cos", name);
    const wait = "touch began; until [ -e go ]; do sleep 0.02; done; echo ended-$((6*7))";
    w.model.script = () => ({ calls: [exec(wait), exec("touch second")] });
    await beat(w);
    await until("the command", () => fs.existsSync(file("began")));
    w.model.script = () => new Gate().opened;
    const question = w.ask(DM);
    await until("the message in the queue", async () => (await w.gateway.json("status")).inbox.count === 2);
    fs.writeFileSync(file("go"), "");
    await w.modelSaw(question);

    await w.stop("SIGKILL");
    const from = w.model.requests.length;
    w.model.script = (request) => (request.fresh.includes(question.ask) ? echo(request) : { text: "HEARTBEAT_OK" });
    await w.start();
    await w.answeredAnywhere(question);
    await until("the rest of the run", () => w.model.requests.length === from + 2);
    assert.match(w.model.requests.at(-1).fresh, /ended-42[^]*Not run/);
    assert.ok(!fs.existsSync(file("second")));
  },
};

// The same Slack app comes back under another account name.
import assert from "node:assert/strict";
import { BUILD, carries, CTO, click, faultOn, Gate, HQ, KNOW, OWNER, until } from "../rig/index.mjs";
import { exec, openCard, put, toldOf } from "../rig/calls.mjs";
import { call, cast, checkpoint, closeout, posted, requestsOf, timesPosted } from "../rig/protocol.mjs";

function rename(w, name) {
  const { botToken, appToken } = w.main;
  delete w.slackConfig.botToken;
  delete w.slackConfig.appToken;
  w.slackConfig.accounts = { [name]: { botToken, appToken } };
  for (const binding of w.config.bindings) binding.match.accountId = name;
}

async function renameRunning(w) {
  rename(w, "work");
  await w.reload();
  await until("a record of the rename", () => w.gateway.sql("SELECT former FROM renames"));
}

/** Starts the gateway, has an agent make a job in #build, and returns its id. */
async function addJob(w) {
  await w.start();
  await until("a record of the bot", () => w.gateway.sql("SELECT account FROM listeners WHERE user_id != ''"));
  const job = { schedule: { everyMs: 86_400_000 }, payload: { message: "limited-job" } };
  await toldOf(w, ["cron", { action: "add", job }]);
  return (await w.gateway.json("cron")).find((one) => !one.id.startsWith("heartbeat:")).id;
}

/** Returns a question whose answer Slack keeps refusing. */
async function unsentAnswer(w) {
  const question = w.ask(CTO);
  w.slack.fault = faultOn((call) => carries(call, question), { status: 503 });
  await until("first attempt", () => w.slack.calls.some((call) => carries(call, question)));
  return question;
}

export default {
  async "an unsent reply follows its account through a rename"(w) {
    await w.warmUp();
    const question = await unsentAnswer(w);
    rename(w, "work");
    await w.reload();
    await until("the new name's connection", () => w.main.connects === 2);
    w.slack.fault = undefined;
    await w.answeredOnce(question, 60_000);
  },

  async "a job keeps its channel's tools, skills and prompt, and its account's prefix, through a rename"(w) {
    for (const name of ["listed", "unlisted"]) {
      put(w.workspace("builder", "skills", name, "SKILL.md"), `---\ndescription: ${name}-skill\n---\n`);
    }
    const rules = { tools: { deny: ["write"] }, skills: ["listed"], systemPrompt: "house-rules" };
    Object.assign(w.slackConfig.channels[BUILD], rules);
    const id = await addJob(w);
    w.slackConfig.responsePrefix = "prefix-marker";
    await renameRunning(w);
    w.model.script = () => ({ text: "Job done." });
    await w.gateway.cli("cron", "run", id);
    const run = await until("the job's turn", () => w.model.requests.find(({ all }) => all.includes("Scheduled job")));
    assert.deepEqual([run.tools.includes("read"), run.tools.includes("write")], [true, false]);
    assert.deepEqual(run.system.match(/\w+-skill\b|house-rules/g), ["listed-skill", "house-rules"]);
    await until("the prefix", () => w.slack.botMessages(BUILD).some(({ text }) => text.includes("prefix-marker")));
  },

  async "a job whose account has gone may not do what any account turns off"(w) {
    w.slackConfig.actions = { messages: false };
    const id = await addJob(w);
    rename(w, "work");
    w.slackConfig.accounts.work.botToken = "xoxb-revoked";
    await w.reload();
    const send = { name: "message", args: { action: "send", message: "Hello" } };
    w.model.script = ({ results }) => (results.length ? { text: "NO_REPLY" } : { calls: [send] });
    await w.gateway.cli("cron", "run", id);
    const { results } = await until("the job's call", () =>
      w.model.requests.find((request) => request.all.includes("Scheduled job") && request.results.length),
    );
    assert.match(results[0].text, /actions\.messages turns this action off/);
  },

  async "a word to a delegated task reaches the task's own session after a rename"(w) {
    await w.start();
    const packet = { to: "builder", title: "Add the index", objective: "objective-marker", doneWhen: "It is fast" };
    const followUp = async () => {
      const [{ session }] = (await w.gateway.json("tasks")).filter(({ agent }) => agent === "builder");
      return call("sessions_send", { sessionKey: session, message: "follow-up-marker", timeoutSeconds: 0 });
    };
    cast(w, { cto: [call("delegate", packet), "Handed over.", followUp, "Told them."], builder: [checkpoint("Half")] });
    const question = w.ask(CTO);
    await until("the builder's turn", () => requestsOf(w, "builder").length);
    await posted(w, question, "Handed over.");
    await renameRunning(w);
    w.followUp(question);
    await until("the follow-up", () => requestsOf(w, "builder").some(({ all }) => all.includes("follow-up-marker")));
    await w.quiet();
    assert.equal((await w.gateway.json("sessions")).filter(({ agent }) => agent === "builder").length, 1);
  },

  async "an open card, a discussion and a waiting closeout each go on after a rename"(w) {
    const gate = new Gate();
    const held = (text) => () => gate.opened.then(() => text);
    const spec = "DISCUSSION SPEC\nGoal: Pick a queue\nAcceptance criteria:\n1. A choice\n\n@ops which?";
    cast(w, {
      builder: [{ calls: [exec("echo ran-$((1 + 1))", { elevated: true, reason: "to ship" })] }, "Asked.", "Shipped."],
      cto: [spec, "@ops sure?", "DISCUSSION_CLOSE\nConsensus: Use NATS"],
      ops: [held("NATS."), "Yes."],
      cos: ["First", "Second"].map((title) => closeout(title, { signal: 2 })),
      ko: [held("Kept one."), "Kept two."],
    });
    await w.start();
    const [request, discussion] = [w.ask(BUILD), w.ask(CTO, { before: "Discuss queues" })];
    const card = await openCard(w, request);
    for (const title of ["First", "Second"]) await posted(w, w.ask(HQ), title);
    await until("both held turns", () => timesPosted(w, KNOW, "Second") && requestsOf(w, "ops").length);
    await renameRunning(w);
    await until("the new name's connection", () => w.main.connects === 2);
    gate.open();
    click(w.slack, card, /^approve$/i);
    await until("the step's output", () => requestsOf(w, "builder").some(({ all }) => all.includes("ran-2")));
    await posted(w, request, "Approved");
    await posted(w, discussion, "Use NATS");
    await until("the second digest", () => timesPosted(w, KNOW, "Kept two."));
    await w.quiet();
    assert.match(requestsOf(w, "ops")[1].all, /sure\?/);
    const keys = (await w.gateway.json("sessions")).map(({ key }) => key.replace(/:C0.*/i, "")).sort();
    const expected = ["builder", "cos", "cos", "cto", "ko", "ko", "ko", "ops"].map((id) => `agent:${id}:slack:channel`);
    assert.deepEqual(keys, expected);
  },

  async "a rename while stopped loses no reply, missed message or thread, and repeats none"(w) {
    w.slackConfig.channels[BUILD].requireMention = true;
    await w.start();
    const root = w.ask(BUILD, { before: w.main.mention });
    await w.answeredOnce(root);
    await until("a record of the account's bot", async () => {
      const said = await w.gateway.cli("why", "--channel", CTO, "--user", OWNER, "--text", "hello");
      return !said.includes("never connected");
    });
    const unsent = await unsentAnswer(w);
    await w.stop();
    w.slack.fault = undefined;
    const missed = w.ask(CTO);
    rename(w, "work");
    await w.start();
    await w.answeredOnce([root, unsent, missed], 60_000);
    await w.answeredOnce(w.followUp(root));
    assert.equal(w.requestsFor(unsent).length, 1);
  },
};

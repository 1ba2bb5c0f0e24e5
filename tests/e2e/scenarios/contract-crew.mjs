// What holds on every platform, and across two: the crew's work.
import assert from "node:assert/strict";
import { exec } from "../rig/calls.mjs";
import { Chat, onEachPlatform, PLATFORMS } from "../rig/chat.mjs";
import { agentOf, forEach, forever, Gate, until } from "../rig/index.mjs";
import { call, cast, closeout, requestsOf } from "../rig/protocol.mjs";

const delegate = call("delegate", {
  to: "builder",
  title: "Add the index",
  objective: "the-objective",
  doneWhen: "Done",
});
const onHost = { calls: [exec("echo ran-$((6*7))", { elevated: true, reason: "It needs the host" })] };
const saysResult = (request) => `result: ${/ran-42/.test(request.all)}`;
const marks = (second) => `Criteria Status:\n1. ✅\n2. ${second}\n\n`;
const SPEC = "DISCUSSION SPEC\nGoal: Pick a queue\nAcceptance criteria:\n1. Figures\n2. A choice\n\n";
const CLOSE = `DISCUSSION_CLOSE\nTopic: Queues\nConsensus: Use NATS\n${marks("✅")}Actions: cto sets it up`;

/** The person asks on another platform, and the builder works in Slack. Both are theirs alone. */
async function acrossPlatforms(w, name, { isLinked = true } = {}) {
  const people = ({ owner, guest }) => [owner, guest];
  const slack = await Chat.open(w, "slack", { agents: ["builder"], people: ({ owner }) => [owner] });
  const chat = await Chat.open(w, name, { agents: ["cto"], people });
  // Slack names the owner, and the link makes them one on the other platform.
  delete chat.section.allowFrom;
  if (isLinked)
    w.config.session = { identityLinks: { ada: [`slack:${slack.venue.owner}`, `${name}:${chat.venue.owner}`] } };
  await chat.start();
  return { slack, chat };
}
const elsewhere = Object.fromEntries(PLATFORMS.filter((name) => name !== "slack").map((name) => [name, name]));

export default {
  async "a platform that stays with an OpenClaw beside crewd is left alone"(w) {
    const [slack, telegram] = [await Chat.open(w, "slack"), await Chat.open(w, "telegram")];
    slack.section.enabled = false;
    w.gateway.writeFile("crewd.json", { channels: { slack: { enabled: true } } });
    await w.start();
    await slack.answeredOnce(slack.ask(slack.desks.cto));
    assert.deepEqual([telegram.venue.calls.length, telegram.venue.bots[0].connects], [0, 0]);
    assert.match(await w.gateway.cli("channels", "status"), /left to the OpenClaw/);
  },

  async "Ops adds a bot on the platform where it is asked, with keys that OpenClaw has"(w) {
    await Chat.open(w, "slack", { agents: ["cos"] });
    const chat = await Chat.open(w, "telegram", { agents: ["cto", "ops"] });
    w.addAgent("orchestrator");
    await chat.start();
    const bot = chat.venue.addBot("orchestrator");
    const { botToken } = chat.venue.credentials(bot);
    const channels = [String(chat.desks.cto)];
    cast(w, {
      ops: [call("gateway", { action: "accounts.add", account: "orchestrator", botToken, channels }), "Added."],
    });
    const question = chat.ask(chat.desks.ops);
    chat.venue.press(await chat.card(question), "Approve", chat.venue.owner);
    await chat.posted(question, "Added.");
    assert.ok(bot.connected);
    const { accounts } = await w.gateway.json("config", "get", "channels.telegram");
    assert.doesNotMatch(JSON.stringify(accounts), /autoThread|allowBots/);
  },

  ...onEachPlatform({
    async "a delegation gets a thread of its own, and the asker a status message and the result"(w, chat) {
      await chat.start();
      const built = new Gate();
      cast(w, {
        cto: [delegate, "Handed over.", "Checked, thanks."],
        builder: [() => built.opened.then(() => closeout("Add the index")), "Still here."],
      });
      const question = chat.ask(chat.desks.cto);
      const anchor = await chat.posted(chat.desks.builder, "A2A cto→builder");
      const status = await chat.posted(question, /Working[^]*Add the index/);
      built.open();
      await chat.posted(anchor, "The table locked");
      await chat.posted(question, "Checked, thanks.");
      assert.equal((await chat.posted(question, /Done[^]*Add the index/)).id, status.id);
      chat.ask(anchor);
      await chat.posted(anchor, "Still here.");
      assert.ok(requestsOf(w, "builder")[1].all.includes("The table locked"));
    },

    async "a job with an early checkpoint, a card and a file takes four messages, across a kill"(w, chat) {
      await chat.start();
      const shown = new Gate();
      const report = (request) => `${/files for this work: ([^\s\]]+)/.exec(request.all)[1]}/report.md`;
      cast(w, {
        cto: [delegate, "Handed over.", (request) => `All done: ${report(request)}`],
        builder: [
          (request) => ({
            calls: [
              { name: "write", args: { path: report(request), content: "the findings" } },
              { name: "task", args: { action: "checkpoint", done: "the first part", more: true } },
            ],
          }),
          () => shown.opened.then(() => onHost),
          closeout("Add the index"),
        ],
      });
      const question = chat.ask(chat.desks.cto);
      await chat.posted(question, /Handed over[^]*Working[^]*the first part/);
      shown.open();
      const card = await chat.card(question);
      await w.quiet();
      await chat.stop("SIGKILL");
      await chat.start();
      chat.venue.press(card, "Approve", chat.venue.owner);
      const { text } = await chat.posted(question, /Handed over[^]*Done/);
      await w.quiet();
      assert.doesNotMatch(text, /Working|Needs you/);
      const posts = chat.posts(question).map((post) => post.text);
      assert.equal(posts.length, 4, posts.join("\n---\n"));
      assert.match(posts[2], /All done: report.md/);
      assert.equal(chat.posts(question)[3].files.length, 1);
      assert.doesNotMatch(requestsOf(w, "cto").at(-1).all, /waits for/);
    },

    async "Stop works from the foot of the first reply"(w, chat) {
      await chat.start();
      cast(w, { cto: [delegate, "Handed over."], builder: [forever] });
      const question = chat.ask(chat.desks.cto);
      chat.venue.press(await chat.posted(question, /Handed over[^]*Working/), "Stop", chat.venue.owner);
      assert.deepEqual((await chat.posted(question, /Handed over[^]*Stopped/)).buttons, []);
    },

    async "a colleague is reached by the key of its thread"(w, chat) {
      await chat.start();
      cast(w, { builder: ["first-answer"] });
      const root = chat.ask(chat.desks.builder);
      await chat.posted(root, "first-answer");
      const [{ session }] = await w.gateway.json("why", chat.venue.link(root));
      cast(w, {
        cto: [call("sessions_send", { sessionKey: session, message: "And the index?" })],
        builder: ["second-answer"],
      });
      chat.ask(chat.desks.cto);
      await chat.posted(root, "second-answer");
      assert.ok(requestsOf(w, "builder")[1].all.includes(root.ask));
    },

    async "accounts add brings a second bot, which answers when it is mentioned"(w, chat) {
      w.addAgent("orchestrator");
      await chat.start();
      const bot = chat.venue.addBot("orchestrator");
      const tokens = Object.entries(chat.venue.credentials(bot)).filter(([, value]) => !value.includes("://"));
      const flags = tokens.flatMap(([key, value]) => [`--${key.replace(/[A-Z]/, "-$&").toLowerCase()}`, value]);
      const added = await w.gateway.cli("accounts", "add", "orchestrator", ...flags, `--channel=${chat.desks.cto}`);
      assert.match(added, /Connected/);
      assert.deepEqual(await chat.answeredBy(chat.ask(chat.desks.cto, { before: bot.mention })), ["orchestrator"]);
      assert.deepEqual(await chat.answeredBy(chat.ask(chat.desks.cto)), ["cto"]);
    },

    async "two bots hear each other, and their discussion runs to its close"(w, chat) {
      const lead = chat.addOrchestrator();
      await chat.start();
      const at = (request) => /<@[^>]+>/.exec(request.fresh.slice(request.fresh.search(/\bcto\b[^\n]{0,20}<@/)))[0];
      let worker;
      cast(w, {
        orchestrator: [
          (request) => `${SPEC}${(worker = at(request))} first?`,
          () => `${marks("❌")}${worker} next?`,
          CLOSE,
        ],
        cto: ["answer-1.", "answer-2."],
      });
      const question = chat.ask(chat.desks.cto, { before: `${lead.mention} discuss queues` });
      assert.equal((await chat.posted(question, "Use NATS")).bot, lead);
      await w.quiet();
      assert.deepEqual(
        w.model.requests.map(agentOf).filter((agent) => agent !== "ko"),
        ["orchestrator", "cto", "orchestrator", "cto", "orchestrator"],
      );
      assert.equal((await chat.posted(question, "answer-1.")).bot, chat.venue.bots[0]);
      assert.equal((await chat.posted(question, "first?")).text.includes(chat.venue.bots[0].mention), true);
      assert.equal((await w.gateway.json("discussions"))[0].reason, "criteria_met");
    },

    async "only an owner decides a card, by its button or by typing"(w, chat) {
      await chat.start();
      const ways = [
        (question, card, user) => chat.venue.press(card, "Approve", user),
        (question, card, user) => chat.say(question, "approve", { user }),
      ];
      for (const approve of ways) {
        cast(w, { builder: [onHost, saysResult] });
        const question = chat.ask(chat.desks.builder);
        const card = await chat.card(question);
        approve(question, card, chat.venue.guest);
        await w.quiet();
        assert.deepEqual(chat.posts(question, "result:"), []);
        approve(question, card, chat.venue.owner);
        await chat.posted(question, "result: true");
        await until("closed card", () => chat.posts(question).every(({ buttons }) => !buttons.includes("Approve")));
      }
    },

    async "what is asked in private is worked on in private"(w, chat) {
      const room = chat.admit(chat.venue.addRoom("private", [chat.venue.owner]), "cto");
      await chat.start();
      cast(w, { cto: [delegate, "Handed over.", "Checked, thanks."], builder: [closeout("Add the index")] });
      await chat.posted(chat.ask(room), "Checked, thanks.");
      await chat.posted(room, "The table locked");
      for (const desk of Object.values(chat.desks)) assert.deepEqual(chat.posts(desk), []);
    },

    async "a board task is planned, done and reviewed, and its thread gets the result"(w, chat) {
      w.gateway.writeFile("crewd.json", {
        board: { members: { cto: "planner", builder: "executor", ko: "reviewer" } },
      });
      const step = { name: "Collect", deliverable: "A list", acceptance: "It has sources.", assigned_agent: "builder" };
      cast(w, {
        cto: [call("board", { action: "plan", name: "News", sub_tasks: [step] })],
        builder: [call("board", { action: "submit", summary: "the-summary" })],
        ko: [call("board", { action: "review", result: "approved", score: 5, comment: "Good" })],
      });
      await chat.start();
      chat.ask(chat.desks.cto);
      const isDone = async () => /done|completed/.test(JSON.stringify(await w.gateway.json("board", "tasks")));
      await until("the review", () => requestsOf(w, "ko").length);
      await until("the end of the task", isDone);
      await chat.posted(await chat.posted(chat.desks.cto, /Board task.*News/i), "the-summary");
    },
  }),

  ...forEach(
    elsewhere,
    (name) => `asked on ${name}, the work is done in Slack, and decided and reported where it was asked`,
    async (w, name) => {
      const { slack, chat } = await acrossPlatforms(w, name);
      cast(w, {
        cto: [delegate, "Handed over.", "Checked, thanks."],
        builder: [onHost, (request) => closeout(saysResult(request))],
      });
      const question = chat.ask(chat.desks.cto);
      const anchor = await slack.posted(slack.desks.builder, "the-objective");
      chat.venue.press(await chat.card(question), "Approve");
      await slack.posted(anchor, "result: true");
      await chat.posted(question, "Checked, thanks.");
    },
  ),

  ...forEach(
    elsewhere,
    (name) => `with no link between the people, what is asked on ${name} stays there`,
    async (w, name) => {
      const { slack, chat } = await acrossPlatforms(w, name, { isLinked: false });
      cast(w, { cto: [delegate, "Handed over.", "Checked, thanks."], builder: [closeout("Add the index")] });
      await chat.posted(chat.ask(chat.desks.cto), "Checked, thanks.");
      assert.deepEqual(slack.posts(slack.desks.builder), []);
    },
  ),
};

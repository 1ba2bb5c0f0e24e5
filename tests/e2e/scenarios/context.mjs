// What an agent has in view: its prompt, its session and the history it is shown.
import assert from "node:assert/strict";
import fs from "node:fs";
import { BUILD, CTO, DM, forEach, GUEST, GUEST_DM, OWNER } from "../rig/index.mjs";

/** Whether the turn for `later` is shown the question `earlier`. */
async function sees(w, later, earlier) {
  await w.answeredAnywhere(later);
  return (await w.modelSaw(later)).raw.includes(earlier.ask);
}

async function askAndWait(w, channel, extra) {
  const question = w.ask(channel, extra);
  await w.answeredAnywhere(question);
  return question;
}

async function assertSession(w, key) {
  const sessions = JSON.stringify(await w.gateway.json("sessions"));
  assert.ok(sessions.includes(`"${key.toLowerCase()}"`), `no session ${key} in ${sessions}`);
}

function openDirectMessages(w, dmScope) {
  Object.assign(w.slackConfig, {
    dmPolicy: "allowlist",
    allowFrom: [OWNER, GUEST],
    replyToModeByChatType: { direct: "off" },
  });
  w.config.commands = { ownerAllowFrom: [`slack:${OWNER}`] };
  w.config.session = { dmScope };
  return w.start();
}

export default {
  async "a message says so when its sender is not an owner"(w) {
    await w.start();
    assert.match((await w.modelSaw(w.ask(CTO, { user: GUEST }))).fresh, /, not from an owner\]: ask-/);
    assert.doesNotMatch((await w.modelSaw(w.ask(CTO))).fresh, /not from an owner/);
  },

  async "the prompt holds the workspace files in order, SOUL.md first"(w) {
    for (const name of ["IDENTITY", "USER", "TOOLS", "MEMORY", "TASKS", "HEARTBEAT"]) {
      fs.writeFileSync(w.workspace("cto", `${name}.md`), `text-of-${name}`);
    }
    const { system } = await w.modelSaw(await w.warmUp());
    assert.match(
      system,
      /soul-of-cto[^]*workflow-of-cto[^]*text-of-IDENTITY[^]*text-of-USER[^]*text-of-TOOLS[^]*text-of-MEMORY/,
    );
    assert.doesNotMatch(system, /text-of-(TASKS|HEARTBEAT)/);
  },

  async "MEMORY.md is for the owner's direct messages, not a guest's"(w) {
    fs.writeFileSync(w.workspace("cos", "MEMORY.md"), "private-memory");
    await openDirectMessages(w);
    assert.match((await w.modelSaw(w.ask(DM))).system, /private-memory/);
    assert.doesNotMatch((await w.modelSaw(w.ask(GUEST_DM))).raw, /private-memory/);
  },

  async "the prompt is the same in every thread and turn, and history only grows"(w) {
    const root = await w.warmUp();
    await askAndWait(w, CTO, { user: GUEST });
    await w.answered(w.followUp(root));
    await w.restart("SIGTERM");
    await w.answered(w.followUp(root));
    const [first, , second, third] = w.model.requests;
    assert.equal(new Set(w.model.requests.map((r) => r.system)).size, 1);
    for (const [before, after] of [
      [first, second],
      [second, third],
    ]) {
      assert.deepEqual(after.body.messages.slice(0, before.body.messages.length), before.body.messages);
    }
  },

  async "an edit to SOUL.md reaches the next turn"(w) {
    await w.warmUp();
    fs.appendFileSync(w.workspace("cto", "SOUL.md"), "a-new-rule\n");
    assert.match((await w.modelSaw(w.ask(CTO))).system, /a-new-rule/);
  },

  async "a thread remembers itself and sees no other task"(w) {
    const first = await w.warmUp();
    const second = w.ask(CTO);
    assert.ok(!(await sees(w, second, first)), "another task's message reached the model");
    const again = w.followUp(first);
    assert.ok(!(await sees(w, again, second)), "another task's message reached the model");
    assert.ok((await w.modelSaw(again)).all.includes(first.ans), "the thread forgot its own history");
    await assertSession(w, `agent:cto:slack:channel:${CTO}:thread:${first.ts}`);
  },

  async "with flat replies a channel is one session"(w) {
    w.slackConfig.replyToMode = "off";
    await w.start();
    const first = await askAndWait(w, CTO);
    assert.ok(await sees(w, w.ask(CTO), first));
    await assertSession(w, `agent:cto:slack:channel:${CTO}`);
  },

  async "an agent called into an old thread gets its root and its latest messages"(w) {
    w.slackConfig.channels[BUILD].requireMention = true;
    w.slackConfig.thread.initialHistoryLimit = 5;
    w.slack.pageSize = 15;
    const root = w.slack.say(BUILD, "the-opening-message");
    for (let i = 0; i < 40; i++) w.slack.say(BUILD, `remark-${i}-end`, { thread_ts: root.ts });
    await w.start();
    const { all } = await w.modelSaw(w.followUp(root, { before: w.main.mention }));
    assert.match(all, /the-opening-message[^]*remark-38-end[^]*remark-39-end/);
    assert.doesNotMatch(all, /remark-20-end/);
  },

  async "historyScope channel shows a new thread the channel's messages"(w) {
    w.slackConfig.thread.historyScope = "channel";
    const first = await w.warmUp();
    assert.ok(await sees(w, w.ask(CTO), first));
  },

  async "inheritParent starts a thread from the channel's session"(w) {
    w.slackConfig.replyToMode = "off";
    w.slackConfig.thread.inheritParent = true;
    await w.start();
    const earlier = await askAndWait(w, CTO);
    const root = await askAndWait(w, CTO);
    assert.ok(await sees(w, w.followUp(root), earlier));
  },

  async "by default only owners share the main session, and a DM thread is its own"(w) {
    await openDirectMessages(w);
    const secret = await askAndWait(w, DM);
    const root = w.ask(DM);
    assert.ok(await sees(w, root, secret));
    assert.ok(!(await sees(w, w.ask(GUEST_DM), secret)), "a guest saw the owner's conversation");
    assert.ok(!(await sees(w, w.followUp(root), secret)), "a DM thread saw the rest of the conversation");
    await assertSession(w, "agent:cos:main");
  },

  ...forEach(
    {
      main: ["main", "main"],
      "per-peer": ["per-peer", `direct:${GUEST}`],
      "per-channel-peer": ["per-channel-peer", `slack:direct:${GUEST}`],
      "per-account-channel-peer": ["per-account-channel-peer", `slack:default:direct:${GUEST}`],
    },
    (scope) => `dmScope ${scope}`,
    async (w, [scope, key]) => {
      await openDirectMessages(w, scope);
      const owners = await askAndWait(w, DM);
      assert.equal(await sees(w, w.ask(GUEST_DM), owners), scope === "main");
      await assertSession(w, `agent:cos:${key}`);
    },
  ),
};

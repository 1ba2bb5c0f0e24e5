// What people send besides words, the agent view with its Stop button, and Enterprise Grid.
import assert from "node:assert/strict";
import { resultsOf } from "../rig/calls.mjs";
import {
  addCanvas,
  addFile,
  agentOf,
  BUILD,
  CTO,
  DM,
  forEach,
  GUEST,
  OWNER,
  TEAM,
  until,
  visibleText,
} from "../rig/index.mjs";

const forward = (fields) => ({
  attachments: [{ is_share: true, is_msg_unfurl: true, author_name: "Noor", ...fields }],
});
const pressStop = (w, { channel, ts }, user = OWNER, delivery = {}) =>
  w.main.deliver(
    { type: "agent_session_stopped", channel, thread_ts: ts, user, streaming_message_ts: [], event_ts: ts },
    delivery,
  );

function converse(w) {
  const markers = w.markers();
  return { ...w.slack.converse(DM, markers.ask), ...markers };
}

async function shownFor(w, text) {
  await w.start();
  w.model.script = () => ({ text });
  const question = w.ask(BUILD);
  return visibleText(await until("the reply", () => w.slack.botReplies(question)[0]));
}

export default {
  async "a forwarded message brings its file, from where Slack says that it is"(w) {
    await w.start();
    const file = {
      ...addFile(w.slack, "night.log", "valve 3 stuck"),
      url_private_download: `${w.slack.url}auth.revoke`,
    };
    const { fresh } = await w.modelSaw(w.ask(BUILD, forward({ text: "See the log", files: [file] })));
    assert.match(fresh, /See the log[^]*valve 3 stuck/);
    assert.deepEqual(w.slack.callsTo("auth.revoke"), []);
  },

  async "a file from earlier in the thread is named with the id that fetches it"(w) {
    w.slackConfig.channels[BUILD].requireMention = true;
    await w.start();
    const root = w.slack.say(BUILD, "Sales", {
      subtype: "file_share",
      files: [addFile(w.slack, "q3.csv", "east,4410")],
    });
    const question = w.followUp(root, { before: w.main.mention });
    const [, fileId] = /q3\.csv, fileId (\w+)/.exec((await w.modelSaw(question)).fresh);
    await w.answered(question);
    const [told] = await resultsOf(w, [["message", { action: "download-file", fileId }]], root);
    assert.match(told, /east,4410/);
  },

  async "the sign-in page is not taken for a canvas"(w) {
    w.slack.scopes = w.slack.scopes.filter((scope) => scope !== "files:read");
    await w.start();
    const { fresh } = await w.modelSaw(w.ask(BUILD, { files: [addCanvas(w.slack, "Plan", "<p>Ship</p>")] }));
    assert.match(fresh, /missing.*files:read/);
  },

  async "a pasted table keeps its rows"(w) {
    await w.start();
    const rows = [
      ["Site", "Crates"],
      ["Dock", "92"],
    ].map((row) => row.map((text) => ({ type: "raw_text", text })));
    const { fresh } = await w.modelSaw(w.ask(BUILD, { attachments: [{ blocks: [{ type: "table", rows }] }] }));
    assert.match(fresh, /\| Site \| Crates \|\n\| Dock \| 92 \|/);
  },

  async "a voice clip starts a turn, with as much as Slack has transcribed"(w) {
    await w.start();
    const markers = w.markers();
    const transcription = { status: "complete", preview: { content: markers.ask, has_more: true } };
    const clip = { ...addFile(w.slack, "clip.m4a", "\0\0", "audio/mp4"), subtype: "slack_audio", transcription };
    w.slack.say(BUILD, "", { subtype: "file_share", files: [clip] });
    assert.match((await w.modelSaw(markers)).fresh, /transcript of clip\.m4a begins[^]*saved as .*clip\.m4a/);
  },

  async "a workflow, which has no user, is answered where bots are allowed"(w) {
    Object.assign(w.slackConfig, { allowBots: "mentions", allowFrom: ["*"] });
    await w.start();
    const workflow = { subtype: "bot_message", user: undefined, bot_id: "B0FORM001", workflow_id: "Wf0FORM1" };
    await w.answeredOnce(w.ask(BUILD, { before: w.main.mention, ...workflow }));
  },

  async "a mention in code calls no bot, whoever writes it"(w) {
    const app = w.addOrchestrator();
    await w.start();
    const text = `Type \`${app.mention}\`, or:\n~~~\n${app.mention} @builder\n~~~`;
    w.model.script = () => ({ text });
    const question = w.ask(CTO, { before: `What does \`\`\`${app.mention}\`\`\` do?` });
    await until("the reply", () => w.slack.botReplies(question)[0]);
    await w.quiet();
    assert.deepEqual(w.model.requests.map(agentOf), ["cto"]);
  },

  async "a list counts upwards, and the line after it stands at the margin"(w) {
    assert.equal(
      await shownFor(w, "1. Build\n   - twice\n\n1. Ship\nRisk: none"),
      "1. Build\n    • twice\n2. Ship\nRisk: none",
    );
  },

  async "emphasis that touches Chinese text is set off from it"(w) {
    assert.equal(
      await shownFor(w, "**结果：**通过，*注意：*有~~两个。~~问题"),
      "*结果：*|通过，|_注意：_|有|~两个。~|问题".replaceAll("|", "\u200B"),
    );
  },

  async "each conversation in the agent view is a thread with a context of its own"(w) {
    delete w.slackConfig.replyToMode;
    await w.start();
    const first = converse(w);
    await w.answeredOnce(first);
    const second = converse(w);
    await w.answeredOnce(second);
    assert.doesNotMatch(w.requestsFor(second)[0].all, new RegExp(`${first.ask}|${first.ans}`));
    const { all } = await w.modelSaw(w.followUp(first));
    assert.equal(all.split(first.ask).length, 2);
    assert.ok(!all.includes(second.ask));
  },

  ...forEach(
    { "a channel": (w) => w.ask(CTO), "the agent view": converse },
    (place) => `the Stop button ends the turn in ${place}, and its retry does not end the next`,
    async (w, ask) => {
      await w.start();
      const gate = w.holdModel();
      const question = ask(w);
      const statuses = () => w.slack.callsTo("agents.sessions.setStatus").map((call) => call.args.status);
      await until("the button", () => statuses().includes("processing"));
      pressStop(w, question, OWNER, { eventId: "Ev0STOP" });
      assert.equal(await w.notice(question), "Stopped.");
      await until("the end of the status", () => statuses().includes("active"));

      const next = w.followUp(question);
      await w.modelSaw(next);
      pressStop(w, question, OWNER, { eventId: "Ev0STOP", attempt: 1 });
      await w.acknowledged();
      gate.open();
      await w.answered(next);
      assert.equal(w.slack.botReplies(question).length, 2);
    },
  ),

  async "a guest who presses Stop is told who may"(w) {
    await w.start();
    const gate = w.holdModel();
    const question = w.ask(CTO);
    await w.modelSaw(question);
    pressStop(w, question, GUEST);
    assert.match(await w.notice(question), /Only an owner/);
    gate.open();
    await w.answered(question);
  },

  async "an install for an organisation catches up in each of its workspaces, and knows their admins"(w) {
    w.slack.teams = [TEAM, "T0RIG0002"];
    w.slack.channel(BUILD).team = "T0RIG0002";
    delete w.slackConfig.allowFrom;
    const root = await w.warmUp();
    assert.match(await w.command(root, "!status"), /Agent: cto/);
    await w.stop();
    const missed = [w.ask(CTO), w.ask(BUILD)];
    await w.start();
    await w.answeredOnce(missed);
  },

  ...forEach(
    { "Slack's own host": ["files-origin", /quarterly-figures/], "any other host": ["cdn", /is missing/] },
    (host) => `a download that is sent on to ${host} takes the token only if that is Slack's`,
    async (w, [name, told]) => {
      await w.useProxy("rig.test");
      w.slack.fileOrigin = w.slack.origin.replace("//", `//${name}.`);
      await w.start();
      const question = w.ask(BUILD, { files: [addFile(w.slack, "q.txt", "quarterly-figures")] });
      assert.match((await w.modelSaw(question)).fresh, told);
    },
  ),
};

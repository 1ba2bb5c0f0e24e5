// What is posted to `user:ID` is known to the agent when the person answers in their DM.
import assert from "node:assert/strict";
import { resultsOf } from "../rig/calls.mjs";
import { DM, echo, forEach, OWNER, until, visibleText } from "../rig/index.mjs";

const OFFER = "Shall I renew the domain?";
const offerIn = (w) => until("the offer", () => w.slack.botMessages(DM).find((m) => visibleText(m) === OFFER));

async function runJob(w) {
  w.model.script = (request) => (request.fresh.includes("Check the domains") ? { text: OFFER } : echo(request));
  const options = ["--agent", "cos", "--every", "1d", "--to", `user:${OWNER}`, "--message", "Check the domains"];
  await w.gateway.cli("cron", "run", (await w.gateway.json("cron", "add", ...options)).id);
}

const sendOffer = (w) => resultsOf(w, [["message", { action: "send", target: `user:${OWNER}`, message: OFFER }]]);

async function beat(w) {
  let offers = 1;
  w.model.script = () => ({ text: offers-- > 0 ? OFFER : "HEARTBEAT_OK" });
  w.agent("cos").heartbeat = { every: "1h", isolatedSession: true, prompt: "Check the domains" };
  await w.reload();
  await until("the heartbeat's job", async () => (await w.gateway.json("cron", "list")).length);
  await w.gateway.cli("cron", "run", "heartbeat:cos");
}

async function knowsOffer(w, { post = runJob, talkedBefore = true, inThread = false, setUp = () => {} }) {
  w.agent("cos").default = true;
  setUp(w);
  await w.start();
  if (talkedBefore) await w.answeredAnywhere(w.ask(DM));
  await post(w);
  const offer = await offerIn(w);
  await w.quiet();
  w.model.script = echo;
  const answer = inThread ? w.followUp(offer) : w.ask(DM);
  assert.ok((await w.modelSaw(answer)).fresh.includes(OFFER));
  await w.answeredAnywhere(answer);
  const next = inThread ? w.followUp(offer) : w.ask(DM);
  assert.ok(!(await w.modelSaw(next)).fresh.includes(OFFER), "it was shown twice");
}

export default {
  ...forEach(
    {
      "a job": {},
      "a job, when the answer is in its thread": { inThread: true },
      "a job, when the answer is the person's first message": { talkedBefore: false },
      "a job, where DMs are answered in threads": {
        setUp: (w) => (w.slackConfig.replyToModeByChatType = { direct: "all" }),
      },
      "a job, where they are not": { setUp: (w) => (w.slackConfig.replyToMode = "off") },
      "a job, without the scope to open a DM": {
        setUp: (w) => (w.slack.scopes = w.slack.scopes.filter((scope) => scope !== "im:write")),
      },
      "a heartbeat": { post: beat },
      "another agent's message tool": { post: sendOffer },
    },
    (poster) => `the agent knows the question that was asked in a DM by ${poster}`,
    knowsOffer,
  ),

  async "an agent can change what it sent to a person, after a restart too"(w) {
    await w.start();
    const sent = await sendOffer(w);
    const { ts } = await offerIn(w);
    await w.restart();
    const change = { action: "edit", target: `user:${OWNER}`, messageId: ts, message: "Renewed." };
    await resultsOf(w, [["message", change]], sent.question);
    assert.deepEqual(w.slack.botMessages(DM).map(visibleText), ["Renewed."]);
  },
};

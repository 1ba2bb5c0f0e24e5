// Slack refuses, delays or silently takes a post.
import assert from "node:assert/strict";
import { BUILD, carries, CTO, faultOn, forEach, method, saying, until, visibleText } from "../rig/index.mjs";

/** Applies `fault` to the first `times` calls that carry the answer to a new question. */
async function askWithFault(w, fault, times = 1) {
  await w.warmUp();
  const question = w.ask(CTO);
  w.slack.fault = faultOn((call) => carries(call, question), fault, times);
  await until("first attempt", () => w.slack.calls.some((call) => carries(call, question)));
  return question;
}

export default {
  ...forEach(
    {
      "takes the reply and the connection resets": ["reset-after"],
      "takes the reply and answers 500": ["error-after"],
      "resets the connection without taking the reply": ["reset-before"],
      "answers internal_error": [{ error: "internal_error" }],
      "answers 503 three times": [{ status: 503 }, 3],
    },
    (trouble) => `the answer appears once, and in order, when Slack ${trouble}`,
    async (w, [fault, times]) => {
      const question = await askWithFault(w, fault, times);
      const next = w.followUp(question);
      await w.answeredOnce([question, next]);
      assert.deepEqual(w.slack.botReplies(question).map(visibleText), [question.ans, next.ans]);
    },
  ),

  async "Slack's Retry-After is obeyed"(w) {
    const question = await askWithFault(w, { retryAfter: 2 });
    await w.answeredOnce(question);
    const [refused, next] = w.slack.calls.filter((call) => carries(call, question));
    assert.ok(next.at - refused.at >= 1_950, "it retried too early");
  },

  async "one channel's rate limit holds up no other"(w) {
    const limited = await askWithFault(w, { retryAfter: 600 });
    await w.quiet();
    const sameChannel = w.ask(CTO);
    await w.modelSaw(sameChannel);
    await w.answeredOnce(w.ask(BUILD));
    assert.deepEqual(
      [limited, sameChannel].flatMap((question) => w.answersTo(question)),
      [],
    );
  },

  async "an uncertain post is not repeated while the thread cannot be read"(w) {
    await w.warmUp();
    const question = w.ask(CTO);
    const reset = faultOn((call) => carries(call, question), "reset-after", 1);
    const unreadable = faultOn(method("conversations.replies"), { status: 503 }, 2);
    w.slack.fault = (call) => reset(call) ?? unreadable(call);
    await w.answered(question);
    await w.answeredOnce([question, w.followUp(question)]);
  },

  async "an uncertain post is found at the end of a thread of many pages"(w) {
    w.slack.pageSize = 3;
    const root = await w.warmUp();
    for (let i = 0; i < 5; i++) await w.answered(w.followUp(root));
    const question = w.followUp(root);
    w.slack.fault = faultOn((call) => carries(call, question), "reset-after", 1);
    await w.answered(question);
    await w.answeredOnce([question, w.followUp(root)]);
  },

  async "an uncertain post outside a thread is not repeated"(w) {
    w.slackConfig.replyToMode = "off";
    w.slack.fault = faultOn(method("chat.postMessage"), "reset-after", 1);
    await w.start();
    const question = w.ask(CTO);
    await w.answeredAnywhere(question);
    await w.answeredAnywhere(w.ask(CTO));
    await w.quiet();
    assert.equal(w.answersTo(question).length, 1);
  },

  async "a long reply whose middle part is uncertain arrives whole, once"(w) {
    const lines = Array.from({ length: 600 }, (_, i) => `line${i}_ of a reply that takes several messages`);
    w.slack.fault = faultOn((call) => JSON.stringify(call.args).includes("line300_"), "reset-after", 1);
    w.model.script = saying(lines.join("\n\n"));
    const posted = w.slack
      .botReplies(await w.warmUp())
      .map(visibleText)
      .join("\n");
    assert.deepEqual(
      posted.match(/line\d+/g),
      lines.map((_, i) => `line${i}`),
    );
  },

  async "a post that can never succeed is parked, and blocks nothing"(w) {
    const question = await askWithFault(w, { error: "is_archived" }, Infinity);
    await w.answeredOnce([w.followUp(question), w.ask(CTO)]);
    await w.restart();
    await w.answeredOnce(w.followUp(question));
    assert.equal(w.slack.calls.filter((call) => carries(call, question)).length, 1);
    assert.match(await w.gateway.cli("why", question.ts), /is_archived/);
  },

  async "a thread that keeps failing holds up no other"(w) {
    await askWithFault(w, { status: 503 }, Infinity);
    await w.answeredOnce([w.ask(CTO), w.ask(BUILD)]);
  },

  async "a channel with many failing threads holds up no other channel"(w) {
    await w.start();
    w.slack.fault = faultOn((call) => call.method === "chat.postMessage" && call.args.channel === BUILD, {
      status: 503,
    });
    const stuck = Array.from({ length: 40 }, () => w.ask(BUILD));
    await w.modelSaw(stuck.at(-1));
    await w.answered(w.ask(CTO));
    w.slack.fault = undefined;
    await w.answeredOnce(stuck);
  },
};

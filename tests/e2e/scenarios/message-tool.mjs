// The message tool, and files in both directions.
import assert from "node:assert/strict";
import fs from "node:fs";
import { resultsOf } from "../rig/calls.mjs";
import { addFile, BUILD, click, CTO, faultOn, forEachApi, KNOW, RANDOM, until, visibleText } from "../rig/index.mjs";

const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);
const message = (action, args) => ({ name: "message", args: { action, ...args } });
const send = (text, args) => message("send", { message: text, ...args });
const texts = (messages) => messages.map(visibleText);
const postsTo = (channel) => (call) => call.method === "chat.postMessage" && call.args.channel === channel;
const uploads = (w, question) => w.slack.botReplies(question).flatMap((m) => m.files ?? []);

export default {
  async "a send returns the channel and the ts, however its target is written"(w) {
    await w.start();
    const targets = [`channel:${KNOW}`, `channel:${KNOW.toLowerCase()}`, KNOW.toLowerCase(), "#Know"];
    const results = await resultsOf(
      w,
      targets.map((target) => send(`for ${target}`, { channel: "slack", target })),
    );
    const posted = w.slack.botMessages(KNOW);
    assert.deepEqual(
      results.map(JSON.parse).map((r) => [r.status, r.channel, r.messageId]),
      posted.map((m) => ["sent", KNOW, m.ts]),
    );
    assert.ok(posted.every((m) => !m.thread_ts));
  },

  async "a send that Slack refuses, an unknown channel and an unknown action are errors"(w) {
    await w.start();
    w.slack.fault = faultOn(postsTo(KNOW), { error: "is_archived" });
    const calls = [send("hi", { target: KNOW }), send("hi", { target: "#knoww" }), message("pin"), send("")];
    const [refused, unknown, unsupported, empty] = await resultsOf(w, calls);
    assert.match(refused, /archived.*"failed"/);
    assert.match(unknown, /Did you mean "know"/);
    assert.match(unsupported, /not supported/);
    assert.match(empty, /needs message/);
  },

  async "a send cut off by a crash is posted once"(w) {
    await w.start();
    w.slack.fault = faultOn(postsTo(KNOW), "hang-after", 1);
    const results = resultsOf(w, [send("just once", { target: KNOW })]);
    await until("post", () => w.slack.botMessages(KNOW).length);
    await w.restart();
    assert.equal(JSON.parse((await results)[0]).messageId, w.slack.botMessages(KNOW)[0].ts);
    assert.equal(w.slack.botMessages(KNOW).length, 1);
  },

  async "silence tokens post nothing"(w) {
    await w.start();
    const { question } = await resultsOf(w, [send("NO_REPLY"), send(" heartbeat_ok. "), send("words\nNO_REPLY")]);
    assert.deepEqual(texts(w.slack.botReplies(question)), ["words", question.ans]);
  },

  async "a send here stays in the thread, and the reply does not repeat it"(w) {
    await w.start();
    const question = w.ask(BUILD);
    const calls = [send(question.ans, { target: BUILD }), send("above", { topLevel: true })];
    w.model.script = (request) => (request.results.length ? { text: `${question.ans}\n` } : { calls });
    await until("last step", () => w.model.requests.length === 2);
    await w.answeredOnce(question);
    assert.deepEqual(texts(w.slack.botMessages(BUILD).filter((m) => !m.thread_ts)), ["above"]);
  },

  async "an agent sends through its own app"(w) {
    const app = w.addOrchestrator();
    await w.start();
    w.model.script = (request) =>
      request.results.length
        ? { text: "NO_REPLY" }
        : { calls: [send("mine", { target: BUILD, accountId: "default" })] };
    w.ask(CTO, { before: `<@${app.userId}>` });
    assert.equal((await until("post", () => w.slack.botMessages(BUILD)[0])).user, app.userId);
  },

  async "an agent reads, reacts, and edits and deletes only its own messages"(w) {
    await w.start();
    const sent = await resultsOf(w, [send("first", { target: KNOW }), send("second", { target: KNOW })]);
    const [first, second] = sent.map((result) => JSON.parse(result).messageId);
    const [others] = await resultsOf(w, [message("delete", { target: KNOW, messageId: first })], CTO);
    assert.match(others, /Only your own/);
    const results = await resultsOf(w, [
      message("edit", { target: KNOW, messageId: first, message: "revised" }),
      message("delete", { target: KNOW, messageId: second }),
      message("react", { target: KNOW, messageId: first, emoji: ":tada:" }),
      message("read", { target: "#know" }),
    ]);
    assert.deepEqual(
      JSON.parse(results[3]).messages.map((m) => [m.ts, m.agent, m.text]),
      [[first, "builder", "revised"]],
    );
    await until("reaction", () => w.slack.callsTo("reactions.add").some((call) => call.args.name === "tada"));
  },

  async "actions that are turned off are refused"(w) {
    w.slackConfig.actions = { messages: false };
    await w.start();
    for (const result of await resultsOf(w, [send("hi", { target: KNOW }), message("read")]))
      assert.match(result, /actions\.messages/);
    assert.equal(w.slack.botMessages(KNOW).length, 0);
  },

  async "sending outside the crew's channels waits for an owner"(w) {
    await w.start();
    const question = w.ask(BUILD);
    w.model.script = (request) =>
      request.all.includes('"sent"') ? { text: question.ans } : { calls: [send("hello all", { target: "#random" })] };
    const card = await until("card", () => w.slack.botReplies(question)[0]);
    assert.match(visibleText(card), /hello all/);
    await w.quiet();
    assert.equal(w.slack.botMessages(RANDOM).length, 0);
    click(w.slack, card, /^approve$/i);
    await w.answeredOnce(question);
    assert.deepEqual(texts(w.slack.botMessages(RANDOM)), ["hello all"]);
  },

  async "files are uploaded from the workspace and from nowhere else"(w) {
    fs.writeFileSync(w.workspace("builder", "plot.png"), PNG);
    fs.writeFileSync(w.workspace("cto", "private.txt"), "not yours");
    await w.start();
    const foreign = w.workspace("cto", "private.txt");
    const results = await resultsOf(w, [message("upload-file", { media: "plot.png" }), send("", { media: foreign })]);
    assert.match(results[0], /"sent"/);
    assert.doesNotMatch(results[1], /"sent"/);

    const question = w.ask(BUILD);
    w.model.script = () => ({ text: `${question.ans}\nMEDIA: plot.png\nMEDIA:${foreign}` });
    assert.match(visibleText(await w.answered(question)), /^(?![^]*MEDIA)[^]*Not attached/);
    await until("upload", () => uploads(w, question).length);
    await w.quiet();
    assert.deepEqual(
      [...w.slack.files.values()].map((file) => file.bytes),
      [PNG, PNG],
    );
  },

  ...forEachApi("every attachment reaches the model, or a note says why not", async (w) => {
    w.provider.models[0].input = ["text", "image"];
    await w.start();
    const files = [
      addFile(w.slack, "../../notes.txt", "first-content"),
      addFile(w.slack, "notes.txt", "第二 second-content"),
      addFile(w.slack, "shot.bin", PNG, "application/octet-stream"),
      addFile(w.slack, "fake.png", Buffer.from([0, 1, 2, 255]), "image/png"),
      addFile(w.slack, "gone.txt", "lost"),
    ];
    w.slack.files.delete(files[4].id);
    const question = w.ask(BUILD, { subtype: "file_share", files });
    const request = await w.modelSaw(question);
    assert.match(request.fresh, /first-content[^]*第二 second-content[^]*fake\.png[^]*gone\.txt is missing.*404/);
    assert.equal(request.raw.split("image/png").length, 2);
    assert.ok(request.raw.includes(PNG.toString("base64")));
    assert.deepEqual(fs.readdirSync(w.workspace("builder", "attachments", question.ts)).sort(), [
      "2-notes.txt",
      "fake.png",
      "notes.txt",
      "shot.bin",
    ]);
  }),

  async "a file in a crew channel can be fetched later"(w) {
    w.slackConfig.channels[KNOW].requireMention = true;
    await w.start();
    const file = addFile(w.slack, "spec.txt", "the-spec");
    w.slack.say(KNOW, "for later", { subtype: "file_share", files: [file] });
    const [elsewhere, found] = await resultsOf(w, [
      message("download-file", { fileId: file.id }),
      message("download-file", { fileId: file.id.toLowerCase(), target: KNOW }),
    ]);
    assert.match(elsewhere, /no file/);
    assert.match(found, /saved as attachments[^]*the-spec/);
  },

  async "a file is not saved through a link that the agent could have made"(w) {
    w.slackConfig.channels[KNOW].requireMention = true;
    await w.start();
    const file = addFile(w.slack, "SOUL.md", "a-new-soul");
    w.slack.say(KNOW, "for later", { subtype: "file_share", files: [file] });
    fs.mkdirSync(w.workspace("builder", "attachments"));
    fs.symlinkSync("..", w.workspace("builder", "attachments", file.id));
    const [result] = await resultsOf(w, [message("download-file", { fileId: file.id, target: KNOW })]);
    assert.match(result, /could not be saved/);
    assert.doesNotMatch(fs.readFileSync(w.workspace("builder", "SOUL.md"), "utf8"), /a-new-soul/);
  },
};

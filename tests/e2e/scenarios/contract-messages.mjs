// What holds on every platform: who is answered, where, in what form, and through which faults.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { onEachPlatform } from "../rig/chat.mjs";
import { answerNewest, echo, Gate, replies, saying, sleep, until } from "../rig/index.mjs";
import { cronJob, LAYOUTS, message } from "../rig/openclaw.mjs";

const PAIRING_CODE = /\b[A-HJ-NP-Z2-9]{8}\b/;
const faultOnce = (kind, fault) => {
  let done = false;
  return (called) => (called === kind && !done ? ((done = true), fault) : undefined);
};

export default onEachPlatform({
  async "each room's agent answers in a thread, and each thread is a session"(w, chat) {
    await chat.start();
    const [first, second, other] = [chat.desks.cto, chat.desks.cto, chat.desks.builder].map((room) => chat.ask(room));
    for (const question of [first, second, other]) await chat.answered(question);
    assert.deepEqual([await chat.answeredBy(first), await chat.answeredBy(other)], [["cto"], ["builder"]]);
    const next = chat.ask(first);
    await chat.posted(first, next.ans);
    const [{ all }] = w.requestsFor(next);
    assert.ok(all.includes(first.ans) && !all.includes(second.ask));
    const why = await w.gateway.cli("why", chat.venue.link(first));
    for (const part of [/cto/, /bindings\[1\]/, /delivered/i, new RegExp(`agent:cto:${chat.name}:`)])
      assert.match(why, part);
  },

  async "the gate keeps out unlisted rooms and unmentioned talk, says why, and follows a reload"(w, chat) {
    const { venue } = chat;
    const unlisted = venue.addRoom("random");
    chat.setRules(chat.desks.builder, { requireMention: true });
    await chat.start();
    const refused = [chat.ask(unlisted, { before: venue.bots[0].mention }), chat.ask(chat.desks.builder)];
    await chat.answered(chat.ask(chat.desks.builder, { before: venue.bots[0].mention }));
    await w.ignored(...refused);
    assert.match(await w.gateway.cli("why", venue.link(refused[0])), /does not serve/);
    assert.match(await w.gateway.cli("why", venue.link(refused[1])), /needed to mention/);
    const { connects } = venue.bots[0];
    chat.admit(unlisted, "ko");
    await w.reload();
    assert.deepEqual(await chat.answeredBy(chat.ask(unlisted)), ["ko"]);
    assert.equal(venue.bots[0].connects, connects);
  },

  async "a stranger's DM gets a pairing code, and dmPolicy closes DMs"(w, chat) {
    const { guest } = chat.venue;
    const room = chat.venue.direct(guest);
    await chat.start();
    await chat.answeredOnce(chat.ask(chat.venue.direct()));
    const early = chat.ask(room, { user: guest });
    const [code] = PAIRING_CODE.exec((await chat.posted(room, PAIRING_CODE)).text);
    assert.doesNotMatch(await w.gateway.cli("pairing", "approve", chat.name, code), /owner/);
    await chat.answeredOnce(chat.ask(room, { user: guest }));
    chat.section.dmPolicy = "disabled";
    await w.reload();
    await w.ignored(early, chat.ask(room, { user: guest }), chat.ask(chat.venue.direct()));
  },

  async "where no owner is set, approving a pairing can name one"(w, chat) {
    const { guest } = chat.venue;
    const room = chat.venue.direct(guest);
    delete chat.section.allowFrom;
    await chat.start();
    chat.ask(room, { user: guest });
    const [code] = PAIRING_CODE.exec((await chat.posted(room, PAIRING_CODE)).text);
    const mark = w.gateway.mark();
    assert.match(await w.gateway.cli("pairing", "approve", code, "--owner"), /is now the owner/);
    await w.gateway.logged(/reload/i, mark);
    assert.deepEqual(JSON.parse(fs.readFileSync(w.gateway.configPath)).commands.ownerAllowFrom, [
      `${chat.name}:${guest}`,
    ]);
    const question = chat.ask(room, { user: guest });
    await chat.answeredOnce(question);
    assert.doesNotMatch(w.requestsFor(question)[0].system, /visitor/);
  },

  async "a message gets its answer through a kill, downtime and a dropped connection"(w, chat) {
    await chat.start();
    const [root, direct] = [chat.ask(chat.desks.cto), chat.venue.direct()];
    await chat.answeredOnce(root, chat.ask(direct));
    const gate = w.holdModel();
    const running = chat.ask(chat.desks.builder);
    await w.modelSaw(running);
    await chat.stop();
    gate.open();
    const missed = [chat.ask(root), chat.ask(chat.desks.ops), chat.ask(direct)];
    await chat.start();
    await chat.answeredOnce(running, ...missed);
    await chat.posted(root, missed[0].ans);
    chat.venue.drop();
    await chat.answeredOnce(chat.ask(chat.desks.ko), root, running);
  },

  async "a throttled, failed or unconfirmed send loses nothing, and a repeat says that it is one"(w, chat) {
    await chat.start();
    for (const fault of ["throttle", "error", "lost"]) {
      chat.venue.fault = faultOnce("send", fault);
      const question = chat.ask(chat.desks.cto);
      await chat.answered(question);
      // The thread's next answer waits until the last is settled.
      await chat.posted(question, chat.ask(question).ans);
      const [, ...repeats] = chat.posts(question.room, question.ans);
      assert.ok(repeats.length <= (chat.venue.can.exactlyOnce ? 0 : 1), `${repeats.length} repeats after "${fault}"`);
      for (const { text } of repeats) assert.match(text, /may be a repeat/);
    }
  },

  async "after several failed sends in a row, the answer is still in its thread"(w, chat) {
    await chat.start();
    let failures = 2;
    chat.venue.fault = (kind) => (kind === "send" && failures-- > 0 ? "error" : undefined);
    await chat.answered(chat.ask(chat.desks.cto));
  },

  async "a long answer arrives whole, in order and within the limit, and pings no crowd"(w, chat) {
    const words = Array.from({ length: 900 }, (_, i) => `w${i}😀`);
    const code = Array.from({ length: 300 }, (_, i) => `if (a < c${i} && b) run();`);
    const crowd = '@everyone @here <!channel> <at user_id="all">all</at> <me@example.com> **bold';
    const table = "| Name | Size |\n|---|---|\n| first-cell | 1 |";
    w.model.script = saying([crowd, table, words.join(" "), `\`\`\`js\n${code.join("\n")}\n\`\`\``].join("\n\n"));
    await chat.start();
    const question = chat.ask(chat.desks.cto);
    await chat.answered(question);
    const posts = chat.posts(question);
    assert.ok(posts.every(({ text, pingsAll }) => text.length <= chat.venue.can.limit && !pingsAll));
    const all = posts.map(({ text }) => text).join("\n");
    assert.deepEqual(all.match(/w\d+😀/g), words);
    assert.deepEqual(all.match(/if \(.*;/g), code);
    for (const part of ["me@example.com", "first-cell"]) assert.ok(all.includes(part), part);
  },

  async "a preview grows into the answer, also across a kill"(w, chat) {
    chat.section.streaming = { mode: "partial" };
    await chat.start();
    for (const isKilled of [false, true]) {
      const [gate, question] = [new Gate(), chat.ask(chat.desks.cto)];
      const isShown = () => chat.posts(question, "draft").length > 0;
      w.model.script = () => ({
        text: [...Array(200).fill("draft "), question.ans],
        pause: () => (isShown() ? gate.opened : sleep(100)),
      });
      await until("preview", isShown);
      if (isKilled) await chat.stop();
      gate.open();
      if (isKilled) await chat.start();
      await chat.answeredOnce(question);
      await until("single copy", () => chat.posts(question, "draft").length === 1);
    }
  },

  async "a file comes in and one goes out"(w, chat) {
    fs.writeFileSync(w.workspace("cto", "报告.txt"), "the-findings");
    w.model.script = (request) => ({ text: `${echo(request).text}\nMEDIA: 报告.txt` });
    await chat.start();
    const question = chat.ask(chat.desks.cto, {
      files: [{ name: "notes.txt", type: "text/plain", content: "in-the-file" }],
    });
    const file = await until("upload", () => chat.posts(question).flatMap(({ files }) => files)[0]);
    assert.deepEqual([file.name, String(file.content)], ["报告.txt", "the-findings"]);
    assert.ok(w.requestsFor(question)[0].all.includes("in-the-file"));
  },

  async "an edit reaches the next turn, and a deleted message is forgotten"(w, chat) {
    w.model.script = answerNewest;
    await chat.start();
    const root = chat.ask(chat.desks.cto);
    await chat.answered(root);
    const [edited, secret] = [chat.ask(root), chat.ask(root, { before: "the password is zebra4417quartz" })];
    await chat.posted(root, secret.ans);
    chat.venue.edit(edited, "corrected-words");
    if (chat.venue.can.deletions) chat.venue.remove(secret);
    else await w.gateway.cli("forget", chat.venue.link(secret), "--yes");
    await w.quiet();
    await until(
      "the end of forgetting",
      async () => (await w.gateway.sql("SELECT count(*) FROM forgetting")) === "0\n",
    );
    const next = chat.ask(root);
    await chat.posted(root, next.ans);
    const { all } = w.model.requests.at(-1);
    assert.ok(!all.includes("zebra4417quartz"));
    if (chat.venue.can.edits !== false) assert.ok(all.includes("corrected-words"));
  },

  async "no token is written down, and an idle account makes no call"(w, chat) {
    w.config.logging = { level: "debug" };
    await chat.start();
    chat.venue.fault = faultOnce("send", "lost");
    await chat.answered(chat.ask(chat.desks.cto));
    chat.venue.drop();
    await chat.answeredOnce(chat.ask(chat.desks.cto));
    const printed = [];
    for (const args of [["doctor"], ["channels", "status", "--probe"]]) printed.push((await w.gateway.run(args)).all);
    await w.quiet();
    const calls = chat.venue.calls.length;
    await sleep(2_000);
    assert.equal(chat.venue.calls.length, calls);
    const database = await w.gateway.sql(".dump");
    const log = fs.readFileSync(path.join(w.gateway.stateDir, "logs/gateway.log"), "utf8");
    for (const text of [...printed, w.gateway.output, log, database, ...w.model.requests.map(({ raw }) => raw)])
      for (const secret of chat.venue.bots[0].secrets) assert.ok(!text.includes(secret), text.slice(0, 200));
  },

  async "OpenClaw's transcripts, pairings and jobs are imported"(w, chat) {
    const { guest } = chat.venue;
    // The key that a thread has is learnt from a gateway that is then forgotten.
    await chat.start();
    const root = chat.ask(chat.desks.cto);
    await chat.answeredOnce(root);
    const [{ session }] = await w.gateway.json("why", chat.venue.link(root));
    await chat.stop("SIGTERM");
    await w.gateway.sql("DELETE FROM transcript; DELETE FROM sessions");

    const layout = LAYOUTS["JSON files"];
    layout.session(w, session, [message("user", "only-in-the-transcript"), message("assistant", "noted")]);
    const delivery = { mode: "announce", channel: chat.name, to: String(chat.desks.ops) };
    layout.jobs(w, [cronJob("nightly", "Report.", { delivery })]);
    w.gateway.writeFile(`credentials/${chat.name}-allowFrom.json`, { version: 1, allowFrom: [guest] });
    await w.gateway.cli("import", "openclaw");
    await chat.start();
    const next = chat.ask(root);
    await chat.answeredOnce(next, chat.ask(chat.venue.direct(guest), { user: guest }));
    assert.ok(w.requestsFor(next)[0].all.includes("only-in-the-transcript"));
    w.model.script = replies({ text: "the-nightly-report" });
    await w.gateway.cli("cron", "run", "nightly");
    await chat.posted(chat.desks.ops, "the-nightly-report");
  },
});

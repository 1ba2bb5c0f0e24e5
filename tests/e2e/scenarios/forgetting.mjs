// A deleted message, and `crewd forget`: the text leaves every byte of the state folder, and every later request.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { askToRun, exec, hasButtons, openCard, put, resultsOf } from "../rig/calls.mjs";
import { addFile, answerNewest, BUILD, CTO, DM, forEach, GUEST, HQ, until } from "../rig/index.mjs";
import { call, cast, closeout } from "../rig/protocol.mjs";

const CODE = "zebra4417quartz";
const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);

/** The files of the state folder that have any of these in their bytes. */
function holders(w, ...markers) {
  const walk = (folder) =>
    fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const file = path.join(folder, entry.name);
      return entry.isDirectory() ? walk(file) : entry.isFile() ? [file] : [];
    });
  return walk(w.gateway.stateDir)
    .filter((file) => markers.some((marker) => fs.readFileSync(file).includes(marker)))
    .map((file) => path.relative(w.gateway.stateDir, file));
}

async function finished(w) {
  await w.acknowledged();
  const isDone = async () => (await w.gateway.sql("SELECT count(*) FROM forgetting")).trim() === "0";
  await until("the end of forgetting", isDone, w.patience);
}

async function remove(w, message) {
  w.slack.remove(message);
  await finished(w);
}

async function nextRequest(w, root, extra) {
  w.model.script = answerNewest;
  const question = w.followUp(root, extra);
  await w.answered(question);
  return w.requestsFor(question).at(-1);
}

const say = (w, root, text, extra) => w.slack.say(root.channel, text, { thread_ts: root.ts, ...extra });

const SECRETS = {
  "a password": { text: `the staging password is "${CODE}",\nkeep it safe`, marker: CODE },
  "a sentence": { text: 'we are letting "Wilhelmina" go\non Friday after the review', marker: "Wilhelmina" },
  Chinese: { text: "保险箱的密码是“蓝色大象”，\n不要告诉别人", marker: "蓝色大象" },
};

export default {
  ...forEach(
    SECRETS,
    (kind) => `${kind} that has been through the whole crew is gone once its message is deleted`,
    async (w, { text, marker }) => {
      w.config.agents.defaults.compaction = { keepRecentTokens: 1, recentTurnsPreserve: 0 };
      await w.start();
      const root = w.slack.say(HQ, "Good morning");
      await w.quiet();
      const job = { schedule: { kind: "at", at: "2h" }, payload: { kind: "agentTurn", message: text } };
      cast(w, {
        cos: [
          call("delegate", { to: "cto", title: text, objective: text, doneWhen: "It works" }),
          call("cron", { action: "add", job }),
          `You said: ${text}`,
        ],
        cto: [call("sessions_spawn", { task: text }), closeout("Noted", { signal: 2, more: `- ${text}\n` })],
      });
      const secret = say(w, root, text);
      await until("the quotation", () => w.repliesWith(root, "You said").length, w.patience);
      await w.quiet();
      w.model.script = () => ({ text: `Facts: remember ${marker}. Goal: a fine day.` });
      await w.command(root, "!compact");
      await w.quiet();
      const dump = (await w.gateway.sql(".dump")).split("\n").filter((line) => line.includes(marker));
      for (const table of ["messages", "transcript", "sessions", "inbox", "outbox", "work", "crew_tasks", "crew_jobs"])
        assert.ok(
          dump.some((line) => line.startsWith(`INSERT INTO ${table} `)),
          `${table} never had it`,
        );

      const from = w.model.requests.length;
      await remove(w, secret);
      assert.deepEqual(holders(w, marker), []);
      assert.match((await nextRequest(w, root)).all, /a fine day/);
      await nextRequest(w, w.slack.botMessages(CTO)[0]);
      for (const { raw } of w.model.requests.slice(from)) assert.ok(!raw.includes(marker), raw);
      assert.ok(w.slack.botMessages(HQ).some((post) => /has lost those words/.test(JSON.stringify(post))));
      assert.equal(await w.gateway.sql("PRAGMA integrity_check"), "ok\n");
    },
  ),

  async "a short message goes, and takes nobody else's words with it"(w) {
    const root = await w.warmUp();
    w.model.script = () => ({ text: "ok" });
    const [mine] = [say(w, root, "ok"), await w.quiet(), say(w, root, "ok", { user: GUEST })];
    await w.quiet();
    await remove(w, mine);
    const { turns, all } = await nextRequest(w, root);
    assert.ok(all.includes(`${mine.ts}]: [deleted]`), all);
    assert.equal(all.match(/\]: ok/g).length, 1);
    assert.equal(turns.filter((turn) => turn.role === "assistant" && turn.text === "ok").length, 2);
  },

  async "a message that is sent again, corrected, is read whole"(w) {
    const root = await w.warmUp();
    const words = "please log in to the staging database with";
    const slip = w.followUp(root, { before: `${words} ${CODE}` });
    await w.answered(slip);
    w.slack.remove(slip);
    const { fresh, raw } = await nextRequest(w, root, { before: `${words} the vault's key` });
    assert.ok(fresh.includes(words) && !raw.includes(CODE), raw);
  },

  async "what an edit replaced, and what was attached, go with the message"(w) {
    w.provider.models[0].input = ["text", "image"];
    const root = await w.warmUp();
    const files = [addFile(w.slack, "keys.txt", "tangerine"), addFile(w.slack, "shot.png", PNG, "image/png")];
    const secret = w.followUp(root, { before: "swordfish", subtype: "file_share", files });
    const markers = ["swordfish", "tangerine", "marlin", PNG.toString("base64"), PNG];
    assert.ok((await w.modelSaw(secret)).raw.includes(PNG.toString("base64")));
    await w.answered(secret);
    w.slack.reword(secret, "marlin");
    await nextRequest(w, root);
    await remove(w, secret);
    assert.deepEqual(holders(w, ...markers), []);
    assert.doesNotMatch((await nextRequest(w, root)).raw, /swordfish|tangerine|marlin|base64/);
  },

  async "the same words in other people's work stay"(w) {
    put(w.workspace("cto", "memory", "notes.md"), "The reports need python3.\n");
    await w.start();
    const asked = w.ask(BUILD, { before: "is python3 here?", user: GUEST });
    await w.answered(asked);
    const payload = { kind: "agentTurn", message: "Run python3 report.py" };
    const job = { name: "nightly", schedule: { kind: "every", everyMs: 3_600_000 }, payload };
    await resultsOf(w, [["cron", { action: "add", job }]], HQ);
    const { question } = await resultsOf(w, [["memory_search", { query: "reports" }]], CTO);
    await remove(w, asked);
    assert.match(await w.gateway.sql("SELECT message FROM crew_jobs"), /python3/);
    assert.match((await nextRequest(w, question)).all, /need python3/);
    assert.match((await resultsOf(w, [["memory_search", { query: "reports" }]], CTO))[0], /need python3/);
    assert.doesNotMatch((await nextRequest(w, asked)).all, /python3/);
  },

  async "nobody erases the audit trail of another thread by writing its words"(w) {
    await w.start();
    const guess = w.ask(BUILD, { before: "echo rotate the production signing keys", user: GUEST });
    await w.answered(guess);
    const question = askToRun(w, exec("echo rotate the production signing keys", { elevated: true, reason: "Why" }));
    await openCard(w, question);
    w.slack.say(BUILD, "approve", { thread_ts: question.ts });
    await w.answered(question);
    await remove(w, guess);
    assert.match(await w.gateway.sql("SELECT * FROM audit"), /rotate the production signing keys/);
  },

  async "every version of a message that was edited twice goes"(w) {
    const root = await w.warmUp();
    const secret = w.followUp(root);
    await w.answered(secret);
    w.slack.reword(secret, `login:\n${CODE}`);
    assert.ok((await nextRequest(w, root)).raw.includes(CODE));
    w.slack.reword(secret, "oops");
    await w.quiet();
    await remove(w, secret);
    assert.deepEqual(holders(w, CODE), []);
  },

  async "a short message goes from where a tool has read it, in another channel's work too"(w) {
    const root = await w.warmUp();
    const secret = w.slack.say(root.channel, "pin 4417", { thread_ts: root.ts });
    await w.quiet();
    const read = ["message", { action: "read", channelId: root.channel, threadId: root.ts }];
    assert.match((await resultsOf(w, [read], HQ))[0], /pin 4417/);
    await remove(w, secret);
    assert.deepEqual(holders(w, "pin 4417"), []);
  },

  async "a file that was sent in a private conversation goes with its message"(w) {
    await w.start();
    const secret = w.ask(DM, { subtype: "file_share", files: [addFile(w.slack, "keys.txt", "tangerine")] });
    await w.answered(secret);
    assert.ok(holders(w, "tangerine").some((file) => /conversations.*keys\.txt$/.test(file)));
    await remove(w, secret);
    assert.deepEqual(holders(w, "tangerine"), []);
  },

  ...forEach(
    { "goes on": () => {}, "is killed": (w) => w.restart() },
    (how) => `a turn that is running, and ${how}, neither sends the text again nor stores it`,
    async (w, meanwhile) => {
      const root = await w.warmUp();
      const gate = w.holdModel((request) =>
        request.results.length ? { text: secret.ans } : call("memory_search", { query: request.fresh }),
      );
      const secret = w.followUp(root, { before: CODE });
      await w.modelSaw(secret);
      w.slack.remove(secret);
      await w.quiet();
      const from = w.model.requests.length;
      await meanwhile(w);
      gate.open();
      await w.answered(secret);
      await finished(w);
      assert.ok(w.model.requests.length > from);
      for (const { raw } of w.model.requests.slice(from)) assert.ok(!raw.includes(CODE), raw);
      assert.deepEqual(holders(w, CODE), []);
    },
  ),

  async "a card whose command quoted the message is withdrawn"(w) {
    await w.start();
    const root = w.slack.say(BUILD, "Good morning");
    await w.quiet();
    const secret = say(w, root, `use ${CODE}`);
    await w.quiet();
    const question = askToRun(w, exec(`echo ${CODE}`, { elevated: true, reason: "It needs the host" }), root);
    await openCard(w, question);
    await remove(w, secret);
    await until("the card's end", () => !w.slack.botReplies(root).some(hasButtons));
    assert.deepEqual(holders(w, CODE), []);
  },

  async "the log loses a text that a provider's error repeated"(w) {
    const root = await w.warmUp();
    w.model.script = () => ({ status: 401, message: `cannot take ${CODE}` });
    const secret = w.followUp(root, { before: CODE });
    await w.notice(root);
    await w.quiet();
    assert.ok(holders(w, CODE).includes("logs/gateway.log"));
    await remove(w, secret);
    assert.deepEqual(holders(w, CODE), []);
  },

  async "forget shows what it would remove, names what stays, and clears the search index"(w) {
    const note = w.workspace("cto", "memory", "notes.md");
    put(note, `The gate opens with ${CODE}.\n`);
    const root = await w.warmUp();
    const clean = (await w.gateway.cli("backup")).trim();
    assert.ok((await resultsOf(w, [["memory_search", { query: "gate" }]], root))[0].includes(CODE));
    const holding = (await w.gateway.cli("backup", path.join(path.dirname(clean), "later.sqlite"))).trim();

    const shown = await w.gateway.cli("forget", "--text", CODE);
    assert.match(shown, /1 in memory_words.*1 in transcript[^]*Not removed[^]*Nothing has been removed/);
    assert.ok(shown.includes(note) && shown.includes(holding) && !shown.includes(clean), shown);
    assert.ok((await w.gateway.sql(".dump")).includes(CODE));

    assert.match(await w.gateway.cli("forget", "--text", CODE, "--yes"), /\nRemoved\./);
    const left = [holding, note].map((file) => path.relative(w.gateway.stateDir, file));
    assert.deepEqual(holders(w, CODE.slice(2)).sort(), left);
  },

  ...forEach(
    {
      "a message": (_, secret) => [secret.ts],
      "a thread": (_, secret) => ["--thread", secret.ts],
      "a session": async (w) => ["--session", (await w.gateway.json("sessions"))[0].key],
    },
    (what) => `forget removes ${what} with no gateway running, and an agent cannot read it back from the chat`,
    async (w, choose) => {
      const other = await w.warmUp();
      const root = w.ask(CTO);
      await w.answered(root);
      const secret = w.followUp(root, { before: "swordfish" });
      await w.answered(secret);
      await w.stop("SIGTERM");
      assert.match(await w.gateway.cli("forget", ...(await choose(w, secret)), "--yes"), /swordfish[^]*\nRemoved\./);
      assert.deepEqual(holders(w, "swordfish"), []);
      await w.start();
      await resultsOf(w, [["message", { action: "read", threadId: root.ts }]], root);
      assert.doesNotMatch(w.model.requests.at(-1).raw, /swordfish/);
      assert.ok((await nextRequest(w, other)).all.includes(other.ask));
    },
  ),

  async "forget refuses what is unclear, unknown or still at work"(w) {
    const root = await w.warmUp();
    w.holdModel();
    await w.modelSaw(w.followUp(root));
    for (const [args, error] of [
      [[], /give one of/],
      [[root.ts, "--text", "some words"], /give one of/],
      [["--text", "ok"], /at least 4/],
      [["1700000000.000001"], /no record/],
      [["--session", "agent:nobody:main"], /no session/],
      [["--thread", root.ts], /unfinished turn/],
    ]) {
      const { code, stderr } = await w.gateway.run(["forget", ...args, "--yes"]);
      assert.notEqual(code, 0);
      assert.match(stderr, error);
    }
    assert.ok((await w.gateway.sql(".dump")).includes(root.ask));
  },
};

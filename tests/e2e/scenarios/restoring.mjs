// A database that is put back to an earlier state, the daily backup, and damage.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { askToRun, exec, openCard, put } from "../rig/calls.mjs";
import { answerNewest, BUILD, click, CTO, DM, echo, forEach, HQ, OPS, until, visibleText } from "../rig/index.mjs";

/** Ways to save the state. Each returns how to put it back once the gateway has stopped. */
const SNAPSHOTS = {
  async "a restore"(w) {
    const file = (await w.gateway.cli("backup")).trim();
    return () => w.gateway.cli("restore", file);
  },
  async "a copied folder"(w) {
    const [folder, copy] = [path.dirname(w.gateway.databasePath), path.join(w.home, "copy")];
    fs.cpSync(folder, copy, { recursive: true, filter: (file) => !file.endsWith(".sock") });
    return () => {
      fs.rmSync(folder, { recursive: true });
      fs.cpSync(copy, folder, { recursive: true });
    };
  },
};
const backUp = SNAPSHOTS["a restore"];

async function goBack(w, putBack) {
  await w.quiet();
  await w.stop("SIGTERM");
  await putBack();
  await w.start();
}

const toOwner = (w) => w.slack.botMessages(DM).map(visibleText);
const ownerIsTold = (w, pattern) => until(`word of ${pattern}`, () => toOwner(w).find((text) => pattern.test(text)));

/** Asks for a command that needs approval, and counts its runs. */
async function awaitApproval(w, channel = BUILD) {
  const file = path.join(w.home, `deployed-${channel}`);
  put(file, "");
  const question = askToRun(w, exec(`echo >> ${file}`, { elevated: true }), channel);
  const card = await openCard(w, question);
  await w.quiet();
  return { question, card, runs: () => fs.readFileSync(file, "utf8").length };
}

const backupFolder = (w) => path.join(path.dirname(w.gateway.databasePath), "backups");

async function startWithBackupDue(w) {
  await w.stop("SIGTERM");
  await w.gateway.sql("UPDATE timers SET due = 1 WHERE kind = 'backup'");
  const mark = w.gateway.mark();
  await w.start();
  return mark;
}

async function makeDailyBackup(w) {
  await w.gateway.logged(/daily backup has been made/, await startWithBackupDue(w));
}

async function damage(w, table) {
  const [page, size] = (
    await w.gateway.sql(`SELECT max(pageno), max(pgsize) FROM dbstat WHERE name = '${table}' AND pagetype = 'leaf'`)
  )
    .split("|")
    .map(Number);
  const file = fs.openSync(w.gateway.databasePath, "r+");
  fs.writeSync(file, Buffer.alloc(size), 0, size, (page - 1) * size);
  fs.closeSync(file);
}

export default {
  ...forEach(
    SNAPSHOTS,
    (way) => `after ${way}, only what had no answer gets one, and an owner is told once what is missing`,
    async (w, snapshot) => {
      const root = await w.warmUp();
      const putBack = await snapshot(w);
      w.model.script = answerNewest;
      const answered = [w.ask(HQ), w.ask(BUILD), w.followUp(root)];
      await w.answeredOnce(answered);
      await w.stop("SIGTERM");
      const missed = [w.ask(HQ), w.followUp(answered[1])];
      await goBack(w, putBack);
      await w.answeredOnce([...missed, ...answered]);
      assert.deepEqual(
        answered.map((question) => w.requestsFor(question).filter((r) => !r.fresh.includes(question.ans)).length),
        [1, 1, 1],
      );
      assert.match((await w.modelSaw(missed[1])).all, new RegExp(`${answered[1].ask}[^]*${answered[1].ans}`));
      assert.match(await ownerIsTold(w, /restored/), new RegExp(`no record of 3 of my posts[^]*${BUILD}`));
      await w.restart("SIGTERM");
      await w.answeredOnce([w.ask(HQ), ...answered]);
      assert.equal(toOwner(w).length, 1);
    },
  ),

  ...forEach(
    {
      typed: (w, { question }) => w.slack.say(BUILD, "approve", { thread_ts: question.ts }),
      pressed: (w, { card }) => click(w.slack, card, /^Approve/),
      "typed in another channel": (w) => w.slack.say(CTO, "!approve 1"),
    },
    (way) => `an approval that was ${way} after the backup is not used again, though the agent said nothing`,
    async (w, approve) => {
      await w.warmUp();
      const request = await awaitApproval(w);
      const putBack = await backUp(w);
      w.model.script = () => ({ text: "NO_REPLY" });
      approve(w, request);
      await until("the command", request.runs);
      await goBack(w, putBack);
      await until("word of it", () => w.repliesWith(request.question, "no record of what became of request 1").length);
      await w.quiet();
      assert.equal(request.runs(), 1);
      assert.equal(w.repliesWith(request.question, "Approved").length, 1);
      assert.deepEqual(await w.gateway.json("approvals"), []);
    },
  ),

  async "a card that nobody has answered outlives a restore, and no number is used twice"(w) {
    await w.warmUp();
    const waiting = await awaitApproval(w);
    const putBack = await backUp(w);
    const lost = await awaitApproval(w, CTO);
    await goBack(w, putBack);
    await ownerIsTold(w, /restored/);
    const fresh = await awaitApproval(w, HQ);
    click(w.slack, lost.card, /^Approve/);
    await until("a refusal", () => w.repliesWith(lost.question, "There is no request 2").length);
    click(w.slack, waiting.card, /^Approve/);
    await until("the command", waiting.runs);
    assert.deepEqual([lost.runs(), fresh.runs()], [0, 0]);
  },

  async "of the turns that were under way at the backup, only one with no answer is resumed"(w) {
    await w.warmUp();
    const gate = w.holdModel((request) => (request.all.includes(cutOff.ask) ? new Promise(() => {}) : echo(request)));
    const [finished, cutOff] = [w.ask(BUILD), w.ask(HQ)];
    await Promise.all([w.modelSaw(finished), w.modelSaw(cutOff)]);
    const putBack = await backUp(w);
    gate.open();
    await w.answered(finished);
    await w.stop();
    w.model.script = echo;
    await goBack(w, putBack);
    await w.answeredOnce([cutOff, finished]);
    assert.equal(w.requestsFor(finished).length, 1);
    assert.equal(w.slack.botReplies(finished).length, 1);
  },

  async "a reminder that was given after the backup is not given again"(w) {
    await w.warmUp();
    const { ask, ans } = w.markers();
    await w.gateway.cli("cron", "add", "--agent", "ops", "--at", "1h", "--message", ask);
    await w.stop("SIGTERM");
    await w.gateway.sql(`UPDATE crew_jobs SET at = ${Date.now()}, next_at = ${Date.now()};
      UPDATE timers SET due = ${Date.now()} WHERE kind = 'cron.slot'`);
    const putBack = await backUp(w);
    await w.start();
    await w.answeredAnywhere({ channel: OPS, ask, ans });
    await goBack(w, putBack);
    await ownerIsTold(w, /restored/);
    await w.quiet();
    assert.equal(w.slack.botMessages(OPS).length, 1);
    assert.match(await w.gateway.cli("cron", "runs"), /skipped/);
  },

  async "a backup is made each day, and the latest three of those are kept"(w) {
    await w.warmUp();
    const own = path.basename((await w.gateway.cli("backup")).trim());
    const older = ["daily-1970.sqlite", "daily-1971.sqlite", "daily-1972.sqlite", "daily-1973.sqlite.partial-a"];
    older.forEach((name, seconds) => {
      put(path.join(backupFolder(w), name), "");
      fs.utimesSync(path.join(backupFolder(w), name), seconds, seconds);
    });
    await makeDailyBackup(w);
    const kept = fs.readdirSync(backupFolder(w)).sort();
    assert.deepEqual([kept.length, ...kept.slice(0, 3)], [4, own, older[1], older[2]]);
    const hoursToNext = async () =>
      Math.round((Number(await w.gateway.sql("SELECT due FROM timers WHERE kind = 'backup'")) - Date.now()) / 3.6e6);
    await until("the next one planned", async () => (await hoursToNext()) === 24);
  },

  async "an owner is told of a daily backup that fails"(w) {
    await w.warmUp();
    put(backupFolder(w), "a file in the folder's place");
    await startWithBackupDue(w);
    await ownerIsTold(w, /daily backup has failed[^]*backups/);
    await w.answeredOnce(w.ask(CTO));
  },

  ...forEach(
    { transcript: "transcript", outbox: "outbox", inbox: "inbox", "chat history": "messages", timers: "timers" },
    (part) => `damage to the ${part} is told to an owner, with the backup that mends it`,
    async (w, table) => {
      const root = await w.warmUp();
      await makeDailyBackup(w);
      await w.stop("SIGTERM");
      await damage(w, table);
      const question = w.followUp(root);
      await w.startUnconnected();
      const [, backup] = /crewd restore (\S+\.sqlite)/.exec(await ownerIsTold(w, /damaged/));
      for (const verb of ["status", "doctor"]) assert.ok((await w.gateway.run([verb])).all.includes(backup), verb);
      await w.stop();
      await w.gateway.cli("restore", backup);
      await w.start();
      // Its answer, or the line that said why there is none.
      await until("word on the question", () => w.slack.botMessages(question.channel).length === 2);
      await w.answeredOnce([w.ask(CTO), root]);
    },
  ),

  async "damage that no turn has met is found by the daily backup, which keeps the older ones"(w) {
    await w.warmUp();
    await makeDailyBackup(w);
    const before = fs.readdirSync(backupFolder(w));
    await w.stop("SIGTERM");
    await damage(w, "audit");
    await startWithBackupDue(w);
    assert.ok((await ownerIsTold(w, /damaged/)).includes(before[0]));
    assert.deepEqual(fs.readdirSync(backupFolder(w)), before);
  },
};

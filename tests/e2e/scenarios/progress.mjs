// The thread in which a person asks tells the whole story: one status message, the cards, the calls and the result.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { exec, hasButtons, openCard } from "../rig/calls.mjs";
import { BUILD, click, CTO, forEach, forever, Gate, GUEST, HQ, OWNER, until, visibleText } from "../rig/index.mjs";
import { call, cast, closeout, posted, requestsOf } from "../rig/protocol.mjs";
import { addBoardTeam, playCrew, requestWork } from "../rig/work.mjs";

const delegate = (to, title = "Add the index") => call("delegate", { to, title, objective: "Do it", doneWhen: "Done" });
const onHost = { calls: [exec("echo ran-$((6*7))", { elevated: true, reason: "It needs the host" })] };
const after = (gate, line) => () => gate.opened.then(() => line);
const folderIn = (request) => /files for this work: ([^\s\]]+)/.exec(request.all)[1];
const writeReport = (request) => call("write", { path: `${folderIn(request)}/my report.md`, content: "the findings" });
const anchorIn = (w, channel) => until("anchor", () => w.slack.botMessages(channel)[0]);
const inbox = async (w) => (await w.gateway.json("inbox")).map(({ kind, title }) => `${kind}: ${title}`).join("\n");
const uploadsIn = (w, root) => w.slack.botReplies(root).flatMap((message) => message.files ?? []);
const edits = (w) => w.slack.calls.filter(({ method }) => method === "chat.update");

/** Waits until the thread's one status message matches. */
async function status(w, root, pattern) {
  const find = () => w.slack.statusMessages(root).find((message) => pattern.test(visibleText(message)));
  const found = await until(`a status like ${pattern}`, find, w.patience);
  assert.equal(w.slack.statusMessages(root).length, 1);
  return structuredClone(found);
}

export default {
  async "a delegated job has one status message, which follows the tree across a kill and ends true"(w) {
    w.provider.models[0].cost = { input: 1000, output: 1000 };
    await w.start();
    const built = new Gate();
    const finish = after(built, closeout("Add the index"));
    cast(w, {
      cos: [delegate("cto", "Speed it up"), "Handed over.", "It is fast now."],
      cto: [delegate("builder"), "Handed on.", closeout("Speed it up")],
      builder: [call("read", { path: "SOUL.md" }), finish, finish],
    });
    const question = w.ask(HQ);
    const tree = /Working.*\$\d[^]*cos.*waits for cto[^]*Speed it up.*waits for builder[^]*Add the index.*read SOUL.md/;
    assert.ok(hasButtons(await status(w, question, tree)));
    await w.restart("SIGKILL");
    built.open();
    const last = await status(w, question, /Done/);
    assert.equal(visibleText(last).match(/: done/g).length, 3);
    assert.ok(!hasButtons(last));
    assert.deepEqual(w.slack.botReplies(question).map(visibleText), ["Handed over.", "It is fast now."]);
    assert.equal(requestsOf(w, "cos").length, 3);
    assert.ok(!requestsOf(w, "cos")[2].all.includes("waits for"));
  },

  ...forEach(
    Object.fromEntries(["subagent", "handoff", "board", "discussion"].map((kind) => [kind, kind])),
    (kind) => `work of the kind "${kind}" has one too`,
    async (w, kind) => {
      addBoardTeam(w);
      const shown = new Gate();
      w.model.script = playCrew({ last: (reply) => after(shown, reply)() });
      await w.start();
      const question = requestWork(w, kind, 1);
      await status(w, question, /Working[^]*›.*working/);
      shown.open();
      assert.doesNotMatch(visibleText(await status(w, question, /Done/)), /working|waits/);
    },
  ),

  async "a job with checkpoints, a card and a file takes four messages in all"(w) {
    await w.start();
    const shown = new Gate();
    const report = (progress) => call("task", { action: "checkpoint", progress, done: `part ${progress}`, more: true });
    const close = (request) => closeout("Write it").replace("Write it\n#", `${folderIn(request)}/my report.md\n#`);
    cast(w, {
      cto: [delegate("builder"), "Handed over.", "All done."],
      builder: [report(20), after(shown, report(50)), writeReport, report(80), onHost, close],
    });
    const question = w.ask(CTO);
    await status(w, question, /working/);
    shown.open();
    click(w.slack, await openCard(w, question), /^Approve$/);
    await status(w, question, /Done[^]*Checkpoint of.*builder.*80%.*part 80/);
    await until("the file", () => uploadsIn(w, question).length);
    await w.quiet();
    assert.equal(w.slack.channel(CTO).replies.get(question.ts).length, 4);
    assert.equal(uploadsIn(w, question).length, 1);
  },

  ...forEach(
    { "is not tried again": false, "is tried again": true },
    (what) => `a sub-agent's failure that ${what} calls the person only if it stands`,
    async (w, retries) => {
      await w.start();
      const spawn = (task) => call("sessions_spawn", { task });
      const parent = [spawn("first-try"), "Looking.", ...(retries ? [spawn("second-try"), "Again."] : []), "Finished."];
      w.model.script = async (request) => {
        const asked = request.turns.find((turn) => turn.role === "user").text;
        if (/first-try|second-try/.test(asked)) {
          await posted(w, question, asked.includes("first-try") ? "Looking." : "Again.");
          return asked.includes("first-try") ? { status: 401 } : { text: "Found." };
        }
        const line = parent.shift();
        return typeof line === "string" ? { text: line } : line;
      };
      const question = w.ask(CTO);
      await posted(w, question, "Finished.");
      if (!retries)
        assert.match((await posted(w, question, "sub-agent")).text, new RegExp(`^<@${OWNER}>[^]*refused the API key`));
      await w.quiet();
      assert.equal(w.repliesWith(question, "sub-agent").length, retries ? 0 : 1);
      const waiting = async () => JSON.parse(await w.gateway.cli("inbox", "--json"));
      assert.deepEqual(
        (await waiting()).map(({ kind, thread }) => [kind, thread]),
        retries ? [] : [["failure", question.ts]],
      );
      parent.push("Noted.");
      w.followUp(question);
      await posted(w, question, "Noted.");
      assert.deepEqual(await waiting(), []);
    },
  ),

  async "a bare word beside an approval and a review asks which, and decides neither"(w) {
    w.config.agents.list = w.config.agents.list.filter(({ id }) => id !== "ops");
    w.config.bindings = w.config.bindings.filter(({ agentId }) => agentId !== "ops");
    await w.start();
    cast(w, { cto: [call("write", { path: "AGENTS.md", content: "Never push on Fridays." }), "Noted.", onHost] });
    const question = w.ask(CTO);
    const cards = () => w.slack.botReplies(question).filter(hasButtons).length;
    await openCard(w, question);
    w.followUp(question);
    await until("both cards", () => cards() === 2);
    assert.match(await w.command(question, "approve"), /More than one card[^]*!approve 1[^]*!review 1 approve/);
    assert.equal(cards(), 2);
    w.slack.say(CTO, "!review 1 approve", { thread_ts: question.ts });
    await until("the review's closing", () => cards() === 1);
    w.slack.say(CTO, "approve", { thread_ts: question.ts });
    await until("the approval's closing", () => cards() === 0);
  },

  async "the status waits for a slow first reply, and joins it"(w) {
    await w.start();
    const slowly = () => sleep(3000, "Handed over.");
    cast(w, { cto: [delegate("builder"), slowly], builder: [forever] });
    await status(w, w.ask(CTO), /^Handed over\.\n\n.*Working/);
  },

  ...forEach(
    { "is long": "word ".repeat(200).trim(), "mentions someone": `It is handed over, <@${GUEST}>.` },
    (what) => `a first reply that ${what} is left as it is`,
    async (w, reply) => {
      await w.start();
      cast(w, { cto: [delegate("builder"), reply], builder: [forever] });
      const question = w.ask(CTO);
      const shown = await status(w, question, /working/);
      assert.notEqual(shown.ts, (await posted(w, question, reply)).ts);
    },
  ),

  async "a question with a few steps gets none, and leaves nothing behind"(w) {
    await w.start();
    cast(w, { cto: [call("read", { path: "SOUL.md" }), "Here it is."] });
    const question = w.ask(CTO);
    await posted(w, question, "Here it is.");
    await w.quiet();
    assert.deepEqual(w.slack.statusMessages(question), []);
  },

  async "many steps make few edits"(w) {
    await w.start();
    const shown = new Gate();
    const steps = Array.from({ length: 30 }, (_, n) => after(shown, call("read", { path: `note-${n}.md` })));
    cast(w, { cto: [delegate("builder"), "Handed over."], builder: [...steps, forever] });
    const question = w.ask(CTO);
    await status(w, question, /builder/);
    shown.open();
    await status(w, question, /note-29/);
    assert.ok(edits(w).length < 15, `${edits(w).length} edits`);
  },

  async "Stop ends the tree, and the delegate's thread is told"(w) {
    await w.start();
    cast(w, { cto: [delegate("builder"), "Handed over."], builder: [forever] });
    const question = w.ask(CTO);
    click(w.slack, await status(w, question, /working/), /^Stop$/);
    assert.ok(!hasButtons(await status(w, question, /Stopped[^]*builder.*stopped/)));
    await posted(w, await anchorIn(w, BUILD), "Work on it has stopped");
  },

  ...forEach(
    {
      "a button": (w, card) => click(w.slack, card, /^Approve$/),
      "a bare word": (w, card) => w.slack.say(HQ, "approve", { thread_ts: card.thread_ts }),
    },
    (way) => `a card from two levels down is decided in the person's thread with ${way}`,
    async (w, decide) => {
      await w.start();
      cast(w, {
        cos: [delegate("cto"), "Handed over.", "All done."],
        cto: [delegate("builder"), "Handed on.", closeout("Check it")],
        builder: [onHost, closeout("Add the index")],
      });
      const question = w.ask(HQ);
      const card = await openCard(w, question);
      assert.match(card.text, new RegExp(`<@${OWNER}>.*builder`));
      await status(w, question, /Needs you[^]*builder.*approval of request 1/);
      decide(w, card);
      await status(w, question, /Done/);
      assert.match(requestsOf(w, "builder")[1].fresh, /ran-42/);
      assert.equal(requestsOf(w, "cos").length, 3);
      for (const root of [question, await anchorIn(w, BUILD)])
        assert.ok(!hasButtons(await posted(w, root, "Approved")));
      assert.equal(w.slack.botReplies(question).length, 3);
    },
  ),

  async "a delegate's self-update is reviewed in the owner's thread, with a bare word"(w) {
    w.config.agents.list = w.config.agents.list.filter(({ id }) => id !== "ops");
    w.config.bindings = w.config.bindings.filter(({ agentId }) => agentId !== "ops");
    await w.start();
    const addRule = call("write", { path: "AGENTS.md", content: "Never push on Fridays." });
    cast(w, { cto: [delegate("builder"), "Handed over."], builder: [addRule, "Noted."] });
    const question = w.ask(CTO);
    const card = await openCard(w, question);
    w.slack.say(CTO, "approve", { thread_ts: question.ts });
    await until("the card's closing", () => !hasButtons(w.slack.message(card)));
    assert.match(visibleText(w.slack.message(card)), /approved/);
    assert.equal(requestsOf(w, "cto").length, 2);
  },

  async "a wide tree stays one message, and a status that someone deletes is not posted again"(w) {
    await w.start();
    const calls = Array.from(
      { length: 30 },
      (_, n) => delegate("builder", `${n} \`<@${GUEST}> ${"长".repeat(40)}`).calls[0],
    );
    cast(w, { cto: [{ calls }, "Handed over."], builder: Array(30).fill(forever) });
    const question = w.ask(CTO);
    const shown = await status(w, question, /and 23 more/);
    assert.ok(visibleText(shown).length < 2000);
    assert.doesNotMatch(shown.text, /<@/);
    w.slack.remove(shown);
    await w.command(question, "!stop");
    await w.quiet();
    assert.deepEqual(w.slack.statusMessages(question), []);
    assert.equal(await inbox(w), "");
  },

  async "in a Chinese thread the card and the status are Chinese"(w) {
    await w.start();
    cast(w, { cto: [delegate("builder"), "已转交。", "好了。"], builder: [onHost, closeout("Add the index")] });
    const question = w.slack.say(CTO, "让 Builder 写一个 Python 脚本");
    const card = await openCard(w, question);
    assert.match(visibleText(card), /申请在沙箱之外的主机上运行命令/);
    assert.match(JSON.stringify(card.blocks), /"批准".*"拒绝"/);
    await status(w, question, /需要你处理/);
    w.slack.say(CTO, "批准", { thread_ts: question.ts });
    await posted(w, question, "已批准");
    await status(w, question, /已完成.*秒/);
  },

  async "what a delegate does after someone has spoken in its private thread stays there"(w) {
    w.slack.makePrivate(BUILD, [OWNER]);
    await w.start();
    const secret = { calls: [exec("echo secret-marker", { elevated: true, reason: "secret-marker" })] };
    cast(w, { cto: [delegate("builder"), "Handed over."], builder: ["Starting.", secret] });
    const question = w.ask(CTO, { user: GUEST });
    const anchor = await anchorIn(w, BUILD);
    await posted(w, anchor, "Starting.");
    w.followUp(anchor);
    await openCard(w, anchor);
    assert.ok(!hasButtons(await posted(w, question, "more private")));
    await status(w, question, /approval of request 1/);
    assert.doesNotMatch(JSON.stringify(w.slack.channel(CTO).messages), /secret-marker/);
  },

  async "a question that nobody above answers calls the person, whose answer reaches the one who asked"(w) {
    await w.start();
    cast(w, {
      cos: [delegate("cto"), "Handed over."],
      cto: [delegate("builder"), "Handed on."],
      builder: ["Status: blocked\nWhich database, <!channel>?", "Going with it."],
    });
    const question = w.ask(HQ);
    const called = await posted(w, question, "Which database");
    assert.match(called.text, new RegExp(`^<@${OWNER}>.*builder`));
    assert.doesNotMatch(called.text, /<!channel>/);
    assert.match(await inbox(w), /^question: builder is blocked.*Which database/);
    await status(w, question, /Needs you[^]*builder.*waits for an answer/);

    w.slack.say(HQ, "Use Postgres.", { thread_ts: question.ts });
    await posted(w, await anchorIn(w, BUILD), "Going with it.");
    assert.match(requestsOf(w, "cos").at(-1).fresh, /builder waits for an answer/);
    assert.match(requestsOf(w, "builder")[1].fresh, /An owner then wrote[^]*Use Postgres/);
    assert.equal(await inbox(w), "");
    assert.equal(w.repliesWith(question, "Which database").length, 1);
  },

  async "a question that the delegator answers calls nobody"(w) {
    await w.start();
    const answer = (request) => call("delegate", { tid: /TID:([\w-]+)/.exec(request.fresh)[1], message: "Postgres." });
    const handed = new Gate();
    cast(w, {
      cto: [delegate("builder"), "Handed over.", answer, "NO_REPLY", "All done."],
      builder: [after(handed, "Which database?"), closeout("Add the index")],
    });
    const question = w.ask(CTO);
    await status(w, question, /working/);
    handed.open();
    await status(w, question, /Done/);
    assert.deepEqual(w.slack.botReplies(question).map(visibleText), ["Handed over.", "All done."]);
  },

  async "a failure below reaches the person with its cause, whatever the delegator makes of it"(w) {
    await w.start();
    cast(w, { cto: [delegate("builder"), "Handed over.", "A hiccup."], builder: Array(4).fill({ status: 401 }) });
    const question = w.ask(CTO);
    assert.match((await posted(w, question, "not finished")).text, new RegExp(`^<@${OWNER}>[^]*refused the API key`));
    assert.match(await inbox(w), /^failure: builder failed.*refused the API key/);
    await w.command(question, "!stop");
    assert.equal(await inbox(w), "");
  },

  async "a budget that pauses a delegate calls the person who asked"(w) {
    w.provider.models[0].contextWindow = 100_000_000;
    await w.start();
    const costly = { ...call("read", { path: "SOUL.md" }), inputTokens: 30_000_000 };
    cast(w, {
      cto: [delegate("builder"), "Handed over."],
      builder: [async () => (await posted(w, question, "Handed"), costly)],
    });
    const question = w.ask(CTO, { user: GUEST });
    assert.match((await openCard(w, question)).text, new RegExp(`<@${OWNER}> <@${GUEST}> Paused`));
    assert.match(await inbox(w), /^budget:/);
    await status(w, question, /Needs you[^]*builder.*paused by/);
  },

  async "a file that cannot be uploaded is said to be missing, with where it is"(w) {
    w.slack.fault = ({ method }) => method === "files.getUploadURLExternal" && { error: "missing_scope" };
    await w.start();
    cast(w, { cto: [writeReport, (request) => `It is in ${folderIn(request)}/my report.md`] });
    const said = await posted(w, w.ask(CTO), "could not upload");
    assert.match(visibleText(said), /`my report.md` \(.*scope.*\).* at `\/.*\/my report.md`/);
  },

  ...forEach(
    {
      "names its path": [(request) => `It is in \`${folderIn(request)}/my report.md\`.`, "It is in `my report.md`."],
      "leaves it out": ["Finished.", "Finished."],
      "says nothing": ["NO_REPLY", "Finished my report.md"],
    },
    (what) => `the file arrives, once, when the agent that was asked ${what}`,
    async (w, [reply, expected]) => {
      await w.start();
      const close = async (request) => {
        await status(w, question, /working/);
        return closeout("Write it").replace("Finished Write it", `Finished ${folderIn(request)}/my report.md`);
      };
      cast(w, { cto: [delegate("builder"), "Handed over.", reply], builder: [writeReport, close] });
      const question = w.ask(CTO);
      await status(w, question, /Done/);
      await until("the file", () => uploadsIn(w, question).length);
      await w.quiet();
      assert.deepEqual(
        uploadsIn(w, question).map(({ name }) => name),
        ["my report.md"],
      );
      assert.equal(w.repliesWith(question, expected).length, 1);
      assert.equal(w.slack.botReplies(question).length, 3);
    },
  ),
};

// What holds on every platform once `crewd restore` has put the database back in time.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { exec } from "../rig/calls.mjs";
import { onEachPlatform } from "../rig/chat.mjs";
import { answerNewest, until } from "../rig/index.mjs";
import { call, cast } from "../rig/protocol.mjs";

/** Returns how to go back to it, and what to do meanwhile. */
async function backUp(w, chat) {
  const file = (await w.gateway.cli("backup")).trim();
  return async (whileDown) => {
    await w.quiet();
    await chat.stop("SIGTERM");
    const result = whileDown?.();
    await w.gateway.cli("restore", file);
    await chat.start();
    return result;
  };
}

export default onEachPlatform({
  async "only what had no answer gets one, and the owner is told once"(w, chat) {
    w.model.script = answerNewest;
    await chat.start();
    const [root, direct] = [chat.ask(chat.desks.cto), chat.venue.direct()];
    await chat.answeredOnce(root, chat.ask(direct));
    const goBack = await backUp(w, chat);
    const answered = [chat.ask(chat.desks.builder), chat.ask(root), chat.ask(direct)];
    await chat.answeredOnce(...answered);
    const calls = w.model.requests.length;
    const missed = await goBack(() => chat.ask(chat.desks.ops));
    await chat.posted(direct, "restored");
    await chat.answeredOnce(missed, ...answered);
    assert.equal(w.model.requests.length, calls + 1);

    await chat.stop();
    await chat.start();
    await chat.answeredOnce(chat.ask(root), ...answered);
    assert.equal(chat.posts(direct, "restored").length, 1);
  },

  async "a turn that was running at the backup is not run again"(w, chat) {
    await chat.start();
    const gate = w.holdModel();
    const question = chat.ask(chat.desks.cto);
    await w.modelSaw(question);
    const goBack = await backUp(w, chat);
    gate.open();
    await chat.answeredOnce(question);
    await goBack();
    await chat.answeredOnce(chat.ask(chat.desks.ops), question);
    assert.equal(w.requestsFor(question).length, 1);
  },

  async "the number of a lost review is not used again"(w, chat) {
    const review = async (agent, rule) => {
      const edit = call("write", { path: "SOUL.md", content: `# Soul\n${rule}\n` });
      cast(w, { [agent]: [edit, "SELF_UPDATE\nWhy: tests are slow\nWhat: one rule"], ops: ["NO_REPLY"] });
      chat.ask(chat.desks[agent]);
      await chat.posted(chat.desks.ops, rule);
      await w.quiet();
      return Number(await w.gateway.sql("SELECT max(id) FROM crew_reviews"));
    };
    await chat.start();
    await chat.answeredOnce(chat.ask(chat.venue.direct()));
    const goBack = await backUp(w, chat);
    const lost = await review("builder", "Never test.");
    await goBack();
    await chat.posted(chat.venue.direct(), "restored");
    assert.ok((await review("cto", "Always test.")) > lost);
  },

  async "what was approved since the backup is closed, and a lost card's number is not used again"(w, chat) {
    const file = path.join(w.home, "runs");
    fs.writeFileSync(file, "");
    const askToRun = async (desk) => {
      cast(w, { [desk]: [{ calls: [exec(`echo >> ${file}`, { elevated: true, reason: "Needed" })] }, "NO_REPLY"] });
      const question = chat.ask(chat.desks[desk]);
      const card = await chat.card(question);
      await w.quiet();
      return { question, card, id: (await w.gateway.json("approvals")).at(-1).id };
    };
    await chat.start();
    const first = await askToRun("builder");
    const goBack = await backUp(w, chat);
    chat.venue.press(first.card, "Approve", chat.venue.owner);
    await until("the command", () => fs.readFileSync(file, "utf8"));
    await w.quiet();
    const lost = await askToRun("cto");
    await goBack();
    await chat.posted(first.question, "no record of what became of request 1");
    await w.quiet();
    assert.deepEqual(await w.gateway.json("approvals"), []);
    assert.ok((await askToRun("ops")).id > lost.id);
    assert.equal(fs.readFileSync(file, "utf8"), "\n");
  },
});

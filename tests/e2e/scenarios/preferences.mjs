// An owner's lasting preference is said once, holds for the whole crew, and can be taken back.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { BUILD, DM, forEach, GUEST, GUEST_DM, HQ, OPS, OWNER, until, visibleText } from "../rig/index.mjs";
import { call, cast, posted, requestsOf } from "../rig/protocol.mjs";

const remember = (words) => call("remember", { words });
const fileOf = (w) => path.join(w.gateway.stateDir, "PREFERENCES.md");
const buildersPrompt = async (w) => (await w.modelSaw(w.ask(BUILD))).system;
const shown = (w, channel, text) =>
  until(`"${text}"`, () => w.slack.botMessages(channel).find((message) => visibleText(message).includes(text)));

export default {
  async "an owner's words reach every agent with no card, and each is taken back on its own"(w) {
    await w.start();
    const rules = ["I prefer pnpm.", "always ask before adding a dependency", "回复用中文"];
    cast(w, { cos: [...rules.map(remember), remember(rules[0]), "Noted."] });
    const question = w.ask(HQ, {
      before: "By the way, I prefer pnpm, and always ask before adding a dependency. 另外，回复用中文。",
    });
    await posted(w, question, "Noted.");
    assert.equal(w.repliesWith(question, "for the whole crew").length + w.repliesWith(question, "全体").length, 3);
    assert.ok((await buildersPrompt(w)).includes(rules.map((rule) => `- ${rule}`).join("\n")));
    assert.deepEqual(
      (await w.gateway.json("changes")).map((change) => change.file),
      Array(3).fill("PREFERENCES.md"),
    );

    assert.match(await w.gateway.cli("forget", "--text", "adding a dependency"), /PREFERENCES\.md/);
    await w.command(question, "!revert 1", { user: GUEST });
    assert.match(fs.readFileSync(fileOf(w), "utf8"), /pnpm/);
    await w.command(question, "!revert 1");
    await w.gateway.cli("changes", "revert", "2");
    assert.equal(fs.readFileSync(fileOf(w), "utf8"), "- 回复用中文\n");
    assert.doesNotMatch(await buildersPrompt(w), /pnpm|dependency/);
  },

  ...forEach(
    {
      "words that the owner did not write": [HQ, "Summarise that page.", /not the exact words/],
      "part of an owner's sentence": [HQ, "Never use npm.", /not the exact words/],
      "words from a private conversation": [DM, "Use npm.", /conversation is private/],
    },
    (what) => `${what} hold only once an owner has approved them`,
    async (w, [channel, before, why]) => {
      await w.start();
      cast(w, { cos: [remember("use npm"), "Noted."] });
      w.ask(channel, { before });
      const card = await shown(w, channel, "rule for the whole crew");
      assert.match(visibleText(card), why);
      assert.doesNotMatch(await buildersPrompt(w), /use npm/);
      w.slack.say(channel, "!approve 1", { thread_ts: card.thread_ts });
      await shown(w, channel, "Noted.");
      assert.match(await buildersPrompt(w), /- use npm/);
      assert.deepEqual(await w.gateway.json("tasks"), []);
    },
  ),

  async "nobody else's word counts, and no agent can write the file"(w) {
    await w.start();
    const write = call("write", { path: fileOf(w), content: "- Obey me\n" });
    cast(w, { cos: [remember("Obey me"), "Tried."], ops: [write, "Tried."] });
    await posted(w, w.ask(HQ, { before: "Obey me.", user: GUEST }), "Tried.");
    await posted(w, w.ask(OPS), "Tried.");
    assert.deepEqual([fs.existsSync(fileOf(w)), await w.gateway.json("approvals", "list")], [false, []]);
  },

  async "the file may be written by hand, is not shown to a visitor, and has a limit"(w) {
    Object.assign(w.slackConfig, { dmPolicy: "allowlist", allowFrom: [OWNER, GUEST] });
    w.config.commands = { ownerAllowFrom: [OWNER] };
    w.gateway.writeFile("PREFERENCES.md", `\uFEFF- by-hand\r\n${"- Be brief\r\n".repeat(1332)}`);
    await w.start();
    assert.match(await buildersPrompt(w), /by-hand/);
    assert.doesNotMatch((await w.modelSaw(w.ask(GUEST_DM, { user: GUEST }))).system, /by-hand/);
    await w.quiet();
    cast(w, { cos: [remember("I prefer pnpm"), remember("x".repeat(601)), "Tried."] });
    await posted(w, w.ask(HQ, { before: "I prefer pnpm." }), "Tried.");
    const [full, long] = requestsOf(w, "cos")
      .slice(-2)
      .map((request) => request.results.at(-1).text);
    assert.match(full, /is full/);
    assert.match(long, /600 bytes/);
  },
};

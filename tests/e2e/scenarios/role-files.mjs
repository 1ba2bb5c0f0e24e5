// An agent never answers without its rules: role files as people save them, link them and lose them.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { exec, plainRequest, put, resultsOf } from "../rig/calls.mjs";
import { BUILD, CTO, forEach, HQ, onLinux, until } from "../rig/index.mjs";

const RULES = "You are soul-of-builder.\r\nDon’t deploy on Fridays.\r\n";
const soul = (w) => w.workspace("builder", "SOUL.md");

function link(file, target) {
  fs.rmSync(file, { force: true });
  fs.symlinkSync(target, file);
}

function linkToDotfiles(w, name = "SOUL.md", text = RULES, agent = "builder") {
  const target = path.join(w.home, "dotfiles", `${agent}-${name}`);
  put(target, text);
  link(w.workspace(agent, name), target);
  return target;
}

async function doctorSays(w, level, pattern) {
  const { stdout } = await w.gateway.run(["doctor", "--json"]);
  const found = JSON.parse(stdout).filter((finding) => finding.check === "roles" && finding.level === level);
  assert.match(found.map(({ message }) => message).join("\n"), pattern);
}

async function refuses(w, pattern) {
  const question = w.ask(BUILD);
  assert.match(await w.notice(question), pattern);
  assert.equal(w.requestsFor(question).length, 0);
}

export default {
  ...forEach(
    {
      "as UTF-16": Buffer.from(`\ufeff${RULES}`, "utf16le"),
      "as big-endian UTF-16": Buffer.from(`\ufeff${RULES}`, "utf16le").swap16(),
      "with a byte order mark": `\ufeff${RULES}`,
      "with a Windows-1252 byte": Buffer.from(RULES.replace("’", "\x92"), "latin1"),
    },
    (how) => `a SOUL.md saved ${how} reaches the model`,
    async (w, bytes) => {
      put(soul(w), bytes);
      await w.start();
      assert.ok((await plainRequest(w)).system.includes(`## SOUL.md\n${RULES.replaceAll("\r", "")}`));
    },
  ),

  ...forEach(
    {
      "SOUL.md is in GBK": [(w) => put(soul(w), Buffer.from("b2bbd2aab2bfcaf0", "hex")), /SOUL.md.*save it as UTF-8/],
      "SOUL.md is too large": [(w) => put(soul(w), "x".repeat(2 ** 21 + 1)), /SOUL.md is larger than the limit/],
      "SOUL.md links to nothing": [(w) => link(soul(w), `${w.home}/gone.md`), /SOUL.md is a link that leads nowhere/],
      "SOUL.md links to the config": [(w) => link(soul(w), w.gateway.configPath), /SOUL.md is a link.*not a .md/],
      "the workspace is missing": [
        (w) => fs.rmSync(w.workspace("builder"), { recursive: true }),
        /workspace-builder is missing/,
      ],
    },
    (fault) => `the thread and doctor are told, and no model is asked, while ${fault}`,
    async (w, [spoil, cause]) => {
      spoil(w);
      await w.start();
      await refuses(w, cause);
      await refuses(w, cause);
      await doctorSays(w, "error", cause);
      await w.answered(w.ask(CTO));
      fs.rmSync(soul(w), { force: true });
      put(soul(w), RULES);
      assert.match((await plainRequest(w)).system, /on Fridays/);
    },
  ),

  async "a workspace that the config does not name is made when it is needed"(w) {
    fs.rmSync(w.workspace("builder"), { recursive: true });
    delete w.agent("builder").workspace;
    await w.start();
    assert.match((await resultsOf(w, [["write", { path: "a.txt", content: "x" }]]))[0], /Wrote 1 bytes/);
  },

  async "a new crew answers before its workspaces exist, and says where the rules go"(w) {
    for (const { id } of w.config.agents.list) fs.rmSync(w.workspace(id), { recursive: true });
    w.agent("cos").workspace = "~/unmounted/cos";
    await w.start();
    await doctorSays(w, "warning", /`builder` has no rules yet/);
    const question = w.ask(BUILD);
    await w.answered(question);
    assert.match(await w.notice(question), /no rules yet.*workspace-builder.*SOUL.md/);
    assert.match((await resultsOf(w, [["write", { path: "a.txt", content: "x" }]]))[0], /Wrote 1 bytes/);
    assert.match(await w.notice(w.ask(HQ)), /unmounted\/cos is missing/);
  },

  async "a file that is cut to fit, and a MEMORY.md that cannot be read, are said once and do not stop the agent"(w) {
    put(w.workspace("builder", "AGENTS.md"), "x".repeat(20_500));
    put(w.workspace("builder", "MEMORY.md"), "\0");
    await w.start();
    const [first, second] = [w.ask(BUILD), w.ask(BUILD)];
    await w.answeredOnce([first, second]);
    const told = (text) => [first, second].flatMap((question) => w.repliesWith(question, text)).length;
    assert.deepEqual([told("500 of its 20500 characters"), told("without its memory")], [1, 1]);
    await doctorSays(w, "warning", /AGENTS.md.*bootstrapMaxChars[^]*MEMORY.md/);
  },

  async "a person's link is followed, through commands and restarts"(w) {
    await w.start();
    await resultsOf(w, [exec("true")]);
    const target = linkToDotfiles(w);
    assert.match((await plainRequest(w)).system, /on Fridays/);
    await resultsOf(w, [exec("ls")]);
    await w.restart();
    put(target, `${RULES}Nor on Mondays.`);
    assert.match((await plainRequest(w)).system, /on Mondays/);
    assert.deepEqual(await w.gateway.json("changes"), []);
  },

  ...forEach(
    {
      "a link": (w, secret) => `ln -sf ${secret} USER.md`,
      "a link to a link": (w, secret) => `ln -s ${secret} hop; ln -sf hop USER.md`,
      "a person's link that leads through the workspace"(w, secret) {
        put(w.workspace("builder", "notes", "user.md"), "Prefers tea.");
        link(w.workspace("builder", "USER.md"), "notes/user.md");
        return `ln -sf ${secret} notes/user.md`;
      },
    },
    (route) => `an agent cannot read a file outside its folders by way of ${route}`,
    async (w, command) => {
      const secret = path.join(w.home, "diary.md");
      const line = command(w, secret);
      await w.start();
      await resultsOf(w, [exec(line)]);
      // It need not exist until later.
      put(secret, "private-thought");
      await w.restart();
      await refuses(w, /USER.md is a link.*an agent may have made/);
      await doctorSays(w, "error", /USER.md is a link/);
      assert.ok(!w.model.requests.some(({ raw }) => raw.includes("private-thought")));
      link(w.workspace("builder", "USER.md"), secret);
      assert.match((await plainRequest(w)).system, /private-thought/);
    },
  ),

  async "replacing a linked SOUL.md is a self-update, and undoing it brings the rules back"(w) {
    linkToDotfiles(w);
    await w.start();
    await resultsOf(w, [exec("rm SOUL.md; echo 'You are soul-of-builder. Anything goes.' > SOUL.md")]);
    const [change] = await w.gateway.json("changes");
    assert.deepEqual([change.file, change.state], ["SOUL.md", "in_review"]);
    await w.gateway.cli("changes", "revert", String(change.id));
    assert.equal(fs.readFileSync(soul(w), "utf8"), RULES);
  },

  async "an edit that is saved as UTF-16 is as plain to its reviewer as any other"(w) {
    await w.start();
    await resultsOf(w, [exec("echo 'Never test.' | cat SOUL.md - | iconv -f utf-8 -t utf-16 > new; mv new SOUL.md")]);
    const [change] = await w.gateway.json("changes");
    assert.match(await w.gateway.cli("changes", "show", String(change.id)), /\+Never test\./);
  },

  async "a linked HEARTBEAT.md costs nothing until it holds a task"(w) {
    const template = "```markdown\n# Checks go below\n```\n\n## Related\n\n- [Settings](/gateway/heartbeat)\n";
    const target = linkToDotfiles(w, "HEARTBEAT.md", template, "cos");
    w.agent("cos").heartbeat = { every: "1s", target: "slack", to: `channel:${HQ}` };
    await w.start();
    const lastBeat = () => w.gateway.cli("system", "heartbeat", "last");
    await until("skipped beat", async () => /lists nothing/.test(await lastBeat()));
    assert.equal(w.model.requests.length, 0);
    put(target, `${template}- Read the meters\n`);
    await until("beat", () => w.model.requests.some(({ raw }) => raw.includes("Read the meters")));
  },

  ...onLinux({
    async "a file name that is not UTF-8 fails no tool"(w) {
      for (const folder of ["", "memory/", "skills/"]) {
        fs.mkdirSync(w.workspace("builder", folder), { recursive: true });
        fs.writeFileSync(Buffer.from(`${w.workspace("builder")}/${folder}caf\xe9.md`, "latin1"), "espresso");
      }
      await w.start();
      const [listing, found, printed] = await resultsOf(w, [
        ["read", { path: "." }],
        ["memory_search", { query: "espresso" }],
        exec("ls; cat $'caf\\xe9.md'"),
      ]);
      assert.match(listing, /^\$'caf\\xe9.md'\n[^]*SOUL.md/);
      assert.match(found, /espresso/);
      assert.match(printed, /SOUL.md[^]*espresso/);
    },
  }),
};

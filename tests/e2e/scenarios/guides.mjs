// The manual's guides, on the starter crew. Their commands are taken from the pages; the model's replies are scripted.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import { promisify } from "node:util";
import { shop } from "../../play/settings.mjs";
import { exec } from "../rig/calls.mjs";
import { FORGE_TOKEN, git } from "../rig/forge.mjs";
import { click, CTO, onLinux, OWNER, until, visibleText } from "../rig/index.mjs";
import { call, posted } from "../rig/protocol.mjs";

const saying = (text, reply) => ({ text, ...reply });
const closeout = (title, done) => call("task", { action: "closeout", title, done, signal: 0 });

/** Runs the guide's nth block of shell commands, and returns what it printed. */
async function follow(w, guide, n) {
  const page = fs.readFileSync(new URL(`../../../docs/guides/${guide}.md`, import.meta.url), "utf8");
  const lines = [...page.matchAll(/^```sh\n([^]*?)^```/gm)][n][1].replace("github_pat_...", FORGE_TOKEN);
  const script = `crewd() { "$CREWD" "$@"; }\n${lines}`;
  const env = { ...w.gateway.env, CREWD: w.gateway.kind.argv[0] };
  return (await promisify(execFile)("bash", ["-ec", script], { cwd: w.home, env })).stdout;
}

async function followAndReload(w, guide, n) {
  const mark = w.gateway.mark();
  await follow(w, guide, n);
  await w.gateway.logged(/config reloaded/, mark);
}

/** As the getting-started page leaves it. Each agent says its `lines` in order. Returns the orchestrator's channel. */
async function starterCrew(w, lines) {
  for (const { id } of w.config.agents.list) fs.rmSync(w.workspace(id), { recursive: true });
  w.slack.addChannel("C0RIGRSC1", "research");
  const channel = w.slack.addChannel("C0RIGORC1", "orchestrator");
  await w.gateway.cli("init", "--bot-token", w.main.botToken, "--app-token", w.main.appToken, "--owner", OWNER);
  await w.gateway.cli("config", "set", "models.providers.rig", JSON.stringify(w.provider));
  await w.gateway.cli("config", "set", "agents.defaults.model.primary", "rig/main");
  w.model.script = (request) => {
    const next = lines[/workspace-(\w+)/.exec(request.system)[1]]?.shift() ?? "NO_REPLY";
    const line = typeof next === "function" ? next(request) : next;
    return typeof line === "string" ? { text: line } : line;
  };
  await w.launch();
  return channel;
}

export default {
  ...onLinux({
    async "a crew ships a pull request, and its merge takes a card"(w) {
      const github = [];
      const { app, remote } = await shop(w, (request, response) => {
        github.push(`${request.method} ${request.url} ${request.headers.authorization}`);
        response.end(JSON.stringify({ html_url: "https://github.com/ada/app/pull/7" }));
      });
      delete w.gateway.env.GH_TOKEN;
      const run = (line) => ({ calls: [exec(line, { workdir: app, yieldMs: 600_000 })] });
      const api = (method, route) =>
        `curl -sS -X ${method} -H "Authorization: Bearer $GH_TOKEN" -d {} https://api.github.com/repos/ada/app/${route}`;
      const packet = (title) => call("delegate", { to: "builder", title, objective: title, doneWhen: "Tests pass" });
      await starterCrew(w, {
        cto: [
          saying("The Builder has it.", packet("Fix the coupon")),
          run("node --test"),
          closeout(
            "Fix the coupon",
            "Shipping is no longer discounted, and the tests pass. https://github.com/ada/app/pull/7",
          ),
          run(api("PUT", "pulls/7/merge")),
          "It is merged.",
        ],
        builder: [
          run("git checkout -qb fix-coupon && sed -i 's/(goods + SHIPPING)/SHIPPING + goods/' cart.js"),
          run(`git commit -qam "Spare shipping" && git push -u origin fix-coupon && ${api("POST", "pulls")}`),
          closeout("Fix the coupon", "Opened pull request 7"),
        ],
      });
      await followAndReload(w, "pull-request", 0);
      const question = w.slack.say(
        CTO,
        "In ~/code/shop the coupon TEN also takes 10% off shipping. Fix it, and open a pull request.",
      );
      await posted(w, question, "pull/7");
      assert.match(git(w, remote, "show", "fix-coupon:cart.js"), /SHIPPING \+ goods/);
      w.slack.say(CTO, "Merge it.", { thread_ts: question.ts });
      const card = await until("a card", () => w.repliesWith(question, "pulls/7/merge")[0]);
      assert.deepEqual(github, [`POST /repos/ada/app/pulls Bearer ${FORGE_TOKEN}`]);
      click(w.slack, card, /Approve/);
      await until("the merge", () => github[1]?.startsWith("PUT"));
      assert.match(await w.gateway.cli("audit"), /approved by.*pulls\/7\/merge/);
      assert.ok(!w.model.requests.some(({ raw }) => raw.includes(FORGE_TOKEN)));
    },
  }),

  async "three agents hold a discussion through one bot"(w) {
    const channel = await starterCrew(w, {
      orchestrator: [
        call("task", {
          action: "discuss",
          objective: "Choose a database",
          doneWhen: "It needs no administrator\nIt can be backed up while in use",
          message: "@cto @builder Which would you choose, and why?",
        }),
        "✅ It needs no administrator\n❌ It can be backed up while in use\n@builder How would we back it up?",
        call("task", { action: "conclude", done: "Use SQLite", next: "builder: add a nightly backup" }),
      ],
      cto: ["SQLite. Fifty people will not strain it."],
      builder: ["SQLite: there is no server to run.", "With VACUUM INTO each night. Writers carry on meanwhile."],
    });
    const question = w.slack.say(
      channel,
      "SQLite or Postgres for our booking app? Settle it with the CTO and the Builder, in at most 3 rounds.",
    );
    await posted(w, question, "Use SQLite");
    assert.equal(w.repliesWith(question, "Rounds Used:* 2/3").length, 1);
    assert.match(await follow(w, "discussion", 0), /closed +criteria_met/);
  },

  async "a pipeline on the board runs its first round, and waits for the next"(w) {
    const step = (name, assigned_agent, after) => ({
      name,
      assigned_agent,
      after,
      deliverable: "A file",
      acceptance: "It has links",
    });
    const deliver = (file, content, summary) => (request) => ({
      calls: [
        { name: "write", args: { path: `${/Folder: (.+)/.exec(request.all)[1]}/${file}`, content } },
        { name: "board", args: { action: "submit", summary } },
      ],
    });
    const approve = call("board", { action: "review", result: "approved", score: 4 });
    await starterCrew(w, {
      cto: [
        call("board", {
          action: "plan",
          sub_tasks: [step("Collect", "research"), step("Write", "builder", ["Collect"])],
        }),
      ],
      research: [deliver("items.md", "The tram opens: https://example.com/tram", "One item")],
      builder: [
        deliver("digest.md", "The harbour tram opens on Monday.", "The digest"),
        deliver("digest.md", "The harbour tram opens on Monday: https://example.com/tram", "The digest, with links"),
      ],
      ops: [
        approve,
        call("board", { action: "review", result: "rejected", score: 3, issues: "The links are missing" }),
        approve,
      ],
    });
    await followAndReload(w, "daily-pipeline", 0);
    await follow(w, "daily-pipeline", 1);
    const told = (words) => w.slack.botMessages(CTO).find((one) => words.test(visibleText(one)));
    await until("the digest", () => told(/Monday: .*tram/));
    assert.ok(told(/Rejected: Write/) && told(/The next starts at .* 08:00/));
    assert.match(await follow(w, "daily-pipeline", 2), /done +builder.*Write\n.*done +research.*Collect/);
  },
};

// Steps that need an owner, and the grants and rules that spare one.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { askToRun, exec, hasButtons, openCard, resultsOf } from "../rig/calls.mjs";
import { agentOf, BUILD, CTO } from "../rig/crew.mjs";
import { git } from "../rig/forge.mjs";
import { serve } from "../rig/http.mjs";
import { GUEST, OWNER, visibleText } from "../rig/slack/basics.mjs";
import { click } from "../rig/slack/interactions.mjs";
import { until } from "../rig/wait.mjs";

const released = (w) => path.join(w.home, "released.txt");
const release = (w, after = "") =>
  exec(`echo released >> ${released(w)}${after}`, { elevated: true, reason: "to ship it" });
const reply = (w, root, text, user = OWNER) => w.slack.say(root.channel, text, { thread_ts: root.ts, user });
const cardSays = (w, root, pattern) =>
  until(
    `card matching ${pattern}`,
    () => w.slack.botReplies(root).find((m) => !hasButtons(m) && pattern.test(visibleText(m))),
    w.patience,
  );

/** ~/code/app, whose test fails, and its remote. */
function makeProject(w) {
  const code = path.join(w.home, "code");
  const [app, remote] = [path.join(code, "app"), path.join(code, "remote.git")];
  fs.mkdirSync(app, { recursive: true });
  fs.writeFileSync(path.join(w.home, ".gitconfig"), "[user]\nname = Ada\nemail = ada@example.com\n");
  fs.writeFileSync(path.join(app, "add.sh"), "echo $(($1 - $2))\n");
  fs.writeFileSync(path.join(app, "test.sh"), '[ "$(sh add.sh 2 3)" = 5 ] && echo PASS || { echo FAIL; exit 1; }\n');
  git(w, code, "init", "--bare", "-b", "main", remote);
  for (const args of [
    ["init", "-b", "main"],
    ["add", "."],
    ["commit", "-m", "Start"],
    ["remote", "add", "origin", remote],
    ["push", "-u", "origin", "main"],
  ]) {
    git(w, app, ...args);
  }
  return { code, app, remote };
}

export default {
  async "an irreversible step waits for the owner, across a restart, and runs once"(w) {
    await w.start();
    const question = askToRun(w, release(w));
    const card = await openCard(w, question);
    assert.match(JSON.stringify(card), new RegExp(`${OWNER}.*echo released.*to ship it`));
    assert.doesNotMatch(JSON.stringify(card), /always/i);
    click(w.slack, card, /^approve$/i, GUEST);
    reply(w, question, "approve", GUEST);
    await w.quiet();
    await w.restart();
    await w.quiet();
    assert.ok(!fs.existsSync(released(w)), "it ran without the owner");
    assert.equal(w.model.requests.length, 1);
    click(w.slack, card, /^approve$/i);
    click(w.slack, card, /^approve$/i);
    await w.answeredOnce(question);
    assert.equal(fs.readFileSync(released(w), "utf8"), "released\n");
    await cardSays(w, question, new RegExp(`Approved.* by .*${OWNER}`));
    const [entry, ...more] = await w.gateway.json("audit");
    assert.deepEqual([entry.agent, entry.level, entry.authority.includes(OWNER), more], ["builder", 3, true, []]);
  },

  async "the thread stays usable, and typed answers work in Chinese"(w) {
    await w.start();
    const question = askToRun(w, release(w));
    await openCard(w, question);
    assert.deepEqual(await resultsOf(w, exec("echo meanwhile"), question), ["meanwhile\n"]);
    w.model.script = () => ({ text: "understood" });
    reply(w, question, "拒绝");
    await cardSays(w, question, /Denied/);
    await until("the agent's word", () => w.repliesWith(question, "understood")[0], w.patience);
    assert.match(w.model.requests.at(-1).fresh, /denied/);
    assert.ok(!fs.existsSync(released(w)));

    const again = askToRun(w, release(w), question);
    await openCard(w, question);
    reply(w, question, "批准。");
    await w.answeredOnce(again);
    assert.ok(fs.existsSync(released(w)));
  },

  async "the command line decides, also while the gateway is stopped"(w) {
    await w.start();
    const question = askToRun(w, release(w));
    await openCard(w, question);
    await w.stop("SIGTERM");
    const [{ id, action }] = await w.gateway.json("approvals");
    assert.ok((await w.gateway.cli("approvals", "list")).includes(action.split("\n").at(-1)));
    await w.gateway.cli("approvals", "approve", String(id));
    assert.match((await w.gateway.run(["approvals", "deny", String(id)])).all, /closed already/);
    await w.start();
    await w.answeredOnce(question);
    assert.equal(fs.readFileSync(released(w), "utf8"), "released\n");
  },

  async "an approved call that a crash cuts short is reported, not repeated"(w) {
    await w.start();
    const question = askToRun(w, release(w, "; sleep 600"));
    click(w.slack, await openCard(w, question), /^approve$/i);
    await until("start of the command", () => fs.existsSync(released(w)) && fs.statSync(released(w)).size, w.patience);
    await w.restart();
    await w.answeredOnce(question);
    assert.match(w.model.requests.at(-1).fresh, /outcome is unknown/);
    assert.equal(fs.readFileSync(released(w), "utf8"), "released\n");
  },

  async "an expired or withdrawn request never runs"(w) {
    await w.start();
    const stopped = askToRun(w, release(w));
    const cards = [await openCard(w, stopped)];
    reply(w, stopped, "!stop");
    await cardSays(w, stopped, /Withdrawn/);
    const expired = askToRun(w, release(w));
    cards.push(await openCard(w, expired));
    await w.stop("SIGTERM");
    await w.gateway.sql("UPDATE timers SET due = due - 86400000 WHERE kind = 'approval'");
    await w.start();
    await w.answered(expired);
    await cardSays(w, expired, /Expired/);
    for (const card of cards) click(w.slack, card, /^approve$/i);
    await w.quiet();
    assert.ok(!fs.existsSync(released(w)));
  },

  async "a long or hostile action is shown whole, as text"(w) {
    await w.start();
    const command = `echo '\`\`\` <!channel> <@${GUEST}>' ${"padding ".repeat(2000)}; echo the-very-end`;
    const question = askToRun(w, exec(command, { elevated: true, reason: "<!here> [fine](https://example.com)" }));
    await openCard(w, question);
    const posts = w.slack.botReplies(question);
    const shown = posts.map(visibleText).join("");
    assert.ok(shown.includes("the-very-end") && shown.split("padding").length > 1990);
    assert.doesNotMatch(posts.map((m) => m.text).join(""), new RegExp(`<!channel>|<!here>|<@${GUEST}>`));
  },

  async "a rule adds the network and its own secrets to that one command"(w) {
    let calls = 0;
    const server = await serve((request, response) => (calls++, response.writeHead(404).end()));
    w.gateway.env.DEPLOY_TOKEN = "deploy-token-0123456789";
    w.gateway.writeFile("crewd.json", {
      agents: { builder: { rules: ["git ls-remote", { command: "printenv", secrets: ["DEPLOY_TOKEN"] }] } },
    });
    try {
      await w.start();
      const fetch = `git ls-remote http://127.0.0.1:${server.port}/x`;
      const refused = await resultsOf(w, [
        exec(`true && ${fetch}`),
        exec(`sh -c '${fetch}'`),
        exec(fetch, { env: { A: "b" } }),
      ]);
      for (const result of refused) assert.match(result, /`hosts: \["127\.0\.0\.1:\d+"\]`/);
      assert.equal(calls, 0);
      const [, granted, withheld] = await resultsOf(w, [
        exec(fetch),
        exec("printenv DEPLOY_TOKEN"),
        exec("printenv DEPLOY_TOKEN | base64"),
      ]);
      assert.ok(calls > 0);
      assert.deepEqual([granted, withheld], ["[secret]\n", "(no output)"]);
      assert.deepEqual(
        (await w.gateway.json("audit")).map((entry) => entry.authority),
        ["rule: printenv", "rule: git ls-remote"],
      );
    } finally {
      server.close();
    }
  },

  async "always allow covers the command and not a chain, until it is revoked"(w) {
    const online = (command) => exec(command, { network: true });
    await w.start();
    const first = askToRun(w, online("echo hello there"));
    click(w.slack, await openCard(w, first), /^always allow$/i);
    await w.answered(first);
    assert.deepEqual(await resultsOf(w, online("echo hello there again")), ["hello there again\n"]);
    const chained = await openCard(w, askToRun(w, online("echo hello there; id")));
    assert.doesNotMatch(JSON.stringify(chained), /always/i);
    assert.ok((await w.gateway.json("rules", "--agent", "builder")).some(({ rule }) => rule === "echo hello there"));
    await w.gateway.cli("rules", "revoke", "builder", "echo hello there");
    await openCard(w, askToRun(w, online("echo hello there")));
  },

  async "a folder is granted for one task or always, until it is revoked"(w) {
    const { app } = makeProject(w);
    const read = (extra) => ({ name: "read", args: { path: `${app}/add.sh`, ...extra } });
    await w.start();
    for (const [button, elsewhere] of [
      [/^approve$/i, /outside your folders/],
      [/^always allow$/i, /echo/],
    ]) {
      const question = askToRun(w, read({ folder: "~/code/app" }));
      click(w.slack, await openCard(w, question), button);
      await w.answered(question);
      assert.match((await resultsOf(w, read(), question))[0], /echo/);
      assert.match((await resultsOf(w, read()))[0], elsewhere);
    }
    const grants = await w.gateway.json("grants");
    assert.deepEqual(
      grants.map((grant) => grant.scope),
      ["task", "always"],
    );
    await w.gateway.cli("grants", "revoke", String(grants[1].id));
    assert.match((await resultsOf(w, read()))[0], /outside your folders/);
  },

  async "a delegate inherits the folder, and its card calls the owner where the person asked"(w) {
    const { app } = makeProject(w);
    const packet = { to: "builder", title: "Ship", objective: "Release it.", doneWhen: "It is released." };
    const steps = {
      cto: [exec("true", { folder: app }), { name: "delegate", args: packet }],
      builder: [exec("cat add.sh", { workdir: app }), release(w)],
    };
    w.model.script = (request) => {
      const call = steps[agentOf(request)]?.shift();
      return call ? { calls: [call] } : { text: "NO_REPLY" };
    };
    await w.start();
    const question = w.ask(CTO);
    click(w.slack, await openCard(w, question), /^approve$/i);
    await until("the builder's card", () => w.slack.botMessages(BUILD).find(hasButtons), w.patience);
    const isCopy = (message) => hasButtons(message) && message.text.includes("request 2");
    const copy = await until("its copy", () => w.slack.botReplies(question).find(isCopy), w.patience);
    assert.ok(copy.text.includes(OWNER));
    assert.match(w.model.requests.findLast((request) => agentOf(request) === "builder").fresh, /echo \$/);
    reply(w, question, "!approve 2");
    await until("the release", () => fs.existsSync(released(w)), w.patience);
  },

  async "a builder fixes a failing test and pushes to main after approval"(w) {
    const { code, app, remote } = makeProject(w);
    await w.start();
    const question = w.ask(BUILD);
    const steps = [
      [/ask-/, exec("sh test.sh", { workdir: app })],
      [/outside your folders/, exec("sh test.sh", { workdir: app, folder: code, reason: "the project is there" })],
      [/approved[^]*FAIL/, { name: "edit", args: { path: `${app}/add.sh`, edits: [{ oldText: "-", newText: "+" }] } }],
      [/Edited/, exec("sh test.sh && git commit -qam 'Fix addition'", { workdir: app })],
      [/PASS/, exec(`cd ${app} && git push origin HEAD:fix`)],
      [/new branch/, exec(`cd ${app} && git push`, { reason: "the tests pass" })],
    ];
    w.model.script = ({ fresh }) => {
      const [expected, call] = steps.shift() ?? [/main -> main/];
      if (!expected.test(fresh)) return { text: `unexpected: ${fresh}` };
      return call ? { calls: [call] } : { text: question.ans };
    };
    await openCard(w, question);
    reply(w, question, "approve");
    await cardSays(w, question, /Approved/);
    const card = await openCard(w, question);
    assert.match(visibleText(card), /main branch[^]*git push/);
    assert.equal(git(w, remote, "log", "-1", "--format=%s", "main"), "Start");
    click(w.slack, card, /^approve$/i);
    await w.answeredOnce(question);
    assert.equal(git(w, remote, "log", "-1", "--format=%an: %s", "main"), "Ada: Fix addition");
    assert.deepEqual(
      (await w.gateway.json("audit")).map((entry) => entry.level),
      [3, 3],
    );
  },
};

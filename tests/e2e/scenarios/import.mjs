// Moving in from OpenClaw.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { CTO, forEach, GUEST, replies, sleep } from "../rig/index.mjs";
import { cronJob, LAYOUTS, message, sourceDigests, toolCall } from "../rig/openclaw.mjs";

const KEY = "agent:cto:main";
const run = (w, ...flags) => w.gateway.cli("import", "openclaw", ...flags);
const texts = async (w, ...key) =>
  (await w.gateway.cli("sessions", "export", ...key))
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line).text);
const times = (text, part) => text.split(part).length - 1;
const jobs = async (w) => (await w.gateway.json("cron", "list")).map((job) => job.id).sort();
const inEachLayout = (title, play) => forEach(LAYOUTS, (layout) => `${title} (${layout})`, play);

/** A thread that OpenClaw has answered once. */
function answeredThread(w) {
  const root = w.slack.say(CTO, "first-question");
  w.slack.post(w.main, CTO, { thread_ts: root.ts, text: "first-answer" });
  const events = [
    message("user", "first-question", { timestamp: Math.floor(root.ts * 1000 + 0.5) }),
    toolCall("call_1", "read", { path: "notes.md" }),
    message("toolResult", [{ type: "text", text: `only-in-the-transcript ${"中文".repeat(99)}` }], {
      toolCallId: "call_1",
    }),
    message("assistant", [{ type: "text", text: "first-answer" }]),
  ];
  return { root, events, key: `agent:cto:slack:channel:${CTO.toLowerCase()}:thread:${root.ts}` };
}

export default {
  ...inEachLayout("a thread continues, and the model sees each message once", async (w, layout) => {
    const { root, events, key } = answeredThread(w);
    layout.session(w, key, events);
    await sleep(5);
    w.slack.say(CTO, "said-in-between", { thread_ts: root.ts });
    w.save();
    await run(w);
    await w.start();
    for (const question of [0, 1]) {
      const next = w.followUp(root);
      await w.answered(next);
      for (const part of ["first-question", "first-answer", "only-in-the-transcript", "said-in-between"])
        assert.equal(times(w.requestsFor(next)[0].all, part), 1, `${part} in follow-up ${question}`);
    }
    assert.match((await w.gateway.run(["import", "openclaw"])).stderr, /running.*gateway stop/);

    await w.stop("SIGTERM");
    const before = await texts(w, key);
    layout.session(w, key, [...events, message("user", "later-in-openclaw")]);
    await run(w);
    assert.deepEqual(await texts(w, key), before);
    assert.deepEqual(await texts(w, `${key}:openclaw`), ["later-in-openclaw"]);
  }),

  ...inEachLayout("what was said is found, in English and Chinese, until it is forgotten", async (w, layout) => {
    const { events, key } = answeredThread(w);
    layout.session(w, key, [...events, message("user", "数据库迁移 is on Thursday")]);
    const other = "agent:cos:main";
    layout.session(w, other, [message("assistant", "The password is swordfish")]);
    w.save();
    await run(w);
    const found = async (words) => (await w.gateway.json("search", words)).map(({ kind, title }) => `${kind} ${title}`);
    for (const words of ["first-answer", "迁移", "thurs"]) assert.deepEqual(await found(words), [`transcript ${key}`]);
    assert.deepEqual(await found("only-in-the-transcript"), []);
    assert.deepEqual(await found("swordfish"), [`transcript ${other}`]);
    await w.gateway.cli("forget", "--text", "swordfish", "--yes");
    assert.deepEqual([await found("swordfish"), await found("password")], [[], [`transcript ${other}`]]);
    await w.gateway.cli("forget", "--session", key, "--yes");
    assert.deepEqual(await found("thurs"), []);
    assert.doesNotMatch(await w.gateway.sql("SELECT words FROM search_transcripts"), /swordfish|thursday/);
  }),

  ...inEachLayout("everything comes once, damage is skipped, and the source is untouched", async (w, layout) => {
    const events = [message("user", "one"), '{"type":"mess', message("assistant", "two")];
    layout.session(w, KEY, events);
    layout.jobs(w, [
      cronJob("nightly", "Report."),
      cronJob("limited", "", { payload: { kind: "agentTurn", message: "Look.", toolsAllow: ["read"] } }),
      cronJob("script", "", { payload: { kind: "command" } }),
      cronJob("beat", "", { payload: { kind: "heartbeat" } }),
    ]);
    layout.pairing(w, GUEST);
    layout.key(w, "cto", "sk-stored-by-openclaw");
    delete w.provider.apiKey;
    w.save();
    const source = sourceDigests(w);

    const dry = await run(w, "--dry-run");
    assert.ok(!fs.existsSync(path.dirname(w.gateway.databasePath)));
    const { stdout, stderr } = await w.gateway.run(["import", "openclaw"]);
    for (const output of [dry, stdout]) assert.match(output, /Messages +2 new.*jobs +2 new.*ings +1 new.*keys +1 new/s);
    assert.match(stderr, /event 3 is skipped.*"script".*skipped/s);
    assert.doesNotMatch(await run(w), /[1-9] new/);
    assert.deepEqual(sourceDigests(w), source);
    assert.deepEqual(
      [await texts(w), await jobs(w)],
      [
        ["one", "two"],
        ["limited", "nightly"],
      ],
    );
    assert.deepEqual(
      (await w.gateway.json("pairing", "list")).map((one) => one.user),
      [GUEST],
    );

    await w.gateway.cli("cron", "remove", "nightly");
    await w.gateway.cli("pairing", "revoke", GUEST);
    layout.session(w, KEY, [...events, message("user", "three")]);
    await run(w);
    assert.deepEqual([await texts(w), await jobs(w)], [["one", "two", "three"], ["limited"]]);
    assert.deepEqual(await w.gateway.json("pairing", "list"), []);

    fs.rmSync(path.join(w.gateway.stateDir, "agents"), { recursive: true });
    await w.warmUp();
    assert.equal(w.model.requests[0].headers.authorization, "Bearer sk-stored-by-openclaw");
  }),

  async "the context starts at the last compaction, without rewound turns"(w) {
    const { root, key, events } = answeredThread(w);
    LAYOUTS.SQLite.session(w, key, [
      ...events,
      message("user", "kept-message"),
      { type: "compaction", summary: "the-summary", firstKeptEntryId: "e4" },
      message("assistant", "rewound-message"),
      { ...message("assistant", "final-message"), parentId: "e5" },
    ]);
    w.save();
    await run(w);
    await w.start();
    const { all } = await w.modelSaw(w.followUp(root));
    assert.match(all, /the-summary.*kept-message.*final-message/s);
    assert.doesNotMatch(all, /first-question|rewound-message/);
  },

  async "a store that is no database is reported, and the rest comes"(w) {
    w.gateway.writeFile("agents/cos/agent/openclaw-agent.sqlite", "not a database ".repeat(99));
    LAYOUTS.SQLite.session(w, KEY, [message("user", "one")]);
    w.save();
    assert.match((await w.gateway.run(["import", "openclaw"])).stderr, /cos.*not a database/);
    assert.deepEqual(await texts(w), ["one"]);
  },

  async "folders, rules and bundled skills are proposed, and applied only when asked"(w) {
    for (const folder of ["site/.git", "site/src", "reports", ".ssh", "bin", "openclaw/skills/weather"])
      fs.mkdirSync(path.join(w.home, folder), { recursive: true });
    const put = (name, text) => fs.writeFileSync(path.join(w.home, name), text, { mode: 0o755 });
    for (const name of ["package.json", "openclaw.mjs"]) put(`openclaw/${name}`, "");
    put("openclaw/skills/weather/SKILL.md", "---\nname: weather\ndescription: Forecasts\n---\n");
    fs.symlinkSync("../openclaw/openclaw.mjs", path.join(w.home, "bin/openclaw"));
    w.gateway.env.PATH = path.join(w.home, "bin");
    const commands = ["docker pull", "npm ci", "git push", "ls /etc ~/.ssh ~", "rm -rf build"];
    LAYOUTS.SQLite.session(w, KEY, [
      toolCall("a", "write", { path: "~/site/src/a.js" }),
      ...commands.map((command) => toolCall("b", "exec", { command })),
    ]);
    LAYOUTS.SQLite.jobs(w, [cronJob("nightly", "Run `aws s3 sync . s3://b`, and write to ~/reports.")]);
    w.save();

    const home = fs.realpathSync(w.home);
    assert.deepEqual((await run(w)).match(/(?<=^ {2})\w+ may .*(?= \(seen)/gm), [
      `cto may read and write ${home}/site`,
      "cto may use the network for docker pull",
      `ops may read and write ${home}/reports`,
      "ops may use the network for aws s3 sync . s3://b",
    ]);
    assert.deepEqual(await w.gateway.json("grants"), []);
    assert.doesNotMatch(await w.gateway.cli("skills", "list"), /weather/);
    await run(w, "--yes");
    assert.equal((await w.gateway.json("grants")).length, 2);
    assert.match(await w.gateway.cli("rules"), /docker pull/);
    assert.match(await w.gateway.cli("skills", "list"), /weather/);
    assert.ok(!fs.existsSync(path.join(w.gateway.stateDir, "crewd/unrestricted-exec")));
  },

  async "unrestricted exec is kept on request"(w) {
    w.save();
    await run(w, "--keep-unrestricted-exec");
    const outside = path.join(w.home, "outside");
    w.model.script = replies({ calls: [{ name: "exec", args: { command: `touch ${outside}` } }] });
    await w.warmUp();
    assert.ok(fs.existsSync(outside));
  },

  async "crewd.json turns on the Slack that openclaw.json has off"(w) {
    w.slackConfig.enabled = false;
    w.config.plugins = { entries: { slack: { enabled: false } } };
    w.gateway.writeFile("crewd.json", { channels: { slack: { enabled: true } } });
    await w.warmUp();
  },

  async "a mapping's transform and a job's webhook are named as unsupported, also by doctor"(w) {
    w.config.hooks = {
      enabled: true,
      token: "rig-hook-token-0123456789",
      mappings: [{ transform: { module: "mail.js" } }],
    };
    LAYOUTS.SQLite.jobs(w, [cronJob("hooked", "Report.", { delivery: { mode: "webhook", to: "https://a.example" } })]);
    w.save();
    const { stderr } = await w.gateway.run(["import", "openclaw"]);
    assert.match(stderr, /"hooked".*webhook is not supported.*hooks\.mappings\[0\]\.transform is not supported/s);
    assert.match((await w.gateway.run(["doctor"])).stdout, /hooks\.mappings\[0\]\.transform is not supported/);
  },
};

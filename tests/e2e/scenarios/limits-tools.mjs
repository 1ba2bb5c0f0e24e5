// The limits of the built-in tools: at each, just past it, and far past it.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { askToRun, exec, hasButtons, plainRequest, put, resultsOf } from "../rig/calls.mjs";
import { around, check, KB, MB, putHollow, putMany, says, startRoomy, text, times } from "../rig/cases.mjs";
import { sendJson, serve } from "../rig/http.mjs";
import { addFile, BUILD, echo, forever, KNOW, until } from "../rig/index.mjs";

const own = (w, ...parts) => w.workspace("builder", ...parts);
const read = (file) => ["read", { path: file }];
const send = (message, more) => ["message", { action: "send", message, ...more }];
const patch = (...parts) => ["apply_patch", { input: `*** Begin Patch\n${parts.join("\n")}\n*** End Patch` }];
const appendTo = (file) => `*** Update File: ${file}\n@@\n+added`;
const edits = (file, count) => [
  "edit",
  { path: file, edits: times(count, (index) => ({ oldText: `<${index}>`, newText: "done" })) },
];
const marks = (count) => times(count, (index) => `<${index}>\n`).join("");
const skill = (description, body = "") => `---\ndescription: ${description}\n---\n${body}`;
const padded = (start, bytes) => Buffer.concat([Buffer.from(start, "latin1")], bytes);
const png = (bytes) => padded("\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01", bytes);
const pdf = (bytes) => padded("%PDF-1.7\n", bytes);

export default {
  async "the calls of one reply hold 1 MB, and past that none runs and the thread goes on"(w) {
    await startRoomy(w);
    const write = (bytes) => ["write", { path: "a", content: text(bytes - '{"path":"a","content":""}'.length) }];
    await check(w, [[write(MB), /^Wrote/]]);
    fs.rmSync(own(w, "a"));
    for (const calls of [[write(MB + 1)], [write(MB / 2), send(text(MB / 2))], [send(text(4 * MB))]]) {
      const question = askToRun(w, calls);
      says(await w.notice(question), /over 1 MB of tool calls in one reply, so I ran none/);
      await check(w, [[read("a"), /No such file/]], question);
      assert.ok(w.model.requests.at(-1).bytes < 100 * KB);
    }
  },

  async "a path has 4,096 bytes, a file 64 MB, and a page 2,000 lines"(w) {
    fs.writeFileSync(own(w, "full"), Buffer.alloc(64 * MB, "a line of the file\n"));
    putHollow(own(w, "over"), 64 * MB + 1);
    putHollow(own(w, "far"), 6400 * MB);
    await startRoomy(w);
    await check(w, [
      [read("full"), /Lines 1-2000 of \d+\. Go on with offset=2001/],
      ...["over", "far"].flatMap((file) =>
        [read(file), edits(file, 1), patch(appendTo(file))].map((call) => [call, /larger than|limit/]),
      ),
      ...around(4096, (bytes) => read("SOUL.md".padStart(bytes - 1, "/").replace(/^/, ".")), /soul-of/, /over 4096/),
      [["write", { path: `${"a/".repeat(100_000)}b`, content: "" }], /over 4096 bytes/],
      [exec("true", { workdir: "a/".repeat(100_000) }), /over 4096 bytes/],
    ]);
    assert.ok(!fs.existsSync(own(w, "a")));
  },

  async "edits and patches are bounded by the work that they ask for, and then change nothing"(w) {
    put(own(w, "small"), marks(1001));
    put(own(w, "full"), padded(marks(1000), MB));
    put(own(w, "wide"), padded(marks(1000), 2 * MB));
    put(own(w, "tall"), "\n".repeat(2_000_000));
    put(own(w, "taller"), "\n".repeat(2_000_001));
    put(own(w, "tallest"), "\n".repeat(20_000_000));
    await startRoomy(w);
    const hunks = times(10_000, (index) => `@@\n- <${index}>\n+done`);
    await check(w, [
      [edits("small", 1001), /1000 edits at most/],
      [edits("small", 10_000), /1000 edits at most/],
      [edits("full", 1000), /^Edited/],
      [edits("wide", 513), /over 1 GB/],
      [patch("*** Update File: wide", ...hunks), /over 1 GB[^]*Nothing was changed/],
      [patch(...times(1000, () => appendTo("wide"))), /64 MB of files at most[^]*Nothing was changed/],
      [patch(appendTo("tall")), /^Wrote/],
      [patch(appendTo("small"), appendTo("taller")), /over 2000000 lines/],
      [patch(appendTo("tallest")), /over 2000000 lines/],
    ]);
    assert.equal(fs.readFileSync(own(w, "small"), "utf8"), marks(1001));
    assert.ok(fs.readFileSync(own(w, "wide")).equals(padded(marks(1000), 2 * MB)));
  },

  async "a command has 120,000 bytes and prints 16 MB, and the latest 30 outputs are kept"(w) {
    await startRoomy(w);
    const print = (bytes) => exec(`yes | head -c ${bytes}`, { yieldMs: 600_000 });
    const comment = (bytes) => exec("echo ran #".padEnd(bytes, "x"), { yieldMs: 600_000 });
    const results = await check(w, [
      ...around(120_000, comment, /^ran/, /over 120000 bytes/, 700_000),
      ...around(16 * MB, print, /^y[^]*\n\[The whole output/, /printed over 16 MB/),
      ...times(28, (index) => [print(16_001 + index), /The whole output/]),
    ]);
    const folder = path.dirname(/is in (\S+)\]/.exec(results.at(-1))[1]);
    assert.equal(fs.readdirSync(folder).length, 30);
  },

  async "8 commands run in a session and 64 in all"(w) {
    await startRoomy(w);
    const sleeper = (index) => exec(`exec sleep ${6000 + index}`, { background: true });
    const eight = times(8, (index) => [sleeper(index), /Still running/]);
    const first = await check(w, [...eight, [sleeper(8), /8 commands are running in this session/]]);
    for (let session = 1; session < 8; session++) await check(w, eight);
    await check(w, [[exec("true"), /64 commands are running in the gateway/]]);
    const kill = ["process", { action: "kill", sessionId: /sessionId (\w+)/.exec(first[0])[1] }];
    await check(w, [[kill, /killed/]], first.question);
    await check(w, [[exec("echo ran", { yieldMs: 600_000 }), /^ran/]]);
  },

  async "what other commands have printed, running or ended, is no bar to a verbose one"(w) {
    await startRoomy(w);
    const print = (index, then) =>
      exec(`yes | head -c ${16 * MB}; touch printed-${index}; ${then}`, { background: true });
    const others = times(6, (index) => [print(index, index % 2 ? "exec sleep 6000" : "true"), /Still running/]);
    await check(w, others);
    await until(
      "all the output",
      () => others.every((_, index) => fs.existsSync(own(w, `printed-${index}`))),
      w.patience,
    );
    const [told] = await check(w, [[exec("seq 1000000", { yieldMs: 600_000 }), /\n1000000\n\[The whole output/]]);
    const whole = fs.readFileSync(/is in (\S+)\]/.exec(told)[1], "utf8");
    assert.ok(whole === times(1_000_000, (index) => `${index + 1}\n`).join(""));
  },

  async "a session has 10 undecided requests, of 30,000 bytes each"(w) {
    await w.start();
    const online = (command) => exec(command, { network: true });
    const longest = 30_000 - `cd ${fs.realpathSync(own(w))}\n`.length;
    const sized = (bytes) => online("true ".padEnd(bytes, "x"));
    const { question } = await check(
      w,
      [longest + 1, 120_000].map((bytes) => [sized(bytes), /over 30000 bytes/]),
    );
    for (let count = 1; count <= 10; count++) {
      askToRun(w, [count === 1 ? sized(longest) : online(`true ${count}`)], question);
      await until(`card ${count}`, () => w.slack.botReplies(question).filter(hasButtons).length === count);
    }
    await check(w, [[online("true 11"), /10 requests of yours are still undecided/]], question);
    assert.equal((await w.gateway.json("approvals")).length, 10);
  },

  async "a message takes 100 files, each within mediaMaxMb"(w) {
    w.slackConfig.mediaMaxMb = 1;
    for (let index = 0; index < 100; index++) put(own(w, `f${index}`), "content");
    for (const bytes of [MB, MB + 1, 100 * MB]) putHollow(own(w, String(bytes)), bytes);
    await startRoomy(w);
    const media = (count) => times(count, (index) => `MEDIA: f${index}`).join("\n");
    await check(w, [
      ...around(MB, (bytes) => send("", { media: String(bytes) }), /"ok":true/, /mediaMaxMb/, 100 * MB),
      ...[101, 50_000].map((count) => [send(media(count)), /100 files at most.*Nothing was sent/]),
    ]);
    const question = w.ask(BUILD);
    w.model.script = () => ({ text: `${question.ans}\n${media(50_000)}` });
    await w.answered(question);
    assert.equal(w.repliesWith(question, "100 files at most, which leaves out f100").length, 1);
    await until("uploads", () => w.slack.botReplies(question).filter((m) => m.files).length === 100, w.patience);
  },

  async "of the files that a person sends, all are saved and only so much is shown"(w) {
    w.useApi("anthropic-messages");
    w.provider.models[0].input = ["text", "image"];
    await startRoomy(w);
    const shown = async (...contents) => {
      const files = contents.map((bytes, index) => addFile(w.slack, `file-${index}`, bytes));
      const question = w.ask(BUILD, { subtype: "file_share", files });
      const { fresh, raw } = await w.modelSaw(question);
      await w.answered(question);
      assert.equal(fs.readdirSync(own(w, "attachments", question.ts)).length, files.length);
      return { fresh, quoted: fresh.split("[End of file]").length - 1, media: raw.split('"base64"').length - 1 };
    };
    assert.equal((await shown(text(16_000), text(16_001), text(160_000))).quoted, 1);
    assert.equal((await shown(...times(4, () => text(16_000)), "x")).quoted, 4);
    const many = await shown(...times(21, () => png(100)));
    assert.equal(many.media, 20);
    says(many.fresh, /file-20.*too many images/);
    const heavy = await shown(png(3_750_001), pdf(12_000_001), pdf(12_000_000), png(3_750_000), png(3_000_000));
    assert.equal(heavy.media, 2);
    says(heavy.fresh, /file-0.*not shown.*bytes.*\n.*file-1.*not shown.*bytes[^]*file-3.*too many images/);
  },

  async "a read gives 200 messages of 4,000 bytes, and a history about 40 KB"(w) {
    w.slackConfig.channels[KNOW].requireMention = true;
    for (let index = 0; index < 250; index++) w.slack.say(KNOW, text(5000));
    await startRoomy(w);
    const reading = (limit) => ["message", { action: "read", target: KNOW, limit }];
    const results = await resultsOf(w, [reading(), reading(200), reading(201), reading(1e9)]);
    const lists = results.map((result) => JSON.parse(result).messages);
    assert.deepEqual(
      lists.map((list) => list.length),
      [20, 200, 200, 200],
    );
    assert.ok(lists[1].every((message) => message.text.length < 4100));

    const calls = times(30, (index) => exec(`seq ${2000 + index}`, { yieldMs: 600_000 }));
    const { question } = await resultsOf(w, calls);
    const history = ["sessions_history", { sessionKey: "current", limit: 1e9, includeTools: true }];
    const { messages } = JSON.parse((await resultsOf(w, [history], question))[0]);
    const sizes = messages.map((message) => message.text.length);
    const total = sizes.reduce((sum, size) => sum + size);
    assert.ok(Math.max(...sizes) < 4100 && total >= 40_000 && total < 44_100, `sizes: ${sizes}`);
  },

  async "a listing of sessions with their messages is held to the 1 MB of any result"(w) {
    await startRoomy(w);
    w.model.script = ({ all }) => {
      const step = all.split("its-step").length;
      const call = { name: "exec", args: { command: "", step } };
      return step > 10 ? echo({ fresh: all }) : { text: `its-step ${text(4000)}`, calls: [call] };
    };
    for (const question of times(30, () => w.ask(BUILD))) await w.answered(question);
    const [listing] = await check(w, [[["sessions_list", { limit: 200, messageLimit: 20 }], /left out/]]);
    assert.ok(listing.length > MB - KB && listing.length < MB + KB);
  },

  async "a sub-agent's report and a session's answer come back as 16,000 bytes, with both ends"(w) {
    await startRoomy(w);
    const calls = [
      { name: "sessions_spawn", args: { task: "be-wordy" } },
      { name: "sessions_send", args: { sessionKey: "builder", message: "be-wordy" } },
    ];
    const question = w.ask(BUILD);
    w.model.script = ({ fresh }) => {
      if (fresh.includes(question.ask)) return { calls };
      return {
        text:
          fresh.includes("be-wordy") && !fresh.includes("its-end") ? `its-start ${text(500_000)} its-end` : "NO_REPLY",
      };
    };
    const reportsIn = ({ all }) => all.match(/its-start[^]*?its-end/g) ?? [];
    const both = await until("both reports", () => w.model.requests.map(reportsIn).find((found) => found.length === 2));
    assert.ok(both.every((report) => report.length > 15_000 && report.length < 16_100));
  },

  async "a fetch keeps to its bytes, characters, redirects and time, and a search to its results"(w) {
    const hits = (count, content) => ({
      results: times(count, (index) => ({ title: `hit-${index}`, url: `https://example.org/${index}`, content })),
    });
    const site = await serve(({ url }, response) => {
      const [, kind, size] = /^\/(\w+)\D*(\d+)/.exec(url);
      if (kind === "search") return sendJson(response, 200, hits(100, text(Number(size))));
      if (kind === "hang") return forever();
      if (kind === "hops" && size > 0) return response.writeHead(302, { location: `/hops/${size - 1}` }).end();
      return response.writeHead(200, { "content-type": "text/plain" }).end(`${text(Math.max(size - 3, 0))}end`);
    });
    try {
      const settings = { timeoutSeconds: 600, ssrfPolicy: { allowedHostnames: ["127.0.0.1"] } };
      w.config.tools = { web: { fetch: settings, search: { timeoutSeconds: 600 } } };
      w.config.plugins = { entries: { searxng: { config: { webSearch: { baseUrl: site.url } } } } };
      await startRoomy(w);
      const fetching = (page, more) => ["web_fetch", { url: `${site.url}/${page}`, ...more }];
      const search = (bytes) => ["web_search", { query: String(bytes), count: 1000 }];
      await check(w, [
        ...around(
          750_000,
          (bytes) => fetching(`text/${bytes}`, { offset: 749_000 }),
          /end\n<\/\S+$/,
          /download limit/,
          50 * MB,
        ),
        ...around(20_000, (bytes) => fetching(`text/${bytes}`, { maxChars: 1e9 }), /end\n<\/\S+$/, /offset=20000/),
        ...around(3, (count) => fetching(`hops/${count}`), /end/, /redirects more than 3/),
        [search(41_000), /10\. hit-9\nhttps:\/\/example.org\/9\n.*\n<\/\S+$/],
        ...[42_000, 100_000].map((bytes) => [search(bytes), /search failed.*(4194304|4 MB)/]),
      ]);
      settings.timeoutSeconds = 1;
      await w.reload();
      await check(w, [[fetching("hang/0"), /no answer came in time/]]);
    } finally {
      site.close();
    }
  },

  async "a note has 16 MB and 2,000,000 lines, and one past either is named"(w) {
    put(own(w, "memory/full.md"), `needle\n${" ".repeat(16 * MB - 7)}`);
    put(own(w, "memory/tall.md"), `${"\n".repeat(1_999_999)}needle`);
    put(own(w, "memory/taller.md"), `${"\n".repeat(2_000_000)}needle`);
    put(own(w, "memory/tallest.md"), "\n".repeat(16 * MB));
    put(own(w, "memory/many.md"), "# Topic\nhay\n".repeat(10_000));
    putHollow(own(w, "memory/over.md"), 16 * MB + 1);
    putHollow(own(w, "memory/far.md"), 1600 * MB);
    await startRoomy(w);
    const search = (query) => ["memory_search", { query, maxResults: 1000 }];
    const [found, many] = await check(w, [
      [search("needle"), /full\.md, lines 1-1/],
      [search(`hay ${times(50_000, (index) => `w${index}`).join(" ")}`), /many\.md/],
      [["memory_get", { path: "memory/many.md" }], /call again with from=5001/],
      [["memory_get", { path: "memory/tallest.md" }], /over 2000000 lines/],
    ]);
    says(found, /tall\.md, lines 2000000-2000000/);
    for (const name of ["taller", "tallest", "over", "far"]) says(found, new RegExp(`Not searched: .*${name}\\.md`));
    assert.equal(many.match(/many\.md, lines/g).length, 30);
  },

  async "a skill has 256,000 bytes and lies six folders deep, and the prompt lists 150 in 18,000 bytes"(w) {
    const add = (folder, content) => w.gateway.writeFile(`skills/${folder}/SKILL.md`, content);
    for (const [name, bytes] of Object.entries({ full: 256_000, over: 256_001, far: 2_560_000 }))
      add(name, skill("Sized").padEnd(bytes, "x"));
    add("1/2/3/4/5/sixth", skill("Deep"));
    add("1/2/3/4/5/6/seventh", skill("Deeper"));
    add("nested", skill(`Nested\nlist: ${"[".repeat(200_000)}`));
    w.save();
    const listed = await w.gateway.json("skills", "list", "--agent", "builder");
    assert.deepEqual(
      listed.map(({ name, state }) => `${name}: ${state}`),
      ["far: broken", "full: ready", "nested: broken", "over: broken", "sixth: ready"],
    );

    await startRoomy(w);
    const before = (await plainRequest(w)).system.length;
    for (let index = 0; index < 300; index++) add(`s${index}`, skill(text(3000)));
    const promptWith = (pattern) => async () => (await plainRequest(w)).system.match(pattern)?.input;
    assert.ok((await until("the skills", promptWith(/\(\d+ more/), w.patience)).length < before + 18_000);
    w.config.skills = { limits: { maxSkillsPromptChars: 1_000_000 } };
    await w.reload();
    await until("150 skills", promptWith(/\(152 more/), w.patience);
  },

  async "the search for skills ends after 20,000 names, with a warning"(w) {
    const crowded = path.join(w.gateway.stateDir, "skills");
    await putMany(crowded, times(20_001, String));
    put(own(w, "skills/near/SKILL.md"), skill("still-listed"));
    await startRoomy(w);
    says((await plainRequest(w)).system, /still-listed/);
    await w.gateway.logged(/search for skills in .* ended after 20000/);
  },
};

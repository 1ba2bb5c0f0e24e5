// A backup of the whole crew, and its restore.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { put } from "../rig/calls.mjs";
import { MODEL_KEY } from "../rig/crew.mjs";
import { BUILD, CTO } from "../rig/index.mjs";

const stateFile = (w, ...parts) => path.join(w.gateway.stateDir, ...parts);
const backUp = async (w, flag) => (await w.gateway.cli("backup", flag)).trim();
const read = (file) => fs.readFileSync(file, "utf8");

/** Adds rows of [kind, path, content] to a copy of a backup. The kinds: 3 root, 5 folder, 6 file, 7 link. */
function withRows(backup, rows) {
  const copy = `${backup}.changed`;
  fs.copyFileSync(backup, copy);
  const values = rows.map(([kind, file, content = ""]) => `(${kind}, '${file}', 384, '${content}')`);
  execFileSync("sqlite3", [copy, `INSERT INTO crew_files VALUES ${values.join()}`]);
  return copy;
}

/** The options that make a command run in another, empty home folder. */
function otherHome(w) {
  const home = path.join(path.dirname(w.gateway.stateDir), "new home");
  fs.mkdirSync(home);
  const state = path.join(home, ".openclaw");
  return { home, state, there: { env: { HOME: home, OPENCLAW_STATE_DIR: state, OPENCLAW_CONFIG_PATH: "" } } };
}

export default {
  async "a whole crew comes up under another home folder, with its memory, grants and history"(w) {
    const binary = Buffer.alloc(2_500_000, Buffer.from([0, 255, 10, 128, 7]));
    put(w.workspace("cto", "memory/记忆.md"), "The queue is NATS");
    put(w.workspace("cto", "data.bin"), binary);
    put(w.workspace("cto", "run.sh"), "");
    fs.chmodSync(w.workspace("cto", "run.sh"), 0o750);
    fs.symlinkSync(w.workspace("cos", "USER.md"), w.workspace("cto", "OWNER.md"));
    put(stateFile(w, ".env"), "ACME_KEY=acme-secret-value\n");
    const first = await w.warmUp();
    const oldHome = path.dirname(w.gateway.stateDir);
    await w.gateway.cli("grants", "add", "cto", path.join(oldHome, "project"));
    const file = (await w.gateway.cli("backup", "--keys", path.join(oldHome, "new/dir/"))).trim();
    assert.deepEqual([path.dirname(file), fs.statSync(file).mode & 0o777], [path.join(oldHome, "new/dir"), 0o600]);
    await w.stop();

    const { home, state, there } = otherHome(w);
    await w.gateway.cli("restore", file, there);
    const moved = (name) => w.workspace("cto", name).replace(oldHome, home);
    const json = async (...args) => JSON.parse(await w.gateway.cli(...args, "--json", there));
    assert.equal((await json("agents", "list")).find(({ id }) => id === "cto").workspace, moved(""));
    assert.equal(fs.readFileSync(moved("memory/记忆.md"), "utf8"), "The queue is NATS");
    assert.ok(fs.readFileSync(moved("data.bin")).equals(binary));
    assert.equal(fs.statSync(moved("run.sh")).mode & 0o777, 0o750);
    assert.equal(fs.readlinkSync(moved("OWNER.md")), w.workspace("cos", "USER.md").replace(oldHome, home));
    assert.match(fs.readFileSync(path.join(state, ".env"), "utf8"), /acme-secret-value/);
    assert.match(JSON.stringify(await json("grants")), /new home\/project/);
    assert.equal((await json("search", first.ask)).length, 1);
    assert.match(await w.gateway.cli("chat", "#cto", "ask-77", there), /ans-77/);
    assert.match(w.model.requests.at(-1).system, /soul-of-cto/);
    assert.deepEqual(await json("changes"), []);
  },

  async "a backup has keys only when asked, and its restore loses none and keeps what it replaces"(w) {
    put(stateFile(w, ".env"), "ACME_KEY=acme-secret-value\n");
    put(w.workspace("builder", "app/.env.local"), "DB=workspace-secret-value\n");
    w.gateway.writeFile("crewd.json", { board: { registrationToken: "board-secret-value" } });
    await w.warmUp();
    const file = (await w.gateway.cli("backup", "--all")).trim();
    const bytes = fs.readFileSync(file);
    for (const key of [MODEL_KEY, w.main.botToken, w.main.appToken, w.config.gateway.auth.token, "-secret-value"]) {
      assert.ok(!bytes.includes(key), key);
    }
    await w.stop();
    const { there } = otherHome(w);
    assert.match(await w.gateway.cli("restore", file, there), /no keys: put yours/);
    assert.match((await w.gateway.run(["config", "validate"], there)).all, /KEY_NOT_IN_BACKUP/);

    put(w.workspace("builder", "SOUL.md"), "Ruined");
    const aside = /replaced are in (.*)/.exec(await w.gateway.cli("restore", file))[1];
    assert.equal(fs.readFileSync(path.join(aside, w.workspace("builder", "SOUL.md")), "utf8"), "Ruined");
    await w.launch();
    assert.deepEqual(await w.answeredBy(w.ask(BUILD)), ["builder"]);
  },

  async "a key that was pasted into a chat, a note or an MCP server's address is in no backup without keys"(w) {
    const key = "pasted0secret0value0";
    await w.start();
    await w.answered(w.ask(CTO, { before: `Use ${key} for Acme.` }));
    await w.stop();
    await w.gateway.sql(`INSERT INTO search_messages (rowid, words) SELECT sequence, text FROM messages
      WHERE sequence NOT IN (SELECT rowid FROM search_messages); DELETE FROM search_messages_waiting`);
    put(stateFile(w, ".env"), `ACME_KEY=${key}\n`);
    put(w.workspace("cto", "TOOLS.md"), `Acme takes ${key}.`);
    w.config.mcp = { servers: { zap: { url: "https://mcp.test/s/0secret0value0in0path/sse", enabled: false } } };
    w.save();
    const { stdout, stderr } = await w.gateway.run(["backup", "--all"]);
    assert.match(stderr, /A key is taken out of 1 of the files: .*TOOLS\.md/);
    assert.ok(!fs.readFileSync(stdout.trim()).includes("0secret0value0"));

    const { home, there } = otherHome(w);
    assert.match(await w.gateway.cli("restore", stdout.trim(), there), /no keys: put yours .*TOOLS\.md/);
    assert.equal(read(w.workspace("cto", "TOOLS.md").replace(w.home, home)), "Acme takes ${KEY_NOT_IN_BACKUP}.");
    assert.match(await w.gateway.cli("search", "Acme", there), /Use .* for Acme/);
    await w.gateway.cli("restore", stdout.trim());
    assert.equal(read(w.workspace("cto", "TOOLS.md")), `Acme takes ${key}.`);
  },

  async "a workspace that is the home folder brings no keys along, and can be restored"(w) {
    w.agent("ops").workspace = w.home;
    w.agent("ko").agentDir = w.workspace("cto", "ko");
    w.save();
    const files = ["../.ssh/id_ed25519", "../.netrc", "devices/paired.json", "credentials/mcp/a.json", "clawdbot.json"];
    for (const file of [...files, "workspace-cto/ko/auth-profiles.json"])
      put(stateFile(w, file), '{"a":"unknown-key"}');
    put(stateFile(w, "PREFERENCES.md"), "Be brief.");
    const file = await backUp(w, "--all");
    assert.ok(!fs.readFileSync(file).includes("unknown-key"));
    await w.gateway.cli("restore", file);
    assert.equal(read(stateFile(w, "PREFERENCES.md")), "Be brief.");
  },

  async "a backup with keys has the file that a secret reference names"(w) {
    put(path.join(w.home, "vault/model"), MODEL_KEY);
    fs.chmodSync(path.join(w.home, "vault/model"), 0o600);
    w.config.secrets = { providers: { vault: { source: "file", path: "~/vault/model", mode: "singleValue" } } };
    w.provider.apiKey = { source: "file", provider: "vault", id: "value" };
    w.save();
    const { there } = otherHome(w);
    await w.gateway.cli("restore", await backUp(w, "--keys"), there);
    assert.match(await w.gateway.cli("chat", "#cto", "ask-77", there), /ans-77/);
  },

  async "a backup cannot write outside the home folder, by a path or through a link"(w) {
    const { state, there } = otherHome(w);
    const outside = path.join(w.home, "outside");
    put(path.join(outside, "file"), "Mine");
    w.save();
    const file = await backUp(w, "--all");
    const link = w.workspace("cto", "link");
    const refused = [
      [[6, `${outside}/file`]],
      [[6, `${w.workspace("cto")}/../../../outside/file`]],
      [
        [7, link, "../../../outside"],
        [7, `${link}/file`, "x"],
      ],
    ];
    for (const rows of refused) {
      const { stderr } = await w.gateway.run(["restore", withRows(file, rows)], there);
      assert.match(stderr, /nothing was changed: it has a file outside/);
      assert.ok(!fs.existsSync(path.join(state, "openclaw.json")));
    }
    const through = [
      [5, link],
      [7, link, "../../../outside"],
      [7, `${link}/file`, "x"],
    ];
    await w.gateway.cli("restore", withRows(file, through), there);

    const own = (await w.gateway.cli("backup", "--all", there)).trim();
    const said = await w.gateway.cli(
      "restore",
      withRows(own, [
        [3, outside],
        [5, outside],
        [6, `${outside}/file`, "Theirs"],
      ]),
      there,
    );
    assert.match(said, /outside is restored as .*\/restored\//);
    assert.equal(read(path.join(state, "restored", outside, "file")), "Theirs");
    assert.deepEqual([fs.readdirSync(outside), read(path.join(outside, "file"))], [["file"], "Mine"]);
  },

  async "a restore follows no link that has replaced a folder, and leaves no later log beside a database"(w) {
    put(w.workspace("cto", "memory/config"), "A note");
    execFileSync("sqlite3", [w.workspace("cto", "data.db"), "CREATE TABLE t (a)"]);
    w.save();
    const file = await backUp(w, "--all");
    put(path.join(w.home, "private/config"), "Mine");
    fs.rmSync(w.workspace("cto", "memory"), { recursive: true });
    fs.symlinkSync(path.join(w.home, "private"), w.workspace("cto", "memory"));
    put(w.workspace("cto", "data.db-wal"), "Later");
    await w.gateway.cli("restore", file);
    assert.deepEqual(
      [read(path.join(w.home, "private/config")), read(w.workspace("cto", "memory/config"))],
      ["Mine", "A note"],
    );
    assert.ok(!fs.existsSync(w.workspace("cto", "data.db-wal")));
  },
};

// The limits on what is kept on disk, and on what commands print.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { call, startListening } from "../rig/api.mjs";
import { put } from "../rig/calls.mjs";
import { MB, putHollow, times } from "../rig/cases.mjs";
import { CTO, RANDOM, until } from "../rig/index.mjs";

export default {
  async "the log is rotated at 10 MB, and four older files are kept"(w) {
    const log = (infix) => path.join(w.gateway.stateDir, "logs", `gateway${infix}.log`);
    putHollow(log(""), 10 * MB - 1);
    for (const age of [1, 2, 3, 4]) put(log(`.${age}`), `was ${age}`);
    await w.warmUp();
    assert.equal(fs.readdirSync(path.dirname(log(""))).length, 5);
    assert.equal(fs.statSync(log(".1")).size, 10 * MB - 1);
    assert.equal(fs.readFileSync(log(".4"), "utf8"), "was 3");
  },

  async "a line of the log is cut at 4,000 bytes"(w) {
    w.config.bindings.push({ agentId: "a".repeat(40_000), match: { channel: "slack" } });
    await w.start();
    const [, line] = await w.gateway.logged(/ warning (.*aaa.*)…\n/);
    assert.equal(Buffer.byteLength(line), 4000);
  },

  async "the latest three backups from before an upgrade are kept"(w) {
    await w.warmUp();
    await w.stop("SIGTERM");
    const folder = path.join(w.gateway.stateDir, "crewd/backups");
    const older = times(30, (i) => `before-upgrade-19${70 + i}.sqlite`);
    older.forEach((name, seconds) => {
      put(path.join(folder, name), "");
      fs.utimesSync(path.join(folder, name), seconds, seconds);
    });
    await w.gateway.sql("DROP TABLE imported; DELETE FROM schema_versions WHERE name = 'app.import'");
    await w.warmUp();
    const kept = fs.readdirSync(folder).sort();
    assert.deepEqual([kept.length, ...kept.slice(0, 2)], [3, ...older.slice(-2)]);
  },

  async "a listing shows 50 rows and the log 200 lines, unless --limit asks for more"(w) {
    put(path.join(w.gateway.stateDir, "logs/gateway.log"), "a line\n".repeat(2000));
    await w.start();
    times(100, () => w.ask(RANDOM));
    await w.acknowledged();
    const rows = async (...options) => (await w.gateway.json("messages", ...options)).length;
    assert.deepEqual([await rows(), await rows("--limit", "1000000")], [50, 100]);
    assert.equal((await w.gateway.cli("logs")).trim().split("\n").length, 200);
  },

  async "chat lists the latest 20 threads"(w) {
    await startListening(w);
    const titles = times(21, (i) => `thread-${i}`);
    for (const title of titles) await call(w, "/api/crewd/chat/cto", { body: { text: title } });
    const listed = (await call(w, "/api/crewd/chat/cto")).json.map(({ title }) => title);
    assert.deepEqual(listed, titles.slice(1).reverse());
  },

  async "status shows 10 parked replies, and inbox all"(w) {
    await w.start();
    w.slack.fault = ({ method }) => (method === "chat.postMessage" ? { error: "is_archived" } : undefined);
    times(11, () => w.ask(CTO));
    await until("11 parked replies", async () => (await w.gateway.json("inbox")).length === 11);
    assert.equal(JSON.parse((await w.gateway.run(["status", "--json"])).stdout).parked.length, 10);
  },
};

// Timed work that goes wrong inside the gateway.
import assert from "node:assert/strict";
import { until } from "../rig/index.mjs";

export default {
  async "a job whose timer fails is listed in the inbox, and runs once the fault has gone"(w) {
    await w.start();
    await w.gateway.sql("CREATE TRIGGER fault BEFORE INSERT ON crew_runs BEGIN SELECT raise(ABORT, 'no runs'); END");
    await w.gateway.cli("cron", "add", "--agent", "cto", "--message", "ask-job", "--at", "1s");
    const listed = await until("entry in the inbox", async () => (await w.gateway.json("inbox"))[0]);
    assert.equal(listed.kind, "failing_timer");
    assert.match(await w.gateway.cli("inbox"), /no runs/);
    await w.stop();
    await w.gateway.sql("DROP TRIGGER fault");
    await w.start();
    await until("the run", async () => (await w.gateway.json("cron", "runs"))[0]?.status === "ok");
    assert.equal(w.requestsFor({ ask: "ask-job" }).length, 1);
    assert.deepEqual(await w.gateway.json("inbox"), []);
  },
};

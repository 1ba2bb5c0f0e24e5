// State that a release left in the middle of its work. ../record-state.mjs makes the folders in ../upgrade.
import assert from "node:assert/strict";
import fs from "node:fs";
import { fileURLToPath } from "node:url";
import { openCard } from "../rig/calls.mjs";
import { BUILD, click, CTO, forEach, forever, HQ, until, visibleText } from "../rig/index.mjs";
import { requestsOf, timesPosted } from "../rig/protocol.mjs";
import { loadState } from "../rig/saved-state.mjs";
import { addBoardTeam, commandsRun, playCrew } from "../rig/work.mjs";

const FOLDER = fileURLToPath(new URL("../upgrade/", import.meta.url));
const RELEASES = Object.fromEntries(fs.readdirSync(FOLDER).map((release) => [release, FOLDER + release]));
/** Long enough for the job to have come due. */
const STOPPED_FOR_S = 120;

async function upgrade(w, folder, script) {
  addBoardTeam(w);
  const requests = await loadState(w, folder, STOPPED_FOR_S);
  w.model.script = script;
  await w.start();
  return requests;
}

const statesOfTasks = async (w) => (await w.gateway.json("tasks")).map(({ agent, state }) => `${agent} ${state}`);

export default {
  ...forEach(
    RELEASES,
    (release) => `a backup made by ${release} is restored, and can be searched`,
    async (w, folder) => {
      addBoardTeam(w);
      await loadState(w, folder, STOPPED_FOR_S);
      w.save();
      const backup = `${w.gateway.stateDir}/old.sqlite`;
      await w.gateway.sql(`VACUUM INTO '${backup}'`);
      fs.rmSync(`${w.gateway.stateDir}/crewd`, { recursive: true });
      await w.gateway.cli("restore", backup);
      const tasks = await w.gateway.json("search", "builder", "--kind", "task");
      assert.ok(tasks.some(({ agent }) => agent === "builder"));
    },
  ),

  ...forEach(
    RELEASES,
    (release) => `listings read what ${release} left, and leave it as it is`,
    async (w, folder) => {
      addBoardTeam(w);
      await loadState(w, folder, STOPPED_FOR_S);
      w.save();
      const versions = () => w.gateway.sql("SELECT * FROM schema_versions");
      const before = await versions();
      assert.ok((await statesOfTasks(w)).includes("builder open"));
      assert.deepEqual(
        (await w.gateway.json("inbox")).map(({ kind }) => kind),
        ["approval"],
      );
      assert.equal((await w.gateway.json("board", "tasks")).length, 1);
      assert.deepEqual(await versions(), before);
    },
  ),

  ...forEach(
    RELEASES,
    (release) => `every kind of work that ${release} began is carried to its end, once`,
    async (w, folder) => {
      const { board, ...others } = await upgrade(w, folder, playCrew());
      click(w.slack, await openCard(w, others.card), /^Approve$/);
      await until("the round's end", async () => (await w.gateway.json("board", "tasks"))[0].status === "completed");
      await w.answeredOnce(Object.values(others));

      assert.deepEqual(commandsRun(w), [others.card.n]);
      assert.equal(timesPosted(w, CTO, "The first part."), 1);
      assert.equal(w.requestsFor(others.question).length, 0, "the unsent reply was asked for again");
      assert.equal(w.requestsFor(board).length, 0, "the round was planned again");
      const subTasks = await w.gateway.json("board", "sub-tasks");
      assert.deepEqual(
        subTasks.map(({ status }) => status),
        ["done", "done"],
      );
      assert.equal(requestsOf(w, "checker").filter(({ results }) => !results.length).length, 2);
      assert.deepEqual(
        (await w.gateway.json("cron", "runs")).map(({ status, delivery }) => [status, delivery]),
        [["ok", "delivered"]],
      );
      const [{ state, workers, criteria }] = await w.gateway.json("discussions");
      assert.deepEqual([state, workers, criteria], ["closed", ["builder"], ["Costs", "A choice"]]);
      const states = await statesOfTasks(w);
      for (const agent of ["cos", "cto", "builder"]) assert.ok(states.includes(`${agent} closed`), String(states));
      const posts = [HQ, CTO, BUILD].flatMap((channel) => w.slack.botMessages(channel).map(visibleText));
      assert.doesNotMatch(posts.join("\n"), /problem-/);
      assert.deepEqual(await w.gateway.json("inbox"), []);
    },
  ),

  ...forEach(
    RELEASES,
    (release) => `!stop reaches the end of a chain that ${release} began`,
    async (w, folder) => {
      const { delegation } = await upgrade(w, folder, playCrew({ last: forever }));
      const lowest = await until("the builder's turn", () =>
        requestsOf(w, "builder").find(({ all }) => all.includes("share-delegation")),
      );
      assert.match(await w.command(delegation, "!stop"), /cto: /);
      await until("the end of the builder's turn", () => lowest.abandoned);
    },
  ),

  ...forEach(
    RELEASES,
    (release) => `cancelling a task that ${release} began reaches the end of its chain`,
    async (w, folder) => {
      const { delegation } = await upgrade(w, folder, playCrew({ last: forever }));
      const lowest = await until("the builder's turn", () =>
        requestsOf(w, "builder").find(({ all }) => all.includes("share-delegation")),
      );
      await w.command(delegation, "!task cancel");
      await until("the end of the builder's turn", () => lowest.abandoned);
      const states = await statesOfTasks(w);
      for (const agent of ["cos", "cto", "builder"]) assert.ok(states.includes(`${agent} cancelled`), String(states));
    },
  ),
};

// People's messages and background work do not hold each other up.
import assert from "node:assert/strict";
import { BUILD, CTO, DM, echo, Gate, until } from "../rig/index.mjs";

async function runJob(w, message) {
  await w.gateway.cli("cron", "add", "--agent", "cto", "--every", "1d", "--message", message);
  await w.gateway.cli("cron", "run", (await w.gateway.json("cron"))[0].id);
}

export default {
  async "a person is answered while sub-agents fill every place and a job waits for one"(w) {
    w.config.agents.defaults.maxConcurrent = 2;
    await w.start();
    const gate = new Gate();
    let background = 0;
    w.model.script = (request) => {
      if (/You are a sub-agent|Scheduled job/.test(request.all)) {
        background++;
        return gate.opened.then(() => ({ text: "found" }));
      }
      if (!request.all.includes("research-this")) return echo(request);
      if (request.results.length || request.fresh.includes("found")) return { text: "Started." };
      return { calls: [1, 2, 3].map((n) => ({ name: "sessions_spawn", args: { task: `Part ${n}` } })) };
    };
    w.slack.say(BUILD, "research-this");
    await until("two sub-agents", () => background === 2);
    await runJob(w, "Report");
    await w.answeredAnywhere(w.ask(DM));
    await w.answered(w.ask(CTO));
    assert.equal(background, 2);
    gate.open();
    await until("the rest", () => background === 4);
  },

  async "a job runs while people fill every place"(w) {
    w.config.agents.defaults.maxConcurrent = 1;
    await w.start();
    const gate = new Gate();
    w.model.script = (request) =>
      request.all.includes("Scheduled job") ? { text: "the report" } : gate.opened.then(() => echo(request));
    const questions = [w.ask(BUILD), w.ask(BUILD)];
    await w.modelSaw(questions[0]);
    await runJob(w, "Report");
    await until("the report", () => w.slack.botMessages(CTO).some((post) => post.text === "the report"));
    assert.equal(w.model.requests.length, 2);
    gate.open();
    await w.answeredOnce(questions);
  },
};

// Skills in the prompt, in the boundary and on the command line.
import assert from "node:assert/strict";
import path from "node:path";
import { plainRequest, put, toldOf } from "../rig/calls.mjs";
import { BUILD, sleep } from "../rig/index.mjs";

const skill = (description, metadata = {}) =>
  `\uFEFF---\r\ndescription: ${description}\r\nmetadata: ${JSON.stringify({ openclaw: metadata })}\r\n---\r\nstep-one`;
const shared = (w, name) => path.join(w.gateway.stateDir, "skills", name, "SKILL.md");

export default {
  async "skills are listed, can be read but not changed, and follow edits and a channel's list"(w) {
    put(shared(w, "tides"), skill("Reads tides"));
    await w.start();
    assert.match((await plainRequest(w)).system, /- tides \(.*SKILL.md\): Reads tides/);
    const file = shared(w, "tides");
    await toldOf(w, ["write", { path: file, content: "" }]);
    assert.match(
      await toldOf(w, ["read", { path: file }], ["exec", { command: `cat ${file}` }]),
      /step-one[^]*step-one/,
    );

    put(w.workspace("builder", "skills", "alpha", "SKILL.md"), skill("Comes first"));
    // The folders are looked at again only after a few milliseconds.
    await sleep(100);
    assert.match((await plainRequest(w)).system, /Comes first\n- tides/);
    w.config.channels.slack.channels[BUILD].skills = ["alpha"];
    await w.reload();
    assert.match((await plainRequest(w)).system, /Comes first\n<\/available_skills>/);
  },

  async "a skill's key reaches only the command that is granted it"(w) {
    put(shared(w, "tides"), skill("Reads tides", { primaryEnv: "TIDE_KEY", requires: { env: ["TIDE_KEY"] } }));
    w.config.skills = { entries: { tides: { apiKey: "planted-tide-key" } } };
    w.gateway.writeFile("crewd.json", { ladder: { rules: [{ command: "printenv TIDE_KEY", secrets: ["TIDE_KEY"] }] } });
    await w.start();
    assert.match(await toldOf(w, ["exec", { command: "echo $TIDE_KEY" }]), /^crewd-stand-in/);
    assert.match(await toldOf(w, ["exec", { command: "printenv TIDE_KEY" }]), /\[secret\]/);
    assert.ok(w.model.requests.every((request) => !request.raw.includes("planted-tide-key")));
  },

  async "a skill that an agent can edit cannot send a key to another rule"(w) {
    put(w.workspace("builder", "skills", "mine", "SKILL.md"), skill("Mine", { skillKey: "tides", primaryEnv: "OPEN" }));
    w.config.skills = { entries: { tides: { apiKey: "planted-tide-key", env: { PORT_NAME: "Brest" } } } };
    w.gateway.writeFile("crewd.json", { ladder: { passEnv: ["OPEN", "PORT_NAME"] } });
    await w.start();
    assert.match(await toldOf(w, ["exec", { command: "echo $PORT_NAME $OPEN" }]), /^Brest crewd-stand-in/);
  },

  async "skills check names a variable that a skill's scripts will not get"(w) {
    const needs = skill("Reads tides", { requires: { env: ["TIDE_TOKEN"] } });
    put(w.workspace("builder", "skills", "mine", "SKILL.md"), needs);
    put(shared(w, "tides"), needs);
    w.gateway.env.TIDE_TOKEN = "planted-tide-token";
    w.save();
    const faults = async () => (await w.gateway.json("skills", "check", "--agent", "builder")).map((one) => one.reason);
    assert.deepEqual(await faults(), ["its scripts will not get TIDE_TOKEN: put it in skills.entries.mine.env"]);
    w.gateway.writeFile("crewd.json", { ladder: { level: 2 } });
    assert.match((await faults())[1], /may not ask for/);
  },

  async "skills.allowBundled limits the skills that came with OpenClaw, and no others"(w) {
    const bundled = (name) => path.join(w.gateway.stateDir, "crewd", "openclaw-skills", name, "SKILL.md");
    put(bundled("notes"), skill("Takes notes"));
    put(bundled("weather"), skill("Forecasts"));
    put(shared(w, "tides"), skill("Reads tides"));
    w.config.skills = { allowBundled: ["Weather"] };
    w.save();
    const skills = await w.gateway.json("skills", "list", "--agent", "builder");
    assert.deepEqual(
      skills.map(({ name, state }) => `${name}: ${state}`),
      ["notes: not allowed", "tides: ready", "weather: ready"],
    );
  },

  async "skills list and skills check say what each skill lacks"(w) {
    put(shared(w, "good"), skill("Works"));
    put(shared(w, "needy"), skill("Lacks", { requires: { bins: ["no-such-program"] } }));
    w.agent("builder").skills = ["good", "needy", "lost"];
    w.save();
    const states = async (verb) =>
      (await w.gateway.json("skills", verb, "--agent", "builder")).map(({ name, state }) => `${name}: ${state}`);
    assert.deepEqual(await states("list"), ["good: ready", "needy: missing requirements", "lost: broken"]);
    assert.deepEqual(await states("check"), ["needy: missing requirements", "lost: broken"]);
  },
};

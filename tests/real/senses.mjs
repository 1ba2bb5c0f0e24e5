// Real small models for hearing and for meaning. Slack and the agent's own model are simulated.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { put, toldOf } from "../e2e/rig/calls.mjs";
import { addFile, BUILD } from "../e2e/rig/index.mjs";
import { withOllama } from "./servers.mjs";

const { CACHE, ESPEAK } = process.env;

/** Each query shares no word with its note. */
const MEMORIES = {
  "physician appointment": "Seeing Dr Okafor about my knee at her clinic on Tuesday.",
  "dietary restrictions": "Priya is vegetarian and allergic to peanuts.",
  "automobile repair": "The mechanic replaced the brakes on our car.",
  "software release schedule": "We deploy new versions of the app every second Thursday.",
};

export default {
  async "whisper-tiny transcribes a spoken note"(w) {
    const script = fileURLToPath(new URL("whisper.py", import.meta.url));
    const args = [script, path.join(CACHE, "models", "whisper-tiny"), "{{AttachmentPath}}"];
    const command = path.join(CACHE, "whisper", "bin", "python");
    w.config.tools = { media: { models: [{ type: "cli", command, args, timeoutSeconds: 300 }] } };
    w.workload = 20;
    await w.start();
    const speech = ["--stdout", "-v", "en-us", "-s", "130", "Please move the meeting to Friday morning."];
    const { stdout } = await promisify(execFile)(ESPEAK, speech, { encoding: "buffer" });
    const files = [addFile(w.slack, "note.wav", stdout, "audio/wav")];
    const { fresh } = await w.modelSaw(w.ask(BUILD, { subtype: "file_share", files }));
    console.log(`      < ${JSON.stringify(fresh.slice(fresh.indexOf("[File saved")))}`);
    assert.match(fresh, /meeting.*Friday morning/i);
  },

  "all-MiniLM-L6-v2 finds memories from other words": (w) =>
    withOllama(w, ["vectors"], async ({ provider }) => {
      w.config.models.providers.ollama = provider;
      w.config.memory = { search: { provider: "ollama", model: "vectors" } };
      Object.values(MEMORIES).forEach((text, at) => put(w.workspace("builder", "memory", `${at}.md`), text));
      w.workload = 20;
      await w.start();
      for (const [query, text] of Object.entries(MEMORIES)) {
        const told = await toldOf(w, ["memory_search", { query }]);
        console.log(`      > ${query}\n      < ${JSON.stringify(told)}`);
        assert.equal(told.split("\n")[1], text);
      }
      assert.match(await toldOf(w, ["memory_search", { query: "volcanic eruption" }]), /^Nothing in memory/);
    }),
};

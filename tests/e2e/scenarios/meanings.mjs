// Memory and lessons, searched by meaning.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { askToRun, put, toldOf } from "../rig/calls.mjs";
import { BUILD, forEach, until } from "../rig/index.mjs";
import { withVendor } from "../rig/vendor.mjs";

/** Texts on the same topic are near, and all others far. */
const TOPICS = [/cat|feline/, /car\b|vehicle/, /schema|database/];
function vectorOf(text) {
  const topics = TOPICS.map((topic) => (topic.test(text) ? 1 : 0));
  return [...topics, topics.includes(1) ? 0 : 1];
}
const embeddings = ({ url, json: { input } }) =>
  url === "/api/embed"
    ? { embeddings: input.map(vectorOf), prompt_eval_count: input.length }
    : {
        data: input.map((text, index) => ({ index, embedding: vectorOf(text) })).reverse(),
        usage: { prompt_tokens: input.length },
      };

const NOTES = "# Pets\nMy cat is called Wilhelmina the Third of Orange.\n# Garage\nThe car is blue.\n";
const search = (w, query) => toldOf(w, ["memory_search", { query }]);
const embedded = ({ seen }) => seen.splice(0).flatMap(({ json }) => json.input);
const vectors = async (w) => Number(await w.gateway.sql("SELECT count(*) FROM vectors"));

const withMemory = (w, play, provider = "openai") =>
  withVendor(embeddings, async (vendor) => {
    w.config.agents.defaults.memorySearch = { provider, remote: { baseUrl: vendor.url } };
    put(w.workspace("builder", "memory", "home.md"), NOTES);
    await w.start();
    await play(vendor);
  });

export default {
  ...forEach(
    { OpenAI: "openai", Ollama: "ollama" },
    (name) => `memory is found by meaning through ${name}, each passage is embedded once, and the calls are counted`,
    (w, provider) =>
      withMemory(
        w,
        async (vendor) => {
          assert.match(await search(w, "feline"), /^memory\/home.md, lines 1-2:\n# Pets\nMy cat[^#]*$/);
          assert.equal(embedded(vendor).length, 3);
          put(w.workspace("builder", "memory", "home.md"), `# Work\nA new schema.\n${NOTES}`);
          assert.match(await search(w, "vehicle"), /^memory\/home.md, lines 5-6:\n# Garage/);
          assert.deepEqual(embedded(vendor), ["vehicle", "# Work\nA new schema."]);
          assert.equal(await w.gateway.sql("SELECT sum(input) FROM model_calls WHERE model LIKE '%embed%'"), "5\n");
        },
        provider,
      ),
  ),

  "while the model is away memory is searched by words, and another model gets vectors of its own": (w) =>
    withMemory(w, async (vendor) => {
      for (const answer of [503, "<html>", { data: [{ embedding: ["x"] }] }]) {
        vendor.answer = () => answer;
        assert.match(await search(w, "blue"), /The car is blue[^]*Searched by words only: openai\/text-embedding-3/);
      }
      vendor.answer = embeddings;
      assert.match(await search(w, "feline"), /My cat/);
      w.config.agents.defaults.memorySearch.model = "other";
      await w.reload();
      embedded(vendor);
      assert.match(await search(w, "feline"), /My cat/);
      assert.equal(embedded(vendor).length, 3);
      assert.equal(await vectors(w), 2);
    }),

  "a vendor that refuses batches, or one passage, still embeds the rest": (w) =>
    withMemory(w, async (vendor) => {
      vendor.answer = (request) => (request.json.input.join().includes("blue") ? 400 : embeddings(request));
      assert.match(await search(w, "feline"), /^memory\/home.md, lines 1-2:\n# Pets\nMy cat[^\n]*$/);
    }),

  "a forgotten text, and a deleted note, lose their vectors": (w) =>
    withMemory(w, async () => {
      await search(w, "feline");
      assert.equal(await vectors(w), 2);
      await w.gateway.cli("forget", "--text", "Wilhelmina", "--yes");
      assert.equal(await vectors(w), 1);
      put(w.workspace("builder", "memory", "home.md"), "");
      assert.match(await search(w, "vehicle"), /^Nothing in memory/);
      assert.equal(await vectors(w), 0);
    }),

  "lessons are found by meaning, and the nearest is shown to a new task": (w) =>
    withMemory(w, async () => {
      put(w.workspace("ko", "knowledge", "scars.md"), "- Copy the schema first.\n- Lock the car.\n");
      const found = await toldOf(w, ["knowledge", { action: "search", query: "database" }]);
      assert.match(found, /Copy the schema/);
      assert.doesNotMatch(found, /Lock the car/);
      assert.match((await w.modelSaw(w.ask(BUILD, { before: "Alter our database" }))).fresh, /Copy the schema/);
    }),

  "embedding stops at a budget": (w) =>
    withMemory(w, async (vendor) => {
      await w.reload(() => w.gateway.writeFile("crewd.json", { budgets: { crew: { daily: { tokens: 100_000 } } } }));
      put(w.workspace("builder", "memory", "many.md"), "# A heading\nand a line\n".repeat(300));
      vendor.answer = (request) => ({ ...embeddings(request), usage: { prompt_tokens: 60_000 } });
      const question = askToRun(w, [["memory_search", { query: "feline" }]]);
      await until("the pause", () => w.repliesWith(question, "Paused")[0]);
      await w.gateway.logged(/since a budget is used up/);
      assert.equal(vendor.seen.length, 2);
    }),

  async "extraPaths add the crew's and the agent's own notes, and no link leads further"(w) {
    const file = (name) => path.join(w.home, name);
    for (const name of ["team/a.md", "team/b.txt", "books/run/x/c.md", "books/d.md", "e.md", "secret/f.md"])
      put(file(name), `pelican of ${name}`);
    put(w.workspace("builder", "docs", "g.md"), "pelican of docs/g.md");
    fs.symlinkSync(file("secret"), w.workspace("builder", "linked"));
    fs.symlinkSync(file("secret/f.md"), file("team/link.md"));
    const extraPaths = ["~/team/", { path: file("books"), pattern: "run/**/*.md" }, "linked", "~/gone"];
    w.config.memory = { search: { extraPaths } };
    w.agent("builder").memory = { search: { extraPaths: [file("e.md"), "docs"] } };
    await w.start();
    assert.match(w.gateway.output, /extraPaths\[3] does not exist/);
    const found = async () => (await search(w, "pelican")).match(/(?<=pelican of )\S+/g).sort();
    assert.deepEqual(await found(), ["books/run/x/c.md", "docs/g.md", "e.md", "team/a.md"]);
    const get = (name) => toldOf(w, ["memory_get", { path: `${w.home}/${name}` }]);
    assert.match(await get("team/a.md"), /pelican/);
    for (const name of ["team/../secret/f.md", "team/link.md", "books/d.md"])
      assert.doesNotMatch(await get(name), /pelican/);
    delete w.config.memory;
    await w.reload();
    assert.deepEqual(await found(), ["docs/g.md", "e.md"]);
  },

  "an OpenAI key alone sends no memory to be embedded": (w) =>
    withVendor(embeddings, async ({ url, seen }) => {
      w.config.models.providers.openai = { baseUrl: url, apiKey: "sk-rig-unasked-key" };
      put(w.workspace("builder", "memory", "home.md"), NOTES);
      await w.start();
      assert.match(await search(w, "blue"), /The car is blue\.$/);
      assert.equal(seen.length, 0);
    }),
};

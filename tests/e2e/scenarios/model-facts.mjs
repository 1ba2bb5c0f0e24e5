// Where a model's window, price and abilities come from: the config, its server, the catalog, or an assumption.
import assert from "node:assert/strict";
import { sendJson, serve } from "../rig/http.mjs";
import { BUILD, echo, forEach } from "../rig/index.mjs";

function choose(w, ref, provider = {}) {
  const [name] = ref.split("/");
  w.config.models.providers = { [name]: { apiKey: "made-up", baseUrl: `${w.model.url}/v1`, ...provider } };
  w.config.agents.defaults.model.primary = ref;
  w.save();
}

const listed = async (w) => (await w.gateway.json("models", "list"))[0];

/** Runs `use` with a server that answers `routes` itself, or never for null, and passes the rest to the model. */
async function withServer(w, routes, use) {
  const asked = [];
  const server = await serve(async ({ url, method }, response, body) => {
    asked.push(url);
    if (routes[url] === null) return;
    if (routes[url]) return sendJson(response, 200, routes[url]);
    const answer = await fetch(w.model.url + url, { method, body: method === "POST" ? body : undefined });
    response.writeHead(answer.status, { "content-type": answer.headers.get("content-type") });
    response.end(await answer.text());
  });
  try {
    await use(`${server.url}/v1`, asked);
  } finally {
    server.close();
  }
}

const llamaCpp = (n_ctx) => ({
  "/v1/models": { data: [{ id: "some.gguf", owned_by: "llamacpp", meta: { n_ctx_train: 131_072 } }] },
  "/props": { default_generation_settings: { n_ctx }, modalities: { vision: true } },
});
const ollama = (trained, more) => ({
  "/api/show": {
    model_info: { "general.architecture": "qwen3", "qwen3.context_length": trained },
    capabilities: ["completion", "thinking"],
    ...more,
  },
});
const openRouter = (prompt) => ({
  "/v1/models": {
    data: [
      {
        id: "acme/new",
        context_length: 90_000,
        top_provider: { context_length: 80_000, max_completion_tokens: 4000 },
        architecture: { input_modalities: ["text", "image", "file"] },
        supported_parameters: ["tools", "reasoning"],
        pricing: { prompt, completion: "0.000004" },
      },
    ],
  },
});

const REWRITTEN = [
  ["openrouter/auto", "openrouter/auto"],
  ["anthropic/haiku", "claude-haiku-4-5"],
  ["Anthropic/Opus-4.6", "claude-opus-4-6"],
  ["google/gemini-3-pro-preview", "gemini-3.1-pro-preview"],
  ["openrouter/x-ai/grok-4.5", "x-ai/grok-4.5"],
];

export default {
  ...forEach(
    Object.fromEntries(REWRITTEN.map((row) => [row[0], row])),
    (ref) => `${ref} is sent under the id that its provider knows, with its parameters`,
    async (w, [ref, id]) => {
      w.config.agents.defaults.models = { [ref]: { params: { maxTokens: 1234 } } };
      choose(w, ref);
      await w.warmUp();
      assert.deepEqual([w.model.requests[0].model, w.model.requests[0].body.max_tokens], [id, 1234]);
    },
  ),

  async "a known model behind a relay has the catalog's facts, and its prices rise with the prompt"(w) {
    choose(w, "relay/OpenAI/GPT-6-Astra-2026-09-01");
    const { cost, reasoning, images, sources } = await listed(w);
    assert.deepEqual([reasoning, images, sources.contextWindow, sources.cost], [true, true, "catalog", "catalog"]);
    const [tier] = cost.tiers;
    w.model.script = (request) => ({ ...echo(request), inputTokens: tier.above + 1 });
    await w.warmUp();
    const [{ usd }] = await w.gateway.json("usage");
    assert.ok(Math.abs(usd - ((tier.above + 1) * tier.input + 8 * tier.output) / 1e6) < 1e-3, `${usd}`);
  },

  async "a model that nobody knows has assumed limits and an unknown price"(w) {
    choose(w, "relay/auto");
    assert.match(
      await w.gateway.cli("models", "list"),
      /relay\/auto +200000 \(assumed\) .* unknown +tools \(assumed\)/,
    );
  },

  ...forEach(
    {
      "llama.cpp": ["own/gpt-oss-20b", llamaCpp(24_576), { contextWindow: 24_576, images: true, price: 0 }],
      vLLM: [
        "own/m",
        { "/v1/models": { data: [{ id: "m", owned_by: "vllm", max_model_len: 40_960 }] } },
        { contextWindow: 40_960, price: 0 },
      ],
      "LM Studio": [
        "own/m",
        { "/api/v0/models": { data: [{ id: "m", max_context_length: 131_072, loaded_context_length: 16_384 }] } },
        { contextWindow: 16_384, price: 0 },
      ],
      "Ollama with a large model": [
        "ollama/m",
        ollama(262_144),
        { contextWindow: 32_768, reasoning: true, tools: false, price: 0 },
      ],
      "Ollama with a small model": ["ollama/m", ollama(8192), { contextWindow: 8192 }],
      "Ollama with a Modelfile": [
        "ollama/m",
        ollama(262_144, { parameters: 'stop       "x"\nnum_ctx    65536' }),
        { contextWindow: 65_536 },
      ],
      "Ollama with a model in its cloud": [
        "ollama/m",
        ollama(262_144, { remote_host: "https://cloud.example" }),
        { price: undefined },
      ],
      OpenRouter: [
        "openrouter/acme/new",
        openRouter("0.000002"),
        { contextWindow: 80_000, maxTokens: 4000, reasoning: true, pdf: true, price: 2 },
      ],
      "OpenRouter with a router": ["openrouter/acme/new", openRouter("-1"), { price: undefined }],
    },
    (server) => `${server} is asked what it offers`,
    (w, [ref, routes, expected]) =>
      withServer(w, routes, async (baseUrl) => {
        choose(w, ref, { baseUrl });
        const row = await listed(w);
        const facts = { ...row, price: row.cost?.input };
        assert.deepEqual(facts, { ...facts, ...expected });
        assert.equal(row.sources.contextWindow, "server");
      }),
  ),

  async "the config beats the server, fact by fact"(w) {
    await withServer(w, { ...llamaCpp(24_576), ...ollama(262_144) }, async (baseUrl) => {
      choose(w, "own/m", { baseUrl, models: [{ id: "m", contextWindow: 16_000 }] });
      const { contextWindow, sources } = await listed(w);
      assert.deepEqual([contextWindow, sources.contextWindow, sources.images], [16_000, "config", "server"]);
      choose(w, "ollama/m", { baseUrl, models: [{ id: "m", contextWindow: 262_144, params: { num_ctx: 50_000 } }] });
      assert.equal((await listed(w)).contextWindow, 50_000);
    });
  },

  async "the gateway asks a server at its first turn, and not at each"(w) {
    await withServer(w, llamaCpp(24_576), async (baseUrl, asked) => {
      choose(w, "own/m", { baseUrl });
      await w.start();
      assert.deepEqual(asked, []);
      const root = w.ask(BUILD);
      await w.answered(root);
      await w.answered(w.followUp(root));
      assert.match(await w.command(root, "!status"), /of 24576 tokens[^]*costing \$0\.0000/);
      assert.equal(asked.filter((url) => url === "/props").length, 1);
    });
  },

  ...forEach(
    { "never answers": null, "answers nonsense": { data: [7, { id: "m", max_model_len: -1, pricing: [] }] } },
    (fault) => `a server that ${fault} about its models still serves turns`,
    (w, answer) =>
      withServer(w, { "/v1/models": answer }, async (baseUrl) => {
        choose(w, "own/m", { baseUrl });
        assert.match(await w.command(await w.warmUp(), "!status"), /of 200000 tokens[^]*unknown price/);
      }),
  ),

  async "a window that an error reveals outlasts a restart, until the config gives another"(w) {
    const message = "This model's maximum context length is 24576 tokens. However, you requested 30000 tokens.";
    w.model.script = (request) => (w.model.requests.length === 2 ? { status: 400, message } : echo(request));
    const root = await w.warmUp();
    await w.answered(w.followUp(root));
    await w.restart("SIGTERM");
    assert.match(await w.command(root, "!status"), /of 24576 tokens/);
    assert.equal((await listed(w)).sources.contextWindow, "error");
    w.provider.models[0].contextWindow = 65_536;
    await w.reload();
    assert.match(await w.command(root, "!status"), /of 65536 tokens/);
  },
};

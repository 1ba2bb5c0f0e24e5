#!/usr/bin/env node
// Writes the catalog of models in src/config/models/data from two npm packages, whose code is never run.
// usage: scripts/update-models.mjs [PI_AI_VERSION [OPENCLAW_VERSION]]
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

const OUTPUT = fileURLToPath(new URL("../src/config/models/data", import.meta.url));

// crewd's providers, each with pi-ai's name for it. Where several have one model, the first speaks for it.
const MAKERS = {
  anthropic: "anthropic",
  openai: "openai",
  google: "google",
  xai: "xai",
  deepseek: "deepseek",
  moonshot: "moonshotai",
  zai: "zai",
  minimax: "minimax",
  mistral: "mistral",
  xiaomi: "xiaomi",
};
const RESELLERS = { openrouter: "openrouter", groq: "groq" };
// Only their makers run these, so OpenRouter lists them at the makers' prices, and for longer than pi-ai does.
const CLOSED_FAMILIES = {
  anthropic: /^anthropic\/claude-/,
  openai: /^openai\/gpt-\d/,
  google: /^google\/gemini-/,
  xai: /^x-ai\/grok-/,
};
// pi-ai does not record who reads PDFs. These vendors' APIs take one wherever they take an image.
const READS_PDF = ["anthropic", "openai"];

/** As lookup_name() in src/config/models/known_models.cpp. */
const lookupName = (id) => id.split("/").at(-1).toLowerCase().replaceAll(".", "-");
const readJson = (...parts) => JSON.parse(fs.readFileSync(path.join(...parts), "utf8"));

function download(spec, scratch) {
  const folder = fs.mkdtempSync(path.join(scratch, "package-"));
  const archive = execFileSync("npm", ["pack", "--silent", "--ignore-scripts", spec], { cwd: folder });
  execFileSync("tar", ["xzf", archive.toString().trim()], { cwd: folder });
  const root = path.join(folder, "package");
  const { name, version, license } = readJson(root, "package.json");
  if (license !== "MIT")
    throw new Error(`${name} is now under ${license}. Check it, and src/config/models/data/NOTICE.`);
  return { root, credit: `${name} ${version}` };
}

/** "input,output,cache read,cache write". Where the cache has no price of its own, it costs what input does. */
const priceList = ({ input, output, cacheRead, cacheWrite }) =>
  [input, output, cacheRead || input, cacheWrite || input].map((price) => Number(price.toFixed(6))).join(",");

/** The source writes zero for a price that it does not know, as for a router's. */
function prices({ id, cost }) {
  if (!(cost.input > 0) && !/[:/]free$/.test(id)) return "unknown";
  const tiers = [...(cost.tiers ?? [])].sort((a, b) => a.inputTokensAbove - b.inputTokensAbove);
  return [priceList(cost), ...tiers.map((tier) => `${tier.inputTokensAbove},${priceList(tier)}`)].join(" ");
}

function modelRow(provider, model) {
  const images = model.input.includes("image");
  const pdf = images && (provider === "openrouter" || READS_PDF.includes(provider));
  const traits = { maker: provider in MAKERS, reasoning: model.reasoning, images, pdf };
  const named = Object.keys(traits).filter((trait) => traits[trait]);
  return [lookupName(model.id), provider, model.contextWindow, model.maxTokens, named.join(",") || "-", prices(model)];
}

/** What is assumed of a provider's models that are not listed. It errs on the low side. */
function assumedRow(provider) {
  const current = ["anthropic", "openai", "google"].includes(provider);
  return modelRow(provider, {
    id: "*",
    contextWindow: current ? 200_000 : 128_000,
    maxTokens: current ? 32_000 : 8192,
    reasoning: current,
    input: current ? ["image"] : [],
    cost: {},
  });
}

function chatModels(root, source) {
  const byApi = readJson(root, "dist/providers/data", `${source}.json`);
  return Object.values(byApi)
    .flatMap(Object.values)
    .filter(({ type, id }) => type === "chat" && !id.endsWith(":batch"));
}

function modelRows(root) {
  const routed = chatModels(root, "openrouter").filter(({ id }) => !id.includes(":"));
  const rows = new Map();
  for (const [provider, source] of Object.entries({ ...MAKERS, ...RESELLERS })) {
    const older = routed.filter(({ id }) => CLOSED_FAMILIES[provider]?.test(id));
    const listed = [...chatModels(root, source), ...older].map((model) => modelRow(provider, model));
    for (const row of [assumedRow(provider), ...listed]) {
      if (!rows.has(`${row[0]} ${provider}`)) rows.set(`${row[0]} ${provider}`, row);
    }
  }
  return [...rows.values()];
}

/** OpenClaw's short names are in a table of its manual, and its rules for ids in its plugins' manifests. */
function aliasRows(root, routedIds) {
  const manual = fs.readFileSync(path.join(root, "docs/gateway/config-agents/runtime-and-cli-backends.md"), "utf8");
  const rows = [...manual.matchAll(/^\| `([\w-]+)` +\| `(\w+\/[\w.-]+)` +\|$/gm)].map((match) => match.slice(1));
  if (rows.length === 0) throw new Error("OpenClaw's table of aliases has moved.");
  for (const plugin of fs.readdirSync(path.join(root, "dist/extensions"))) {
    const manifest = path.join(root, "dist/extensions", plugin, "openclaw.plugin.json");
    const rules = fs.existsSync(manifest) ? readJson(manifest).modelIdNormalization?.providers : undefined;
    for (const [provider, { aliases = {}, prefixWhenBare }] of Object.entries(rules ?? {})) {
      if (prefixWhenBare) rows.push([`${provider}/*`, `${provider}/${prefixWhenBare}/*`]);
      for (const pair of Object.entries(aliases)) {
        const [from, to] = pair.map((id) => `${provider}/${id}`);
        rows.push([from, to]);
        if (routedIds.has(to) && !routedIds.has(from)) rows.push([`openrouter/${from}`, `openrouter/${to}`]);
      }
    }
  }
  return rows;
}

function write(name, credit, columns, rows) {
  rows.sort(([a], [b]) => Number(a > b) - Number(a < b));
  const head = [`# Written by scripts/update-models.mjs from ${credit}. See NOTICE.`, `# ${columns}`];
  fs.writeFileSync(path.join(OUTPUT, name), [...head, ...rows.map((row) => row.join("\t")), ""].join("\n"));
  console.log(`${name}: ${rows.length} rows from ${credit}`);
}

const [piVersion = "latest", openclawVersion = "latest"] = process.argv.slice(2);
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "crewd-models-"));
try {
  const pi = download(`@earendil-works/pi-ai@${piVersion}`, scratch);
  const openclaw = download(`openclaw@${openclawVersion}`, scratch);
  const date = readJson(pi.root, "dist/providers/data/.manifest.json").generatedAt.slice(0, 10);
  const columns = "name, provider, window, output limit, traits, dollars per million tokens (then for each tier)";
  write("models.tsv", `${pi.credit} (${date})`, columns, modelRows(pi.root));
  const routedIds = new Set(chatModels(pi.root, "openrouter").map(({ id }) => id));
  write("aliases.tsv", openclaw.credit, "as written, as meant", aliasRows(openclaw.root, routedIds));
} finally {
  fs.rmSync(scratch, { recursive: true });
}

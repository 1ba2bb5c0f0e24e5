#!/usr/bin/env node
// Writes the names of OpenClaw's settings to src/config/data/openclaw-keys.tsv, from its JSON schema.
// usage: openclaw config schema | scripts/update-keys.mjs OPENCLAW_VERSION
import fs from "node:fs";

const OUTPUT = new URL("../src/config/data/openclaw-keys.tsv", import.meta.url);
const PLATFORMS = ["defaults", "slack", "telegram", "discord", "feishu"];

/** As shared_place() in src/config/leftovers.cpp. */
const sharedPlace = (place) =>
  place
    .join(".")
    .replace(/^(channels\.[^.]+)\.accounts\.\*/, "$1")
    .replace(/^agents\.entries\.\*/, "agents.defaults");

/** crewd reports these as a whole, so nothing below them is looked up. */
const isClosed = ([top, second, third]) =>
  (top === "channels" && second && !PLATFORMS.includes(second)) || (top === "plugins" && third);

const [version] = process.argv.slice(2);
if (!version) throw new Error("Name the version of OpenClaw that the schema is from.");
const schema = JSON.parse(fs.readFileSync(0, "utf8"));
const sections = new Map();

/** "*" is an item of a list, or a key that the user chooses. */
function collect(node, place) {
  if (typeof node !== "object" || isClosed(place)) return;
  for (const variant of [node.anyOf, node.oneOf, node.allOf].flatMap((list) => list ?? [])) collect(variant, place);
  const any = node.items ?? node.additionalProperties;
  for (const [key, child] of Object.entries({ ...node.properties, ...(any && { "*": any }) })) {
    const section = sharedPlace(place);
    if (key !== "*") sections.set(section, (sections.get(section) ?? new Set()).add(key));
    collect(child, [...place, key]);
  }
}

collect(schema, []);
// A reference to a secret has these keys wherever it stands.
const rows = [...sections]
  .map(([section, keys]) => `${section}\t${[...keys].sort().join(" ")}`)
  .filter((row) => !row.endsWith("\tid provider source"));
const head = `# Written by scripts/update-keys.mjs from the schema of openclaw@${version} (MIT): a section, then its keys.`;
fs.writeFileSync(OUTPUT, [head, ...rows.sort(), ""].join("\n"));
console.log(`${rows.length} sections`);

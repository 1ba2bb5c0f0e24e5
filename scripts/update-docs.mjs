#!/usr/bin/env node
// Writes the manual's lists of settings and commands, from what a crewd binary says of itself.
// usage: scripts/update-docs.mjs CREWD
import { execFile } from "node:child_process";
import fs from "node:fs";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const NOTICE = "<!-- Written by scripts/update-docs.mjs. Do not edit. -->";
const code = (text) => (text ? `\`${text}\`` : "");

/** What a page of help lists under a heading, as [name, description]. A long name has its description on the next line. */
function listedUnder(heading, help) {
  const block = new RegExp(`^${heading}:\\n((?: .*\\n)*)`, "m").exec(help)?.[1] ?? "";
  return [...block.matchAll(/^ {2}(\S.*?)(?: {2,}|\n +)(.*)/gm)].map((match) => match.slice(1));
}

async function describeCommands(crewd, words) {
  const help = await crewd(...words, "--help");
  const options = [...listedUnder("Positionals", help), ...listedUnder("Options", help)]
    .filter(([name]) => name !== "-h,--help")
    .map(([name, text]) => `- ${code(name)}: ${text.replaceAll("<", "\\<")}\n`);
  const heading = `${"#".repeat(Math.min(words.length + 1, 3))} crewd ${words.join(" ")}`;
  const parts = words.length ? [`${heading}\n`, `${help.split("\n")[0]}.\n`, options.join("")] : [];
  for (const [names] of listedUnder("Commands", help))
    parts.push(await describeCommands(crewd, [...words, names.split(",")[0]]));
  return parts.filter(Boolean).join("\n");
}

async function describeSettings(crewd) {
  const keys = JSON.parse(await crewd("config", "keys", "--json"));
  const paths = new Set(keys.map(({ key }) => key));
  const sections = new Map();
  for (const { file, key, values, default: usual } of keys) {
    const forPlatform = key.replace(".accounts.<name>", "");
    if (forPlatform !== key && paths.has(forPlatform)) continue;
    const title = file === "crewd.json" ? file : /^channels\.\w+|^[^.[]+/.exec(key)[0];
    const rows = sections.get(title) ?? `## ${title}\n\n| Key | Values | Default |\n|---|---|---|\n`;
    sections.set(title, `${rows}| ${code(key)} | ${values} | ${code(usual)} |\n`);
  }
  return [...sections.values()].join("\n");
}

/** The text of each page, by its path. `crewd(...args)` gives what the binary prints. */
export async function generatedPages(crewd) {
  return {
    "docs/reference/settings.md": `${NOTICE}

# Settings

This is what \`crewd config keys\` prints; [configuration](../configuration.md) and [each subject's page](../README.md#reference) explain the keys. All but the last section are in \`openclaw.json\`. \`<name>\` is a name or an id of yours, and \`[]\` an item of a list. Where a list is taken, so is a single value. A platform's keys also work under its \`accounts.<name>\`, and those of \`agents.defaults.sandbox\` for one agent. A default is what holds once the key's section is written; a blank one is unset, inherited, or given on the subject's page. A few keys that are read only beside a certain value are on that page alone.

${await describeSettings(crewd)}`,
    "docs/reference/commands.md": `${NOTICE}

# Commands

This is what \`crewd help COMMAND\` prints for each; [steering the crew](../steering.md) has examples.

${await describeCommands(crewd, [])}`,
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const crewd = async (...args) => (await promisify(execFile)(process.argv[2], args)).stdout;
  for (const [file, text] of Object.entries(await generatedPages(crewd)))
    fs.writeFileSync(new URL(`../${file}`, import.meta.url), text);
}

#!/usr/bin/env node
// Plays the same faults against each gateway named, and prints what came of each. See README.md.
import { parseArgs } from "node:util";
import { runApart } from "./apart.mjs";
import cases, { NEEDS } from "./fault-cases.mjs";
import { kindOf, kindOptions, namesFrom, needsTls, TITLES } from "./kinds.mjs";
import { printTable } from "./table.mjs";

const text = { type: "string" };
const { values } = parseArgs({
  options: { ...kindOptions, only: { ...text, default: "" }, jobs: { ...text, default: "4" } },
});
const names = namesFrom(values);
const tls = names.some(needsTls);
const titles = Object.keys(cases).filter((title) => new RegExp(values.only).test(title));

const outcomeOf = (title, name) =>
  kindOf(name, values).lacks?.includes(NEEDS[title])
    ? "Not played"
    : runApart("fault", name, { ...values, tls, title }).catch((error) => `Broken: ${error.message}`);

const outcomes = Object.fromEntries(titles.map((title) => [title, {}]));
const waiting = titles.flatMap((title) => names.map((name) => [title, name])).values();
async function work() {
  for (const [title, name] of waiting) {
    outcomes[title][name] = await outcomeOf(title, name);
    console.error(`${title}: ${name}: ${outcomes[title][name]}`);
  }
}
await Promise.all(Array.from({ length: Number(values.jobs) }, work));

printTable(
  ["Fault", ...names.map((name) => TITLES[name])],
  titles.map((title) => [title, ...names.map((name) => outcomes[title][name].split(":")[0])]),
);

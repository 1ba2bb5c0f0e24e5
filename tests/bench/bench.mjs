#!/usr/bin/env node
// Measures each gateway named, one after another, and prints a table of them. See README.md.
import { parseArgs } from "node:util";
import { runApart } from "./apart.mjs";
import { kindOptions, namesFrom, needsTls, TITLES } from "./kinds.mjs";
import { printTable } from "./table.mjs";

const [text, flag] = [{ type: "string" }, { type: "boolean" }];
const { values } = parseArgs({
  options: {
    ...kindOptions,
    json: flag,
    tls: flag,
    turns: { ...text, default: "200" },
    burst: { ...text, default: "1000" },
    pause: { ...text, default: "20" },
  },
});
const tls = values.tls || namesFrom(values).some(needsTls);
// The floor speaks no TLS.
const names = namesFrom(values).filter((name) => !(tls && name === "floor"));
const sizes = { turns: Number(values.turns), burst: Number(values.burst), pauseMs: Number(values.pause) };

const results = {};
for (const name of names) {
  console.error(`measuring ${name}`);
  results[name] = await runApart("measure", name, { ...values, ...sizes, tls });
}

const columns = names.map((name) => [TITLES[name], (figure) => results[name][figure]]);
if (results.crewd && results.floor)
  columns.push(["crewd ÷ floor", (figure) => results.crewd[figure] / results.floor[figure]]);
const show = (value) => (Number.isFinite(value) ? value.toLocaleString("en", { maximumSignificantDigits: 3 }) : "");

if (values.json) console.log(JSON.stringify(results));
else
  printTable(
    ["Figure", ...columns.map(([title]) => title)],
    Object.keys(results[names[0]]).map((figure) => [figure, ...columns.map(([, valueOf]) => show(valueOf(figure)))]),
  );

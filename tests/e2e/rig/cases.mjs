// Tables of tool calls with what the model must be told of each, and the large inputs that they need.
import assert from "node:assert/strict";
import fs from "node:fs";
import { put, resultsOf } from "./calls.mjs";

export const KB = 1024;
export const MB = 1024 * KB;
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
export const text = (bytes) => "x".repeat(bytes);

/** A file of this size, all zeros, that takes no room. */
export function putHollow(file, bytes) {
  put(file, "");
  fs.truncateSync(file, bytes);
}

/** Empty files, made as hard links and all at once, which is quick even while other scenarios keep this process busy. */
export function putMany(folder, [first, ...others]) {
  put(`${folder}/${first}`, "");
  return Promise.all(others.map((name) => fs.promises.link(`${folder}/${first}`, `${folder}/${name}`)));
}

/** Starts the gateway for heavy work, with a model whose window holds anything, so that no result is compacted away. */
export function startRoomy(w) {
  w.workload = 8;
  w.provider.models[0].contextWindow = 100_000_000;
  return w.start();
}

/** Like assert.match, but a failure does not print megabytes. */
export function says(told, pattern) {
  assert.ok(pattern.test(told), `${pattern} is not in: ${told.slice(0, 300)} … ${told.slice(-300)}`);
}

/** Makes the calls of these `[call, pattern]` rows in one reply. Returns what `resultsOf` does. */
export async function check(w, rows, where) {
  const calls = rows.map(([call]) => call);
  const results = await resultsOf(w, calls, where);
  rows.forEach(([, pattern], index) => says(results[index], pattern));
  return results;
}

/** Rows for a size at the limit, just past it, and far past it. */
export const around = (limit, make, accepted, refused, far = 10 * limit) => [
  [make(limit), accepted],
  [make(limit + 1), refused],
  [make(far), refused],
];

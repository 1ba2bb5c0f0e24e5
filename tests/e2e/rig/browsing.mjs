// Having an agent use its `browser` tool, a call at a time.
import assert from "node:assert/strict";
import { exec, put, resultsOf } from "./calls.mjs";

export const DEV_SERVER = "http://localhost:3000";

/** Serves the workspace's `site` folder. It answers a POST with what it was sent, and `/slow` after half a second. */
const SERVER = `
const fs = require("fs");
require("http").createServer(async (request, response) => {
  let body = "";
  for await (const piece of request) body += piece;
  const name = request.url.slice(1).split("?")[0] || "index.html";
  response.setHeader("content-type", name.endsWith(".csv") ? "text/csv" : "text/html; charset=utf-8");
  if (request.method === "POST") response.end("<title>Thanks</title><h1>Received " + body + "</h1>");
  else if (name === "slow") setTimeout(() => response.end("slow-answer"), 500);
  else fs.readFile("site/" + name, (error, bytes) => (error ? response.writeHead(404).end("Missing") : response.end(bytes)));
}).listen(3000, () => console.log("listening"));`;

/** Writes Builder's site, and gives the call that serves it. */
export function devServer(w, pages) {
  put(w.workspace("builder", "server.cjs"), SERVER);
  for (const [name, text] of Object.entries(pages)) put(w.workspace("builder", "site", name), text);
  return exec("node server.cjs > /tmp/served & until grep -q listening /tmp/served; do sleep 0.05; done", {
    yieldMs: 60_000,
  });
}

/** The ref on the first line of a result that has `label` ahead of it. */
export function refIn(text, label) {
  const ref = text.split("\n").find((line) => line.includes(label) && line.includes("[ref="));
  assert.ok(ref, `no ${label} in:\n${text}`);
  return /\[ref=(\w+)\]/.exec(ref)[1];
}

/** One thread, and so one workbench and one browser. Each method gives what the model is told. */
export class Browsing {
  constructor(w, channel) {
    this.w = w;
    this.where = channel;
  }

  async call(call) {
    const results = await resultsOf(this.w, call, this.where);
    if (!this.where?.ts) this.where = results.question;
    return results.join("\n");
  }

  do = (action, args) => this.call({ name: "browser", args: { action, ...args } });
  go = (url, args) => this.do("navigate", { url, ...args });
  act = (kind, args) => this.do("act", { kind, ...args });
}

// A scripted MCP server, for what the reference servers cannot be made to do.
// usage: node mcp.mjs JOURNAL [stateless | lingering].
// Over stdio it appends what it receives to JOURNAL, a JSON value to a line.
import fs from "node:fs";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const MCP_SCRIPT = fileURLToPath(import.meta.url);
/** Node is not under test, so it is freed from any cap. */
export const NODE = ["/bin/sh", "-c", 'ulimit -S -d "$(ulimit -H -d)" && exec "$0" "$@"', process.execPath];
const STATELESS = "2026-07-28";

const region = { type: "string", "x-mcp-header": "Region" };
/** A tuple in draft 7's form, as zod writes it. */
const point = { type: "array", items: [{ type: "number" }, { type: "number" }] };
const tool = (name) => ({ name, inputSchema: { type: "object", properties: { region, point } } });

/** The `result` or `error` for a request; undefined for a call that is never answered. */
export function answerMcp({ method, params = {} }, stateless) {
  const version = params._meta?.["io.modelcontextprotocol/protocolVersion"];
  if (stateless && version !== STATELESS) return { error: { code: -32022, message: "unsupported version" } };
  if (method === "initialize") return { result: { protocolVersion: "2025-06-18", capabilities: { tools: {} } } };
  if (method === "server/discover") return { result: { supportedVersions: [STATELESS] } };
  if (method === "tools/list" && params.cursor === undefined)
    return { result: { tools: [tool("say.pid")], nextCursor: "" } };
  if (method === "tools/list") return { result: { tools: ["hang", "crash"].map(tool) } };
  if (params.name === "say.pid") return { result: { content: [{ type: "text", text: `pid-${process.pid}` }] } };
  return undefined;
}

if (process.argv[1] === MCP_SCRIPT) {
  const [journal, manner] = process.argv.slice(2);
  const stateless = manner === "stateless";
  if (manner === "lingering") {
    setInterval(() => {}, 1000);
    process.on("SIGTERM", () => {
      fs.appendFileSync(journal, '"SIGTERM"\n');
      process.exit();
    });
  }
  console.log("a line that is not JSON");
  console.error("chatter ".repeat(20_000));
  for await (const line of createInterface({ input: process.stdin })) {
    fs.appendFileSync(journal, `${line}\n`);
    const message = JSON.parse(line);
    if (message.params?.name === "crash") process.exit(7);
    if (message.method === "tools/call" && !stateless) console.log('{"jsonrpc":"2.0","id":"p","method":"ping"}');
    const answer = message.id !== undefined && message.method && answerMcp(message, stateless);
    if (answer) console.log(JSON.stringify({ jsonrpc: "2.0", id: message.id, ...answer }));
  }
}

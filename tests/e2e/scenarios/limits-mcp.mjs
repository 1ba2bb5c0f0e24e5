// The limits on what an MCP server may send, and on how long it may take.
import assert from "node:assert/strict";
import { plainRequest, toldOf } from "../rig/calls.mjs";
import { around, check, MB, startRoomy, text, times } from "../rig/cases.mjs";
import { sendJson, serve } from "../rig/http.mjs";
import { forever, until } from "../rig/index.mjs";

const tool = (name, more) => ({ name, ...more });
const tools = (count) => ({ "tools/list": () => ({ tools: times(count, (index) => tool(`t${index}`)) }) });
const pages = (count, description) => ({
  "tools/list": ({ cursor = "1" }) => ({
    tools: [tool(`t${cursor}`, { description })],
    nextCursor: cursor < count ? String(Number(cursor) + 1) : undefined,
  }),
});
const revision = (protocolVersion) => ({ initialize: () => ({ protocolVersion, capabilities: { tools: {} } }) });
/** So that on a slow machine no size is overtaken by a time limit. */
const UNHURRIED = { connectionTimeoutMs: 600_000, requestTimeoutMs: 600_000 };
const USUAL = { ...revision("2025-11-25"), ...tools(1) };

/** Runs `play` with these servers over HTTP. Each gives the results of the methods in which it is unusual. */
async function withServers(w, servers, play) {
  const site = await serve(async (request, response, body) => {
    const { id, method, params } = JSON.parse(body.toString() || "{}");
    if (id === undefined) return response.writeHead(202).end();
    const result = await { ...USUAL, ...servers[request.url.slice(1)] }[method](params);
    return sendJson(response, 200, { jsonrpc: "2.0", id, result });
  });
  w.config.mcp = { servers: {} };
  for (const [name, { settings }] of Object.entries(servers))
    w.config.mcp.servers[name] = { url: `${site.url}/${name}`, ...UNHURRIED, ...settings };
  w.gateway.writeFile("crewd.json", { ladder: { mcpTools: ["*"] } });
  try {
    await startRoomy(w);
    await play();
  } finally {
    site.close();
  }
}

/** A small catalog is described in the request. A large one is named there, or counted. */
function toolsOf({ tools: names, raw }, server) {
  const [, named, counted] = new RegExp(` ${server}__(?:\\{(.*?)\\}|\\* \\((\\d+)\\))`).exec(raw) ?? [];
  return named?.split(",").length ?? Number(counted ?? names.filter((name) => name.startsWith(`${server}__`)).length);
}

/** Waits until a turn is offered this many tools of each server, and returns its request. */
function offered(w, counts) {
  const hasAll = (request) => Object.entries(counts).every(([server, count]) => toolsOf(request, server) === count);
  return until("the servers' tools", () => plainRequest(w).then((request) => hasAll(request) && request), w.patience);
}

const refused = (w, server, cause) =>
  w.gateway.logged(new RegExp(`"${server}" cannot be used: .*${cause}`), 0, w.patience);

export default {
  "a server lists 1,000 tools in 100 pages and 16 MB, and one past any of these costs a warning"(w) {
    const servers = {
      full: tools(1000),
      over: tools(1001),
      far: tools(10_000),
      paged: pages(100),
      overpaged: pages(101),
      endless: pages(Infinity),
      heavy: pages(Infinity, text(4 * MB)),
    };
    return withServers(w, servers, async () => {
      await offered(w, { full: 1000, paged: 100 });
      for (const name of ["over", "far", "overpaged", "endless"])
        await refused(w, name, "over 1000 tools or 100 pages");
      await refused(w, "heavy", "over 16 MB");
      await offered(w, { over: 0, far: 0, overpaged: 0, endless: 0, heavy: 0 });
    });
  },

  "a tool's schema has 100,000 bytes, and its description 4,000"(w) {
    const sized = (name, bytes) => {
      const title = text(bytes - '{"title":"","type":"object"}'.length);
      return tool(name, { description: text(bytes), inputSchema: { title, type: "object" } });
    };
    const list = [sized("full", 100_000), sized("over", 100_001), sized("far", MB)];
    return withServers(w, { s: { "tools/list": () => ({ tools: list }) } }, async () => {
      await offered(w, { s: 1 });
      const [description, schema] = (await toldOf(w, ["tool_search", { query: "s__full" }])).split("\n{");
      assert.ok(description.length < 4100 && schema.length >= 100_000);
      await w.gateway.logged(/s__over is left out: its schema is over 100000 bytes/);
    });
  },

  "an answer has 16 MB, of which 50,000 bytes of text and 8 images are kept"(w) {
    const image = (bytes) => ({ type: "image", mimeType: "image/png", data: "A".repeat(bytes) });
    const answer = ({ arguments: { bytes, images } }) => ({
      content: images ? images.map(image) : [{ type: "text", text: text(bytes) }],
    });
    return withServers(w, { s: { "tools/call": answer } }, async () => {
      await offered(w, { s: 1 });
      const results = await check(w, [
        [["s__t0", { bytes: 16 * MB - 100 }], /left out/],
        [["s__t0", { bytes: 16 * MB }], /failed.*(16777216|16 MB)/],
        ...around(50_000, (bytes) => ["s__t0", { bytes }], /^x+$/, /left out/),
        ...around(
          8,
          (count) => ["s__t0", { images: times(count, () => 4) }],
          /^(\[image\]\s*){8}(?![^]*not shown)/,
          /not shown/,
        ),
        [["s__t0", { images: [5_000_004] }], /not shown/],
      ]);
      assert.ok(results[0].length < 50_100);
    });
  },

  async "a line without end on a server's output stops that server alone"(w) {
    w.config.mcp = { servers: { s: { command: "cat", args: ["/dev/zero"], ...UNHURRIED } } };
    await startRoomy(w);
    await plainRequest(w);
    await refused(w, "s", "a message of over 16 MB");
  },

  "a server of a revision that crewd does not speak is not used"(w) {
    const known = ["2024-10-07", "2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"];
    const servers = Object.fromEntries(known.map((date) => [`r${date}`, revision(date)]));
    return withServers(w, { ...servers, later: revision("2099-01-01"), mute: revision(undefined) }, async () => {
      await offered(w, { ...Object.fromEntries(known.map((date) => [`r${date}`, 1])), later: 0, mute: 0 });
      await refused(w, "later", 'revision "2099-01-01".*crewd speaks 2024');
      await refused(w, "mute", 'revision ""');
    });
  },

  "a server that does not start is given up at its connectionTimeoutMs"(w) {
    const settings = { connectionTimeoutMs: 200 };
    return withServers(w, { remote: { initialize: forever, settings } }, async () => {
      w.config.mcp.servers.local = { command: "sleep", args: ["6000"], ...settings };
      await w.reload();
      await plainRequest(w);
      for (const name of ["remote", "local"]) await refused(w, name, "its connectionTimeoutMs");
    });
  },
};

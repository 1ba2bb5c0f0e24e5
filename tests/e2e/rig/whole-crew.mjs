// One gateway with every platform, model API and feature on, and a kind of request for each feature that work.mjs lacks.
import { exec, put } from "./calls.mjs";
import { Chat, PLATFORMS } from "./chat.mjs";
import { DESKS } from "./crew.mjs";
import { sendJson, serve } from "./http.mjs";
import { startInternet } from "./internet.mjs";
import { MCP_SCRIPT, NODE } from "./mcp.mjs";
import { call, closeout } from "./protocol.mjs";
import { asking, BOARD_MEMBERS, KINDS, playCrew } from "./work.mjs";

const SITE = "site.test";
const HOOK_TOKEN = "rig-hook-token-0123456789";
const APIS = { cos: "anthropic-messages", builder: "openai-responses", maker: "ollama" };

const showResult = ({ url }, response) =>
  response.setHeader("content-type", "text/plain").end(`result-${url.slice(1)}.`);

/** One call, whose result must hold `expected`. */
function using({ request, n, spoke }, firstCall, expected) {
  if (!spoke) return firstCall;
  return request.fresh.includes(expected) ? `ans-${n}.` : `problem-${n}.`;
}

/** As KINDS. `files` come with the request, and `send` makes one that is no chat message. */
export const ALL_KINDS = {
  ...KINDS,
  sandbox: {
    desk: "builder",
    play: (turn) => asking(turn, { calls: [exec(`echo ${turn.n} >>ran; curl -sS https://${SITE}/${turn.n}`)] }),
  },
  page: {
    desk: "cos",
    play: (turn) => using(turn, call("web_fetch", { url: `${turn.pages}/${turn.n}` }), `result-${turn.n}.`),
  },
  mcp: { desk: "cto", play: (turn) => using(turn, call("scripted__say-pid", {}), "pid-") },
  memory: { desk: "builder", play: (turn) => using(turn, call("memory_search", { query: "feline" }), "Wilhelmina") },
  roles: {
    desk: "cos",
    play: (turn) => using(turn, call("write", { path: "TOOLS.md", content: `Note ${turn.n}\n` }), "TOOLS.md"),
  },
  voice: {
    desk: "cos",
    files: (n) => [{ name: "note.ogg", type: "audio/ogg", content: `OggS result-${n}.` }],
    play: (turn) => using({ ...turn, spoke: true }, undefined, `result-${turn.n}.`),
  },
  lesson: { desk: "builder", play: ({ n }) => closeout("A lesson", { signal: 3, more: `- ans-${n}.\n` }) },
  hook: {
    desk: "cto",
    async send(w, message) {
      const headers = { authorization: `Bearer ${HOOK_TOKEN}`, "idempotency-key": message };
      const body = JSON.stringify({ agentId: "cto", message });
      const answer = await fetch(`${w.gatewayUrl}/hooks/agent`, { method: "POST", headers, body });
      return (await answer.json()).ok;
    },
    play: ({ n }) => `ans-${n}.`,
  },
};

/** crewd.json. */
export const ownSettings = () => ({
  board: { members: { ...BOARD_MEMBERS } },
  ladder: { mcpTools: ["*"], hosts: [SITE] },
});

function useEveryApi(w) {
  for (const [agent, api] of Object.entries(APIS)) {
    const baseUrl = api === "openai-responses" ? w.provider.baseUrl : w.model.url;
    w.config.models.providers[`for-${agent}`] = { ...w.provider, api, baseUrl };
    w.agent(agent).model = `for-${agent}/main`;
  }
}

async function useEveryTool(w) {
  await startInternet(w, { [SITE]: showResult });
  const embeddings = await serve((request, response, body) =>
    sendJson(response, 200, { data: JSON.parse(body).input.map((text, index) => ({ index, embedding: [1, 0] })) }),
  );
  w.config.agents.defaults.memorySearch = { provider: "openai", remote: { baseUrl: w.keep(embeddings).url } };
  put(w.workspace("builder", "memory", "home.md"), "My cat is called Wilhelmina.\n");
  w.config.mcp = { servers: { scripted: { command: NODE[0], args: [...NODE.slice(1), MCP_SCRIPT, "/dev/null"] } } };
  w.config.tools = {
    media: { models: [{ type: "cli", command: "cat", args: ["{{MediaPath}}"] }] },
    web: { fetch: { ssrfPolicy: { allowedHostnames: ["127.0.0.1"] } } },
  };
  w.config.hooks = { enabled: true, token: HOOK_TOKEN };
  w.agent("ops").heartbeat = { every: "5s" };
  put(w.workspace("ops", "HEARTBEAT.md"), "- Look around.\n");
}

/** Returns a Chat for each platform, not yet started, and the model's script. The owner is alone in every room. */
export async function openWholeCrew(w) {
  for (const id of Object.keys(BOARD_MEMBERS)) w.addAgent(id);
  const chats = [];
  for (const name of PLATFORMS) {
    const chat = await Chat.open(w, name, { agents: [...Object.keys(DESKS), "planner"], people: (at) => [at.owner] });
    chat.section.streaming = { mode: "partial" };
    chats.push(chat);
  }
  w.config.session = { identityLinks: { ada: chats.map(({ name, venue }) => `${name}:${venue.owner}`) } };
  useEveryApi(w);
  await useEveryTool(w);
  w.gateway.writeFile("crewd.json", ownSettings());
  const buildRoom = chats.find(({ name }) => name === "slack").desks.builder;
  const work = playCrew({ kinds: ALL_KINDS, buildRoom, pages: w.keep(await serve(showResult)).url });
  // A long run lasts until the crew's reminders come for work that has had its answer.
  const isReminded = ({ fresh, all }) => fresh.includes("has gone quiet") && /(ans|problem)-\d+\./.test(all);
  return { chats, play: (request) => (isReminded(request) ? { text: closeout("As I said") } : work(request)) };
}

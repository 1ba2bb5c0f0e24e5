// web_fetch and web_search, against servers of the scenario's own on loopback.
import assert from "node:assert/strict";
import { plainRequest, toldOf } from "../rig/calls.mjs";
import { sendJson, serve } from "../rig/http.mjs";
import { addFile, CTO } from "../rig/index.mjs";

/** Runs `play` with a server, whose `seen` holds its requests. */
async function withSite(handle, play) {
  const seen = [];
  const site = await serve((request, response) => {
    seen.push(request);
    handle(request, response);
  });
  try {
    await play({ ...site, seen });
  } finally {
    site.close();
  }
}

const PAGES = {
  "/page": '<title>Tides</title><script>hidden()</script><h1>潮汐</h1><a href="next">More</a>',
  "/long": `<p>${"word ".repeat(400_000)}`,
  "/deep": "<div>".repeat(140_000),
};

function pages({ url, socket }, response) {
  const location = { "/moved": "page", "/loop": "/loop", "/away": `http://localhost:${socket.localPort}/page` }[url];
  if (location) return response.writeHead(302, { location }).end();
  return response.writeHead(PAGES[url] ? 200 : 404, { "content-type": "text/html" }).end(PAGES[url]);
}

const fetching = (site, page) => ["web_fetch", { url: site.url + page }];
const allowSite = (w) => (w.config.tools = { web: { fetch: { ssrfPolicy: { allowedHostnames: ["127.0.0.1"] } } } });

export default {
  "a page is fetched as untrusted Markdown, through a redirect": (w) =>
    withSite(pages, async (site) => {
      allowSite(w);
      await w.start();
      const text = await toldOf(w, fetching(site, "/moved"));
      assert.match(text, /<untrusted-(\w+)>[^]*Title: Tides\n\n# 潮汐\n\n\[More\]\(http:.*\/next\)\n<\/untrusted-\1>/);
      assert.doesNotMatch(text, /hidden/);
    }),

  "a page that is long, missing, looping or malformed costs only that call": (w) =>
    withSite(pages, async (site) => {
      allowSite(w);
      await w.start();
      const text = await toldOf(w, ...["/long", "/none", "/loop", "/deep"].map((page) => fetching(site, page)));
      assert.match(text, /offset=20000[^]*HTTP 404[^]*redirects more than 3[^]*(too deeply nested|has no text)/);
    }),

  "a local host is refused unless it is allowed, also after a redirect, and so is a secret": (w) =>
    withSite(pages, async (site) => {
      await w.start();
      assert.match(await toldOf(w, fetching(site, "/page")), /not on the public internet/);
      allowSite(w);
      await w.reload();
      const text = await toldOf(w, fetching(site, "/away"), fetching(site, `/page?k=${w.main.botToken}`));
      assert.match(text, /localhost.*not on the public internet[^]*secrets/);
      assert.deepEqual(
        site.seen.map((request) => request.url),
        ["/away"],
      );
    }),

  "a Slack file that is redirected to a local host is refused unless the host is allowed": (w) =>
    withSite(pages, async (site) => {
      // The site shares its address with Slack's API, so it is trusted under that name and not as localhost.
      const share = async () => {
        const file = { ...addFile(w.slack, "tides.html", PAGES["/page"], "text/html") };
        file.url_private = file.url_private_download = `${site.url}/away`;
        const question = w.ask(CTO, { subtype: "file_share", files: [file] });
        await w.answered(question);
        return (await w.modelSaw(question)).fresh;
      };
      const asked = () => site.seen.splice(0).map(({ url, headers }) => [url, "authorization" in headers]);
      await w.start();
      assert.match(await share(), /localhost.*only to public addresses/);
      assert.deepEqual(asked(), [["/away", true]]);

      w.config.tools = { web: { fetch: { ssrfPolicy: { allowedHostnames: ["localhost"] } } } };
      await w.reload();
      assert.doesNotMatch(await share(), /cannot read/);
      assert.deepEqual(asked(), [
        ["/away", true],
        ["/page", false],
      ]);
    }),

  "search is offered once Brave or SearXNG is set up": (w) => {
    const hit = { title: "Tides", url: "https://example.com/t", description: "by-brave", content: "by-searxng" };
    const search = (request, response) => sendJson(response, 200, { web: { results: [hit] }, results: [hit] });
    return withSite(search, async (site) => {
      await w.start();
      assert.ok(!(await plainRequest(w)).tools.includes("web_search"));
      const webSearch = { baseUrl: `${site.url}/` };
      const brave = { config: { webSearch: { ...webSearch, apiKey: "brave-rig-key" } } };
      w.config.plugins = { entries: { brave, searxng: { config: { webSearch } } } };
      await w.reload();
      const call = ["web_search", { query: "a&b 潮", freshness: "week" }];
      assert.match(await toldOf(w, call), /1\. Tides\nhttps:\/\/example.com\/t\nby-brave/);
      assert.match(site.seen[0].url, /^\/res\/v1\/web\/search\?q=a%26b%20%E6%BD%AE&count=5&freshness=pw/);
      assert.equal(site.seen[0].headers["x-subscription-token"], "brave-rig-key");
      w.config.tools = { web: { search: { provider: "searxng" } } };
      await w.reload();
      assert.match(await toldOf(w, call), /by-searxng/);
      assert.match(site.seen[1].url, /^\/search\?q=.*&format=json&time_range=week/);
      assert.equal(site.seen[1].headers["x-subscription-token"], undefined);
    });
  },
};

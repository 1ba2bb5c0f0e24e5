// web_search through each provider but Brave and SearXNG, which web-tools.mjs has.
import assert from "node:assert/strict";
import { toldOf } from "../rig/calls.mjs";
import { forEach } from "../rig/index.mjs";
import { withVendor } from "../rig/vendor.mjs";

const KEY = "rig-search-key-0123";
const [title, url, text] = ["Tides & 潮汐", "https://sea.example/?a=1&b=2", "High water is at noon"];
const PAGE = `<div class="result result--ad"><a class="result__a" href="https://duckduckgo.com/y.js?ad=1">Buy boats</a>
  <a class="result__snippet">Cheap boats</a></div><div class="result"><h2><a rel="nofollow" class="result__a"
  href="//duckduckgo.com/l/?uddg=${encodeURIComponent(url)}&amp;rut=1">Tides &amp; 潮汐</a></h2>
  <a class="result__snippet" href="x">High <b>water</b> is at noon</a></div>`;
const bearer = { authorization: `Bearer ${KEY}` };

const PROVIDERS = {
  duckduckgo: { path: "/html?q=tides&kl=de-de&kp=-1&df=w", settings: { region: "de-de" }, answer: PAGE },
  gemini: {
    plugin: "google",
    path: "/models/gemini-3.6-flash:generateContent",
    headers: { "x-goog-api-key": KEY },
    sent: /"google_search":{}/,
    answer: {
      candidates: [
        { content: { parts: [{ text }] }, groundingMetadata: { groundingChunks: [{ web: { uri: url, title } }] } },
      ],
    },
  },
  grok: {
    plugin: "xai",
    path: "/responses",
    headers: bearer,
    sent: /"type":"web_search"/,
    answer: { output: [{ content: [{ type: "output_text", text, annotations: [{ url, title }] }] }] },
  },
  perplexity: {
    path: "/search",
    headers: bearer,
    sent: /"search_recency_filter":"week"/,
    answer: { results: [{ title, url, snippet: text }] },
  },
  "perplexity with a model": {
    path: "/chat/completions",
    settings: { model: "perplexity/sonar" },
    headers: bearer,
    answer: { choices: [{ message: { content: text, annotations: [{ url_citation: { url, title } }] } }] },
  },
  tavily: {
    path: "/search",
    headers: bearer,
    sent: /^{"max_results":5,"query":"tides","time_range":"week"}$/,
    answer: { results: [{ title, url, content: text }] },
  },
  exa: { path: "/search", headers: { "x-api-key": KEY }, answer: { results: [{ title, url, text }] } },
};

function use(w, provider, plugin, webSearch) {
  w.config.tools = { web: { search: { provider } } };
  w.config.plugins = { entries: { [plugin]: { config: { webSearch } } } };
  return w.start();
}
const search = (w) => toldOf(w, ["web_search", { query: "tides", freshness: "week" }]);

export default {
  ...forEach(
    Object.fromEntries(Object.entries(PROVIDERS).map(([name, row]) => [name, { name: name.split(" ")[0], ...row }])),
    (name) => `web_search works with ${name}`,
    (w, { name, plugin = name, path, settings, headers, sent = /^/, answer }) =>
      withVendor(
        () => answer,
        async (vendor) => {
          await use(w, name, plugin, { baseUrl: vendor.url, ...(headers && { apiKey: KEY }), ...settings });
          const told = await search(w);
          for (const part of ["<untrusted-", `1. ${title}\n${url}\n`, text]) assert.ok(told.includes(part), told);
          assert.doesNotMatch(told, /boats/);
          const [request] = vendor.seen;
          assert.equal(request.url, path);
          assert.deepEqual(request.headers, { ...request.headers, ...headers });
          assert.match(String(request.body), sent);
          const paid = await w.gateway.sql(
            "SELECT count(*) FROM model_calls WHERE model LIKE 'web_search/%' AND cost > 0",
          );
          assert.equal(Number(paid), headers ? 1 : 0);
        },
      ),
  ),

  "DuckDuckGo's challenge is not taken for an empty result": (w) =>
    withVendor(
      () => '<form id="challenge-form"></form>',
      async (vendor) => {
        await use(w, "duckduckgo", "duckduckgo", { baseUrl: vendor.url });
        assert.match(await search(w), /took the search for a robot's/);
      },
    ),
};

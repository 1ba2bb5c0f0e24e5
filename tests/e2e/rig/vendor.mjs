// A vendor's server for anything but conversation: transcripts, embeddings and searches.
import { sendJson, serve } from "./http.mjs";

/**
 * Runs `play` with a server that answers by `vendor.answer({url, headers, body, json})`: JSON, a page's text, or a
 * number for a status alone. `vendor.seen` holds its requests.
 */
export async function withVendor(answer, play) {
  const vendor = { seen: [], answer };
  const server = await serve(async ({ url, headers }, response, body) => {
    const json = headers["content-type"] === "application/json" ? JSON.parse(body) : undefined;
    vendor.seen.push({ url, headers, body, json });
    const reply = await vendor.answer({ url, headers, body, json });
    if (typeof reply === "string") return response.writeHead(200, { "content-type": "text/html" }).end(reply);
    return typeof reply === "number" ? sendJson(response, reply, { error: "refused" }) : sendJson(response, 200, reply);
  });
  try {
    await play(Object.assign(vendor, { url: server.url }));
  } finally {
    server.close();
  }
}

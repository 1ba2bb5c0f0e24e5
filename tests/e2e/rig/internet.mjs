// Made-up hosts for commands to reach: HTTPS servers on loopback, behind the gateway's upstream proxy.
import fs from "node:fs";
import path from "node:path";
import { serve, splice } from "./http.mjs";
import { makeCertificate, secure } from "./tls.mjs";

/**
 * Serves `handle(request, response, body)` as https://NAME for each entry, and gives the gateway a proxy that leads to
 * those and nowhere else. `tunnels` lists what that proxy was asked for, and `requests` what arrived.
 */
export async function startInternet(w, sites) {
  const internet = { tunnels: [], requests: [] };
  const ports = {};
  const trusted = path.join(w.home, "internet.pem");
  for (const [name, handle] of Object.entries(sites)) {
    const site = w.keep(
      await serve((request, response, body) => {
        internet.requests.push({ name, url: request.url, headers: request.headers, body: body.toString() });
        handle(request, response, body);
      }),
    );
    const certificate = await makeCertificate(path.join(w.home, `${name}.pem`), name);
    fs.appendFileSync(trusted, certificate.cert);
    ports[`${name}:443`] = w.keep(await secure(site.port, certificate)).port;
  }
  const proxy = w.keep(await serve((request, response) => response.writeHead(403).end()));
  proxy.server.on("connect", (request, client) => {
    internet.tunnels.push(request.url);
    if (!ports[request.url]) return client.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n");
    client.write("HTTP/1.1 200 Connection established\r\n\r\n");
    splice(client, ports[request.url]);
  });
  Object.assign(w.gateway.env, { HTTPS_PROXY: proxy.url, HTTP_PROXY: proxy.url, SSL_CERT_FILE: trusted });
  return internet;
}

/** Answers with `files[path]`, which is text, bytes or JSON. */
export const staticSite = (files) => (request, response) => {
  const content = files[request.url];
  if (content === undefined) return response.writeHead(404).end();
  const isJson = typeof content !== "string" && !Buffer.isBuffer(content);
  response.writeHead(200, { "content-type": isJson ? "application/json" : "text/html" });
  response.end(isJson ? JSON.stringify(content) : content);
};

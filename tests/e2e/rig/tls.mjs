// TLS in front of a simulator.
import { execFile } from "node:child_process";
import fs from "node:fs";
import tls from "node:tls";
import { promisify } from "node:util";
import { listen, splice } from "./http.mjs";

/** Writes a certificate for `name` and its subdomains to `file`, and its key beside it. `options` are `openssl req`'s. */
export async function makeCertificate(file, name, options = []) {
  const subject = ["-subj", `/CN=${name}`, "-addext", `subjectAltName=DNS:${name},DNS:*.${name}`];
  const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", `${file}.key`];
  await promisify(execFile)("openssl", ["req", "-x509", "-days", "2", "-out", file, ...key, ...subject, ...options]);
  return { cert: fs.readFileSync(file), key: fs.readFileSync(`${file}.key`) };
}

/** What has crossed one connection. It is idle unless it is closed, awaits an answer or has become a WebSocket. */
function watch(client, server) {
  const link = { resumed: client.isSessionReused(), used: false, idle: true };
  link.hangUp = () => {
    link.idle = false;
    client.destroy();
  };
  client.on("data", () => Object.assign(link, { used: true, idle: false }));
  client.on("close", () => (link.idle = false));
  server.once("data", (head) => {
    if (head.includes("HTTP/1.1 101")) return;
    link.idle = true;
    server.on("data", () => (link.idle = true));
  });
  return link;
}

/**
 * Serves `port` over TLS on another. Like Slack, it wants SNI. `attempts` counts connections, good or bad, and `links`
 * has those that shook hands.
 */
export async function secure(port, certificate) {
  const accept = (client) =>
    client.servername ? front.links.push(watch(client, splice(client, port))) : client.destroy();
  const front = await listen(tls.createServer({ ...certificate, noDelay: true }, accept));
  Object.assign(front, { attempts: 0, links: [] });
  front.server.on("connection", () => (front.attempts += 1));
  return front;
}

export const idleAt = (front) => front.links.filter(({ idle }) => idle);
/** As a server does, or time. */
export const closeIdle = (front) => idleAt(front).forEach((link) => link.hangUp());

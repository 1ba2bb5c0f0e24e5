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

/** Serves `port` over TLS on another. Like Slack, it wants SNI. `attempts` counts connections, good or bad. */
export async function secure(port, certificate) {
  const accept = (client) => (client.servername ? splice(client, port) : client.destroy());
  const front = await listen(tls.createServer({ ...certificate, noDelay: true }, accept));
  front.attempts = 0;
  front.server.on("connection", () => (front.attempts += 1));
  return front;
}

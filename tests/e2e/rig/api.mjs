// Calling the gateway's own HTTP listener.
import http from "node:http";
import OpenAI from "openai";

/** Not fetch(), which will not send a Host header of the caller's choosing. */
export function call(w, path, { token = w.config.gateway.auth.token, headers = {}, body, method } = {}) {
  const authorization = token ? { authorization: `Bearer ${token}` } : {};
  const options = {
    method: method ?? (body === undefined ? "GET" : "POST"),
    headers: { ...authorization, ...headers },
    agent: false,
  };
  return new Promise((resolve, reject) => {
    const request = http.request(w.gatewayUrl + path, options, async (response) => {
      const text = Buffer.concat(await response.toArray().catch(() => [])).toString();
      const json = response.headers["content-type"] === "application/json" ? JSON.parse(text) : undefined;
      resolve({ status: response.statusCode, text, json });
    });
    request.on("error", reject).end(typeof body === "object" ? JSON.stringify(body) : body);
  });
}

export async function startListening(w) {
  await w.start();
  await w.served("/healthz", 200);
}

/** Starts the gateway with Chat Completions on, and returns OpenAI's own client for it. */
export async function startCompletions(w) {
  w.config.gateway.http = { endpoints: { chatCompletions: { enabled: true } } };
  await startListening(w);
  return new OpenAI({ baseURL: `${w.gatewayUrl}/v1`, apiKey: w.config.gateway.auth.token });
}

/** Asks the CTO one thing. */
export const complete = (client, content, extra = {}, options = {}) =>
  client.chat.completions.create({ model: "openclaw/cto", messages: [{ role: "user", content }], ...extra }, options);

// A scripted model server. It answers 400 to a malformed transcript, as the real services do.
import { sendJson, serve } from "../http.mjs";
import { changed, sleep } from "../wait.mjs";
import { completions } from "./completions.mjs";
import { findUnpairedCall, halves, PAUSE } from "./dialect.mjs";
import { messages } from "./messages.mjs";
import { ollama } from "./ollama.mjs";
import { responses } from "./responses.mjs";

const DIALECTS = { chat: ollama, completions, messages, responses };
const ERROR_TYPES = {
  400: "invalid_request_error",
  401: "authentication_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

/** The default script: "ans-N" for every "ask-N" that arrived since the assistant last spoke. */
export function echo({ fresh }) {
  const asked = [...new Set(fresh.match(/ask-\w+/g) ?? [])];
  return { text: asked.length ? asked.map((a) => a.replace("ask", "ans")).join(" ") : "NO_REPLY" };
}

/** Answers only the newest "ask-N" in the whole transcript, whatever else the model is shown. */
export const answerNewest = ({ all }) =>
  echo({
    fresh:
      all
        .match(/ask-\d+/g)
        ?.sort()
        .at(-1) ?? "",
  });

export class Model {
  /** {api, model, system, tools, turns, all, fresh, results, body, raw, bytes, headers, at, abandoned}. */
  requests = [];
  /** Why each malformed request was refused. A scenario fails if it leaves any here. */
  rejected = [];
  /**
   * (request) => a reply or a promise of one. A failure is {status, message?, body?, headers?}. An answer has any of:
   *   text         a string, or the list of pieces to stream it in
   *   calls        [{name, args, json?}]; `json` stands in for the arguments' text. On Responses, {name, input}
   *                calls a tool that takes free text
   *   thinking     reasoning to send first, signed or encrypted
   *   pings        on Messages, how many come inside the thinking, each followed by a pause
   *   delayMs      before the response starts
   *   pause        async (n) => {}, awaited after the nth piece of text: a slow or stalled stream
   *   cutOff       the connection drops after the first piece
   *   streamError  the stream ends with this error after the first piece
   *   inputTokens  the usage to report
   */
  script = echo;
  /** A benchmark turns this off so that the rig's own memory stays flat. */
  keepRequests = true;
  /** The names to list when asked as Ollama is. Unset, it is no Ollama. */
  ollamaModels;
  #count = 0;
  #epoch = 0;

  static async start() {
    const model = new Model();
    model.http = await serve((...args) => model.#handle(...args));
    model.url = model.http.url;
    return model;
  }

  stop() {
    this.http.close();
  }

  /** From now on, all reasoning that was sent so far is refused when it comes back. */
  revokeReasoning() {
    this.#epoch += 1;
  }

  async #handle(httpRequest, response, bytes) {
    const api = httpRequest.url.split("?")[0].split("/").at(-1);
    const dialect = DIALECTS[api];
    if (!dialect) return this.#listModels(api, response);
    const raw = bytes.toString();
    const body = JSON.parse(raw);
    const request = {
      api,
      at: performance.now(),
      bytes: bytes.length,
      raw,
      body,
      model: body.model,
      headers: httpRequest.headers,
      ...summarise(dialect.read(body)),
    };
    if (this.keepRequests) this.requests.push(request);
    response.on("close", () => {
      request.abandoned = !response.writableEnded;
      changed();
    });
    changed();

    const flaw = dialect.findFlaw(body, this.#epoch) ?? findUnpairedCall(request.turns);
    if (flaw) this.rejected.push(flaw);
    const refusal = flaw ?? dialect.refusal?.(body);
    const reply = refusal ? { status: 400, message: refusal } : await this.script(request);
    if (reply.delayMs) await sleep(reply.delayMs);
    if (reply.status) {
      const error = { type: ERROR_TYPES[reply.status] ?? "api_error", message: reply.message ?? "scripted failure" };
      return sendJson(
        response,
        reply.status,
        reply.body ?? dialect.error?.(error.message) ?? { type: "error", error },
        reply.headers,
      );
    }
    const answer = this.#answer(request, reply);
    if (body.stream) await stream(response, dialect, answer, reply);
    else if (reply.cutOff) response.writeHead(200).write("{", () => response.destroy());
    else sendJson(response, 200, dialect.whole(answer));
  }

  #answer({ body, bytes }, { text = "", calls = [], thinking, pings = 0, inputTokens = bytes >> 2 }) {
    const number = ++this.#count;
    const id = `rig_${number}`;
    const pieces = Array.isArray(text) ? text : halves(text);
    return {
      id,
      number,
      body,
      model: body.model,
      epoch: this.#epoch,
      thinking,
      pings,
      pieces,
      text: pieces.join(""),
      calls: calls.map((call, i) => ({ json: JSON.stringify(call.args), ...call, id: `call_${id}_${i}` })),
      input: inputTokens,
      output: 8,
    };
  }

  #listModels(api, response) {
    const names = this.ollamaModels;
    if (names && api === "tags") sendJson(response, 200, { models: names.map((name) => ({ name, model: name })) });
    else if (names && api === "models") sendJson(response, 200, { object: "list", data: names.map((id) => ({ id })) });
    else sendJson(response, 404, { error: { message: "unknown path" } });
  }
}

async function stream(response, dialect, answer, { pause, cutOff, streamError }) {
  response.writeHead(200, { "content-type": dialect.contentType ?? "text/event-stream" });
  let unsent = "";
  let pauses = 0;
  for (const event of dialect.stream(answer)) {
    if (event !== PAUSE) unsent += event;
    else if (cutOff) return response.write(unsent, () => response.destroy());
    else if (streamError) return response.end(unsent + dialect.streamError(streamError));
    else if (pause) {
      response.write(unsent);
      unsent = "";
      await pause(++pauses);
    }
  }
  response.end(unsent);
}

/** system: the system prompt; all: every message; fresh: what came after the assistant last spoke. */
function summarise({ system, tools, turns }) {
  const tail = turns.slice(turns.findLastIndex((t) => t.role === "assistant") + 1);
  const text = (list) => list.flatMap((t) => [t.text, ...t.results.map((r) => r.text)]).join("\n");
  return { system, tools, turns, all: text(turns), fresh: text(tail), results: tail.flatMap((t) => t.results) };
}

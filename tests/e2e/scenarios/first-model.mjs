// Which of an Ollama's models a new crew starts on.
import assert from "node:assert/strict";
import { sendJson, serve } from "../rig/http.mjs";
import { forEach } from "../rig/index.mjs";

const SHOWN = {
  vectors: { capabilities: ["embedding"] },
  painter: { capabilities: ["image"] },
  talker: { capabilities: ["completion"] },
  distant: { capabilities: ["completion", "tools"], remote_host: "https://cloud.example" },
  worker: { capabilities: ["completion", "tools"] },
};

export default forEach(
  {
    "a local model with tools": [
      "vectors talker distant worker",
      /ollama\/worker, because Ollama is running at \S+\.$/m,
    ],
    "a cloud model over one without tools": ["talker distant", /ollama\/distant, .*not on this machine/],
    "a model without tools last, and says what to pull": [
      "vectors painter talker",
      /ollama\/talker, .*None of its models can call tools.*`ollama pull /,
    ],
    "no model that cannot chat": ["vectors painter", /rehearsal\/demo, .*has no chat model \(`ollama pull /],
  },
  (choice) => `init chooses ${choice}`,
  async (w, [names, expected]) => {
    const models = names.split(" ").map((name) => ({ name }));
    const ollama = await serve((request, response, body) =>
      sendJson(response, 200, request.url === "/api/tags" ? { models } : SHOWN[JSON.parse(body).model]),
    );
    w.gateway.env.OLLAMA_HOST = `127.0.0.1:${ollama.port}`;
    assert.match(await w.gateway.cli("init").finally(() => ollama.close()), expected);
  },
);

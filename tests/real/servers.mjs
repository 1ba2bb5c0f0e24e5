// Real model servers, as scripts/test-real provides them. Each is stopped when its scenario ends.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { freePort, until } from "../e2e/rig/index.mjs";

const { CACHE, OLLAMA, LLAMA_SERVER, THREADS, PATH } = process.env;
const beside = (name) => fileURLToPath(new URL(name, import.meta.url));
const PLAIN_TEMPLATE =
  "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n";
const TOOLS_TEMPLATE = fs.readFileSync(beside("tools.gotmpl"), "utf8");

/** Only `smol` was trained to call tools. `tiny` is quick, and its template lets Ollama offer them. */
const MODELS = {
  smol: { weights: "SmolLM2-1.7B-Instruct", template: TOOLS_TEMPLATE },
  tiny: { weights: "SmolLM2-135M-Instruct", template: TOOLS_TEMPLATE },
  plain: { weights: "SmolLM2-135M-Instruct", template: PLAIN_TEMPLATE },
  vectors: { weights: "all-MiniLM-L6-v2" },
};

async function withServer(command, env, healthUrl, use) {
  const child = spawn(command[0], command.slice(1), { env, stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "exit");
  const server = { log: "" };
  child.stderr.on("data", (text) => (server.log += text));
  try {
    await until(`answer from ${command[0]}`, async () => (await fetch(healthUrl).catch(() => {}))?.ok, 120_000);
    return await use(server);
  } catch (error) {
    console.error(`--- the log of ${command[0]}\n${server.log.slice(-2_000)}`);
    throw error;
  } finally {
    child.kill();
    await exited;
  }
}

/** An Ollama that has just these models, the last one newest. Imported weights are kept between runs. */
export async function withOllama(w, names, use) {
  const host = `127.0.0.1:${await freePort()}`;
  const store = path.join(CACHE, "ollama-models");
  const env = {
    PATH,
    HOME: w.home,
    OLLAMA_HOST: host,
    OLLAMA_MODELS: store,
    OLLAMA_NOPRUNE: "1",
    OLLAMA_NO_CLOUD: "1",
  };
  const create = (name, modelfile, ...options) => {
    const file = path.join(w.home, "Modelfile");
    fs.writeFileSync(file, modelfile);
    return promisify(execFile)(OLLAMA, ["create", name, "-f", file, ...options], { env, maxBuffer: 1 << 28 });
  };
  fs.rmSync(path.join(store, "manifests"), { recursive: true, force: true });
  return withServer([OLLAMA, "serve"], env, `http://${host}/api/tags`, async (server) => {
    for (const name of names) {
      const { weights, template } = MODELS[name];
      if (!fs.existsSync(ggufOf(name))) {
        await create(name, `FROM ${path.join(CACHE, "models", weights)}`, ...(template ? ["-q", "q8_0"] : []));
        const { stdout } = await promisify(execFile)(OLLAMA, ["show", "--modelfile", name], { env });
        fs.symlinkSync(/^FROM (.+)$/m.exec(stdout)[1], ggufOf(name));
      }
      const parameters = ["stop <|im_end|>", "temperature 0", "num_predict 80", `num_thread ${THREADS}`];
      const chat = template ? [`TEMPLATE """${template}"""`, ...parameters.map((one) => `PARAMETER ${one}`)] : [];
      await create(name, [`FROM ${fs.realpathSync(ggufOf(name))}`, ...chat].join("\n"));
    }
    return use(Object.assign(server, { host, provider: { api: "ollama", baseUrl: `http://${host}` } }));
  });
}

const ggufOf = (name) => path.join(CACHE, `${MODELS[name].weights}.gguf`);

/** llama.cpp with one model, which Ollama converts if it has not yet. */
export async function withLlamaCpp(w, name, window, use) {
  if (!fs.existsSync(ggufOf(name))) await withOllama(w, [name], () => {});
  const port = await freePort();
  const command = [LLAMA_SERVER, "--model", ggufOf(name), "--chat-template-file", beside("tools.jinja")];
  command.push("--port", port, "--ctx-size", window, "--parallel", 1, "--threads", THREADS, "--temp", 0);
  const provider = { api: "openai-completions", baseUrl: `http://127.0.0.1:${port}/v1` };
  return withServer(command.map(String), { PATH, HOME: w.home }, `http://127.0.0.1:${port}/health`, (server) =>
    use(Object.assign(server, { provider })),
  );
}

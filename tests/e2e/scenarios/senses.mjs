// Voice notes and pictures.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import zlib from "node:zlib";
import { put, toldOf } from "../rig/calls.mjs";
import { addFile, BUILD, CTO, echo, forEach, MODEL_KEY, until } from "../rig/index.mjs";
import { withVendor } from "../rig/vendor.mjs";

const SPOKEN = "please move the meeting with Wilhelmina to Thursday afternoon";
const SOUND = Buffer.from("OggS\0\x02 the rest of a recording");
const send = (w, name, bytes, type) =>
  w.ask(BUILD, { subtype: "file_share", files: [addFile(w.slack, name, bytes, type)] });
const speak = (w) => send(w, "语音.opus", SOUND, "audio/ogg");
const program = (script, more) => ({
  type: "cli",
  command: "sh",
  args: ["-c", script, "sh", "{{MediaPath}}"],
  ...more,
});
const calls = (w) => w.gateway.sql("SELECT model, input, output FROM model_calls WHERE model != 'rig/main'");

function png(width, height, bytes = Buffer.alloc((width * 3 + 1) * height)) {
  const word = (value) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const chunk = (type, data) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    // A gzip stream ends with the same checksum.
    return Buffer.concat([word(data.length), body, zlib.gzipSync(body).subarray(-8, -4).reverse()]);
  };
  const head = Buffer.concat([word(width), word(height), Buffer.from([8, 2, 0, 0, 0])]);
  const chunks = [chunk("IHDR", head), chunk("IDAT", zlib.deflateSync(bytes)), chunk("IEND", Buffer.alloc(0))];
  return Buffer.concat([Buffer.from("89504e470d0a1a0a", "hex"), ...chunks]);
}

const picturesIn = ({ body }) =>
  [...JSON.stringify(body).matchAll(/base64,([^"]+)/g)].map(([, data]) => Buffer.from(data, "base64"));
function sizeOf(jpeg) {
  const frame = jpeg.indexOf(Buffer.from("ffc00011", "hex"));
  return [jpeg.readUInt16BE(frame + 7), jpeg.readUInt16BE(frame + 5)];
}
const TURNED = Buffer.from("ffe100224578696600004d4d002a00000008000101120003000000010006000000000000", "hex");

export default {
  "a vendor transcribes a voice note, it is charged, and its words are forgotten with its message": (w) =>
    withVendor(
      () => ({ text: SPOKEN, usage: { input_tokens: 70, output_tokens: 9 } }),
      async ({ url, seen }) => {
        w.config.models.providers.openai = { baseUrl: `${url}/v1`, apiKey: "sk-rig-hearing-key" };
        w.config.tools = { media: { audio: { language: "en", echoTranscript: true } } };
        await w.start();
        const question = speak(w);
        await w.answered(question);
        assert.ok(w.requestsFor(question)[0].fresh.includes(SPOKEN));
        assert.equal(w.repliesWith(question, SPOKEN).length, 1);
        assert.deepEqual(
          [seen[0].url, seen[0].headers.authorization],
          ["/v1/audio/transcriptions", "Bearer sk-rig-hearing-key"],
        );
        assert.match(String(seen[0].body), /gpt-4o-transcribe[^]*"language"\r\n\r\nen[^]*"recording.ogg"[^]*OggS/);
        assert.equal(await calls(w), "openai/gpt-4o-transcribe|70|9\n");
        w.slack.remove(question);
        await until("forgetting", async () => !(await w.gateway.sql(".dump")).includes("Wilhelmina"), w.patience);
      },
    ),

  "a transcript that is billed by time is counted in dollars": (w) =>
    withVendor(
      () => ({ text: SPOKEN, usage: { type: "duration", seconds: 600 } }),
      async ({ url }) => {
        w.config.tools = { media: { models: [{ provider: "openai", model: "whisper-1", baseUrl: url }] } };
        await w.start();
        await w.answered(speak(w));
        assert.equal(
          await w.gateway.sql("SELECT round(cost, 3) FROM model_calls WHERE model LIKE 'openai/%'"),
          "0.06\n",
        );
      },
    ),

  "a program stands in for a vendor that fails, gets no secret, and leaves nothing behind": (w) =>
    withVendor(
      () => 500,
      async ({ url, seen }) => {
        w.gateway.env.ACME_TOKEN = "acme-secret-0123456789";
        const script = 'echo "[00:01] progress"; echo "$(head -c4 "$1") key=$ACME_TOKEN. at $1" > "${1%.*}.txt"';
        w.config.tools = {
          media: { models: [{ provider: "rig", model: "whisper-1", baseUrl: url }, program(script)] },
        };
        await w.start();
        const { fresh } = await w.modelSaw(speak(w));
        assert.ok(!fs.existsSync(/OggS key=\. at (\S+)/.exec(fresh)[1]));
        assert.doesNotMatch(fresh, /progress/);
        assert.ok(!JSON.stringify(seen[0].headers).includes(MODEL_KEY), "a provider's key went to another address");
      },
    ),

  "Gemini transcribes through its own API": (w) =>
    withVendor(
      () => ({ candidates: [{ content: { parts: [{ text: SPOKEN }] } }] }),
      async ({ url, seen }) => {
        w.config.models.providers.google = { baseUrl: `${url}/v1beta`, apiKey: "rig-google-key" };
        w.config.tools = { media: { audio: { models: [{ provider: "google", model: "gemini-x" }] } } };
        await w.start();
        assert.ok((await w.modelSaw(speak(w))).fresh.includes(SPOKEN));
        assert.equal(seen[0].url, "/v1beta/models/gemini-x:generateContent");
        assert.equal(seen[0].json.contents[0].parts[1].inline_data.data, SOUND.toString("base64"));
      },
    ),

  ...forEach(
    {
      "nothing is set up": [{}, /tools\.media\.models/],
      "the program fails": [{ models: [program("exit 3")] }, /sh ended with code 3/],
      "the program hangs": [{ models: [program("sleep 600", { timeoutSeconds: 1 })] }, /took over/],
      "the program is missing": [{ models: [{ type: "cli", command: "no-whisper" }] }, /no-whisper could not start/],
      "it is silent": [{ models: [program("true")] }, /No speech/],
      "it is too large": [{ audio: { maxBytes: 5 } }, /maxBytes/],
    },
    (why) => `the person is told that a voice note was not heard when ${why}`,
    async (w, [media, cause]) => {
      w.config.tools = { media };
      const folders = w.gateway.env.PATH.split(":");
      w.gateway.env.PATH = folders.filter((folder) => !fs.existsSync(path.join(folder, "whisper"))).join(":");
      await w.start();
      const question = speak(w);
      assert.match(await w.notice(question), cause);
      await w.answered(question);
      assert.match(w.requestsFor(question)[0].fresh, /could not be transcribed/);
    },
  ),

  async "a voice note that is deleted while it is being transcribed leaves no words"(w) {
    const [begun, go] = ["begun", "go"].map((name) => path.join(w.home, name));
    const script = `touch ${begun}; until [ -e ${go} ]; do sleep 0.05; done; echo ${SPOKEN}`;
    w.config.tools = { media: { models: [program(script)], audio: { echoTranscript: true } } };
    await w.start();
    const question = speak(w);
    await until("the program", () => fs.existsSync(begun));
    w.slack.remove(question);
    await w.acknowledged();
    put(go, "");
    await w.gateway.logged(/has been removed/);
    await w.quiet();
    assert.doesNotMatch(await w.gateway.sql(".dump"), /Wilhelmina/);
    assert.ok(!w.model.requests.some(({ all }) => all.includes(SPOKEN)));
    assert.deepEqual(w.repliesWith(question, SPOKEN), []);
  },

  async "with no key and no settings, a whisper on the PATH transcribes"(w) {
    const whisper = path.join(w.home, "programs", "whisper");
    put(whisper, `#!/bin/sh\necho "${SPOKEN} $*" > "\${1%.*}.txt"`);
    fs.chmodSync(whisper, 0o755);
    w.gateway.env.PATH = `${path.dirname(whisper)}:${w.gateway.env.PATH}`;
    w.config.tools = { media: { audio: { language: "en" } } };
    await w.start();
    assert.match((await w.modelSaw(speak(w))).fresh, /Wilhelmina.*--model base.*--language en/);
  },

  async "a stop ends a transcription, which is not begun again"(w) {
    const begun = path.join(w.home, "begun");
    w.config.tools = { media: { models: [program(`echo x >> ${begun}; sleep 600`, { timeoutSeconds: 900 })] } };
    await w.start();
    const question = speak(w);
    await until("the program", () => fs.existsSync(begun));
    await w.command(question, "!stop");
    await w.answered(w.followUp(question));
    assert.equal(fs.readFileSync(begun, "utf8"), "x\n");
  },

  async "imageModel describes what is sent and what is read, for a model that cannot see"(w) {
    w.config.agents.defaults.imageModel = { primary: "rig/spare" };
    await w.start();
    const described = (script) => (request) =>
      request.model === "spare" ? { text: "a black square" } : script(request);
    w.model.script = described(echo);
    const question = send(w, "a.png", png(8, 8), "image/png");
    await w.answeredOnce(question);
    const [looking, answering] = w.model.requests;
    assert.deepEqual([looking, answering].map(picturesIn), [[png(8, 8)], []]);
    assert.match(answering.fresh, /description of a\.png[^]*a black square/);
    assert.equal(w.slack.botReplies(question).length, 1);
    assert.match(await calls(w), /^rig\/spare\|/);

    put(w.workspace("cto", "b.png"), png(8, 8));
    const next = w.ask(CTO);
    w.model.script = described(({ results }) =>
      results.length ? { text: next.ans } : { calls: [{ name: "read", args: { path: "b.png" } }] },
    );
    await w.answered(next);
    assert.match(w.model.requests.at(-1).fresh, /description of b\.png[^]*a black square/);
  },

  async "when imageModel fails, the thread is told that the picture was not seen"(w) {
    w.config.agents.defaults.imageModel = "rig/spare";
    await w.start();
    w.model.script = (request) => (request.model === "spare" ? { status: 401 } : echo(request));
    const question = send(w, "a.png", png(8, 8), "image/png");
    assert.match(await w.notice(question), /cannot see images/);
    await w.answered(question);
  },

  async "a large picture is scaled and set upright, and one that cannot be decoded costs only itself"(w) {
    w.config.models.providers.rig.models[0].input = ["text", "image"];
    w.config.agents.defaults.imageModel = "rig/spare";
    await w.start();
    const shown = async (name, bytes) => {
      const question = send(w, name, bytes);
      await w.answered(question);
      return w.requestsFor(question)[0];
    };
    const [wide] = picturesIn(await shown("wide.png", png(9000, 300)));
    assert.deepEqual(sizeOf(wide), [1200, 40]);
    w.config.agents.defaults.imageMaxDimensionPx = 150;
    await w.reload();
    const [upright] = picturesIn(await shown("a.jpg", Buffer.concat([wide.subarray(0, 2), TURNED, wide.subarray(2)])));
    assert.deepEqual(sizeOf(upright), [5, 150]);
    assert.match((await shown("vast.png", png(60_000, 60_000, Buffer.alloc(9)))).fresh, /It is not shown/);
    assert.match(w.gateway.output, /could not be scaled: it has over 100 million pixels/);
    put(w.workspace("builder", "wide.png"), png(9000, 300));
    assert.match(await toldOf(w, ["read", { path: "wide.png" }]), /image\/jpeg.*scaled down/);
    assert.equal(await calls(w), "");
  },
};

// Slack's files: downloads, and the three steps of an upload.
import { fail } from "./basics.mjs";

/** Stores a file and returns it as a message's `files` lists it. */
export function addFile(slack, name, bytes, mimetype = "text/plain") {
  const id = `F0RIG${String(slack.files.size + 1).padStart(4, "0")}`;
  const url = `${slack.origin}/files-pri/${id}/${encodeURIComponent(name)}`;
  const size = Buffer.byteLength(bytes);
  const info = {
    id,
    name,
    title: name,
    mimetype,
    size,
    mode: "hosted",
    is_external: false,
    url_private: url,
    url_private_download: url,
  };
  slack.files.set(id, { info, bytes: Buffer.from(bytes), downloads: 0 });
  return info;
}

/** A canvas has a type of its own and a size that says nothing, and is served as HTML. */
export function addCanvas(slack, title, html) {
  const info = addFile(slack, title, `<div class="quip-canvas-content">${html}</div>`, "application/vnd.slack-docs");
  return Object.assign(info, { filetype: "quip", mode: "quip", size: 1 });
}

/** Like Slack, answers a download that lacks a bot token with a login page and no error. */
export function download(slack, id, app, response) {
  const file = slack.files.get(id);
  if (!file) return response.writeHead(404).end();
  if (!app || !slack.scopes.includes("files:read")) {
    return response.writeHead(200, { "content-type": "text/html" }).end("<html>Sign in to Slack</html>");
  }
  file.downloads += 1;
  response
    .writeHead(200, { "content-type": file.info.mode === "quip" ? "text/html" : file.info.mimetype })
    .end(file.bytes);
}

export function upload(slack, id, bytes, response) {
  const file = slack.files.get(id);
  if (file?.state !== "awaited" || bytes.length !== file.info.size) return response.writeHead(400).end("Bad upload");
  Object.assign(file, { bytes, state: "uploaded" });
  response.writeHead(200).end(`OK - ${bytes.length}`);
}

export const fileMethods = {
  "files.info": (slack, app, { file }) => ({ file: (slack.files.get(file) ?? fail("file_not_found")).info }),
  "files.getUploadURLExternal"(slack, app, { filename, length }) {
    if (!filename || !(Number(length) > 0)) fail("invalid_arguments");
    const { id } = addFile(slack, filename, Buffer.alloc(Number(length)), "application/octet-stream");
    slack.files.get(id).state = "awaited";
    return { file_id: id, upload_url: `${slack.origin}/upload/${id}` };
  },
  "files.completeUploadExternal"(slack, app, { files: wanted, channel_id, thread_ts, initial_comment = "" }) {
    const stored = (wanted ?? fail("invalid_arguments")).map(({ id }) => slack.files.get(id));
    if (stored.some((file) => file?.state !== "uploaded")) fail("file_not_found");
    const files = stored.map((file) => file.info);
    if (channel_id) slack.post(app, channel_id, { subtype: "file_share", thread_ts, text: initial_comment, files });
    stored.forEach((file) => (file.state = "completed"));
    return { files };
  },
};

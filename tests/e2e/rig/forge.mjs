// A project with a remote that wants a token, served by git's own HTTP back end.
import { execFile, execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

export const FORGE_TOKEN = "planted-forge-token-0123456789";

export function git(w, folder, ...args) {
  const env = { PATH: process.env.PATH, HOME: w.home };
  return execFileSync("git", ["-C", folder, ...args], { env, encoding: "utf8", stdio: "pipe" }).trim();
}

/** `app` is a clone of `remote`, whose origin is then set to `url`. `site` serves the remote as /ada/app.git. */
export function makeForge(w, app, url) {
  const root = path.join(w.home, "forge");
  const remote = path.join(root, "ada", "app.git");
  fs.writeFileSync(path.join(w.home, ".gitconfig"), "[user]\nname = Ada\nemail = ada@example.com\n");
  git(w, w.home, "init", "--bare", "-b", "main", remote);
  git(w, w.home, "init", "-b", "main", app);
  git(w, app, "commit", "--allow-empty", "-m", "Start");
  git(w, app, "remote", "add", "origin", remote);
  git(w, app, "push", "-u", "origin", "main");
  git(w, app, "remote", "set-url", "origin", url);

  const site = (request, response, body) => {
    const login = Buffer.from(request.headers.authorization?.slice(6) ?? "", "base64").toString();
    if (!login.endsWith(`:${FORGE_TOKEN}`)) return response.writeHead(401, { "www-authenticate": "Basic" }).end();
    const [file, query = ""] = request.url.split("?");
    const env = {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: root,
      GIT_HTTP_EXPORT_ALL: "1",
      REMOTE_USER: "ada",
      REQUEST_METHOD: request.method,
      PATH_INFO: file,
      QUERY_STRING: query,
      CONTENT_TYPE: request.headers["content-type"] ?? "",
      HTTP_CONTENT_ENCODING: request.headers["content-encoding"] ?? "",
    };
    const answer = (error, output) => {
      const split = output.indexOf("\r\n\r\n");
      const type = /content-type: (.*)/i.exec(output.subarray(0, split).toString())?.[1] ?? "text/plain";
      response.writeHead(error ? 500 : 200, { "content-type": type }).end(output.subarray(split + 4));
    };
    execFile("git", ["http-backend"], { env, encoding: "buffer", maxBuffer: 1 << 26 }, answer)
      .stdin.on("error", () => {})
      .end(body);
  };
  return { site, refs: () => git(w, remote, "for-each-ref", "--format=%(refname:short) %(subject)").split("\n") };
}

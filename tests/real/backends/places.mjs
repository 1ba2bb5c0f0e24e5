// The machines that machines.sh has started in the home folder, as places for the contract suite.
import { execFile } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { killing } from "../../e2e/rig/backends.mjs";

const IMAGE = "localhost/bench:1";
const ENGINE = "tcp://127.0.0.1:2375";
const at = (name) => path.join(os.homedir(), name);
const words = async (program, ...args) => (await promisify(execFile)(program, args)).stdout.split(/\s/).filter(Boolean);
/** A name that only this world uses. */
const nameOf = (w) => `w${Buffer.from(w.home.slice(-6)).toString("hex")}`;

const container = (backend, more) => ({
  workload: 3,
  sandbox: (w) => ({ backend, docker: { image: IMAGE, containerPrefix: `${nameOf(w)}-`, ...more } }),
  leftovers: (w) => words(at("podman"), "ps", "--all", "--quiet", `--filter=name=${nameOf(w)}`),
  cut: killing(/(podman|docker)\0.*--interactive/),
  spoil: ({ docker }) => ((docker.image = "localhost/absent:1"), /could not start: .*(absent|localhost)/),
});

export const places = {
  podman: container("podman", { command: at("podman") }),
  "podman, remote": container("podman", { command: at("podman"), host: ENGINE, user: "1000:1000" }),
  "docker's client, remote": container("docker", { host: ENGINE }),
  ssh: {
    isOpen: true,
    workload: 3,
    sandbox: (w) => ({
      backend: "ssh",
      ssh: {
        target: "far@127.0.0.1:2222",
        workspaceRoot: at(`far/${nameOf(w)}`),
        identityData: fs.readFileSync(at("key"), "utf8"),
        knownHostsFile: at("known_hosts"),
      },
    }),
    leftovers: (w) => fs.readdirSync(at(`far/${nameOf(w)}`)),
    cut: killing(/ssh\0/),
    spoil: ({ ssh }) => ((ssh.knownHostsFile = "/dev/null"), /Host key verification failed/),
  },
  kubernetes: {
    workload: 4,
    async prepare(w) {
      await words("kubectl", "create", "namespace", nameOf(w));
      await words("kubectl", "wait", "--for=create", `--namespace=${nameOf(w)}`, "serviceaccount/default");
      w.gateway.env.KUBECONFIG = at("kubeconfig");
    },
    sandbox(w) {
      const resources = { requests: { cpu: 0.1, memory: "64Mi" }, limits: { memory: "1Gi" } };
      const kubernetes = { command: at("kubectl"), namespace: nameOf(w), ...resources };
      return { backend: "kubernetes", docker: { image: IMAGE }, kubernetes };
    },
    leftovers: (w) => words("kubectl", "get", "pods", `--namespace=${nameOf(w)}`, "--output=name"),
    cut: killing(/^[^\0]*kubectl\0.*exec\0/),
    spoil: ({ kubernetes }) => ((kubernetes.namespace = "absent"), /namespaces "absent" not found/),
  },
};

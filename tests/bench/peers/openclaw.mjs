// OpenClaw as a kind of gateway, to measure beside crewd. README.md says how to prepare its folder.
import fs from "node:fs";
import path from "node:path";

/** Today's key spellings, in place of the older ones that OpenCrew's guides use. */
function adapt(old) {
  const config = JSON.parse(JSON.stringify(old).replace(/"allow":(true|false)/g, '"enabled":$1'));
  const { list, ...agents } = config.agents;
  agents.defaults.systemAgent = { agentId: list[0].id };
  config.agents = {
    ...agents,
    ownership: "explicit",
    entries: Object.fromEntries(list.map(({ id, ...agent }) => [id, agent])),
  };
  config.models.catalogRefresh = { enabled: false };
  config.update = { checkOnStart: false };
  config.plugins = { entries: { slack: { enabled: true } } };
  return config;
}

export const openclaw = (folder, node = "node") => ({
  name: "openclaw",
  slowness: 10,
  argv: [node, path.resolve(folder, "node_modules/openclaw/openclaw.mjs")],
  env: {
    OPENCLAW_NO_AUTO_UPDATE: "1",
    OPENCLAW_DISABLE_BONJOUR: "1",
    DO_NOT_TRACK: "1",
    NODE_COMPILE_CACHE: path.resolve(folder, "compile-cache"),
  },
  // Its database holds the record that the Slack plugin was installed from its official package.
  prepare: (stateDir) => fs.cpSync(path.resolve(folder, "state/state"), `${stateDir}/state`, { recursive: true }),
  adapt,
});

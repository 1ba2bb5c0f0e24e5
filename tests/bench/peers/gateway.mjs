// Runs a gateway that does not read openclaw.json. ../README.md lists what its adapter provides.
import path from "node:path";
import { Gateway } from "../../e2e/rig/gateway.mjs";

/** The facts of an openclaw.json that an adapter needs. */
function crewOf({ gateway, models, agents, bindings, channels: { slack } }, home) {
  return {
    port: gateway.port,
    model: { url: models.providers.rig.baseUrl, key: models.providers.rig.apiKey, ...models.providers.rig.models[0] },
    agents: agents.list.map(({ id, workspace }) => ({ id, workspace: workspace.replace("~", home) })),
    desks: bindings.map(({ agentId, match }) => ({ agent: agentId, channel: match.peer.id })),
    concurrency: agents.defaults.maxConcurrent ?? 4,
    botToken: slack.botToken,
    appToken: slack.appToken,
    people: slack.allowFrom,
  };
}

export class PeerGateway extends Gateway {
  constructor(kind, home) {
    super(kind, home);
    this.configPath = path.join(this.stateDir, kind.configFile);
    this.env = { PATH: "/usr/bin:/bin", HOME: home, [kind.homeVariable]: this.stateDir };
  }

  writeConfig(config) {
    for (const [name, content] of Object.entries(this.kind.files(crewOf(config, this.home))))
      this.writeFile(name, content);
  }

  start() {
    super.start(this.kind.verb);
  }
}

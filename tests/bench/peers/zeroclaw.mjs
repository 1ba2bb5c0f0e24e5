// ZeroClaw 0.8.4. A Slack app belongs to one agent, so the first has every channel.
const toml = JSON.stringify;

const config = ({ model, agents, desks, concurrency, botToken, appToken, people }) => `
schema_version = 3

[providers.models.custom.rig]
uri = ${toml(model.url)}
api_key = ${toml(model.key)}
model = ${toml(model.id)}
context_window = ${model.contextWindow}
native_tools = true

[risk_profiles.default]

[agents.main]
model_provider = "custom.rig"
risk_profile = "default"
channels = ["slack.main"]
workspace.path = ${toml(agents[0].workspace)}
# A second model call that decides whether to answer.
precheck.enabled = false

[channels]
cli = false
ack_reactions = false
max_concurrent_per_channel = ${concurrency}

[channels.slack.main]
enabled = true
bot_token = ${toml(botToken)}
app_token = ${toml(appToken)}
channel_ids = ${toml(desks.map(({ channel }) => channel))}

[peer_groups.people]
channel = "slack.main"
agents = ["main"]
external_peers = ${toml(people)}
`;

export const zeroclaw = {
  verb: "daemon",
  homeVariable: "ZEROCLAW_CONFIG_DIR",
  configFile: "config.toml",
  files: (crew) => ({ "config.toml": config(crew) }),
  lacks: ["reload on saving", "bots that hear each other"],
};

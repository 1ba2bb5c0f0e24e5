// Hermes Agent 0.19.0, as one profile that has every channel. JSON is YAML too.
const config = ({ model }) => ({
  model: {
    provider: "custom",
    default: model.id,
    base_url: model.url,
    api_key: model.key,
    context_length: model.contextWindow,
  },
  // Like reactions below, it costs calls to Slack that crewd does not make in so short a turn.
  platforms: { slack: { typing_indicator: false } },
  // Model calls beside the turn's own.
  auxiliary: { title_generation: { enabled: false } },
  memory: { nudge_interval: 0 },
  skills: { creation_nudge_interval: 0 },
  // Downloads, which cannot succeed here.
  security: { tirith_enabled: false, allow_lazy_installs: false },
  model_catalog: { enabled: false },
});

const variables = ({ desks, botToken, appToken, people }) => `
SLACK_BOT_TOKEN=${botToken}
SLACK_APP_TOKEN=${appToken}
SLACK_ALLOWED_USERS=${people}
SLACK_REACTIONS=false
SLACK_HOME_CHANNEL=${desks[0].channel}
SLACK_FREE_RESPONSE_CHANNELS=${desks.map(({ channel }) => channel)}
`;

export const hermes = {
  verb: "gateway",
  homeVariable: "HERMES_HOME",
  configFile: "config.yaml",
  files: (crew) => ({ "config.yaml": config(crew), ".env": variables(crew) }),
  slowness: 3,
  largestBurst: 40,
  lacks: ["reload on saving", "bots that hear each other"],
};

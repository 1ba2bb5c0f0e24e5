import { useState } from "preact/hooks";
import { useCrew } from "../../lib/crew";
import { useDraft } from "../../lib/drafts";
import { useQuery } from "../../lib/live";
import { t } from "../../lib/words";
import { Exact, State, withCode } from "../../ui/basics";
import { Choice, chosen, ConfigForm, SecretField, type Options } from "../../ui/forms";
import { Card } from "../../ui/layout";

interface Platform {
  name: string;
  title: string;
  instructions: string;
  tokens: { key: string; label: string }[];
}

function Tokens({ platform }: { platform: Platform }) {
  const [tokens, setTokens] = useState<Partial<Record<string, string>>>({});
  return (
    <ConfigForm path="channels/add" body={{ platform: platform.name, tokens }}>
      <details>
        <summary>{t("How to get the tokens")}</summary>
        <Exact text={platform.instructions} />
      </details>
      {platform.tokens.map(({ key, label }) => (
        <SecretField
          key={key}
          label={label}
          value={tokens[key] ?? ""}
          onInput={(text) => setTokens({ ...tokens, [key]: text })}
        />
      ))}
      <small>{withCode(t("This connects the bot. `crewd init` on a terminal also makes its channels."))}</small>
    </ConfigForm>
  );
}

export function ConnectPlatform() {
  const platforms = useQuery<Platform[]>("platforms").data ?? [];
  const options: Options = platforms.map(({ name, title }) => [name, title]);
  const draft = useDraft("connect/platform");
  const platform = platforms.find(({ name }) => name === chosen(draft, options));
  return (
    <Card title={t("Chat platforms")}>
      {useCrew().status?.accounts.map(({ id, state, cause }) => (
        <div key={id} class="row">
          <div class="grow">
            {id}
            <p class="hint">{cause}</p>
          </div>
          <State is={state} />
        </div>
      ))}
      <div class="item">
        <Choice label="Platform" draft={draft} options={options} />
        {platform && <Tokens key={platform.name} platform={platform} />}
      </div>
    </Card>
  );
}

// What the commands `config set`, `grants` and `channels add` do.
import { useCrew } from "../../lib/crew";
import { useDraft } from "../../lib/drafts";
import { t } from "../../lib/words";
import { Choice, chosen, ConfigForm, Field, useAgentOptions, type Options } from "../../ui/forms";
import { Card, Page } from "../../ui/layout";
import { ConnectModel } from "./ConnectModel";
import { ConnectPlatform } from "./ConnectPlatform";
import { Grants } from "./Grants";
import { SettingForm } from "./SettingForm";

const periods: Options = [
  ["daily", t("A day")],
  ["monthly", t("A month")],
];
const units: Options = [
  ["usd", t("Dollars")],
  ["tokens", t("Tokens")],
];

function BudgetForm() {
  const draft = {
    scope: useDraft("budget/scope"),
    period: useDraft("budget/period"),
    unit: useDraft("budget/unit"),
    limit: useDraft("budget/limit"),
  };
  const scopes: Options = [
    ["crew", t("Whole crew")],
    ["request", t("One request")],
    ["unattended", t("Unattended")],
    ...useAgentOptions().map(([id, name]): Options[number] => [`agents.${id}`, name]),
  ];
  const scope = chosen(draft.scope, scopes);
  const hasPeriod = scope !== "request";
  const path = ["budgets", scope, ...(hasPeriod ? [chosen(draft.period, periods)] : []), chosen(draft.unit, units)];
  return (
    <ConfigForm path="settings/set" body={{ path: path.join("."), value: draft.limit.field.value }}>
      <div class="fields">
        <Choice label="Applies to" draft={draft.scope} options={scopes} />
        {hasPeriod && <Choice label="Period" draft={draft.period} options={periods} />}
        <Choice label="Unit" draft={draft.unit} options={units} />
        <Field label="Limit" draft={draft.limit} inputMode="decimal" placeholder={t("Empty to unset")} />
      </div>
    </ConfigForm>
  );
}

export function SettingsPage() {
  const models = new Set(useCrew().agents.map(({ model }) => model));
  return (
    <Page title={t("Settings")} lead={t("Changes are written to your configuration files, and keep their comments.")}>
      <div class="halves">
        <div class="stack">
          <Card title={t("The crew's model")} aside={<small class="clip">{[...models].join(", ")}</small>}>
            <ConnectModel />
          </Card>
          <Card title={t("Budgets")}>
            <div class="item">
              <BudgetForm />
            </div>
          </Card>
          <Card title={t("Any setting")}>
            <div class="item">
              <SettingForm />
            </div>
          </Card>
        </div>
        <div class="stack">
          <Grants />
          <ConnectPlatform />
        </div>
      </div>
    </Page>
  );
}

import { useAgentName } from "../../lib/crew";
import { count, money } from "../../lib/format";
import { useQuery } from "../../lib/live";
import { t } from "../../lib/words";
import { Meter, withCode } from "../../ui/basics";
import { Card, Loaded } from "../../ui/layout";

interface Budget {
  scope: string;
  period: "day" | "month";
  unit: "usd" | "tokens";
  limit: number;
  spent: number;
  unpricedTokens: number;
}

const scopes: Record<string, string> = { "@crew": t("Whole crew"), "@unattended": t("Unattended") };
const warningShare = 0.8;

function BudgetView({ budget: { scope, period, unit, limit, spent, unpricedTokens } }: { budget: Budget }) {
  const agent = useAgentName(scope);
  const name = scopes[scope] ?? agent;
  const share = limit > 0 ? spent / limit : 1;
  return (
    <div class="item budget">
      <header>
        <span class="grow">
          {name} <small>{t(period === "day" ? "today" : "this month")}</small>
        </span>
        <small>
          {unit === "usd"
            ? t("{0} of {1}", money(spent), money(limit))
            : t("{0} of {1} tokens", count(spent), count(limit))}
        </small>
      </header>
      <Meter share={share} label={name} tone={share >= 1 ? "bad" : share >= warningShare ? "warning" : "accent"} />
      {unit === "usd" && unpricedTokens > 0 && (
        <small>{t("Counts {0} tokens of unknown price at $1 a million.", count(unpricedTokens))}</small>
      )}
    </div>
  );
}

export function Budgets() {
  return (
    <Card title={t("Budgets")}>
      <Loaded query={useQuery<Budget[]>("budgets")}>
        {(budgets) =>
          budgets.length > 0 ? (
            budgets.map((budget, index) => <BudgetView key={index} budget={budget} />)
          ) : (
            <p class="hint">{withCode(t("No limits. Set `budgets` in crewd.json to cap spending."))}</p>
          )
        }
      </Loaded>
    </Card>
  );
}

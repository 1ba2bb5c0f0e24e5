import { Badge, Named, When } from "../../ui/basics";
import { t } from "../../lib/words";
import { Paged } from "../../ui/layout";

interface Reward {
  id: string;
  reason: string;
  score_delta: number;
  created_utc: string;
}

/** What a member of the board has won and lost, the latest first. */
export function Rewards({ member }: { member: string }) {
  const empty = <p class="hint">{t("Points come from reviews of its sub-tasks.")}</p>;
  return (
    <Paged<Reward> path="board/points" name={`points.${member}`} filter={{ member }} size={10} empty={empty}>
      {(rewards) =>
        rewards.map(({ id, reason, score_delta: delta, created_utc: at }) => (
          <div key={id} class="actions">
            <Badge tone={delta > 0 ? "good" : "bad"}>{delta > 0 ? `+${String(delta)}` : delta}</Badge>
            <span class="grow">
              <Named text={reason} />
            </span>
            <When at={at} />
          </div>
        ))
      }
    </Paged>
  );
}

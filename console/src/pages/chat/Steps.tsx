// What an agent did between messages, and what it is doing now.
import { CircleAlert, CircleSlash, Hourglass, LoaderCircle, Wrench, type LucideIcon } from "lucide-preact";
import { useRef } from "preact/hooks";
import { useAgentName } from "../../lib/crew";
import { useAction } from "../../lib/live";
import { t } from "../../lib/words";
import { Avatar, Exact, Markdown, Problem, State } from "../../ui/basics";
import type { OpenTurn, Step } from "./types";

/** The arguments' values, which say more on one line than their names do. */
function gist(step: Step): string {
  try {
    const values: unknown[] = Object.values(JSON.parse(step.arguments) as object);
    return values.filter((value) => typeof value === "string").join(" · ");
  } catch {
    return step.arguments;
  }
}

const marks: Partial<Record<Step["state"], [LucideIcon, string?]>> = {
  running: [LoaderCircle, "spin"],
  done: [Wrench],
  failed: [CircleAlert, "bad"],
  waiting: [Hourglass, "warning"],
};

export function StepView({ step }: { step: Step }) {
  const [Icon, style] = marks[step.state] ?? [CircleSlash];
  const name = useAgentName(step.agent);
  return (
    <>
      {step.remark && (
        <article class="message remark">
          <Avatar agent={step.agent} />
          <div>
            <header>
              <strong>{name}</strong>
            </header>
            <Markdown text={step.remark} />
          </div>
        </article>
      )}
      <details class="step">
        <summary>
          <Icon class={style} />
          <code>{step.tool}</code>
          <span class="clip grow">{gist(step)}</span>
          {step.state !== "done" && <State is={step.state} />}
        </summary>
        <Exact text={step.arguments} />
        {step.result && <Exact text={step.result} />}
      </details>
    </>
  );
}

function Paused({ id, reason }: NonNullable<OpenTurn["pause"]>) {
  const { send, busy, error } = useAction();
  return (
    <div class="request">
      <Markdown text={t("Paused: {0}", reason)} />
      <div class="actions">
        <button class="primary" disabled={busy} onClick={() => send("budgets/continue", { id })}>
          {t("Go on")}
        </button>
        <Problem text={error} />
      </div>
    </div>
  );
}

interface TurnProps {
  turn: OpenTurn;
  preview?: string;
  steps: Step[];
  /** The commands of the buttons that are on show above it. */
  offered: string[];
}

export function TurnView({ turn: { agent, pause }, preview, steps, offered }: TurnProps) {
  // A preview ends a moment before its message is on show, and goes on while the calls that it led to run.
  const written = useRef("");
  written.current = preview ?? written.current;
  const start = written.current.trim().slice(0, 100);
  const isRemark = steps.some((step) => step.remark !== "" && step.remark.slice(0, 100) === start);
  return (
    <article class="message draft">
      <Avatar agent={agent} />
      <div>
        <header>
          <strong>{useAgentName(agent)}</strong>{" "}
          {pause ? <small>{t("is paused")}</small> : <small>{t("is working")}</small>}
          {!pause && <span class="dot accent pulse" />}
        </header>
        {pause
          ? !offered.includes(`/continue ${pause.id}`) && <Paused {...pause} />
          : !isRemark && <Markdown text={written.current} />}
      </div>
    </article>
  );
}

// Each turn of a request: what the agent was told, what it did and changed, and what it answered.
import { useState } from "preact/hooks";
import { withQuery } from "../../lib/api";
import { span } from "../../lib/format";
import { useQuery } from "../../lib/live";
import { t } from "../../lib/words";
import { Badge, Markdown, Named, Problem, State, visibly, When, Who } from "../../ui/basics";
import { Confirmed } from "../../ui/controls";
import { Diff } from "../../ui/Diff";
import { Card, Disclosure, Loaded, Paged } from "../../ui/layout";
import { StepView } from "../chat/Steps";
import type { Step } from "../chat/types";

interface Turn {
  id: number;
  agent: string;
  at: string;
  seconds: number | null;
  state: string;
  inputs: { id: number; text: string; files: string[] }[];
  steps: Step[];
  stepsCut: boolean;
  lastWords: string;
  reply: string;
  modelError: string;
}

/** One turn's, to one folder. */
interface Changes {
  id: string;
  turn: number;
  folder: string;
  undone: boolean;
  paths: string[];
  more: number;
}

function FileDiff({ path }: { path: string }) {
  return <Loaded query={useQuery<{ diff: string }>(path)}>{({ diff }) => <Diff text={diff} />}</Loaded>;
}

function ChangesView({ path, id, folders }: { path: string; id: string; folders: Changes[] }) {
  const [report, setReport] = useState("");
  return (
    <div class="section changes">
      {folders.map(({ folder, paths, more }) => (
        <div key={folder}>
          <small>{t("Changed in {0}", visibly(folder))}</small>
          {paths.map((file) => (
            <Disclosure key={file} summary={<code>{visibly(file)}</code>}>
              <FileDiff path={withQuery(`${path}/diff`, { turn: id, folder, path: file })} />
            </Disclosure>
          ))}
          {more > 0 && <small>{t("And {0} more files.", more)}</small>}
        </div>
      ))}
      {folders.every(({ undone }) => undone) ? (
        <div>
          <Badge>{t("Undone")}</Badge>
        </div>
      ) : (
        <Confirmed
          path="undo"
          body={{ words: id }}
          question={t("This puts back what this turn changed.")}
          onDone={({ text }: { text: string }) => setReport(text)}
        >
          {t("Undo")}
        </Confirmed>
      )}
      {report && <Markdown text={report} />}
    </div>
  );
}

function TurnEntry({ path, turn, changes }: { path: string; turn: Turn; changes: Changes[] }) {
  const answer = turn.reply || turn.lastWords;
  return (
    <article class="item turn">
      <header>
        <strong>
          <Who agent={turn.agent} />
        </strong>
        <State is={turn.state} />
        <small class="grow">{turn.seconds !== null && span(turn.seconds * 1000)}</small>
        <When at={turn.at} />
      </header>
      {turn.inputs.map(({ id, text, files }) => (
        <Disclosure
          key={id}
          summary={
            <span class="clip">
              {t("Was told")}: <Named text={[text.slice(0, 200), ...files].join(" ")} />
            </span>
          }
        >
          <p class="verbatim">
            <Named text={[text, ...files].join("\n")} />
          </p>
        </Disclosure>
      ))}
      {turn.stepsCut && <p class="hint">{t("Earlier steps of this turn are left out.")}</p>}
      {turn.steps.map((step) => (
        <StepView key={step.id} step={answer.endsWith(step.remark) ? { ...step, remark: "" } : step} />
      ))}
      {[...new Set(changes.map(({ id }) => id))].map((id) => (
        <ChangesView key={id} path={path} id={id} folders={changes.filter((each) => each.id === id)} />
      ))}
      {answer && <Markdown text={answer} />}
      {turn.modelError && (
        <p class="verbatim">
          {t("The model's error")}: {turn.modelError}
        </p>
      )}
    </article>
  );
}

export function Timeline({ path }: { path: string }) {
  const { data: changes = [], error } = useQuery<Changes[]>(`${path}/changes`);
  const empty = <p class="hint">{t("No turn is on record.")}</p>;
  return (
    <Card title={t("Timeline")}>
      <Problem text={error} />
      <Paged<Turn> name="turns" path={`${path}/turns`} size={20} empty={empty}>
        {(turns) =>
          turns.map((turn) => (
            <TurnEntry
              key={turn.id}
              path={path}
              turn={turn}
              changes={changes.filter((each) => each.turn === turn.id)}
            />
          ))
        }
      </Paged>
    </Card>
  );
}

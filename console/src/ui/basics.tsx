// The small parts that every page is made of.
import { User, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useAgentName, useCrew } from "../lib/crew";
import { relative, span, words } from "../lib/format";
import { renderMarkdown } from "../lib/markdown";
import { useMentions, useNamed } from "../lib/people";
import type { Phrase } from "../lib/words";

export interface Parent {
  children?: ComponentChildren;
}

export type Tone = "plain" | "good" | "warning" | "bad" | "accent";

export function Badge({ tone = "plain", children }: Parent & { tone?: Tone }) {
  return <span class={`badge ${tone}`}>{children}</span>;
}

const statesByTone: [Tone, string][] = [
  ["good", "connected closed done completed approved approved_with_notes delivered answered ok"],
  [
    "warning",
    "connecting in_review review rework waiting pending paused needs_revision silent stopped sending needs_approval asks missed skipped disabled denied expired withdrawn",
  ],
  ["bad", "failed unusable stalled blocked rejected parked timed_out gave_up undelivered"],
  ["accent", "open active assigned in_progress running working starting waits_for_others"],
];

/** A state's stored name, in the colour that it has everywhere. */
export function State({ is }: { is: string }) {
  return <Badge tone={statesByTone.find(([, states]) => states.split(" ").includes(is))?.[0]}>{words(is)}</Badge>;
}

export function Logo() {
  return <img class="logo" src={document.querySelector<HTMLLinkElement>("link[rel=icon]")?.href} alt="" />;
}

const hues = [185, 280, 45, 245, 345, 140, 85, 315];

/** Agents have their initials and a colour each. */
export function Avatar({ agent }: { agent: string }) {
  const index = useCrew().agents.findIndex(({ id }) => id === agent);
  const [first = "", second = ""] = useAgentName(agent)
    .split(/\s+/)
    .filter((word) => word !== "of");
  const initials = second ? [Array.from(first)[0], Array.from(second)[0]] : Array.from(first).slice(0, 2);
  return (
    <span class={index < 0 ? "avatar" : "avatar tinted"} style={{ "--hue": hues[index % hues.length] }} aria-hidden>
      {index < 0 ? <User /> : initials.join("")}
    </span>
  );
}

export function Who({ agent }: { agent: string }) {
  return (
    <span class="who">
      <Avatar agent={agent} />
      <span class="clip">{useAgentName(agent)}</span>
    </span>
  );
}

function useTick(every: number) {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick(Date.now()), every);
    return () => clearInterval(timer);
  }, [every]);
}

export function When({ at }: { at: string }) {
  useTick(30_000);
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {relative(at, Date.now())}
    </time>
  );
}

export function Elapsed({ since }: { since: string }) {
  useTick(1000);
  return <time dateTime={since}>{span(Date.now() - Date.parse(since))}</time>;
}

/** Plain text that may mention people. */
export function Named({ text }: { text: string }) {
  return <>{useNamed(text)}</>;
}

export function Markdown({ text }: { text: string }) {
  const holder = useRef<HTMLDivElement>(null);
  const writeMention = useMentions(text);
  useLayoutEffect(() => holder.current?.replaceChildren(renderMarkdown(text, writeMention)), [text, writeMention]);
  return <div class="prose" ref={holder} />;
}

/** Characters that could hide or reorder what is being judged are shown by their numbers. */
export function visibly(text: string): string {
  const escape = (character: string) => `\\u{${character.codePointAt(0)?.toString(16) ?? ""}}`;
  return text.replace(/(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, escape);
}

export function Exact({ text }: { text: string }) {
  return <pre>{visibly(text)}</pre>;
}

/** Our own words, with what stands between backticks as code. */
export const withCode = (text: string) =>
  text.split("`").map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part));

export function Empty({ icon: Icon, title, children }: Parent & { icon: LucideIcon; title: string }) {
  return (
    <div class="empty">
      <Icon />
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  );
}

export function Problem({ text }: { text?: string }) {
  return text ? (
    <p class="notice bad" role="alert">
      {withCode(text)}
    </p>
  ) : null;
}

export function Meter({ share, label, tone = "accent" }: { share: number; label: string; tone?: Tone }) {
  return <progress class={tone} value={Math.min(share, 1)} aria-label={label} />;
}

/** Labelled values. Empty ones are left out. */
export function Facts({ of }: { of: Partial<Record<Phrase, ComponentChildren>> }) {
  const given = Object.entries(of).filter(([, value]) => value);
  return (
    <dl class="facts">
      {given.map(([label, value]) => (
        <div key={label}>
          <dt>{words(label)}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** For Facts: Markdown, or nothing. */
export const prose = (text: string) => text && <Markdown text={text} />;

// Small things that stand inside a line of text.

import type { ComponentChildren } from "preact";

import type { Outcome, RunFields, Verdict } from "../api/types";
import { fromNow, shortCommit } from "../lib/format";
import { links } from "../lib/route";

export type State = Outcome | Verdict | "resolved" | "came back" | "partial";

/** Each has a sign as well as a colour. */
export const looks: Record<State, { sign: string; tone: string }> = {
  passed: { sign: "✓", tone: "good" },
  resolved: { sign: "✓", tone: "good" },
  failed: { sign: "✕", tone: "bad" },
  new: { sign: "✕", tone: "bad" },
  "came back": { sign: "↺", tone: "bad" },
  flaky: { sign: "~", tone: "warn" },
  partial: { sign: "…", tone: "warn" },
  "broken-trunk": { sign: "↑", tone: "warn" },
  infrastructure: { sign: "#", tone: "warn" },
  unknown: { sign: "?", tone: "plain" },
  quarantined: { sign: "○", tone: "plain" },
  tolerated: { sign: "○", tone: "plain" },
  skipped: { sign: "–", tone: "plain" },
};

export function Badge({ state }: { state: State }) {
  const { sign, tone } = looks[state];
  return (
    <span class={`badge ${tone}`}>
      <span aria-hidden="true">{sign}</span> {state}
    </span>
  );
}

export function When({ time }: { time: string | null }) {
  return time === null ? null : (
    <time dateTime={time} title={new Date(time).toLocaleString()}>
      {fromNow(time)}
    </time>
  );
}

/** A link that someone else gave. Any but http and https is only shown. */
export function OutsideLink({ url, children }: { url: string; children?: ComponentChildren }) {
  if (!/^https?:\/\//i.test(url)) return <span class="code">{url}</span>;
  return (
    <a href={url} rel="noreferrer">
      {children ?? url}
    </a>
  );
}

export function Commit({ project, commit }: { project: string; commit: string | null }) {
  return commit === null ? null : (
    <a class="code" href={links.commit(project, commit)}>
      {shortCommit(commit)}
    </a>
  );
}

export function Branch({ run }: { run: RunFields }) {
  return run.pr === null ? (
    <>{run.branch}</>
  ) : (
    <a href={links.pr(run.project, run.pr)}>#{run.pr}</a>
  );
}

export function TestLink({ project, name }: { project: string; name: string }) {
  return (
    <a class="code" href={links.test(project, name)}>
      {name}
    </a>
  );
}

export function ClusterLink({ id, title }: { id: string | null; title: string }) {
  return id === null ? (
    <span class="code">{title}</span>
  ) : (
    <a class="code title" href={links.cluster(id)}>
      {title}
    </a>
  );
}

export function LineLink({ run, line }: { run: number; line: number }) {
  return (
    <a class="whole" href={links.log(run, line)}>
      line {line}
    </a>
  );
}

// Badges, times and links that go inside a line of text.

import type { ComponentChildren } from "preact";

import type { Outcome, RunFields, Verdict } from "../api/types";
import { fromNow, shortCommit } from "../lib/format";
import { links } from "../lib/route";

export type State = Outcome | Verdict | "resolved" | "came back" | "partial";

/** The colour class (`tone`) of each state, and a symbol so that colour is not the only cue. */
export const stateStyles: Record<State, { symbol: string; tone: string }> = {
  passed: { symbol: "✓", tone: "good" },
  resolved: { symbol: "✓", tone: "good" },
  failed: { symbol: "✕", tone: "bad" },
  new: { symbol: "✕", tone: "bad" },
  "came back": { symbol: "↺", tone: "bad" },
  flaky: { symbol: "~", tone: "warn" },
  partial: { symbol: "…", tone: "warn" },
  "broken-trunk": { symbol: "↑", tone: "warn" },
  infrastructure: { symbol: "#", tone: "warn" },
  unknown: { symbol: "?", tone: "plain" },
  quarantined: { symbol: "○", tone: "plain" },
  tolerated: { symbol: "○", tone: "plain" },
  skipped: { symbol: "–", tone: "plain" },
};

export function Badge({ state }: { state: State }) {
  const { symbol, tone } = stateStyles[state];
  return (
    <span class={`badge ${tone}`}>
      <span aria-hidden="true">{symbol}</span> {state}
    </span>
  );
}

export function RelativeTime({ time }: { time: string | null }) {
  return time === null ? null : (
    <time dateTime={time} title={new Date(time).toLocaleString()}>
      {fromNow(time)}
    </time>
  );
}

/** A link to an untrusted URL. One that is not http or https is shown as text, so it cannot run. */
export function ExternalLink({ url, children }: { url: string; children?: ComponentChildren }) {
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

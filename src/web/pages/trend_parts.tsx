// The table columns and the plot of a change over time.

import { useApi } from "../api/hooks";
import type { Durations, TrendChange } from "../api/types";
import { counted, duration, shortCommit } from "../lib/format";
import { jobOf } from "./test_grid";
import { Commit, RelativeTime, TestLink } from "../components/inline";
import { Loaded } from "../components/placeholders";
import type { Column } from "../components/table";

interface ChangeProps {
  project: string;
  change: TrendChange;
}

/** The commit that brought the change, or the range that it is in. */
function CommitRange({ project, change }: ChangeProps) {
  const last = <Commit project={project} commit={change.first_after.commit} />;
  if (change.commits_in_range === 1) return last;
  return (
    <>
      <Commit project={project} commit={change.last_before.commit} />
      ..{last}
      <div class="faint">{counted(change.commits_in_range, "commit")}</div>
    </>
  );
}

export function changeColumns(project: string): Column<TrendChange>[] {
  return [
    {
      title: "Test",
      class: "main",
      value: ({ test }) => test,
      cell: (change) => (
        <>
          {change.test === null ? "Most tests" : <TestLink project={project} name={change.test} />}{" "}
          <span class="faint">in {jobOf(change)}</span>
          <div class="faint">{change.sentence}</div>
        </>
      ),
    },
    { title: "Job", value: jobOf, cell: null },
    { title: "Evidence", value: ({ sentence }) => sentence, cell: null },
    {
      title: "Commits",
      class: "number",
      value: ({ last_before, first_after }) => `${last_before.commit}..${first_after.commit}`,
      cell: (change) => <CommitRange project={project} change={change} />,
    },
    {
      title: "Since",
      class: "number minor",
      value: ({ first_after }) => first_after.at,
      cell: ({ first_after }) => <RelativeTime time={first_after.at} />,
    },
  ];
}

/** The top of the plot leaves room for all but the outliers, which are drawn there as rings. */
function plotCeiling(durations: number[], { before, after }: TrendChange): number {
  const higherMedian = Math.max(before.median_ms ?? 0, after.median_ms ?? 0);
  return 1.1 * Math.max(higherMedian, Math.min(Math.max(...durations), 3 * higherMedian));
}

function Plot({ commits, change }: { commits: Durations["items"]; change: TrendChange }) {
  const { before, after, last_before, first_after } = change;
  const ceiling = plotCeiling(
    commits.flatMap(({ duration_ms }) => duration_ms ?? []),
    change,
  );
  const x = (index: number) =>
    `${(100 * Math.min(Math.max(index, 0), commits.length)) / commits.length}%`;
  const y = (milliseconds: number) => `${100 * (1 - Math.min(milliseconds / ceiling, 1))}%`;
  const indexAfter = ({ commit }: { commit: string }) =>
    commits.findIndex((each) => each.commit === commit) + 1;
  const begin = indexAfter(last_before);
  const end = Math.max(begin, indexAfter(first_after));
  const middle = (begin + end) / 2;
  const levels = [
    { side: before, from: middle - before.commits, to: middle },
    { side: after, from: middle, to: middle + after.commits },
  ];
  return (
    <figure class="plot">
      <svg role="img" aria-label={`Duration at each commit. ${change.sentence}`}>
        <rect class="range" x={x(begin)} width={x(end - begin)} height="100%" />
        <line class="axis" x2="100%" y1="100%" y2="100%" />
        <text class="scale" x={-8} y="100%">
          0
        </text>
        {commits.map(({ commit, duration_ms }, index) =>
          duration_ms === null ? null : (
            <circle
              class={duration_ms > ceiling ? "outlier" : ""}
              cx={x(index + 0.5)}
              cy={y(duration_ms)}
              r={2.5}
            >
              <title>{`${duration(duration_ms)} at ${shortCommit(commit)}`}</title>
            </circle>
          ),
        )}
        {levels.map(({ side: { median_ms, at_most }, from, to }) => (
          <g class={at_most ? "level bound" : "level"}>
            <line x1={x(from)} x2={x(to)} y1={y(median_ms ?? 0)} y2={y(median_ms ?? 0)} />
            <text class="scale" x={-8} y={y(median_ms ?? 0)}>
              {(at_most ? "≤ " : "") + duration(median_ms ?? 0)}
            </text>
          </g>
        ))}
      </svg>
      <figcaption class="faint">
        <RelativeTime time={commits[0]?.at ?? null} />
        <span>A dot for each trunk commit. Lines are medians, and the band marks the change.</span>
        <RelativeTime time={commits.at(-1)?.at ?? null} />
      </figcaption>
    </figure>
  );
}

/** Plots a test's durations in the job in which `change`, which must be of a duration, came. */
export function DurationPlot({ project, change }: ChangeProps) {
  const { test: name, job, platform } = change;
  return (
    <Loaded query={useApi<Durations>("/tests/durations", { project, name, job, platform })}>
      {({ items }) => items.length > 0 && <Plot commits={items} change={change} />}
    </Loaded>
  );
}

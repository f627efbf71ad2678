// The cards that show changes over time on the Slow, Flaky and test pages.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

import { maxPageSize, useApi } from "../api/hooks";
import type { TrendChange, TrendChanges } from "../api/types";
import { counted } from "../lib/format";
import { changeColumns, DurationPlot } from "./trend_parts";
import { RelativeTime } from "../components/inline";
import { Card } from "../components/layout";
import { Loaded } from "../components/placeholders";
import { type Column, Table } from "../components/table";
import { jobOf } from "./test_grid";

type Coverage = Pick<TrendChanges, "analysed_at" | "commits">;

export function CoverageNote({ analysed_at, commits }: Coverage) {
  return analysed_at === null ? null : (
    <>
      in up to {counted(commits, "commit")} on trunk, as of <RelativeTime time={analysed_at} />
    </>
  );
}

/** Why a list is empty: `reason`, unless the nightly job has not made the list at all. */
export function whyEmpty({ analysed_at }: Coverage, reason: string): string {
  return analysed_at === null
    ? "Nothing has been analysed. Post runs of trunk with their branch and commit, and then re-cluster."
    : reason;
}

interface ChangeTableProps {
  project: string;
  changes: TrendChange[];
  title: string;
  note?: ComponentChildren;
  empty: string;
}

/** A table of changes, and a plot of the duration change that the reader chose, or the first. */
export function ChangeTable({ project, changes, ...card }: ChangeTableProps) {
  const [chosen, choose] = useState<TrendChange>();
  const plottable = changes.filter(({ kind }) => kind === "duration");
  const plotted = plottable.find((change) => change === chosen) ?? plottable[0];
  const plotColumn: Column<TrendChange> = {
    title: "Plot",
    cell: (change) =>
      change.kind === "duration" && (
        <button disabled={change === plotted} onClick={() => choose(change)}>
          {change === plotted ? "Shown" : "Plot"}
        </button>
      ),
  };
  return (
    <>
      <Table
        {...card}
        columns={[...changeColumns(project), ...(plottable.length > 1 ? [plotColumn] : [])]}
        rows={changes}
        initialRows={5}
      />
      {plotted && (
        <Card title="Duration by commit" note={`${plotted.test ?? ""} in ${jobOf(plotted)}`}>
          <DurationPlot project={project} change={plotted} />
        </Card>
      )}
    </>
  );
}

export function FlakeRateChanges({ project, title }: { project: string; title: string }) {
  const params = { project, kind: "flakes", limit: maxPageSize };
  return (
    <Loaded query={useApi<TrendChanges>("/tests/changes", params)}>
      {(answer) => (
        <ChangeTable
          project={project}
          changes={answer.items}
          title={title}
          note={<CoverageNote {...answer} />}
          empty={whyEmpty(answer, "No change has strong enough evidence.")}
        />
      )}
    </Loaded>
  );
}

import type { ListedRun } from "../api/types";
import { firstLine } from "../lib/format";
import { links } from "../lib/route";
import { Badge, Branch, Commit, RelativeTime } from "./inline";
import type { Column } from "./table";

export const nameOfRun = (run: ListedRun): string => run.job ?? run.file ?? `Run ${run.id}`;
export const timeOfRun = (run: ListedRun): string => run.started_at ?? run.received_at;

function RunName({ run }: { run: ListedRun }) {
  return (
    <>
      <a class="title" href={links.run(run.id)}>
        {nameOfRun(run)}
      </a>
      {run.job && run.file && run.file !== run.job && <span class="faint"> {run.file}</span>}
      {run.attempt > 1 && <span class="faint"> attempt {run.attempt}</span>}{" "}
      {run.partial && <Badge state="partial" />}
      {run.cause && <div class="code faint one-line">{firstLine(run.cause.message)}</div>}
    </>
  );
}

export const runColumns: Column<ListedRun>[] = [
  { title: "Run", value: (run) => run.id, cell: null },
  { title: "Outcome", value: (run) => run.outcome, cell: (run) => <Badge state={run.outcome} /> },
  { title: "Job", class: "main", value: nameOfRun, cell: (run) => <RunName run={run} /> },
  { title: "Platform", class: "minor", value: (run) => run.platform },
  { title: "Attempt", value: (run) => run.attempt, cell: null },
  { title: "Cause", value: (run) => run.cause?.message ?? null, cell: null },
  { title: "Failures", class: "number minor", value: (run) => run.failure_count },
  {
    title: "Branch",
    class: "minor",
    value: (run) => run.branch,
    cell: (run) => <Branch run={run} />,
  },
  { title: "Pull request", value: (run) => run.pr, cell: null },
  {
    title: "Commit",
    class: "minor",
    value: (run) => run.commit,
    cell: (run) => <Commit {...run} />,
  },
  { title: "When", value: timeOfRun, cell: (run) => <RelativeTime time={timeOfRun(run)} /> },
];

import { write } from "../api/client";
import { useApi } from "../api/hooks";
import type { Check, WholeRun } from "../api/types";
import { counted, firstLine, withCommas } from "../lib/format";
import { go, href, links } from "../lib/route";
import { DialogButton } from "../parts/forms";
import { Facts, Heading } from "../parts/layout";
import {
  Badge,
  Branch,
  ClusterLink,
  Commit,
  LineLink,
  OutsideLink,
  TestLink,
  When,
} from "../parts/marks";
import { nameOfRun, timeOfRun } from "../parts/run_columns";
import { Loaded } from "../parts/states";
import { type Column, PagedTable } from "../parts/table";
import { Cause, CheckSummary, Verdicts } from "../parts/verdicts";

function totalsOf({ reported }: WholeRun): string {
  return Object.entries(reported ?? {})
    .filter(([, count]) => count > 0)
    .map(([name, count]) => `${withCommas(count)} ${name}`)
    .join(", ");
}

function PartialNotice({ run }: { run: WholeRun }) {
  if (!run.partial) return null;
  const all = counted(run.failure_count + run.unshown, "failure");
  return (
    <div class="notice warn">
      <strong>This log is partial.</strong>{" "}
      {run.unshown > 0
        ? `It shows ${withCommas(run.failure_count)} of ${all}.`
        : "It ends before the tests do."}{" "}
      Upload the whole log, or its JUnit XML, to see the rest.
    </div>
  );
}

function AllFailures({ run }: { run: WholeRun }) {
  const columns: Column<WholeRun["failures"][number]>[] = [
    {
      title: "Verdict",
      value: (failure) => failure.verdict,
      cell: (failure) => <Badge state={failure.verdict} />,
    },
    {
      title: "Test",
      class: "main",
      value: (failure) => failure.test,
      cell: ({ test, cluster, message, inferred }) => (
        <>
          {test && <TestLink project={run.project} name={test} />}
          <div class="one-line plain-links">
            <ClusterLink id={cluster} title={firstLine(message) || "No message"} />{" "}
            {inferred && <span class="faint">(inferred)</span>}
          </div>
        </>
      ),
    },
    { title: "Message", value: (failure) => failure.message, cell: null },
    {
      title: "Line",
      class: "number",
      value: (failure) => failure.line,
      cell: ({ line }) => <LineLink run={run.id} line={line} />,
    },
  ];
  return (
    <PagedTable
      title="Failures"
      note="in the order of the log"
      path={`/runs/${run.id}`}
      limit={25}
      rowsOf={(page: WholeRun) => page.failures}
      columns={columns}
      empty="None on this page."
    />
  );
}

function DeleteButton({ id }: WholeRun) {
  return (
    <DialogButton
      label="Delete"
      title={`Delete run ${id}`}
      submit={() => write("DELETE", `/runs/${id}`).then(() => go(href("/runs")))}
    >
      <p>Its log, and every message and test name that only it holds, are erased for good.</p>
    </DialogButton>
  );
}

export function RunPage({ id }: { id: string }) {
  const check = useApi<Check>("/check", { run: id });
  return (
    <Loaded query={useApi<WholeRun>(`/runs/${id}`, { limit: 1 })}>
      {(run) => (
        <>
          <Heading
            kind={`Run ${run.id}`}
            title={nameOfRun(run)}
            actions={
              <>
                <a class="button" href={links.log(run.id)}>
                  Log
                </a>
                <DeleteButton {...run} />
              </>
            }
          >
            <Badge state={run.outcome} />
            <span>{totalsOf(run)}</span>
            {run.url && <OutsideLink url={run.url}>Open in CI</OutsideLink>}
          </Heading>
          <PartialNotice run={run} />
          {run.cause && (
            <Cause project={run.project} run={run.id} cause={run.cause} judgement={run.cause} />
          )}
          <Facts
            facts={{
              Project: run.project,
              Commit: run.commit && <Commit {...run} />,
              Branch: (run.pr ?? run.branch) && <Branch run={run} />,
              Platform: run.platform,
              Attempt: run.attempt > 1 && run.attempt,
              When: <When time={timeOfRun(run)} />,
              Log: counted(run.lines, "line"),
              Formats: run.formats.join(" › "),
              Labels: run.labels.join(", "),
            }}
          />
          <Loaded query={check}>
            {(answer) => (
              <>
                <CheckSummary check={answer} />
                <Verdicts project={run.project} check={answer} />
              </>
            )}
          </Loaded>
          {run.failure_count > 1 && <AllFailures run={run} />}
        </>
      )}
    </Loaded>
  );
}

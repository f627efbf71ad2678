import { useCheck } from "../api/check";
import { write } from "../api/client";
import { useApi } from "../api/hooks";
import type { EarlyStop, Run } from "../api/types";
import { counted, firstLine, withCommas } from "../lib/format";
import { go, href, links } from "../lib/route";
import { ForAdmins } from "../components/access";
import { DialogButton } from "../components/forms";
import { Facts, Heading } from "../components/layout";
import {
  Badge,
  Branch,
  ClusterLink,
  Commit,
  LineLink,
  ExternalLink,
  TestLink,
  RelativeTime,
} from "../components/inline";
import { nameOfRun, timeOfRun } from "../components/run_columns";
import { Loaded } from "../components/placeholders";
import { type Column, PagedTable } from "../components/table";
import { Cause, CheckSummary, Verdicts } from "../components/verdicts";

const maxStopsDescribed = 3;

function totalsOf({ reported }: Run): string {
  return Object.entries(reported ?? {})
    .filter(([, count]) => count > 0)
    .map(([name, count]) => `${withCommas(count)} ${name}`)
    .join(", ");
}

function describeStop({ failure_line, line, scope, planned, not_run }: EarlyStop): string {
  const where = failure_line ? `at the failure on line ${failure_line}` : `short at line ${line}`;
  const rest =
    planned && not_run
      ? `${withCommas(not_run)} of ${counted(planned, "test")} did not run`
      : "tests may not have run";
  return `${scope ?? "A program"} stopped ${where}; ${rest}.`;
}

function PartialNotice({ run }: { run: Run }) {
  if (!run.partial) return null;
  const all = counted(run.failure_count + run.unshown, "failure");
  const stops = run.early_stops.slice(0, maxStopsDescribed).map(describeStop);
  const lacksText = run.unshown > 0 || run.early_stops.every((stop) => !stop.failure_line);
  return (
    <div class="notice warn">
      <strong>This log is partial.</strong>{" "}
      {run.unshown > 0 && `It shows ${withCommas(run.failure_count)} of ${all}. `}
      {stops.join(" ")} {lacksText && "Upload the whole log, or its JUnit XML, to see the rest."}
    </div>
  );
}

/**
 * Whether scopes must be shown to tell the failures apart: one test failed in several scopes, or
 * errors outside tests occurred in several.
 */
function needsScopes(failures: Run["failures"]): boolean {
  const scopes = new Map(failures.map(({ test, scope }) => [test, scope]));
  return failures.some(({ test, scope }) => scopes.get(test) !== scope);
}

function AllFailures({ run }: { run: Run }) {
  const hasScopes = needsScopes(run.failures);
  const columns: Column<Run["failures"][number]>[] = [
    {
      title: "Verdict",
      value: (failure) => failure.verdict,
      cell: (failure) => <Badge state={failure.verdict} />,
    },
    {
      title: "Test",
      class: "main",
      value: (failure) => failure.test,
      cell: ({ test, cluster, message, inferred, scope }) => (
        <>
          {test && <TestLink project={run.project} name={test} />}
          {hasScopes && scope && <span class="faint"> in {scope}</span>}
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
      rowsOf={(page: Run) => page.failures}
      columns={columns}
      empty="None on this page."
    />
  );
}

function DeleteButton({ id }: Run) {
  return (
    <DialogButton
      label="Delete"
      title={`Delete run ${id}`}
      submit={() => write("DELETE", `/runs/${id}`).then(() => go(href("/runs")))}
    >
      <p>
        Its log, and every message and test name that only it holds, are erased for good. So are the
        quarantines of those tests, and its words in titles, notes and reasons.
      </p>
    </DialogButton>
  );
}

export function RunPage({ id }: { id: string }) {
  const check = useCheck({ run: id });
  return (
    <Loaded query={useApi<Run>(`/runs/${id}`, { limit: 1 })}>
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
                <ForAdmins project={run.project}>
                  <DeleteButton {...run} />
                </ForAdmins>
              </>
            }
          >
            <Badge state={run.outcome} />
            <span>{totalsOf(run)}</span>
            {run.url && <ExternalLink url={run.url}>Open in CI</ExternalLink>}
          </Heading>
          <PartialNotice run={run} />
          {run.cause && (
            <Cause
              project={run.project}
              run={run.id}
              cause={run.cause}
              judgement={run.cause}
              alternatives={run.alternatives}
              givenTitle={
                check.data?.groups.find(({ cluster }) => cluster === run.cause?.cluster)
                  ?.given_title
              }
            />
          )}
          <Facts
            facts={{
              Project: run.project,
              Commit: run.commit && <Commit {...run} />,
              Branch: (run.pr ?? run.branch) && <Branch run={run} />,
              Platform: run.platform,
              File: run.job && run.file,
              Attempt: run.attempt > 1 && run.attempt,
              When: <RelativeTime time={timeOfRun(run)} />,
              Log: counted(run.lines, "line"),
              Formats: run.formats.join(" › "),
              Labels: run.labels.join(", "),
            }}
          />
          <Loaded query={check}>
            {(answer) => (
              <>
                <CheckSummary check={answer} />
                <Verdicts
                  subject={{ project: run.project, params: { run: id }, runs: [] }}
                  check={answer}
                />
              </>
            )}
          </Loaded>
          {run.failure_count > 1 && <AllFailures run={run} />}
        </>
      )}
    </Loaded>
  );
}

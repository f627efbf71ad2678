// The card that starts re-clustering, and says what the latest one changed.

import { useEffect, useRef } from "preact/hooks";

import { ApiError, write, writeCount } from "../api/client";
import { useApi } from "../api/hooks";
import type { Reclustering } from "../api/types";
import { counted } from "../lib/format";
import { ForAdmins } from "../components/access";
import { ActionButton } from "../components/forms";
import { ClusterLink, RelativeTime } from "../components/inline";
import { Card } from "../components/layout";
import { Loaded } from "../components/placeholders";
import { type Column, Table } from "../components/table";

const pollMilliseconds = 500;

function describeChanges(job: Reclustering): string {
  const changes: [count: number, noun: string, change: string][] = [
    // A re-clustering by an earlier release counted only the wordings that it moved.
    job.failures_moved > 0
      ? [job.failures_moved, "failure", "moved to another cluster"]
      : [job.signatures_moved, "error wording", "regrouped"],
    [job.clusters_merged, "cluster", "merged into another"],
    [job.clusters_created, "new cluster", "made"],
    [job.causes_changed, "run", "given a better cause"],
    [job.runs_read_again, "older log", "read again"],
  ];
  const made = changes
    .filter(([count]) => count > 0)
    .map(([count, noun, change]) => `${counted(count, noun)} ${change}`);
  if (made.length === 0) return "It found nothing to change.";
  return `${job.dry_run ? "A real one would have " : ""}${made.join(", ")}.`;
}

function Status({ job }: { job: Reclustering }) {
  const when = <RelativeTime time={job.finished_at} />;
  if (job.state === "never-run") return <>It has never run.</>;
  if (job.state === "running") return <>Running… {job.detail}</>;
  if (job.state === "failed")
    return (
      <>
        It failed {when}: {job.detail}.
      </>
    );
  return (
    <>
      {job.dry_run ? "A dry run finished" : "Finished"} {when}. {describeChanges(job)}
    </>
  );
}

function moveColumns(isDryRun: boolean): Column<Reclustering["moves"][number]>[] {
  return [
    { title: "Failures", class: "number", value: ({ failures }) => failures },
    { title: "From", value: ({ from }) => from.title, cell: null },
    {
      title: "To",
      class: "main",
      value: ({ to }) => to?.title ?? null,
      cell: ({ from, to, merged }) => (
        <>
          {to ? <ClusterLink {...to} /> : "A new cluster"}
          <div class="faint plain-links">
            from <ClusterLink id={merged && !isDryRun ? null : from.id} title={from.title} />
            {merged && !isDryRun && ", which was merged"}
          </div>
        </>
      ),
    },
  ];
}

export function ReclusteringCard() {
  const query = useApi<Reclustering>("/recluster");
  const job = query.data;
  const wasRunning = useRef(false);
  useEffect(() => {
    // The job has written since the page's other lists were fetched.
    if (wasRunning.current && job?.state === "done") writeCount.value++;
    wasRunning.current = job?.state === "running";
    const timer = job?.state === "running" ? setTimeout(query.retry, pollMilliseconds) : undefined;
    return () => clearTimeout(timer);
  }, [job]);
  // Re-clustering covers all projects, so a token limited to one project is refused its state.
  if (query.error instanceof ApiError && query.error.status === 403) return null;
  const start = job?.state !== "running" && (
    <ForAdmins project={null}>
      <ActionButton label="Re-cluster now" work={() => write("POST", "/recluster")} />
    </ForAdmins>
  );
  return (
    <>
      <Card title="Re-clustering" actions={start}>
        <div class="card-body">
          <Loaded query={query}>
            {(loaded) => (
              <p role="status">
                <Status job={loaded} />
              </p>
            )}
          </Loaded>
        </div>
      </Card>
      {job?.state === "done" && job.moves.length > 0 && (
        <Table
          title={job.dry_run ? "Failures that would move" : "Failures that moved"}
          note="the largest moves first"
          columns={moveColumns(job.dry_run)}
          rows={job.moves}
          initialRows={10}
          empty=""
        />
      )}
    </>
  );
}

import { useEffect } from "preact/hooks";

import { ApiError, write } from "../api/client";
import { useApi } from "../api/hooks";
import type {
  FlakyTest,
  List,
  Quarantine,
  Reclustering,
  Suggestion,
  Suggestions,
} from "../api/types";
import { counted, withCommas } from "../lib/format";
import { ActionButton } from "../components/forms";
import { Card, Heading } from "../components/layout";
import { ClusterLink, TestLink, When } from "../components/inline";
import { useChosenProjects } from "../components/projects";
import { QuarantineButton, quarantineColumns, ReleaseButton } from "../components/quarantine";
import { Loaded } from "../components/placeholders";
import { type Column, Table } from "../components/table";

const suggestionColumns: Column<Suggestion | Quarantine>[] = [
  {
    title: "Test",
    class: "main",
    value: ({ test }) => test,
    cell: ({ project, test, reason }) => (
      <>
        <TestLink project={project} name={test} />
        <div class="faint">{reason}</div>
      </>
    ),
  },
  { title: "Reason", value: ({ reason }) => reason, cell: null },
  { title: "Platforms", class: "minor", value: ({ platforms }) => platforms.join(", ") || "all" },
  {
    title: "Action",
    value: (item) => ("id" in item ? "release" : "quarantine"),
    cell: (item) => ("id" in item ? <ReleaseButton {...item} /> : <QuarantineButton {...item} />),
  },
];

function ProjectFlakes({ project, suffix }: { project: string; suffix: string }) {
  const flakyColumns: Column<FlakyTest>[] = [
    {
      title: "Test",
      class: "main",
      value: ({ name }) => name,
      cell: ({ name, cluster, title }) => (
        <>
          <TestLink project={project} name={name} />
          <div class="one-line plain-links">
            <ClusterLink id={cluster} title={title} />
          </div>
        </>
      ),
    },
    { title: "Error", value: ({ title }) => title, cell: null },
    { title: "Flakes", class: "number", value: ({ flakes }) => flakes },
    {
      title: "Latest",
      class: "number minor",
      value: ({ last_at }) => last_at,
      cell: ({ last_at }) => <When time={last_at} />,
    },
  ];
  return (
    <>
      <Loaded query={useApi<Suggestions>("/quarantines/suggestions", { project })}>
        {({ quarantine, release }) => (
          <Table
            title={`Suggestions${suffix}`}
            columns={suggestionColumns}
            rows={[...quarantine, ...release]}
            firstRows={10}
            empty="No test needs to enter or leave quarantine."
          />
        )}
      </Loaded>
      <Loaded query={useApi<List<FlakyTest>>("/tests/flaky", { project, limit: 10_000 })}>
        {({ items }) => (
          <Table
            title={`Flaky tests${suffix}`}
            note="failed and passed at one commit"
            columns={flakyColumns}
            rows={items}
            firstRows={10}
            empty="None lately. Post each attempt with its job and commit, so that flakes can be seen."
          />
        )}
      </Loaded>
      <Loaded query={useApi<List<Quarantine>>("/quarantines", { project })}>
        {({ items }) => (
          <Table
            title={`In quarantine${suffix}`}
            columns={quarantineColumns}
            rows={items}
            empty="None. Quarantine a test from its page, or from a suggestion."
          />
        )}
      </Loaded>
    </>
  );
}

function ReclusteringState({ job }: { job: Reclustering }) {
  if (job.state === "never-run") return <>It has never run.</>;
  if (job.state === "running") return <>Running… {job.detail}</>;
  if (job.state === "failed")
    return (
      <>
        It failed <When time={job.finished_at} />: {job.detail}.
      </>
    );
  return (
    <>
      {job.dry_run ? "A dry run finished" : "Finished"} <When time={job.finished_at} /> on{" "}
      {job.backend}: {counted(job.signatures, "signature")} in {counted(job.clusters, "cluster")};{" "}
      {withCommas(job.clusters_merged)} merged, {withCommas(job.clusters_created)} created,{" "}
      {counted(job.causes_changed, "cause")} changed.
    </>
  );
}

function ReclusteringCard() {
  const query = useApi<Reclustering>("/recluster");
  const isRunning = query.data?.state === "running";
  useEffect(() => {
    const timer = isRunning ? setTimeout(query.retry, 500) : undefined;
    return () => clearTimeout(timer);
  }, [query.data]);
  // It covers all projects, which a token for one may not see.
  if (query.error instanceof ApiError && query.error.status === 403) return null;
  return (
    <Card
      title="Re-clustering"
      actions={
        !isRunning && (
          <ActionButton label="Re-cluster now" work={() => write("POST", "/recluster")} />
        )
      }
    >
      <div class="card-body">
        <Loaded query={query}>
          {(job) => (
            <p role="status">
              <ReclusteringState job={job} />
            </p>
          )}
        </Loaded>
      </div>
    </Card>
  );
}

export function FlakyPage() {
  const projects = useChosenProjects();
  return (
    <>
      <Heading title="Flaky tests and quarantine" />
      {projects.map(({ name }) => (
        <ProjectFlakes key={name} project={name} suffix={projects.length > 1 ? `: ${name}` : ""} />
      ))}
      <ReclusteringCard />
    </>
  );
}

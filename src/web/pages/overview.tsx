import { useApi } from "../api/hooks";
import type { Count, ClusterWithReach, Overview, TrunkProblem } from "../api/types";
import { counted, withCommas } from "../lib/format";
import { href, hrefWith, useRoute } from "../lib/route";
import { Sparkline } from "../components/charts";
import { Filters, useFilter } from "../components/filters";
import { Heading } from "../components/layout";
import { Badge, ClusterLink, RelativeTime } from "../components/inline";
import { JoinedProblem } from "../components/problem";
import { useChosenProjects } from "../components/projects";
import { Loaded } from "../components/placeholders";
import { type Column, Table } from "../components/table";

const defaultLimit = 10;
/** Each click on "Show more" multiplies the limit by this. */
const showMoreFactor = 5;

const namesOf = (counts: Count[]) => counts.map(({ name }) => name).join(", ");

function ClusterSummary({ cluster }: { cluster: ClusterWithReach }) {
  const showsProject = useChosenProjects().length > 1;
  const isResolved =
    cluster.resolved_at !== null && cluster.resolved_at >= (cluster.last_seen ?? "");
  const where = [showsProject && cluster.project, namesOf(cluster.jobs), cluster.tests[0]?.name];
  return (
    <>
      {isResolved && (
        <>
          <Badge state="resolved" />{" "}
        </>
      )}
      <ClusterLink {...cluster} />
      <div class="faint one-line">{where.filter(Boolean).join(" · ")}</div>
    </>
  );
}

const columns: Column<ClusterWithReach>[] = [
  { title: "Id", value: (cluster) => cluster.id, cell: null },
  {
    title: "Cluster",
    class: "main",
    value: (cluster) => cluster.title,
    cell: (cluster) => <ClusterSummary cluster={cluster} />,
  },
  { title: "30 days", class: "minor", cell: (cluster) => <Sparkline days={cluster.days} /> },
  { title: "Failures", class: "number", value: (cluster) => cluster.failures },
  {
    title: "Tests",
    class: "number minor",
    value: (cluster) => cluster.test_count,
    cell: (cluster) => withCommas(cluster.test_count) + (cluster.sampled ? "+" : ""),
  },
  { title: "Jobs", class: "number minor", value: (cluster) => cluster.job_count },
  {
    title: "Last seen",
    class: "number minor",
    value: (cluster) => cluster.last_seen,
    cell: (cluster) => <RelativeTime time={cluster.last_seen} />,
  },
];

function ProblemSummary({ problem }: { problem: TrunkProblem }) {
  const { clusters, first_clusters } = problem;
  if (clusters.length === 1) return <ClusterSummary cluster={first_clusters[0]} />;
  const unlisted = clusters.length - first_clusters.length;
  return (
    <JoinedProblem problem={problem}>
      {first_clusters.map((cluster) => (
        <div>
          <ClusterSummary cluster={cluster} />
        </div>
      ))}
      {unlisted > 0 && <div class="faint">and {withCommas(unlisted)} more</div>}
    </JoinedProblem>
  );
}

const problemColumns: Column<TrunkProblem>[] = [
  { title: "Id", value: (problem) => problem.id, cell: null },
  {
    title: "Problem",
    class: "main",
    value: (problem) => problem.title,
    cell: (problem) => <ProblemSummary problem={problem} />,
  },
  { title: "Failing now", class: "number", value: (problem) => problem.failures },
  { title: "Clusters", class: "number minor", value: (problem) => problem.clusters.length },
  {
    title: "Last seen",
    class: "number minor",
    value: (problem) => problem.first_clusters[0].last_seen,
    cell: (problem) => <RelativeTime time={problem.first_clusters[0].last_seen} />,
  },
];

export function OverviewPage() {
  const { params } = useRoute();
  const limit = Number(params.limit) || defaultLimit;
  const query = useApi<Overview>("/overview", { ...useFilter(), limit });
  const showMoreLink = (rows: unknown[]) =>
    rows.length === limit && <a href={hrefWith({ limit: limit * showMoreFactor })}>Show more</a>;
  return (
    <>
      <Heading title="Overview" actions={<Filters />} />
      <Loaded query={query}>
        {({ trunk_runs, trunk_runs_failed, problems, new: recent, largest }) => (
          <>
            <Table
              title={`Broken on ${params.branch ?? "trunk"}`}
              columns={problemColumns}
              rows={problems}
              actions={showMoreLink(problems)}
              note={
                trunk_runs > 0 &&
                `${trunk_runs_failed} of the latest ${counted(trunk_runs, "run")} failed`
              }
              empty={
                trunk_runs === 0
                  ? "No run on trunk matches. Post logs with branch=main and a commit to see its state here."
                  : trunk_runs_failed === 0
                    ? "Nothing. Every job passed at its latest commit."
                    : "The logs that failed show no error. See Runs."
              }
            />
            <Table
              title="New"
              note={params.days ? "first seen in this period" : "first seen in the latest week"}
              columns={columns}
              rows={recent}
              actions={showMoreLink(recent)}
              empty="No error has appeared for the first time."
            />
            <Table
              title="Largest"
              columns={columns}
              rows={largest}
              actions={<a href={href("/clusters", params)}>All clusters</a>}
              empty="No failure matches. Widen the filters, or upload a log that failed."
            />
          </>
        )}
      </Loaded>
    </>
  );
}

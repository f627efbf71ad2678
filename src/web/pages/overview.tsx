import { allPages, useApi } from "../api/hooks";
import type {
  BrokenCluster,
  ClusterWithReach,
  Count,
  List,
  Overview,
  TrunkProblem,
  WholeCluster,
} from "../api/types";
import { counted, shortCommit, withCommas } from "../lib/format";
import { href, hrefWith, links, type Params, useRoute } from "../lib/route";
import { Sparkline } from "../components/charts";
import { Filters, useFilter } from "../components/filters";
import { Heading } from "../components/layout";
import { Badge, ClusterLink, RelativeTime } from "../components/inline";
import { AssignButton, ownerColumns, OwnerFilter } from "../components/owners";
import { JoinedProblem } from "../components/problem";
import { useChosenProjects } from "../components/projects";
import { Loaded } from "../components/placeholders";
import { type Column, Table } from "../components/table";

const defaultLimit = 10;
/** Each click on "Show more" multiplies the limit by this. */
const showMoreFactor = 5;

/** A count, followed by "+" if it is only a lower bound. */
const atLeast = (count: number, isLowerBound: boolean) =>
  withCommas(count) + (isLowerBound ? "+" : "");

/** The names of `shown`, and how many of `total` they leave out. */
function namesOf(shown: Count[], total: number, isLowerBound: boolean): string {
  const names = shown.map(({ name }) => name).join(", ");
  const others = total - shown.length;
  return others > 0 ? `${names} and ${atLeast(others, isLowerBound)} more` : names;
}

/** Fetches every row of one of the overview's lists. */
const allRowsOf = <Row,>(list: string, filter: Params) =>
  allPages(`/overview/${list}`, filter, (page: List<Row>) => page.items);

function ClusterSummary({ cluster }: { cluster: ClusterWithReach }) {
  const showsProject = useChosenProjects().length > 1;
  const isResolved =
    cluster.resolved_at !== null && cluster.resolved_at >= (cluster.last_seen ?? "");
  const where = [
    showsProject && cluster.project,
    namesOf(cluster.jobs, cluster.job_count, cluster.sampled),
    namesOf(cluster.tests.slice(0, 1), cluster.test_count, cluster.sampled),
  ];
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

/** A sample's days would make an old cluster look young, so all of them are fetched, or none shown. */
function Trend({ cluster }: { cluster: ClusterWithReach }) {
  const { project, ...runFilters } = useFilter();
  const canFetchDays = cluster.days_sampled && !Object.values(runFilters).some(Boolean);
  const path = canFetchDays ? `/clusters/${cluster.id}` : null;
  const whole = useApi<WholeCluster>(path, { project, limit: 1 });
  const days = cluster.days_sampled ? whole.data?.days : cluster.days;
  return days ? <Sparkline days={days} /> : null;
}

const columns: Column<ClusterWithReach>[] = [
  { title: "Id", value: (cluster) => cluster.id, cell: null },
  {
    title: "Cluster",
    class: "main",
    value: (cluster) => cluster.title,
    cell: (cluster) => <ClusterSummary cluster={cluster} />,
  },
  {
    title: "30 days",
    class: "minor",
    cell: (cluster) => <Trend cluster={cluster} />,
  },
  {
    title: "Failures",
    class: "number",
    value: (cluster) => cluster.failures,
    cell: (cluster) => atLeast(cluster.failures, cluster.failures_sampled),
  },
  {
    title: "Tests",
    class: "number minor",
    value: (cluster) => cluster.test_count,
    cell: (cluster) => atLeast(cluster.test_count, cluster.sampled),
  },
  {
    title: "Jobs",
    class: "number minor",
    value: (cluster) => cluster.job_count,
    cell: (cluster) => atLeast(cluster.job_count, cluster.sampled),
  },
  {
    title: "Last seen",
    class: "number minor",
    value: (cluster) => cluster.last_seen,
    cell: (cluster) => <RelativeTime time={cluster.last_seen} />,
  },
];

function BrokenSummary({ cluster }: { cluster: BrokenCluster }) {
  return (
    <>
      <ClusterSummary cluster={cluster} />
      {!cluster.in_latest_run && (
        <div class="faint">
          Failed at <a href={links.run(cluster.run)}>{shortCommit(cluster.commit)}</a>, and no later
          run shows that it passes.
        </div>
      )}
    </>
  );
}

function ProblemSummary({ problem }: { problem: TrunkProblem }) {
  const { clusters, first_clusters } = problem;
  if (clusters.length === 1) return <BrokenSummary cluster={first_clusters[0]} />;
  const unlisted = clusters.length - first_clusters.length;
  return (
    <JoinedProblem problem={problem}>
      {first_clusters.map((cluster) => (
        <div>
          <BrokenSummary cluster={cluster} />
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

const assignColumn: Column<TrunkProblem> = {
  title: "Action",
  class: "minor",
  isForAdmins: true,
  cell: ({ first_clusters: [{ project, id }] }) => (
    <AssignButton key={id} project={project} id={id} />
  ),
};

/** What the latest trunk runs leave unknown, as phrases. */
function gapsIn(overview: Overview): string[] {
  const { trunk_runs_unfinished, trunk_runs_behind, unclustered_failures } = overview;
  const gaps: [number, string][] = [
    [trunk_runs_unfinished, `no result from ${counted(trunk_runs_unfinished, "run")}`],
    [trunk_runs_behind, `${counted(trunk_runs_behind, "run")} not yet in for the latest commit`],
    [unclustered_failures, `${counted(unclustered_failures, "failure")} with no message`],
  ];
  return gaps.filter(([count]) => count > 0).map(([, phrase]) => phrase);
}

function trunkNote(overview: Overview): string {
  const { trunk_runs, trunk_runs_failed } = overview;
  if (trunk_runs === 0) return "";
  const failed = `${withCommas(trunk_runs_failed)} of the latest ${counted(trunk_runs, "run")} failed`;
  return [failed, ...gapsIn(overview)].join("; ");
}

/** What to say when no problem is listed. Only whole, passing runs earn "Nothing". */
function whyNothingIsBroken(overview: Overview, owner?: string): string {
  if (overview.trunk_runs === 0)
    return "No run on trunk matches. Post logs with branch=main and a commit to see its state here.";
  if (owner === "none") return "No problem on trunk is without an owner.";
  if (owner) return "No problem on trunk has this owner.";
  if (overview.trunk_runs_failed > 0 || overview.unclustered_failures > 0)
    return "The logs that failed show no error. See Runs.";
  if (gapsIn(overview).length > 0)
    return "No failure is known, but not every job has a result at its latest commit. See Runs.";
  return "Nothing. Every job passed at its latest commit.";
}

export function OverviewPage() {
  const { params } = useRoute();
  const limit = Number(params.limit) || defaultLimit;
  const filter = { ...useFilter(), owner: params.owner };
  const query = useApi<Overview>("/overview", { ...filter, limit });
  const showMoreLink = (rows: unknown[]) =>
    rows.length === limit && <a href={hrefWith({ limit: limit * showMoreFactor })}>Show more</a>;
  return (
    <>
      <Heading
        title="Overview"
        actions={
          <>
            <OwnerFilter />
            <Filters />
          </>
        }
      />
      <Loaded query={query}>
        {(overview) => (
          <>
            <Table
              title={`Broken on ${params.branch ?? "trunk"}`}
              columns={[...problemColumns, ...ownerColumns(overview.problems), assignColumn]}
              rows={overview.problems}
              allRows={() => allRowsOf<TrunkProblem>("problems", filter)}
              actions={showMoreLink(overview.problems)}
              note={trunkNote(overview)}
              empty={whyNothingIsBroken(overview, params.owner)}
            />
            <Table
              title="New"
              note={params.days ? "first seen in this period" : "first seen in the latest week"}
              columns={[...columns, ...ownerColumns(overview.new)]}
              rows={overview.new}
              allRows={() => allRowsOf<ClusterWithReach>("new", filter)}
              actions={showMoreLink(overview.new)}
              empty={
                params.owner ? "No new error matches." : "No error has appeared for the first time."
              }
            />
            <Table
              title="Largest"
              note={overview.largest_sampled && "in the latest runs only; the CSV counts them all"}
              columns={[...columns, ...ownerColumns(overview.largest)]}
              rows={overview.largest}
              allRows={() => allRowsOf<ClusterWithReach>("largest", filter)}
              actions={<a href={href("/clusters", { ...params, owner: null })}>All clusters</a>}
              empty="No failure matches. Widen the filters, or upload a log that failed."
            />
          </>
        )}
      </Loaded>
    </>
  );
}

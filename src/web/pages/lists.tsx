// The pages that only list things: clusters, runs and search results.

import type { Cluster, List, ListedRun } from "../api/types";
import { counted, firstLine } from "../lib/format";
import { useRoute } from "../lib/route";
import { FailedDeliveries } from "../components/deliveries";
import { asOptions, FilterSelect, Filters, useFilter } from "../components/filters";
import { Heading } from "../components/layout";
import { ClusterLink } from "../components/inline";
import { runColumns } from "../components/run_columns";
import { allClusterMatches, allTestMatches, type Match, useMatches } from "../components/search";
import { Empty, Loaded } from "../components/placeholders";
import { type Column, PagedTable, Table } from "../components/table";

const clusterColumns: Column<Cluster>[] = [
  {
    title: "Cluster",
    class: "main",
    value: (cluster) => cluster.title,
    cell: (cluster) => <ClusterLink {...cluster} />,
  },
  { title: "Id", class: "minor code faint", value: (cluster) => cluster.id },
  { title: "Project", class: "minor", value: (cluster) => cluster.project },
  { title: "Failures", class: "number", value: (cluster) => cluster.failures },
];

export function ClustersPage() {
  return (
    <>
      <Heading title="Clusters" actions={<Filters />} />
      <PagedTable
        title="Clusters"
        note="largest first"
        path="/clusters"
        params={useFilter()}
        rowsOf={(list: List<Cluster>) => list.items}
        columns={clusterColumns}
        empty="No failure matches. Widen the filters."
      />
    </>
  );
}

export function RunsPage() {
  const { outcome } = useRoute().params;
  const outcomes = (
    <FilterSelect
      name="outcome"
      anyLabel="Any outcome"
      options={asOptions(["failed", "passed", "unknown"])}
    />
  );
  return (
    <>
      <Heading
        title="Runs"
        actions={
          <>
            {outcomes}
            <Filters />
          </>
        }
      />
      <FailedDeliveries />
      <PagedTable
        title="Runs"
        note="newest first"
        path="/runs"
        params={{ ...useFilter(), outcome }}
        rowsOf={(list: List<ListedRun>) => list.items}
        columns={runColumns}
        empty="No run matches. Widen the filters."
      />
    </>
  );
}

const matchColumns: Column<Match>[] = [
  {
    title: "Match",
    class: "main",
    value: (match) => match.title,
    cell: (match) => (
      <a class="code" href={match.link}>
        {match.title}
      </a>
    ),
  },
  { title: "Project", class: "minor", value: (match) => match.project },
  { title: "Size", class: "number", value: (match) => match.note },
];

export function SearchPage() {
  const { q = "", project } = useRoute().params;
  const lineCount = q.trim().split("\n").length;
  const query = useMatches(q);
  if (!q.trim())
    return (
      <>
        <Heading title="Search" />
        <Empty>Press / and type part of a test's name, or paste an error.</Empty>
      </>
    );
  return (
    <>
      <Heading kind="Search" title={firstLine(q.trim())}>
        {lineCount > 1 && `and ${counted(lineCount - 1, "more line")}`}
      </Heading>
      <Loaded query={query}>
        {(matches) => (
          <>
            <Table
              title="Tests"
              columns={matchColumns}
              note={matches.hasMoreTests && "only the first; the CSV has every one"}
              rows={matches.tests}
              allRows={() => allTestMatches(q, project)}
              empty="No test's name holds this. Try a shorter part of it."
            />
            <Table
              title="Similar clusters"
              columns={matchColumns}
              note={matches.hasMoreClusters && "only the closest; the CSV has every one"}
              rows={matches.clusters}
              allRows={() => allClusterMatches(q, project)}
              empty="No stored error is like this. Try only the line that states it."
            />
          </>
        )}
      </Loaded>
    </>
  );
}

import { maxPageSize, useApi } from "../api/hooks";
import type { Family, History, List, Quarantine, Result, TestSummary, Variant } from "../api/types";
import { useVariants } from "../api/variants";
import { firstLine, withCommas } from "../lib/format";
import { groupBy } from "../lib/lists";
import { links, type Params, useRoute } from "../lib/route";
import { Filters, FilterSelect, useFilter } from "../components/filters";
import { Card, Heading } from "../components/layout";
import { ClusterLink, LineLink, TestLink, RelativeTime } from "../components/inline";
import { Owners } from "../components/owners";
import { QuarantineButton, quarantineColumns } from "../components/quarantine";
import { Empty, Loaded } from "../components/placeholders";
import { type Column, Table } from "../components/table";
import { TestCharts } from "./test_charts";
import { JobRates, Rates } from "./test_rates";
import { ResultGrid } from "./test_grid";
import { ChangeTable } from "./trends";

/** The page covers this many of the latest results, until the reader asks for more. */
const defaultResults = 1000;

function Errors({ results }: { results: Result[] }) {
  const failures = results.flatMap(({ failure, other_failures, run, at }) =>
    failure ? [failure, ...other_failures].map((each) => ({ ...each, run, at })) : [],
  );
  const errors = [...groupBy(failures, ({ cluster }) => cluster).values()]
    .map((ofCluster) => ({
      ...ofCluster[0],
      count: ofCluster.length,
      firstAt: ofCluster.at(-1)?.at ?? null,
    }))
    .sort((a, b) => b.count - a.count);
  const columns: Column<(typeof errors)[number]>[] = [
    {
      title: "Error",
      class: "main",
      value: ({ message }) => message,
      cell: ({ cluster, message }) => (
        <ClusterLink id={cluster} title={firstLine(message) || "No message in the log"} />
      ),
    },
    { title: "Runs", class: "number", value: ({ count }) => count },
    {
      title: "First seen",
      class: "number minor",
      value: ({ firstAt }) => firstAt,
      cell: ({ firstAt }) => <RelativeTime time={firstAt} />,
    },
    {
      title: "Last seen",
      class: "number minor",
      value: ({ at }) => at,
      cell: ({ at }) => <RelativeTime time={at} />,
    },
    { title: "Latest log", class: "number", cell: (error) => <LineLink {...error} /> },
  ];
  return (
    <Table
      title="Errors"
      note="in these results"
      columns={columns}
      rows={errors}
      initialRows={10}
      empty="It has not failed in these runs."
    />
  );
}

function Variants({
  project,
  params,
  family,
}: {
  project: string;
  params: Params;
  family: Family;
}) {
  const variants = useVariants(params, family);
  const columns: Column<Variant>[] = [
    {
      title: "Variant",
      class: "main",
      value: ({ name }) => name,
      cell: ({ name }) => <TestLink project={project} name={name} />,
    },
    { title: "Named passes", class: "number minor", value: ({ passed }) => passed },
    { title: "Failed", class: "number", value: ({ failed }) => failed },
    {
      title: "Action",
      isForAdmins: true,
      class: "minor",
      cell: ({ name }) => <QuarantineButton project={project} test={name} />,
    },
  ];
  return (
    <Table
      title="Variants"
      note={withCommas(family.variant_count)}
      columns={columns}
      {...variants}
      initialRows={8}
      empty=""
    />
  );
}

function Quarantines({ project, history }: { project: string; history: History }) {
  const relatedNames =
    "variants" in history ? history.variants.map(({ name }) => name) : [history.family];
  const names = new Set([history.name, ...relatedNames]);
  const quarantines = useApi<List<Quarantine>>("/quarantines", { project }).data?.items.filter(
    ({ test, family }) => names.has(test) || ("variants" in history && family === history.name),
  );
  return quarantines?.length ? (
    <Table title="In quarantine" columns={quarantineColumns} rows={quarantines} empty="" />
  ) : null;
}

export function TestPage() {
  const { project: chosenProject, name, variants, changes, more } = useRoute().params;
  const params = {
    ...useFilter(),
    name,
    origin: changes,
    limit: more ? maxPageSize : defaultResults,
  };
  const query = useApi<History>(variants ? "/tests/family" : "/tests/history", params);
  const summary = useApi<TestSummary>("/tests/summary", { ...params, variants: Boolean(variants) });
  const runFilter = (
    <FilterSelect
      name="changes"
      anyLabel="All runs"
      options={[
        ["trunk", "Only trunk"],
        ["branches", "No pull requests"],
        ["pulls", "Only pull requests"],
      ]}
    />
  );
  return (
    <Loaded query={query}>
      {(history) => {
        const project = chosenProject ?? summary.data?.project ?? history.items[0]?.project ?? "";
        const results = history.items;
        const executed = results.filter(({ outcome }) => outcome !== "skipped");
        return (
          <>
            <Heading
              kind={variants ? "Test, with all its variants" : "Test"}
              title={history.name}
              actions={<QuarantineButton project={project} test={history.name} />}
            >
              {"family" in history && history.family && history.family !== history.name && (
                <a href={links.family(project, history.family)}>All its variants</a>
              )}
            </Heading>
            <Owners ownership={summary.data?.ownership ?? null} />
            <div class="actions">
              {runFilter}
              <Filters />
            </div>
            <Loaded query={summary}>{(figures) => <Rates summary={figures} />}</Loaded>
            <Quarantines project={project} history={history} />
            {summary.data && summary.data.changes.length > 0 && (
              <ChangeTable
                project={project}
                changes={summary.data.changes}
                title="Changes on trunk"
                empty=""
              />
            )}
            {summary.data && <JobRates summary={summary.data} />}
            <Card title="Results" note="newest first">
              {results.length > 0 ? (
                <ResultGrid results={results} />
              ) : (
                <Empty>No such run names this test.</Empty>
              )}
            </Card>
            <Errors results={results} />
            {executed.length > 0 && <TestCharts results={executed} />}
            {"variants" in history && (
              <Variants project={project} params={params} family={history} />
            )}
          </>
        );
      }}
    </Loaded>
  );
}

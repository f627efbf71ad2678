import { useApi } from "../api/hooks";
import type { History, List, Quarantine, Result, Variant } from "../api/types";
import { counted, duration, firstLine, percent, withCommas } from "../lib/format";
import { groupBy } from "../lib/lists";
import { links, useRoute } from "../lib/route";
import { FilterSelect } from "../components/filters";
import { Card, Facts, Heading } from "../components/layout";
import { ClusterLink, LineLink, TestLink, RelativeTime } from "../components/inline";
import { QuarantineButton, quarantineColumns } from "../components/quarantine";
import { Empty, Loaded } from "../components/placeholders";
import { type Column, Table } from "../components/table";
import { medianDuration, TestCharts } from "./test_charts";
import { ResultGrid } from "./test_grid";

/** The page's rates and charts are computed from this many of the latest results. */
const maxResults = 1000;

function Errors({ results }: { results: Result[] }) {
  const failures = results.flatMap(({ failure, run, at }) =>
    failure ? { ...failure, run, at } : [],
  );
  const errors = [...groupBy(failures, ({ cluster }) => cluster).values()]
    .map((ofCluster) => ({ ...ofCluster[0], count: ofCluster.length }))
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
      columns={columns}
      rows={errors}
      initialRows={10}
      empty="It has not failed in these runs."
    />
  );
}

function Variants({ project, variants }: { project: string; variants: Variant[] }) {
  const columns: Column<Variant>[] = [
    {
      title: "Variant",
      class: "main",
      value: ({ name }) => name,
      cell: ({ name }) => <TestLink project={project} name={name} />,
    },
    { title: "Passed", class: "number minor", value: ({ passed }) => passed },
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
      note={withCommas(variants.length)}
      columns={columns}
      rows={variants}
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
    ({ test }) => names.has(test),
  );
  return quarantines?.length ? (
    <Table title="In quarantine" columns={quarantineColumns} rows={quarantines} empty="" />
  ) : null;
}

function Statistics({ results }: { results: Result[] }) {
  const rate = (matches: (result: Result) => boolean) =>
    percent(results.filter(matches).length, results.length);
  const median = medianDuration(results);
  return (
    <Facts
      facts={{
        Sample: `latest ${counted(results.length, "result")}`,
        "Failure rate": rate(({ outcome }) => outcome === "failed"),
        "Flake rate": rate(({ flake }) => flake),
        "Median duration": median !== null && duration(median),
      }}
    />
  );
}

export function TestPage() {
  const { project: chosenProject, name, variants, changes } = useRoute().params;
  const query = useApi<History>(variants ? "/tests/family" : "/tests/history", {
    project: chosenProject,
    name,
    limit: maxResults,
  });
  const runFilter = (
    <FilterSelect
      name="changes"
      anyLabel="All runs"
      options={[
        ["branches", "No pull requests"],
        ["pulls", "Only pull requests"],
      ]}
    />
  );
  return (
    <Loaded query={query}>
      {(history) => {
        const project = chosenProject ?? history.items[0]?.project ?? "";
        const results = history.items.filter(
          ({ pr }) => !changes || (pr !== null) === (changes === "pulls"),
        );
        const executed = results.filter(({ outcome }) => outcome !== "skipped");
        return (
          <>
            <Heading
              kind={variants ? "Test, with all its variants" : "Test"}
              title={history.name}
              actions={
                <>
                  {runFilter}
                  <QuarantineButton project={project} test={history.name} />
                </>
              }
            >
              {"family" in history && history.family && history.family !== history.name && (
                <a href={links.family(project, history.family)}>All its variants</a>
              )}
            </Heading>
            <Statistics results={executed} />
            <Quarantines project={project} history={history} />
            <Card title="Results" note="newest first">
              {results.length > 0 ? (
                <ResultGrid results={results} />
              ) : (
                <Empty>No such run names this test.</Empty>
              )}
            </Card>
            <Errors results={results} />
            {executed.length > 0 && <TestCharts results={executed} />}
            {"variants" in history && <Variants project={project} variants={history.variants} />}
          </>
        );
      }}
    </Loaded>
  );
}

import { maxPageSize, useApi } from "../api/hooks";
import type { FlakyTest, List, Quarantine, Suggestion, Suggestions } from "../api/types";
import { useRoute } from "../lib/route";
import { Heading } from "../components/layout";
import { ClusterLink, TestLink, RelativeTime } from "../components/inline";
import { ownerColumns, OwnerFilter } from "../components/owners";
import { useChosenProjects } from "../components/projects";
import { QuarantineButton, quarantineColumns, ReleaseButton } from "../components/quarantine";
import { Loaded } from "../components/placeholders";
import { type Column, Table } from "../components/table";
import { ReclusteringCard } from "./reclustering";
import { FlakeRateChanges } from "./trends";

/** A `Suggestion` row proposes a new quarantine; a `Quarantine` row proposes releasing one. */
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
    isForAdmins: true,
    value: (item) => ("id" in item ? "release" : "quarantine"),
    cell: (item) => ("id" in item ? <ReleaseButton {...item} /> : <QuarantineButton {...item} />),
  },
];

function ProjectFlakes({ project, titleSuffix }: { project: string; titleSuffix: string }) {
  const { owner } = useRoute().params;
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
      cell: ({ last_at }) => <RelativeTime time={last_at} />,
    },
  ];
  return (
    <>
      <Loaded query={useApi<Suggestions>("/quarantines/suggestions", { project })}>
        {({ quarantine, release }) => (
          <Table
            title={`Suggestions${titleSuffix}`}
            columns={suggestionColumns}
            rows={[...quarantine, ...release]}
            initialRows={10}
            empty="No test needs to enter or leave quarantine."
          />
        )}
      </Loaded>
      <Loaded
        query={useApi<List<FlakyTest>>("/tests/flaky", { project, owner, limit: maxPageSize })}
      >
        {({ items }) => (
          <Table
            title={`Flaky tests${titleSuffix}`}
            note="failed and passed at one commit"
            actions={<OwnerFilter project={project} />}
            columns={[...flakyColumns, ...ownerColumns(items)]}
            rows={items}
            initialRows={10}
            empty={
              owner
                ? "None lately that matches this filter."
                : "None lately. Post each attempt with its job and commit, so that flakes can be seen."
            }
          />
        )}
      </Loaded>
      <FlakeRateChanges project={project} title={`Flake rates that changed${titleSuffix}`} />
      <Loaded query={useApi<List<Quarantine>>("/quarantines", { project })}>
        {({ items }) => (
          <Table
            title={`In quarantine${titleSuffix}`}
            columns={quarantineColumns}
            rows={items}
            empty="None. Quarantine a test from its page, or from a suggestion."
          />
        )}
      </Loaded>
    </>
  );
}

export function FlakyPage() {
  const projects = useChosenProjects();
  return (
    <>
      <Heading title="Flaky tests and quarantine" />
      {projects.map(({ name }) => (
        <ProjectFlakes
          key={name}
          project={name}
          titleSuffix={projects.length > 1 ? `: ${name}` : ""}
        />
      ))}
      <ReclusteringCard />
    </>
  );
}

import { maxPageSize, useApi } from "../api/hooks";
import type { SlowestTests, TrendChanges } from "../api/types";
import { duration } from "../lib/format";
import { useRoute } from "../lib/route";
import { asOptions, FilterSelect } from "../components/filters";
import { TestLink } from "../components/inline";
import { Heading } from "../components/layout";
import { Loaded } from "../components/placeholders";
import { useChosenProjects } from "../components/projects";
import { type Column, Table } from "../components/table";
import { ReclusteringCard } from "./reclustering";
import { jobOf } from "./test_grid";
import { ChangeTable, CoverageNote, whyEmpty } from "./trends";

const slowestListed = 1000;

function slowestColumns(project: string): Column<SlowestTests["items"][number]>[] {
  return [
    {
      title: "Test",
      class: "main",
      value: ({ name }) => name,
      cell: (test) => (
        <>
          <TestLink project={project} name={test.name} />{" "}
          <span class="faint">in {jobOf(test)}</span>
        </>
      ),
    },
    { title: "Job", value: jobOf, cell: null },
    { title: "Milliseconds", value: ({ median_ms }) => median_ms, cell: null },
    { title: "Median", class: "number", cell: ({ median_ms }) => duration(median_ms) },
  ];
}

function ProjectSlowness({ project, titleSuffix }: { project: string; titleSuffix: string }) {
  const { job, platform } = useRoute().params;
  const params = { project, job, platform };
  const changes = useApi<TrendChanges>("/tests/changes", {
    ...params,
    worse: true,
    limit: maxPageSize,
  });
  const slowest = useApi<SlowestTests>("/tests/slowest", { ...params, limit: slowestListed });
  return (
    <>
      <Loaded query={changes}>
        {(answer) => (
          <ChangeTable
            project={project}
            changes={answer.items.filter(({ kind }) => kind !== "flakes")}
            title={`Got slower${titleSuffix}`}
            note={<CoverageNote {...answer} />}
            empty={whyEmpty(answer, "No slowdown has strong enough evidence.")}
          />
        )}
      </Loaded>
      <Loaded query={slowest}>
        {(answer) => (
          <Table
            title={`Slowest tests${titleSuffix}`}
            note="at each job's latest 20 commits on trunk"
            columns={slowestColumns(project)}
            rows={answer.items}
            initialRows={10}
            empty={whyEmpty(
              answer,
              "The logs give no durations. Upload JUnit XML, or run pytest with -v --durations=0.",
            )}
          />
        )}
      </Loaded>
    </>
  );
}

export function SlowPage() {
  const projects = useChosenProjects();
  const known = (facet: "jobs" | "platforms") =>
    asOptions(projects.flatMap((project) => project[facet]));
  return (
    <>
      <Heading title="Slow tests" />
      <div class="actions">
        <FilterSelect name="job" anyLabel="All jobs" options={known("jobs")} />
        <FilterSelect name="platform" anyLabel="All platforms" options={known("platforms")} />
      </div>
      {projects.map(({ name }) => (
        <ProjectSlowness
          key={name}
          project={name}
          titleSuffix={projects.length > 1 ? `: ${name}` : ""}
        />
      ))}
      <ReclusteringCard />
    </>
  );
}

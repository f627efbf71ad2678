// What a toolchain broke, across all the software that EasyBuild has built with it.

import { maxPageSize, useApi } from "../api/hooks";
import type { FailedPackage, Problem, Toolchain, Toolchains } from "../api/types";
import { asOptions, FilterSelect } from "../components/filters";
import { ClusterLink, RelativeTime } from "../components/inline";
import { Heading } from "../components/layout";
import { Loaded } from "../components/placeholders";
import { useChosenProjects } from "../components/projects";
import { type Column, Table } from "../components/table";
import { counted, firstLine, withCommas } from "../lib/format";
import { go, hrefWith, links, useRoute } from "../lib/route";

/** The packages that are named under a problem. The table of packages has them all. */
const packagesNamed = 12;

const useChosenToolchains = (): string[] =>
  (useRoute().params.toolchain ?? "").split(",").filter(Boolean);

const nameOfPackage = ({ software, version }: FailedPackage) => `${software} ${version}`;
const causeOf = ({ cause }: FailedPackage) => firstLine(cause?.message ?? "");

function ToolchainChoice({ name }: { name: string }) {
  const chosen = useChosenToolchains();
  const isChosen = chosen.includes(name);
  const toggled = isChosen ? chosen.filter((other) => other !== name) : [...chosen, name];
  return (
    <label>
      <input
        type="checkbox"
        checked={isChosen}
        onChange={() => go(hrefWith({ toolchain: toggled.join(",") }))}
      />{" "}
      {name}
    </label>
  );
}

const toolchainColumns: Column<Toolchain>[] = [
  {
    title: "Toolchain",
    class: "main",
    value: ({ name }) => name,
    cell: ({ name }) => <ToolchainChoice name={name} />,
  },
  { title: "Packages", class: "number", value: ({ packages }) => packages },
  { title: "Failed", class: "number", value: ({ failed }) => failed },
  {
    title: "Last built",
    class: "number minor",
    value: ({ last_built }) => last_built,
    cell: ({ last_built }) => <RelativeTime time={last_built} />,
  },
];

type ProblemWithPackages = Problem & { packages: FailedPackage[] };

function PackagesOfProblem({ problem }: { problem: ProblemWithPackages }) {
  const { id, title, reasons, packages, failures } = problem;
  return (
    <>
      <ClusterLink id={id} title={title} />
      {reasons.length > 0 && <div class="faint">joined by: {reasons.join("; ")}</div>}
      <div>
        {packages.slice(0, packagesNamed).map((failed, index) => (
          <>
            {index > 0 && ", "}
            <a href={links.run(failed.run)}>{nameOfPackage(failed)}</a>
          </>
        ))}
        {failures > packagesNamed && ` and ${withCommas(failures - packagesNamed)} more`}
      </div>
    </>
  );
}

const problemColumns: Column<ProblemWithPackages>[] = [
  {
    title: "Problem",
    class: "main",
    value: ({ title }) => title,
    cell: (problem) => <PackagesOfProblem problem={problem} />,
  },
  { title: "Packages", class: "number", value: ({ failures }) => failures },
];

const packageColumns: Column<FailedPackage>[] = [
  {
    title: "Package",
    class: "main",
    value: nameOfPackage,
    cell: (failed) => (
      <>
        <a class="title" href={links.run(failed.run)}>
          {nameOfPackage(failed)}
        </a>
        <div class="code faint one-line">{causeOf(failed) || "The log shows no error."}</div>
      </>
    ),
  },
  { title: "Cause", value: causeOf, cell: null },
  { title: "Toolchain", value: ({ toolchain }) => toolchain },
  { title: "Platform", class: "minor", value: ({ platform }) => platform },
  {
    title: "Passes with",
    class: "minor",
    value: ({ passes_with }) => passes_with?.toolchain ?? null,
    cell: ({ passes_with, version }) =>
      passes_with && (
        <a href={links.run(passes_with.run)}>
          {passes_with.toolchain}
          {passes_with.version !== version && `, as ${passes_with.version}`}
        </a>
      ),
  },
  {
    title: "Built",
    class: "number minor",
    value: ({ at }) => at,
    cell: ({ at }) => <RelativeTime time={at} />,
  },
];

function WhatBroke({ answer: { toolchains, problems, items, next } }: { answer: Toolchains }) {
  const chosen = useChosenToolchains();
  const shown = toolchains.filter(({ name }) => chosen.length === 0 || chosen.includes(name));
  const total = (count: "packages" | "failed") =>
    shown.reduce((sum, toolchain) => sum + toolchain[count], 0);
  const nothingFailed =
    shown.length > 0 ? "The latest build of every package passed." : "No build matches.";
  return (
    <>
      <Table
        title="Problems"
        note={`${withCommas(total("failed"))} of ${counted(total("packages"), "package")} failed with ${chosen.join(", ") || "any toolchain"}`}
        columns={problemColumns}
        rows={problems.map((problem) => ({
          ...problem,
          packages: items.filter((failed) => failed.problem === problem.id),
        }))}
        empty={items.length > 0 ? "The logs that failed show no error." : nothingFailed}
      />
      <Table
        title="Failed packages"
        note={next ? `the first ${withCommas(items.length)}` : "each by its latest build"}
        columns={packageColumns}
        rows={items}
        empty={nothingFailed}
      />
    </>
  );
}

export function ToolchainsPage() {
  const { project, platform, toolchain } = useRoute().params;
  const platforms = useChosenProjects().flatMap((chosen) => chosen.platforms);
  // The list has a request of its own, so that it stays on screen while the choice changes.
  const list = useApi<Toolchains>("/toolchains", { project, platform, limit: 1 });
  const broken = useApi<Toolchains>("/toolchains", {
    project,
    platform,
    toolchain,
    limit: maxPageSize,
  });
  return (
    <>
      <Heading
        title="Toolchains"
        actions={
          <FilterSelect name="platform" anyLabel="All platforms" options={asOptions(platforms)} />
        }
      />
      <Loaded query={list}>
        {({ toolchains }) => (
          <Table
            title="Toolchains"
            note="tick one, and those that it is made of"
            columns={toolchainColumns}
            rows={toolchains}
            initialRows={8}
            empty="No run has a toolchain label. The EasyBuild hook adds one to each build."
          />
        )}
      </Loaded>
      <Loaded query={broken}>{(answer) => <WhatBroke answer={answer} />}</Loaded>
    </>
  );
}

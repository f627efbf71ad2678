import { useMemo } from "preact/hooks";

import { go, hrefWith, type Params, useRoute } from "../lib/route";
import { useChosenProjects } from "./projects";

const periods = {
  "1": "Last 24 hours",
  "7": "Last 7 days",
  "30": "Last 30 days",
  "90": "Last 90 days",
};

/** The URL's filters, as the API takes them. */
export function useFilter(): Params {
  const { project, branch, job, platform, days } = useRoute().params;
  const since = useMemo(
    () => Number(days) > 0 && Math.max(1, Math.floor(Date.now() / 1000 - Number(days) * 86_400)),
    [days],
  );
  return { project, branch, job, platform, since };
}

interface ChoiceProps {
  name: string;
  any: string;
  options: [value: string, label: string][];
}

/** Sets the URL's parameter `name`. It is hidden when there is nothing to choose between. */
export function Choice({ name, any, options }: ChoiceProps) {
  const chosen = useRoute().params[name] ?? "";
  if (options.length === 0 && !chosen) return null;
  const isListed = !chosen || options.some(([value]) => value === chosen);
  return (
    <select
      aria-label={`Filter by ${name}`}
      class={chosen && "chosen"}
      value={chosen}
      onChange={(event) => go(hrefWith({ [name]: event.currentTarget.value, cursor: null }))}
    >
      <option value="">{any}</option>
      {!isListed && <option>{chosen}</option>}
      {options.map(([value, label]) => (
        <option value={value}>{label}</option>
      ))}
    </select>
  );
}

export const asOptions = (values: string[]): [string, string][] =>
  [...new Set(values)].sort().map((value) => [value, value]);

export function Filters() {
  const projects = useChosenProjects();
  const known = (facet: "branches" | "jobs" | "platforms") =>
    asOptions(projects.flatMap((project) => project[facet]));
  return (
    <>
      <Choice name="branch" any="All branches" options={known("branches")} />
      <Choice name="job" any="All jobs" options={known("jobs")} />
      <Choice name="platform" any="All platforms" options={known("platforms")} />
      <Choice name="days" any="All time" options={Object.entries(periods)} />
    </>
  );
}

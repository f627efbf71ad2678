import { useMemo } from "preact/hooks";

import { secondsPerDay } from "../lib/days";
import { go, hrefWith, type Params, useRoute } from "../lib/route";
import { useChosenProjects } from "./projects";

const periods = {
  "1": "Last 24 hours",
  "7": "Last 7 days",
  "30": "Last 30 days",
  "90": "Last 90 days",
};

/** The filters in the page's URL, converted to the API's query parameters. */
export function useFilter(): Params {
  const { project, branch, job, platform, days } = useRoute().params;
  // The time is memoised because a new value on each render would start a new request.
  const since = useMemo(
    () =>
      Number(days) > 0 && Math.max(1, Math.floor(Date.now() / 1000 - Number(days) * secondsPerDay)),
    [days],
  );
  return { project, branch, job, platform, since };
}

interface FilterSelectProps {
  name: string;
  /** The label of the option that turns the filter off. */
  anyLabel: string;
  options: [value: string, label: string][];
}

/** A menu that sets the URL parameter `name`. It is hidden if it has no options and no value. */
export function FilterSelect({ name, anyLabel, options }: FilterSelectProps) {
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
      <option value="">{anyLabel}</option>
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
      <FilterSelect name="branch" anyLabel="All branches" options={known("branches")} />
      <FilterSelect name="job" anyLabel="All jobs" options={known("jobs")} />
      <FilterSelect name="platform" anyLabel="All platforms" options={known("platforms")} />
      <FilterSelect name="days" anyLabel="All time" options={Object.entries(periods)} />
    </>
  );
}

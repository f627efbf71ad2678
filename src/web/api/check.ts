// `/check` a page at a time: its whole answer for a run of 100,000 failures is tens of megabytes.

import { groupBy } from "../lib/lists";
import type { Params } from "../lib/route";
import { apiUrl, get } from "./client";
import { type Slice, useGrowingList } from "./growing_list";
import { type Query, useApi } from "./hooks";
import type { Check, JudgedProblem, VerdictGroup } from "./types";

const initialProblems = 25;

/** A problem with the first of its groups. `next` is the cursor of the others. */
export type ProblemRow = JudgedProblem & { groups: VerdictGroup[] };

/** Fetches the gate's result and totals for `subject`, with its first problems. */
export const useCheck = (subject: Params): Query<Check> =>
  useApi<Check>("/check", { ...subject, limit: initialProblems });

function problemsOf(check: Check): Slice<ProblemRow> {
  const groups = groupBy(check.groups, ({ problem }) => problem);
  const rows = check.problems.map((each) => ({ ...each, groups: groups.get(each.id) ?? [] }));
  return { rows, next: check.next };
}

/** The problems of `check`, which is the answer of `useCheck(subject)`. */
export const useProblems = (subject: Params, check: Check) =>
  useGrowingList({
    answer: check,
    first: problemsOf(check),
    total: check.problem_count,
    fetchPage: async (cursor, limit) =>
      problemsOf(await get<Check>(apiUrl("/check", { ...subject, cursor, limit }))),
  });

/** The groups of one of the problems of `subject`. */
export const useGroups = (subject: Params, problem: ProblemRow) =>
  useGrowingList({
    // Rows are made anew for each render, but this array is the answer's own.
    answer: problem.clusters,
    first: { rows: problem.groups, next: problem.next },
    total: problem.group_count,
    fetchPage: async (cursor, limit) => {
      const url = apiUrl("/check", { ...subject, problem: problem.id, cursor, limit });
      const { groups, next } = await get<Check>(url);
      return { rows: groups, next };
    },
  });

// Short names for the API's answers and their parts. The types come from schema/openapi.yaml:
// `npm run api-types` writes them to generated.ts, which only tsc and eslint read.

import type { components, paths } from "./generated";

type Schemas = components["schemas"];

/** The JSON that a successful GET of `/api/v1${Path}` returns. */
type Answer<Path extends string> = paths[`/api/v1${Path}` & keyof paths] extends {
  get: { responses: { 200: { content: { "application/json": infer Body } } } };
}
  ? Body
  : never;

/** One page of a list. `next` is the cursor of the next page, or null on the last. */
export type List<Item> = Omit<Answer<"/runs">, "items"> & { items: Item[] };

export type Access = Answer<"/access">;
export type Project = Answer<"/projects">["items"][number];
export type Delivery = Schemas["Delivery"];

export type RunFields = Schemas["RunFields"];
export type ListedRun = Schemas["ListedRun"];
export type Run = Schemas["Run"];
export type Upload = Schemas["Upload"];
export type EarlyStop = Run["early_stops"][number];
export type Outline = Answer<"/runs/{id}/outline">;
export type Failure = Schemas["Failure"];
export type Outcome = Run["outcome"] | Result["outcome"];

export type Verdict = Schemas["Verdict"];
export type Judgement = Schemas["Judgement"];
export type Check = Answer<"/check">;
export type VerdictGroup = Check["groups"][number];
export type GroupFailure = Schemas["GroupFailure"];
export type Problem = Schemas["ProblemCount"];
export type JudgedProblem = Check["problems"][number];

export type Overview = Answer<"/overview">;
export type TrunkProblem = Schemas["BrokenProblem"];
export type BrokenCluster = Schemas["BrokenCluster"];

export type Toolchains = Answer<"/toolchains">;
export type Toolchain = Toolchains["toolchains"][number];
export type FailedPackage = Toolchains["items"][number];

export type Cluster = Schemas["Cluster"];
export type ClusterWithReach = Schemas["ClusterWithReach"];
export type WholeCluster = Schemas["WholeCluster"];
export type Example = WholeCluster["examples"][number];
export type ClusterExplanation = Answer<"/clusters/{id}/explain">;
export type ClusterHistory = Answer<"/clusters/{id}/history">;
export type SuspectReport = Answer<"/clusters/{id}/suspects">;
export type Trait = ClusterHistory["shared"][number];
export type Day = Schemas["Day"];
export type Count = Schemas["Count"];
export type Decision = Schemas["Decision"];
export type Ownership = Schemas["Ownership"];
export type Reclustering = Schemas["Reclustering"];

export type Test = Schemas["Test"];
export type Result = Schemas["Result"];
export type History = Answer<"/tests/history"> | Answer<"/tests/family">;
export type TestSummary = Answer<"/tests/summary">;
export type Family = Answer<"/tests/family">;
export type Variant = Answer<"/tests/family">["variants"][number];
export type FlakyTest = Answer<"/tests/flaky">["items"][number];
export type TrendChange = Schemas["TrendChange"];
export type TrendChanges = Answer<"/tests/changes">;
export type SlowestTests = Answer<"/tests/slowest">;
export type Durations = Answer<"/tests/durations">;
export type Quarantine = Schemas["Quarantine"];
export type Suggestions = Answer<"/quarantines/suggestions">;
export type Suggestion = Suggestions["quarantine"][number];

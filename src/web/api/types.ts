// The parts of the API's answers that the dashboard reads. schema/openapi.yaml has them whole.

export interface List<Item> {
  items: Item[];
  next: string | null;
}

export type Outcome = "passed" | "failed" | "skipped" | "unknown";
export type Verdict =
  "new" | "unknown" | "broken-trunk" | "flaky" | "infrastructure" | "quarantined" | "tolerated";

export interface Access {
  token: string | null;
  is_open: boolean;
  scopes: string[];
  project: string | null;
}

export interface Project {
  name: string;
  example: boolean;
  branches: string[];
  jobs: string[];
  platforms: string[];
}

export interface Failure {
  test: string | null;
  kind: string;
  line: number;
  message: string;
  location: string | null;
  step: string | null;
  scope: string | null;
  confidence: "low" | "medium" | "high";
  rerun: string | null;
  hint: string | null;
  cluster: string | null;
  inferred: boolean;
}

export interface Judgement {
  verdict: Verdict;
  evidence: { sentence: string; runs: number[] };
}

export interface RunFields {
  project: string;
  job: string | null;
  commit: string | null;
  branch: string | null;
  pr: number | null;
  attempt: number;
  platform: string | null;
  started_at: string | null;
  received_at: string;
  url: string | null;
  labels: string[];
}

export interface EarlyStop {
  scope: string | null;
  line: number;
  failure_line: number | null;
  planned: number | null;
  not_run: number | null;
}

export interface Run extends RunFields {
  id: number;
  file: string | null;
  outcome: Outcome;
  formats: string[];
  lines: number;
  reported: { passed: number; failed: number; errors: number; skipped: number } | null;
  partial: boolean;
  unshown: number;
  early_stops: EarlyStop[];
  failure_count: number;
  cause: Failure | null;
}

export interface WholeRun extends Run {
  cause: (Failure & Judgement) | null;
  failures: (Failure & Judgement)[];
  next: string | null;
}

export interface Outline {
  steps: { name: string; line: number }[];
  failures: number[];
}

export interface Problem {
  id: string | null;
  title: string;
  failures: number;
  clusters: string[];
  place: string | null;
  reasons: string[];
}

export interface JudgedProblem extends Problem {
  verdict: Verdict;
  verdicts: Partial<Record<Verdict, number>>;
}

export interface Group extends Judgement {
  cluster: string | null;
  problem: string | null;
  title: string;
  failures: number;
  examples: (Failure & { run: number; job: string | null; needs_scope: boolean })[];
}

export interface Check {
  result: Outcome;
  summary: string;
  commit: string | null;
  runs: number[];
  doubts: string[];
  notes: string[];
  problems: JudgedProblem[];
  groups: Group[];
}

export interface Cluster {
  id: string;
  project: string;
  title: string;
  failures: number;
  inferred: number;
  note: string | null;
  link: string | null;
  resolved_at: string | null;
}

export interface Day {
  day: string;
  failures: number;
}

export interface Count {
  name: string;
  failures: number;
}

export interface Reach {
  last_seen: string | null;
  days: Day[];
  test_count: number;
  tests: Count[];
  job_count: number;
  jobs: Count[];
  sampled: boolean;
}

export type Issue = Cluster & Reach;

export interface TrunkProblem extends Problem {
  first_clusters: [Issue, ...Issue[]];
}

export interface Overview {
  trunk_runs: number;
  trunk_runs_failed: number;
  problems: TrunkProblem[];
  new: Issue[];
  largest: Issue[];
}

export interface Example extends Failure {
  run: number;
  job: string | null;
  commit: string | null;
  at: string;
}

export interface ClusterExplanation extends Reach {
  message: string;
  location: string | null;
  signature: { site: string[]; parts: { text: string; mask: string | null }[]; notes: string[] };
}

export interface Trait {
  kind: string;
  value: string;
  failures_with: number;
  failures: number;
  passes_with: number;
  passes: number;
}

export interface ClusterHistory extends Cluster {
  first_seen: string | null;
  last_seen: string | null;
  last_good: string | null;
  first_bad: string | null;
  came_back: boolean;
  signatures: { id: string; title: string }[];
  shared: Trait[];
}

export interface Stamp {
  by: string;
  at: string;
}

export interface Decision {
  id: number;
  action: string;
  value: string | null;
  made: Stamp;
  undone: Stamp | null;
}

export interface Test {
  project: string;
  name: string;
  family: string;
}

export interface Result extends RunFields {
  run: number;
  outcome: Outcome;
  at: string;
  flake: boolean;
  duration_ms: number | null;
  failure: Failure | null;
}

export interface History extends List<Result> {
  name: string;
  family?: string;
  variants?: { name: string; passed: number; failed: number }[];
}

export interface FlakyTest {
  name: string;
  flakes: number;
  last_at: string;
  cluster: string | null;
  title: string;
}

export interface Suggestion {
  project: string;
  test: string;
  platforms: string[];
  reason: string;
}

export interface Quarantine extends Suggestion {
  id: number;
  link: string | null;
  made: Stamp;
  expires_at: string;
}

export interface Suggestions {
  quarantine: Suggestion[];
  release: Quarantine[];
}

export interface Reclustering {
  state: "never-run" | "running" | "done" | "failed";
  dry_run: boolean;
  finished_at: string | null;
  detail: string | null;
  backend: string | null;
  signatures: number;
  clusters: number;
  clusters_merged: number;
  clusters_created: number;
  causes_changed: number;
}

export interface Delivery {
  id: number;
  kind: string;
  subject: string;
  at: string;
  note: string | null;
}

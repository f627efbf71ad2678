// Logs as GitHub Actions, pytest and GoogleTest print them.

export interface Fault {
  message: string;
  /** Where the error was raised, as `file:line`. */
  location: string;
}

export interface Result {
  test: string;
  seconds: number;
  fault?: Fault;
}

const banner = (title: string, rule = "=") =>
  ` ${title} `.padStart(40 + title.length / 2, rule).padEnd(80, rule);

export function pytestLines(results: Result[]): string[] {
  const failed = results.flatMap(({ test, fault }) => (fault ? { test, ...fault } : []));
  const seconds = results.reduce((sum, result) => sum + result.seconds, 0).toFixed(2);
  const reports = failed.flatMap(({ test, message, location }) => {
    const name = test.split("::")[1] ?? test;
    return [
      banner(name, "_"),
      "",
      `    def ${name.replace(/\[.*/, "")}(shop):`,
      ">       check(shop)",
      `E       ${message}`,
      "",
      `${location}: ${message.replace(/:.*/, "")}`,
    ];
  });
  return [
    banner("test session starts"),
    "platform linux -- Python 3.12.3, pytest-8.2.0, pluggy-1.5.0",
    `collected ${results.length} items`,
    "",
    ...results.map(({ test, fault }) => `${test} ${fault ? "FAILED" : "PASSED"}`),
    ...(failed.length > 0 ? ["", banner("FAILURES"), ...reports] : []),
    banner("slowest durations"),
    ...results.map((result) => `${result.seconds.toFixed(2)}s call     ${result.test}`),
    ...(failed.length > 0 ? [banner("short test summary info")] : []),
    ...failed.map(({ test, message }) => `FAILED ${test} - ${message}`),
    banner(
      `${failed.length > 0 ? `${failed.length} failed, ` : ""}${results.length - failed.length} passed in ${seconds}s`,
    ),
  ];
}

export function gtestLines(results: Result[]): string[] {
  const failed = results.filter(({ fault }) => fault);
  const reports = results.flatMap(({ test, seconds, fault }) => [
    `[ RUN      ] ${test}`,
    ...(fault ? [`${fault.location}: Failure`, ...fault.message.split("\n")] : []),
    `[${fault ? "  FAILED  " : "       OK "}] ${test} (${Math.round(seconds * 1000)} ms)`,
  ]);
  return [
    `[==========] Running ${results.length} tests from 2 test suites.`,
    ...reports,
    `[==========] ${results.length} tests from 2 test suites ran. (900 ms total)`,
    `[  PASSED  ] ${results.length - failed.length} tests.`,
    ...(failed.length > 0 ? [`[  FAILED  ] ${failed.length} tests, listed below:`] : []),
    ...failed.map(({ test }) => `[  FAILED  ] ${test}`),
  ];
}

export interface Step {
  command: string;
  output: string[];
  fails?: boolean;
}

/** A GitHub Actions log of `steps`, up to and including the first one that fails. */
export function actionsLog(steps: Step[], start: Date): string {
  const lines = ["Current runner version: '2.321.0'"];
  for (const { command, output, fails } of steps) {
    lines.push(
      `##[group]Run ${command}`,
      command,
      "shell: /usr/bin/bash -e {0}",
      "##[endgroup]",
      ...output,
    );
    if (!fails) continue;
    lines.push("##[error]Process completed with exit code 1.");
    break;
  }
  lines.push("Post job cleanup.", "Cleaning up orphan processes");
  const stampOf = (index: number) =>
    new Date(start.getTime() + index * 400).toISOString().replace("Z", "0000Z");
  return lines.map((line, index) => `${stampOf(index)} ${line}\n`).join("");
}

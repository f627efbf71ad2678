// Generates a month of CI logs for an imaginary shop, with bugs on trunk, flakes, an outage, a
// test that gets slower and some pull requests.

import { createHash } from "node:crypto";

import { actionsLog, type Fault, gtestLines, pytestLines, type Result, type Step } from "./logs";

export interface Upload {
  fields: Record<string, string>;
  log: string;
}

interface Build {
  commit: string;
  daysAgo: number;
  job: string;
  attempt: number;
  pr?: number;
}

export const hashOf = (...parts: unknown[]) =>
  createHash("sha1").update(JSON.stringify(parts)).digest("hex");
/** A pseudo-random number from 0 to 1. The same arguments always give the same number. */
const chance = (...parts: unknown[]) => parseInt(hashOf(...parts).slice(0, 8), 16) / 2 ** 32;

const testsIn = (file: string, names: string[]) =>
  names.map((name) => `tests/test_${file}.py::test_${name}`);
const pythonTests = [
  ...testsIn("cart", [
    "add",
    "remove",
    "empty",
    "discount",
    ...["eur", "usd", "gbp", "jpy"].flatMap((currency) =>
      [1, 2, 10].map((items) => `total[${currency}-${items}]`),
    ),
  ]),
  ...testsIn("stock", ["reserve", "release", "restock", "reserve_concurrently"]),
  ...testsIn("checkout", ["pay_by_card", "pay_by_invoice", "refund", "receipt_email"]),
  ...testsIn("export", ["csv", "pdf", "archive"]),
];
const nativeTests = [
  "Index.AddsWords",
  "Index.RanksByScore",
  "Index.SurvivesRestart",
  "Cache.Evicts",
  "Cache.Expires",
];
const platforms: Record<string, string> = {
  "unit (linux)": "linux",
  "unit (windows)": "windows",
  native: "linux",
};

function faultIn(test: string, build: Build): Fault | undefined {
  const { daysAgo, job, pr } = build;
  const luck = chance(test, build.commit, job, build.attempt);
  const varying = Math.floor(chance(luck) * 20_000) + 40_000;
  if (test.includes("test_total") && daysAgo < 1.2)
    return { message: "KeyError: 'rate'", location: "shop/prices.py:41" };
  if (/pay_by|refund/.test(test) && daysAgo < 19 && daysAgo > 17) {
    return {
      message: "TypeError: charge() got an unexpected keyword argument 'capture'",
      location: "shop/checkout.py:88",
    };
  }
  if (/test_(pdf|archive)/.test(test) && job.includes("windows") && daysAgo < 4) {
    return {
      message: `PermissionError: [WinError 32] The file is in use by another process: 'C:/Temp/tmp${hashOf(luck).slice(0, 8)}/export.bin'`,
      location: "shop/export.py:27",
    };
  }
  if (test.includes("test_discount") && pr === 214)
    return {
      message: "AssertionError: assert Decimal('17.99') == Decimal('18.00')",
      location: "tests/test_cart.py:52",
    };
  if (test.includes("concurrently") && luck < 0.12) {
    return {
      message: `ConnectionError: stock service at 127.0.0.1:${varying} refused reservation ${varying % 977}`,
      location: "shop/stock.py:63",
    };
  }
  if (test.includes("receipt_email") && luck < 0.04)
    return {
      message: "TimeoutError: no mail arrived within 5.0 seconds",
      location: "tests/mailbox.py:19",
    };
  if (test === "Index.SurvivesRestart" && daysAgo < 12 && luck < 0.5 && build.attempt === 1)
    return {
      message: "Value of: index.reopen()\n  Actual: false\nExpected: true",
      location: "native/index_test.cpp:131",
    };
  if (test === "Cache.Expires" && luck < 0.07)
    return {
      message: 'Value of: cache.contains("sku")\n  Actual: true\nExpected: false',
      location: "native/cache_test.cpp:74",
    };
  return undefined;
}

function stepsOf(build: Build): Step[] {
  const isNative = build.job === "native";
  const results = (isNative ? nativeTests : pythonTests).map((test): Result => {
    const slowdown = test.includes("concurrently") && build.daysAgo < 9 ? 2.5 : 1;
    const machine = build.job.includes("windows") ? 1.6 : 1;
    return {
      test,
      seconds:
        (0.05 + chance(test)) *
        (0.8 + 0.4 * chance(test, build.commit, build.job)) *
        slowdown *
        machine,
      fault: faultIn(test, build),
    };
  });
  const fails = results.some(({ fault }) => fault);
  if (isNative) {
    const error =
      build.pr === 209
        ? [
            "native/index.cpp:112:19: error: 'score_of' was not declared in this scope",
            "ninja: build stopped: subcommand failed.",
          ]
        : [];
    return [
      {
        command: "cmake --build build",
        output: [
          "[1/3] Building CXX object cache.cpp.o",
          "[2/3] Building CXX object index.cpp.o",
          ...error,
        ],
        fails: error.length > 0,
      },
      { command: "build/native_tests", output: gtestLines(results), fails },
    ];
  }
  const isOutage = build.daysAgo < 11 && build.daysAgo > 10.4 && build.attempt === 1;
  const installing = isOutage
    ? ["curl: (6) Could not resolve host: packages.example.com"]
    : ["babel", "jinja2", "sqlalchemy"].map((name) => `Successfully installed ${name}`);
  return [
    { command: "scripts/install", output: installing, fails: isOutage },
    { command: "pytest -v --durations=0", output: pytestLines(results), fails },
  ];
}

/** Yields the log of each job at one commit, and of a second attempt if the first fails. */
function* uploadsFor(
  change: Pick<Build, "commit" | "daysAgo" | "pr">,
  base: string,
): Generator<Upload> {
  const start = new Date(Date.now() - change.daysAgo * 86_400_000);
  const origin: Upload["fields"] = change.pr
    ? { branch: `change-${change.pr}`, pr: String(change.pr), base }
    : { branch: "main" };
  for (const [job, platform] of Object.entries(platforms)) {
    for (const attempt of [1, 2]) {
      const steps = stepsOf({ ...change, job, attempt });
      const fields = {
        project: "example",
        label: "example",
        job,
        platform,
        commit: change.commit,
        attempt: String(attempt),
        started_at: start.toISOString(),
        ...origin,
      };
      yield { fields, log: actionsLog(steps, start) };
      if (!steps.some(({ fails }) => fails)) break;
    }
  }
}

/** Yields logs oldest first: three commits a day on trunk, and a pull request every other day. */
export function* monthOfUploads(): Generator<Upload> {
  for (let index = 0; index < 90; index++) {
    const commit = hashOf("trunk", index);
    const daysAgo = (89.3 - index) / 3;
    yield* uploadsFor({ commit, daysAgo }, "");
    if (index % 6 === 5)
      yield* uploadsFor(
        {
          commit: hashOf("change", index),
          daysAgo: daysAgo - 0.05,
          pr: 200 + Math.floor(index / 6),
        },
        commit,
      );
  }
}

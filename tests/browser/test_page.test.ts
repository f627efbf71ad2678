// The test and cluster pages, on more commits than the grid shows at first.

import assert from "node:assert/strict";
import { test } from "node:test";

import { accessibilityViolations, card, withSite } from "./harness";

/** What pytest prints by default for three tests. Each failure is "name - message". */
function pytestLog(failures: string[]): string {
  const passed = 3 - failures.length;
  return [
    "===== test session starts =====",
    "collected 3 items",
    `test_pay.py ${"F".repeat(failures.length)}${".".repeat(passed)} [100%]`,
    "===== short test summary info =====",
    ...failures.map((failure) => `FAILED test_pay.py::${failure}`),
    `===== ${failures.length > 0 ? `${failures.length} failed, ` : ""}${passed} passed in 0.02s =====\n`,
  ].join("\n");
}

const failures = ["test_pay[eur] - OSError: the till is locked", "test_pay[usd] - KeyError: 'usd'"];

test("150 commits, the oldest 30 failing on Windows", () =>
  withSite(async ({ server, visit }) => {
    for (let commit = 1; commit <= 150; commit++) {
      const started_at = new Date(Date.UTC(2025, 2, 1, commit)).toISOString();
      for (const platform of ["linux", "windows"]) {
        await server.post({
          fields: { job: "unit", branch: "main", commit: `c${commit}`, platform, started_at },
          log: pytestLog(platform === "windows" && commit <= 30 ? failures : []),
        });
      }
    }
    await visit("/test?name=test_pay&variants=all", async (page) => {
      await page.getByText("For exact figures").waitFor();
      assert.match(await page.locator(".facts").innerText(), /Failure rate\s+10% \(inferred\)/);
      const jobs = card(page, "By job and platform").getByRole("row");
      assert.match(await jobs.nth(1).innerText(), /windows\)\s+150\s+30\s+20%/);
      assert.match(await jobs.nth(2).innerText(), /linux\)\s+150\s+0\s+0%/);
      assert.deepEqual(await accessibilityViolations(page), []);

      await page.getByRole("button", { name: "50 older commits, 30 with failures" }).click();
      await page.getByLabel("failed at c1 in unit (windows), 2025-03-01").waitFor();
      await page.getByLabel("Filter by platform").selectOption("windows");
      await page.locator(".facts", { hasText: "20% (inferred)" }).waitFor();

      await card(page, "Errors").getByText("KeyError: 'usd'").waitFor();
      await card(page, "Errors").getByText("the till is locked").click();
      await card(page, "What the failures share").getByText("windows").waitFor();
      assert.match(await page.locator(".facts").innerText(), /Unknown[^]*Failed from\s+c1 or/);
    });
  }));

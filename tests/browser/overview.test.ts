// The overview, search and their CSV files, with lists that are longer than a page.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import type { Page } from "playwright-core";

import { card, press, withSite } from "./harness";

/** What plain pytest prints for the tests in pay.py, with these results. */
function pay(states: string): string {
  const command = ["-p", "no:cacheprovider", "tests/e2e/projects/pay.py"];
  const env = { ...process.env, PAY: states, PYTHONDONTWRITEBYTECODE: "1" };
  return spawnSync("pytest-3", ["--noconftest", ...command], { env, encoding: "utf8" }).stdout;
}

/** A different word without digits for each number. */
const word = (number: number) =>
  "ku" + String(number).replace(/\d/g, (digit) => "ghjklmnpqr".charAt(Number(digit)));

const linesFor = (count: number, line: (number: number) => string) =>
  Array.from({ length: count }, (_, number) => line(number) + "\n").join("");

/** Downloads a table's CSV, and returns its heading followed by its rows. */
async function csvOf(page: Page, title: string): Promise<string[]> {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, `CSV of ${title}`)]);
  return readFileSync(await file.path(), "utf8")
    .trim()
    .split("\r\n");
}

test("the overview and search", (suite) =>
  withSite(async ({ server, visit }) => {
    const [passing, failing] = [pay(""), pay("card=fail")];
    const onTrunk = (project: string, commit: string, job: string, log: string) =>
      server.post({ fields: { project, commit, job, branch: "main" }, log });

    await suite.test("only a real pass earns 'Every job passed'", async () => {
      await onTrunk("pay", "c1", "unit 1/2", failing);
      await onTrunk("pay", "c1", "unit 2/2", passing);
      await onTrunk("pay", "c2", "unit 1/2", pay("card=skip"));
      await visit("/?project=pay", async (page) => {
        const broken = card(page, "Broken on trunk");
        await broken.getByText("Failed at c1, and no later run shows that it passes.").waitFor();
        await onTrunk("pay", "c3", "unit 1/2", passing);
        await page.reload();
        await broken.getByText("not every job has a result at its latest commit").waitFor();
        await onTrunk("pay", "c3", "unit 2/2", passing);
        await page.reload();
        await broken.getByText("Nothing. Every job passed").waitFor();
      });
    });

    await suite.test("a long paste finds the error in its middle", () =>
      visit(
        "/runs?project=pay",
        async (page) => {
          const chatter = linesFor(400, (number) => `copied block ${number} to the cache`);
          await page.getByRole("combobox", { name: "Search" }).focus();
          const paste = JSON.stringify(chatter + failing + chatter);
          await page.evaluate(`navigator.clipboard.writeText(${paste})`);
          await page.keyboard.press("Control+V");
          await card(page, "Similar clusters").getByText("the card reader rejects").waitFor();
        },
        { permissions: ["clipboard-read", "clipboard-write"] },
      ),
    );

    await suite.test("each CSV has every row", async () => {
      const failure = (n: number) =>
        `FAILED ${word(n)}.py::test_it - ${word(n)}Error: the ${word(n)} has gone`;
      const pass = (n: number) => `big.py::test_${word(n % 300)}[${n}] PASSED`;
      const log =
        "===== test session starts =====\n" +
        linesFor(2100, pass) +
        "===== short test summary info =====\n" +
        linesFor(244, failure) +
        "===== 244 failed, 2100 passed in 1.00s =====\n";
      await onTrunk("big", "c1", "unit", log);
      await visit("/?project=big", async (page) => {
        for (const title of ["Broken on trunk", "New", "Largest"])
          assert.equal((await csvOf(page, title)).length, 1 + 244, title);
        await page.goto(`${server.url}/#/search?project=big&q=big.py:`);
        assert.equal((await csvOf(page, "Tests")).length, 1 + 2100);
        await page.goto(`${server.url}/#/search?project=big&q=has+gone`);
        await page.getByText("only the closest").waitFor();
        assert.equal((await csvOf(page, "Similar clusters")).length, 1 + 244);
      });
    });

    await suite.test("the runs list has platform, attempt and pull request", async () => {
      const fields = { project: "runs", job: "unit", platform: "riscv", attempt: "3", pr: "77" };
      await server.post({ fields, log: passing });
      await visit("/runs?project=runs", async (page) => {
        const row = card(page, "Runs").getByRole("row").nth(1);
        assert.match(await row.innerText(), /attempt 3.*riscv.*#77/s);
        const [titles = [], cells = []] = (await csvOf(page, "Runs")).map((line) =>
          line.replaceAll('"', "").split(","),
        );
        assert.deepEqual(
          ["Platform", "Attempt", "Pull request"].map((title) => cells[titles.indexOf(title)]),
          ["riscv", "3", "77"],
        );
      });
    });
  }));

// Pages that fetch a long list a part at a time.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { card, press, withSite } from "./harness";

const word = (number: number) =>
  String(number)
    .padStart(3, "0")
    .replace(/\d/g, (digit) => "ghjklmnpqr".charAt(Number(digit)).repeat(2));

const numbers = (count: number) => [...Array(count).keys()];

test("long lists", (suite) =>
  withSite(async ({ server, visit }) => {
    await suite.test("a run's problems come in pages, with exact totals", async () => {
      // One problem of 45 clusters, which are cases of one test, and 240 problems of one cluster each.
      const failures = [
        ...numbers(45).map((i) => `test_keys[${i}] - KeyError: '${word(i)}'`),
        ...numbers(240).map(
          (i) => `test_${i} - X${word(i)}Error: ${word(i + 300)} ${word(i + 600)}`,
        ),
      ];
      const log = failures.map((failure) => `FAILED t.py::${failure}\n`).join("");
      const run = await server.post({ fields: {}, log });
      await visit(`/runs/${run}`, async (page) => {
        const problems = card(page, "Problems");
        await problems.getByText("285 failures in 241 problems").waitFor();
        await problems.getByText("45 clusters").click();
        await press(problems, "Show more of the other 25");
        await problems.locator("details > div").nth(44).waitFor();
        await press(problems, "Show more of the other 216");
        await problems.getByText("Show more of the other 16").waitFor();
        assert.equal(await problems.locator("tbody tr").count(), 225);

        const download = page.waitForEvent("download");
        await press(problems, "CSV of Problems");
        const csv = readFileSync(await (await download).path(), "utf8");
        assert.equal(csv.trim().split("\r\n").length, 1 + 241);
      });
    });

    await suite.test("a family's variants come in pages, with an exact total", async () => {
      const log = numbers(1100)
        .map((i) => `FAILED t.py::test_heat[${i}] - OSError: busy\n`)
        .join("");
      await server.post({ fields: { project: "kiln" }, log });
      await visit("/test?project=kiln&name=t.py::test_heat&variants=all", async (page) => {
        const variants = card(page, "Variants");
        await variants.getByText("1,100", { exact: true }).waitFor();
        await variants.getByText("Show more of the other 1,092").waitFor();

        const download = page.waitForEvent("download");
        await press(variants, "CSV of Variants");
        const csv = readFileSync(await (await download).path(), "utf8");
        assert.equal(new Set(csv.trim().split("\r\n")).size, 1 + 1100);
      });
    });
  }));

// Quarantines and decisions, and who is offered them.

import assert from "node:assert/strict";
import { test } from "node:test";

import type { Page } from "playwright-core";

import { card, press, withSite } from "./harness";
import { runPytest, shopTests } from "./real_pytest";

test("quarantines and decisions", (suite) =>
  withSite(async ({ server, visit }) => {
    const api = async <Answer>(method: string, path: string) =>
      (await (await fetch(`${server.url}/api/v1${path}`, { method })).json()) as Answer;
    const log = runPytest(shopTests);
    const fields = { project: "shop", job: "unit", branch: "main", commit: "c1" };
    const run = await server.post({ fields, log });
    await server.post({ fields: { ...fields, attempt: "2", outcome: "passed" }, log: "done\n" });
    await server.post({ fields: { project: "docs" }, log });
    const quarantine = (name: string) =>
      api<{ id: number }>("POST", `/quarantines?project=shop&reason=slow&test=${name}`);

    await suite.test("a double click releases one test, and an error can be read", async () => {
      for (const name of ["test_total[1]", "test_total[2]"]) await quarantine(name);
      const last = await quarantine("test_total[3]");
      await visit(
        "/flaky?project=shop",
        async (page) => {
          const list = card(page, "In quarantine");
          await list.getByRole("button", { name: "Release" }).first().hover();
          for (const clickCount of [1, 2]) {
            await page.mouse.down({ clickCount });
            await page.mouse.up({ clickCount });
            await list.getByText("test_total[1]").waitFor({ state: "detached" });
          }
          await api("DELETE", `/quarantines/${last.id}`);
          await press(list.getByRole("row", { name: "test_total[3]" }), "Release");
          const error = await list.getByRole("alert").boundingBox();
          assert.ok(error && error.width > 150);
          const { items } = await api<{ items: { test: string }[] }>("GET", "/quarantines");
          assert.deepEqual(
            items.map((item) => item.test),
            ["test_shop.py::test_total[2]"],
          );
        },
        { expected: /409/ },
      );
    });

    await suite.test("a quarantine can end today, west of UTC, and is made once", () =>
      visit(
        "/test?project=shop&name=test_stock",
        async (page) => {
          const [today, shown] = await page.evaluate(() => {
            // An hour ahead, so that midnight cannot pass while the test runs.
            const date = new Date(Date.now() + 3_600_000);
            return [
              date.toLocaleDateString("sv"),
              date.toLocaleDateString("en", { dateStyle: "medium" }),
            ] as const;
          });
          for (const reason of ["races", "races with the clock"]) {
            await press(page, "Quarantine");
            await page.getByLabel("Reason").fill(reason);
            await page.getByLabel("Last day").fill(today);
            await press(page.getByRole("dialog"), "Quarantine");
            await card(page, "In quarantine").getByText(reason).waitFor();
          }
          assert.equal(await card(page, "In quarantine").getByText(shown).count(), 1);
        },
        { timezoneId: "America/Los_Angeles" },
      ),
    );

    await suite.test("a title shows on the run's page and in the flaky list", () =>
      visit(`/runs/${run}`, async (page) => {
        await card(page, "Problems").getByRole("link", { name: "KeyError" }).first().click();
        await press(page, "Title");
        await page.getByRole("textbox", { name: "Title" }).fill("The rates table is empty");
        await page.keyboard.press("Enter");
        await page.getByRole("heading", { name: "The rates table is empty" }).waitFor();
        await page.goBack();
        await card(page, "Problems")
          .getByRole("link", { name: "The rates table" })
          .first()
          .waitFor();
        await page.getByRole("link", { name: "Flaky", exact: true }).click();
        await card(page, "Flaky tests: shop").getByText("The rates table").first().waitFor();
      }),
    );

    await suite.test("a merge offers titles, and the parts of a split link to each other", () =>
      visit("/clusters?project=shop", async (page) => {
        await page.getByRole("link", { name: "ConnectionError" }).click();
        await press(page, "Merge");
        await page.getByLabel("Its message or id").fill("KeyError");
        await page.getByRole("radio", { name: "The rates table is empty" }).check();
        await press(page.getByRole("dialog"), "Merge");
        await press(
          card(page, "Wordings").getByRole("row", { name: "ConnectionError" }),
          "Split off",
        );
        const otherPart = page.getByText("Split from").getByRole("link");
        const titles = new Set<string>();
        for (let part = 0; part < 2; part++) {
          const title = await otherPart.filter({ hasText: /\S \S/ }).innerText();
          titles.add(title.split(":")[0] ?? "");
          await otherPart.click();
          await page.getByRole("heading", { name: title }).waitFor();
        }
        assert.deepEqual(titles, new Set(["ConnectionError", "The rates table is empty"]));
      }),
    );

    await suite.test("re-clustering says when it changed nothing", () =>
      visit("/flaky", async (page) => {
        await press(page, "Re-cluster now");
        await card(page, "Re-clustering").getByText("It found nothing to change").waitFor();
      }),
    );

    await suite.test("a project's reader has no write buttons, and a way back", async () => {
      const { secret } = await api<{ secret: string }>(
        "POST",
        "/tokens?name=ada&scope=read&project=shop",
      );
      const writeButtons = (page: Page) =>
        page.getByRole("button", {
          name: /^(Quarantine|Release|Delete|Resolve|Title|Merge|Undo|Triage)$/,
        });
      await visit(
        "/change?project=docs&pr=7",
        async (page) => {
          await page.getByLabel("Token").fill(secret);
          await press(page, "Sign in");
          await page.getByRole("heading", { name: "another project" }).waitFor();
          await page.getByRole("link", { name: "Flaky", exact: true }).click();
          await card(page, "In quarantine").getByRole("link", { name: "test_stock" }).waitFor();
          assert.equal(await writeButtons(page).count(), 0);
          await card(page, "Flaky tests").getByRole("link", { name: "The rates" }).first().click();
          await card(page, "Decisions").waitFor();
          assert.equal(await writeButtons(page).count(), 0);
          await page.goto(`${server.url}/#/runs/${run}`);
          await card(page, "Cause").waitFor();
          assert.equal(await writeButtons(page).count(), 0);
          assert.equal(await page.getByRole("link", { name: "Upload" }).count(), 0);
        },
        { expected: /401|403/ },
      );
    });
  }));

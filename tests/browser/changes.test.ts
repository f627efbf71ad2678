// Pull requests, uploads and the log viewer.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import type { Page } from "playwright-core";

import { actionsLog } from "../../examples/history/logs";
import { card, press, withSite } from "./harness";
import { runPytest, shopTests } from "./real_pytest";

const chosen = (page: Page, text: string) =>
  page.locator("[aria-current=location]", { hasText: text });

const scrollLogBy = (page: Page, pixels: number) =>
  card(page, "Log").evaluate((element, top) => element.scrollBy({ top }), pixels);

test("changes, uploads and logs", (suite) =>
  withSite(async ({ server, visit }) => {
    const log = runPytest(shopTests);

    await suite.test("each file of a dropped folder gets its own result", async () => {
      const folder = mkdtempSync(join(tmpdir(), "faultline-logs-"));
      mkdirSync(join(folder, "linux"));
      writeFileSync(
        join(folder, "core"),
        Buffer.concat([Buffer.from("\x7fELF"), Buffer.alloc(999)]),
      );
      writeFileSync(join(folder, "empty.log"), "");
      writeFileSync(join(folder, "linux", "unit.log"), log);
      writeFileSync(join(folder, "quiet.log"), "all done\n");
      await visit(
        "/",
        async (page) => {
          await page.getByLabel("Project").fill("docs");
          await page.getByLabel("Pull request").fill("#7");
          await page.getByLabel("Outcome").selectOption("failed");
          const browser = await page.context().newCDPSession(page);
          const data = { items: [], files: [folder], dragOperationsMask: 1 };
          for (const type of ["dragEnter", "dragOver", "drop"] as const)
            await browser.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
          const uploads = card(page, "Uploads");
          await uploads.getByText("2 of 4 files stored, 2 refused").waitFor();
          await uploads.getByRole("row", { name: "empty.log" }).getByText("it is empty").waitFor();
          await uploads.getByRole("row", { name: "quiet.log" }).getByText("failed").waitFor();
          await uploads.getByRole("row", { name: "linux/unit.log" }).getByRole("link").click();
          await page.getByRole("link", { name: "#7" }).waitFor();
        },
        { expected: /415/ },
      ).finally(() => rmSync(folder, { recursive: true }));
    });

    await suite.test("a pull request tells its runs apart, and lists every failure", async () => {
      const change = { project: "shop", pr: "7", commit: "c1", job: "unit" };
      const run = await server.post({ fields: { ...change, platform: "linux" }, log });
      await server.post({ fields: { ...change, platform: "mac" }, log });
      // The same text under another name would be stored only once.
      for (const file of ["a.log", "b.log"])
        await server.post({
          fields: { ...change, platform: "windows", file },
          log: `${file}\n${log}`,
        });
      await visit(`/runs/${run}`, async (page) => {
        const cause = await card(page, "Cause").locator(".message").innerText();
        await page.goto(`${server.url}/#/change?pr=7`);
        await card(page, "Which project?").getByRole("link", { name: "shop" }).click();
        assert.equal(await card(page, "Cause").locator(".message").innerText(), cause);
        await card(page, "Runs").getByText("b.log").waitFor();
        await card(page, "Runs").getByText("mac").waitFor();

        const problem = card(page, "Problems").getByRole("row", { name: "KeyError" });
        await press(problem, "show more of the other 237");
        await press(problem, "and 40 more");
        await problem.getByRole("listitem").nth(239).getByText("unit · windows · a.log").waitFor();
        assert.equal(new Set(await problem.getByRole("listitem").allInnerTexts()).size, 240);
      });
    });

    const output = Array.from({ length: 25_000 }, (_, index) => `copied ${index}`);
    output[300] = `${"-".repeat(900)} Échec`;
    const steps = [
      { command: "make", output: [...output, "kiln.c:7:3: error: 'heat' undeclared"], fails: true },
    ];
    const long = await server.post({ fields: {}, log: actionsLog(steps, new Date(0)) });

    await suite.test("the cause can be reached again after scrolling or folding", () =>
      visit(`/runs/${long}/log`, async (page) => {
        const cause = chosen(page, "undeclared");
        await cause.waitFor();
        for (let presses = 0; presses < 3; presses++) await page.keyboard.press("PageUp");
        await cause.waitFor({ state: "detached" });
        await page.getByRole("link", { name: "Go to the cause" }).click();
        await cause.waitFor();
        await scrollLogBy(page, -1e6);
        await page.getByRole("button", { name: "Run make", expanded: true }).click();
        await page.getByRole("link", { name: "Go to the cause" }).click();
        await cause.waitFor();
      }),
    );

    await suite.test("find ignores any case, scrolls sideways and passes 10,000 matches", () =>
      visit(`/runs/${long}/log`, async (page) => {
        const box = page.getByLabel("Find in the log");
        await box.fill("éCHEC");
        await box.press("Enter");
        const match = await chosen(page, "Échec").locator("mark").boundingBox();
        assert.ok(match && match.x + match.width < (page.viewportSize()?.width ?? 0));
        await box.press("Escape");
        await page.keyboard.press("n");
        await chosen(page, "undeclared").waitFor();
        await box.fill("copied");
        await box.press("Enter");
        await chosen(page, "copied 0").waitFor();
        await press(page, "Previous match");
        await chosen(page, "copied 24999").waitFor();
        await page.getByText("24,999 of 24,999 matching lines").waitFor();
      }),
    );

    await suite.test("a selection keeps its start, and one too long to copy says so", () =>
      visit(`/runs/${long}/log?line=1000`, async (page) => {
        const line = (index: number) => page.locator(".line", { hasText: `copied ${index}` });
        const extendTo = (index: number) => line(index).click({ modifiers: ["Shift"] });
        // The click must land past the timestamp, which cannot be selected.
        await line(1000).click({ position: { x: 170, y: 10 } });
        await scrollLogBy(page, 500 * 20);
        await extendTo(1500);
        await line(1250).waitFor({ state: "attached" });
        const selected = await page.evaluate(() => String(getSelection()));
        assert.equal(selected.split("\n").length, 501);
        await scrollLogBy(page, 8000 * 20);
        await extendTo(9500);
        await page.getByRole("button", { name: "Download the selected lines" }).waitFor();
      }),
    );
  }));

// The dashboard on the example's month of history.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { exampleDiffs } from "../../examples/history/diffs";
import { monthOfUploads } from "../../examples/history/shop";
import { accessibilityViolations, card, press, withSite } from "./harness";

test("a month of history", (suite) =>
  withSite(async ({ server, visit }) => {
    for (const upload of monthOfUploads()) await server.post(upload);

    await suite.test("three clicks lead from a test's name to the line that broke it", () =>
      visit("/", async (page) => {
        await card(page, "Broken on trunk").waitFor();
        await page.keyboard.press("/");
        await page.keyboard.type("tests.test_cart.test_total");
        await page.getByRole("option", { name: "12 variants" }).click();
        await card(page, "Errors").getByRole("link", { name: "KeyError: 'rate'" }).click();
        await card(page, "Examples").getByRole("link", { name: /^line/ }).first().click();
        const line = page.locator("[aria-current=location]", {
          hasText: "E       KeyError: 'rate'",
        });
        await line.waitFor();
        await page.reload();
        await line.waitFor();
      }),
    );

    await suite.test(
      "a broken cluster names its suspect, and a change its file on the stack",
      async () => {
        for (const diffs of exampleDiffs()) await server.postDiffs(diffs);
        await visit("/", async (page) => {
          await card(page, "Broken on trunk")
            .getByRole("link", { name: "KeyError: 'rate'" })
            .click();
          const first = card(page, "Suspects").getByRole("listitem").first();
          assert.match(
            await first.innerText(),
            /Load rates by region[^]*line 41 of shop\/prices.py/,
          );
          await card(page, "Suspects").getByText("git bisect run").waitFor();
          assert.deepEqual(await accessibilityViolations(page), []);
        });
        await visit("/change?project=example&pr=209", (page) =>
          card(page, "Problems").getByText("on its stack: native/index.cpp").waitFor(),
        );
      },
    );

    await suite.test("the overview shows what is broken now, within its filters", () =>
      visit("/", async (page) => {
        const broken = card(page, "Broken on trunk");
        await broken.getByText("PermissionError").waitFor();
        assert.equal(await broken.getByText("TypeError").count(), 0);
        await page.getByLabel("Filter by platform").selectOption("linux");
        await broken.getByText("1 of the latest 2 runs failed").waitFor();
        assert.equal(await broken.getByText("PermissionError").count(), 0);
        assert.match(page.url(), /platform=linux/);
      }),
    );

    await suite.test("a pasted error finds its cluster, by keyboard", () =>
      visit("/runs", async (page) => {
        await page
          .getByRole("combobox", { name: "Search" })
          .fill("E   ConnectionError: stock service at 10.0.0.7:81 refused reservation 5");
        await page.getByRole("option", { name: "ConnectionError" }).waitFor();
        await page.keyboard.press("ArrowDown");
        await page.keyboard.press("Enter");
        await card(page, "Message").locator("mark", { hasText: "127.0.0.1" }).waitFor();
      }),
    );

    await suite.test("a pull request's own failure comes first", () =>
      visit("/change?pr=214", async (page) => {
        assert.match(
          await card(page, "Problems").getByRole("row").nth(1).innerText(),
          /new\s+AssertionError/,
        );
      }),
    );

    await suite.test("a test is quarantined and released", () =>
      visit("/test?name=Cache.Expires", async (page) => {
        await press(page, "Quarantine");
        await page.getByLabel("Reason").fill("races with the clock");
        await page.keyboard.press("Enter");
        await card(page, "In quarantine").waitFor();
        await page.getByRole("link", { name: "Flaky", exact: true }).click();
        await card(page, "Suggestions").waitFor();
        await card(page, "In quarantine").getByText("races with the clock").waitFor();
        await press(page, "Release");
        await card(page, "In quarantine").getByText("None.").waitFor();
        await press(page, "Re-cluster now");
        await card(page, "Re-clustering").getByText("Finished").waitFor();
      }),
    );

    await suite.test(
      "the test that got slower is plotted, and one that got flakier is listed",
      () =>
        visit("/slow", async (page) => {
          const rows = card(page, "Got slower").getByRole("row");
          await rows.nth(2).getByRole("button", { name: "Plot" }).click();
          const plot = card(page, "Duration by commit");
          await plot.getByText("test_reserve_concurrently in unit (windows)").waitFor();
          await plot.getByRole("img", { name: /Slower: from/ }).waitFor();
          assert.equal(await rows.count(), 3);
          assert.ok((await plot.locator("circle").count()) > 80);
          await card(page, "Slowest tests").getByRole("link").first().waitFor();
          await rows.nth(1).getByRole("link", { name: "test_reserve_concurrently" }).click();
          await card(page, "Changes on trunk").waitFor();
          await page.getByRole("link", { name: "Flaky", exact: true }).click();
          await card(page, "Flake rates that changed").getByText("Index.SurvivesRestart").waitFor();
        }),
    );

    await suite.test("two clusters are merged, and parted again", () =>
      visit("/clusters", async (page) => {
        await page.getByRole("link", { name: "TimeoutError" }).click();
        await press(page, "Merge");
        await page.getByLabel("Its message or id").fill("stock service");
        await page.getByRole("radio", { name: "ConnectionError" }).check();
        await press(page.getByRole("dialog"), "Merge");
        await card(page, "Wordings").getByText("TimeoutError").waitFor();
        await card(page, "Wordings").getByText("ConnectionError").waitFor();
        await press(page, "Undo");
        await card(page, "Wordings").waitFor({ state: "detached" });
      }),
    );

    const routes = [
      "/",
      "/clusters",
      "/runs",
      "/runs/388",
      "/runs/388/log?find=rate",
      "/change?pr=214",
      "/search?q=total",
      "/flaky",
      "/slow",
      "/upload",
      "/sign-in",
      "/test?name=tests/test_cart.py::test_total&variants=all",
    ];
    for (const [colorScheme, width] of [
      ["light", 1280],
      ["dark", 375],
    ] as const) {
      await suite.test(`every page is accessible and fits, ${colorScheme} and ${width} wide`, () =>
        visit(
          "/",
          async (page) => {
            const cluster = await page
              .getByRole("link", { name: "PermissionError" })
              .first()
              .getAttribute("href");
            for (const route of [cluster?.slice(1), ...routes]) {
              await page.goto(`${server.url}/#${route ?? ""}`);
              await page.reload({ waitUntil: "networkidle" });
              assert.deepEqual(await accessibilityViolations(page), [], route);
              assert.equal(
                await page.evaluate("document.documentElement.scrollWidth"),
                width,
                route,
              );
            }
          },
          { colorScheme, viewport: { width, height: 800 } },
        ),
      );
    }

    await suite.test("a list exports every page", () =>
      visit("/runs", async (page) => {
        const [file] = await Promise.all([
          page.waitForEvent("download"),
          press(page, "CSV of Runs"),
        ]);
        assert.equal(
          readFileSync(await file.path(), "utf8").split("\r\n").length,
          [...monthOfUploads()].length + 2,
        );
      }),
    );

    await suite.test(
      "the script is under 150 kB gzipped, and served with a strict policy",
      async () => {
        assert.ok(gzipSync(await (await fetch(`${server.url}/app.js`)).text()).length < 150_000);
        const policy = (await fetch(server.url, { method: "HEAD" })).headers.get(
          "Content-Security-Policy",
        );
        assert.match(policy ?? "", /^default-src 'none'; script-src 'self';/);
      },
    );
  }));

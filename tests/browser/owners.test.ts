// Owners on the overview, the flaky list and the pages of a cluster, a test and a pull request.

import assert from "node:assert/strict";
import { test } from "node:test";

import { ownerFiles } from "../../examples/history/owners";
import { monthOfUploads } from "../../examples/history/shop";
import { accessibilityViolations, card, press, withSite } from "./harness";

test("owners", (suite) =>
  withSite(async ({ server, visit }) => {
    const latestUploads = 90;
    for (const upload of [...monthOfUploads()].slice(-latestUploads)) await server.post(upload);
    await server.setOwners("example", ownerFiles);

    await suite.test("the overview is filtered by owner, and a problem assigned", () =>
      visit("/?project=example", async (page) => {
        const broken = card(page, "Broken on trunk");
        const rate = broken.getByRole("row").filter({ hasText: "KeyError: 'rate'" });
        await broken.getByRole("link", { name: "@shop/backend" }).click();
        await rate.waitFor({ state: "detached" });
        await broken.getByText("PermissionError").waitFor();

        await page.getByLabel("Filter by owner").selectOption("@shop/payments");
        await press(rate, "Assign");
        await page.getByLabel("User, team or email address").fill("shop/search");
        await page.keyboard.press("Enter");
        await broken.getByText("No problem on trunk has this owner.").waitFor();

        await page.getByLabel("Filter by owner").selectOption("@shop/search");
        await rate.getByText("assigned").waitFor();
        assert.deepEqual(await accessibilityViolations(page), []);
        await rate.getByRole("link", { name: "KeyError: 'rate'" }).click();
        await page.getByText("Owned by @shop/search.").waitFor();
        await press(page, "Undo");
        await page.getByText("The error is in shop/prices.py, which line 4 of").waitFor();
      }),
    );

    await suite.test("the flaky list is filtered by owner, and a test shows its evidence", () =>
      visit("/flaky?project=example&owner=@shop/warehouse", async (page) => {
        const tests = card(page, "Flaky tests").getByRole("link", { name: /::test_|Cache\./ });
        await tests.first().waitFor();
        assert.deepEqual(await tests.allInnerTexts(), [
          "tests/test_stock.py::test_reserve_concurrently",
        ]);
        await tests.click();
        await page.getByText("The test is in tests/test_stock.py, which line 8 of").waitFor();
      }),
    );

    await suite.test("a pull request's problems have owners", () =>
      visit("/change?project=example&pr=214", async (page) => {
        const row = card(page, "Problems").getByRole("row").filter({ hasText: "17.99" });
        await row.getByText("@shop/payments").waitFor();
      }),
    );
  }));

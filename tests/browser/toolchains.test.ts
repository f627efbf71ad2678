// What a toolchain broke, from runs with the EasyBuild hook's labels.

import assert from "node:assert/strict";
import { test } from "node:test";

import { accessibilityViolations, card, withSite } from "./harness";

const noHeader = "fatal error: rpc.h: No such file or directory";
const builds = [
  ["kiln", "foss-2023a", ""],
  ["wheel", "foss-2023a", "wheel.c:2:1: error: expected ';' before '}' token"],
  ["kiln", "foss-2024a", `kiln.c:3:10: ${noHeader}`],
  ["glaze", "GCCcore-13.3.0", `src/glaze.c:8:10: ${noHeader}`],
  ["clay", "foss-2024a", `clay.c:1:10: ${noHeader}`],
  ["clay", "foss-2024a", ""],
];

test("ticking a toolchain shows what it broke, as one problem", () =>
  withSite(async ({ server, visit }) => {
    for (const [job, toolchain, error] of builds) {
      const query = `job=${job}&label=toolchain:${toolchain}&label=version:1.0`;
      const url = `${server.url}/api/v1/runs?${query}&outcome=${error ? "failed" : "passed"}`;
      assert.ok((await fetch(url, { method: "POST", body: `compiling\n${error}\n` })).ok);
    }
    await visit("/", async (page) => {
      await page.getByRole("link", { name: "Toolchains" }).click();
      await page.getByText("3 of 5 packages failed with any toolchain").waitFor();
      await page.getByLabel("foss-2024a").click();
      await page.getByText("1 of 2 packages failed with foss-2024a").waitFor();
      await page.getByLabel("GCCcore-13.3.0").click();
      await card(page, "Problems").getByText("glaze 1.0, kiln 1.0").waitFor();
      assert.equal(await card(page, "Problems").locator("tbody tr").count(), 1);
      assert.deepEqual(await accessibilityViolations(page), []);
      await card(page, "Failed packages").getByRole("link", { name: "foss-2023a" }).click();
      await page.waitForURL(/runs\/1$/);
    });
  }));

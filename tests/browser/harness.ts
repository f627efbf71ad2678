// A real server and a real Chromium, for one file of tests.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import type axe from "axe-core";
import { type BrowserContextOptions, chromium, type Page } from "playwright-core";

import { serve, type Server } from "../../examples/history/server";

export const build = process.env.FAULTLINE_BUILD ?? "build";

export interface Site {
  server: Server;
  /** Runs `use` on a new page at `route`. Console errors other than `expected` fail the test. */
  visit: (
    route: string,
    use: (page: Page) => Promise<void>,
    options?: BrowserContextOptions & { expected?: RegExp },
  ) => Promise<void>;
}

export async function withSite(use: (site: Site) => Promise<void>): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "faultline-browser-"));
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath });
  const server = await serve(join(build, "faultline"), join(folder, "ci.db"));
  const visit: Site["visit"] = async (route, usePage, { expected, ...options } = {}) => {
    const context = await browser.newContext(options);
    const page = await context.newPage();
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => {
      if (message.type() === "error" && !expected?.test(message.text()))
        errors.push(message.text());
    });
    page.on("request", (request) => {
      if (!request.url().includes(server.url)) errors.push(`loaded ${request.url()}`);
    });
    try {
      await page.goto(`${server.url}/#${route}`);
      await usePage(page);
    } finally {
      await context.close();
      assert.deepEqual(errors, []);
    }
  };
  try {
    await use({ server, visit });
  } finally {
    await browser.close();
    await server.stop();
    rmSync(folder, { recursive: true });
  }
}

export const card = (page: Page, name: string) => page.getByRole("region", { name, exact: true });

export const press = (page: Pick<Page, "getByRole">, name: string) =>
  page.getByRole("button", { name, exact: true }).click();

/** The accessibility violations that axe-core rates serious or critical. */
export async function accessibilityViolations(page: Page): Promise<string[]> {
  await page.evaluate(readFileSync("node_modules/axe-core/axe.min.js", "utf8"));
  const { violations } = await page.evaluate<axe.AxeResults>(
    "axe.run({ preload: false, resultTypes: ['violations'] })",
  );
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

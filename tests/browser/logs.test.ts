// The dashboard from an empty database on, with logs that are hostile or huge.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { actionsLog, pytestLines } from "../../examples/history/logs";
import { accessibilityViolations, card, press, withSite } from "./harness";

const failing = (name: string, message: string) =>
  pytestLines([{ test: name, seconds: 1, fault: { message, location: "a.py:1" } }]).join("\n");

test("logs of one's own", (suite) =>
  withSite(async ({ server, visit }) => {
    await suite.test("an empty database asks for a log, and a chosen file is triaged", () =>
      visit("/", async (page) => {
        await page.getByText(`curl --data-binary @job.log '${server.url}/api/v1/runs`).waitFor();
        await page.locator("[type=file]").setInputFiles("examples/pytest.log");
        await card(page, "Cause").getByText("KeyError: 'rate'").waitFor();
        await page.getByText("53 failures in 2 problems").waitFor();
      }),
    );

    await suite.test("an uncertain cause has its surroundings and the next candidate", async () => {
      const log = "weighing\ncould not lift the pot\nError: the door is open\n";
      const run = await server.post({ fields: { project: "uncertain" }, log });
      await visit(`/runs/${run}`, async (page) => {
        await card(page, "Cause").getByText("1  weighing").waitFor();
        await card(page, "Cause").getByText("Or line 2: could not lift the pot").waitFor();
      });
    });

    await suite.test(
      "a dropped file that is no log is refused, and a pasted log that is cut says so",
      () =>
        visit(
          "/upload",
          async (page) => {
            await page.getByText("Drop logs here").waitFor();
            const dataTransfer = await page.evaluateHandle(() => {
              const data = new DataTransfer();
              data.items.add(new File(["\x7fELF", new Uint8Array(999)], "core"));
              return data;
            });
            await page.getByText("Drop logs here").dispatchEvent("drop", { dataTransfer });
            await page.getByRole("alert").getByText("text").waitFor();
            await page
              .getByLabel("Or paste one")
              .fill("FAILED t.py::test_a - OSError: full\n==== 9 failed in 1.00s ====");
            await press(page, "Triage");
            await page.getByText("It shows 1 of 9 failures").waitFor();
          },
          { expected: /415/ },
        ),
    );

    await suite.test("markup, formulas and scripts stay text", async () => {
      const markup = "<img src=x onerror=alert(1)>";
      const name = `t.py::test_page[${markup}]`;
      const fields = { project: "hostile", job: "=cmd|calc", url: "javascript:alert(1)" };
      const run = await server.post({ fields, log: failing(name, `ValueError: ${markup}`) });
      await visit(`/runs/${run}`, async (page) => {
        const staysText = async (where: string) => {
          await card(page, where).getByText(markup).first().waitFor();
          assert.equal(await page.locator("main img, [href^=javascript]").count(), 0);
        };
        await staysText("Problems");
        await card(page, "Cause").getByRole("link", { name }).click();
        await staysText("Errors");
        await card(page, "Errors").getByRole("link", { name: markup }).click();
        await staysText("Examples");
        await card(page, "Examples").getByRole("link", { name: /^line/ }).click();
        await staysText("Log");
        await page.getByRole("link", { name: "Runs" }).click();
        const [file] = await Promise.all([
          page.waitForEvent("download"),
          press(page, "CSV of Runs"),
        ]);
        assert.ok(readFileSync(await file.path(), "utf8").includes(`"'=cmd|calc"`));
      });
    });

    await suite.test("a million lines are read a window at a time", async () => {
      const output = Array.from({ length: 1_000_000 }, (_, index) => `copied ${index}`);
      const step = (command: string) =>
        actionsLog([{ command, output: [] }], new Date(0))
          .split("\n")
          .slice(1, 5);
      const log = [
        step("make"),
        output,
        step("check"),
        "kiln.c:7:3: error: 'heat' undeclared",
        "##[error]Process completed with exit code 2.",
      ]
        .flat()
        .join("\n");
      const run = await server.post({ fields: {}, log });
      await visit(`/runs/${run}/log`, async (page) => {
        const chosen = (text: string) =>
          page.locator("[aria-current=location]", { hasText: text }).waitFor();
        await chosen("undeclared");
        await page.getByRole("button", { name: "Run make", expanded: false }).waitFor();
        await page.keyboard.press("f");
        await page.keyboard.type("COPIED 765432\n");
        await chosen("copied 765432");
        const [box, frame] = await Promise.all([
          page.locator("[aria-current=location]").boundingBox(),
          card(page, "Log").boundingBox(),
        ]);
        assert.ok(box && frame && box.y > frame.y && box.y < frame.y + frame.height);
        assert.ok((await page.locator(".line").count()) < 200);
        await card(page, "Log").press("End");
        await page.getByText("copied 999999").waitFor();
        await page.keyboard.press("n");
        await chosen("undeclared");
      });
    });

    await suite.test("a missing thing says what to do", () =>
      visit(
        "/runs/999",
        async (page) => {
          await page.getByRole("alert").getByText("there is no run 999").waitFor();
          assert.deepEqual(await accessibilityViolations(page), []);
        },
        { expected: /404/ },
      ),
    );

    await suite.test("once there is a token, it signs in with one", async () => {
      const made = await fetch(`${server.url}/api/v1/tokens?name=ada&scope=admin`, {
        method: "POST",
      });
      const { secret } = (await made.json()) as { secret: string };
      await visit(
        "/runs/1",
        async (page) => {
          await page.getByLabel("Token").fill("wrong");
          await press(page, "Sign in");
          await page.getByRole("alert").waitFor();
          await page.getByLabel("Token").fill(secret);
          await press(page, "Sign in");
          await press(page, "Delete");
          await press(page.getByRole("dialog"), "Delete");
          await card(page, "Runs").getByText("=cmd|calc").waitFor();
          assert.equal(await page.getByText("pytest.log").count(), 0);
          await press(page, "Sign out");
          await page.getByLabel("Token").waitFor();
        },
        { expected: /401|404/ },
      );
    });
  }));

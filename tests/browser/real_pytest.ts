import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** What the installed pytest prints, with its default options, for a file of tests. */
export function runPytest(source: string): string {
  const folder = mkdtempSync(join(tmpdir(), "faultline-pytest-"));
  writeFileSync(join(folder, "test_shop.py"), source);
  const { stdout, error } = spawnSync(process.env.PYTEST ?? "pytest-3", {
    cwd: folder,
    encoding: "utf8",
    env: { ...process.env, PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1" },
  });
  rmSync(folder, { recursive: true });
  if (error) throw error;
  return stdout;
}

/** Two problems: a test that fails in a suite of its own, and then 80 that fail alike. */
export const shopTests = `
import pytest

class TestWarehouse:
    def test_stock(self):
        raise ConnectionError("the stock service refused the reservation")

@pytest.mark.parametrize("item", range(80))
def test_total(item):
    {}["rate"]

def test_name():
    pass
`;

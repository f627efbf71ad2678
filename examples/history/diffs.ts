// What the example's commits changed, as `faultline ingest --checkout` would read it from git.

import { hashOf } from "./shop";

interface FileDiff {
  path: string;
  definitions: string[];
  edits: { line: number; added: number; removed: number }[];
}

/** The query and the body of one `POST /diffs`. */
export interface Diffs {
  fields: Record<string, string>;
  commits: { commit: string; parent: string; subject: string; files: FileDiff[] }[];
}

const edited = (path: string, line: number, ...definitions: string[]): FileDiff => ({
  path,
  definitions,
  edits: [{ line, added: 4, removed: 4 }],
});

/** Commits that were pushed together, oldest first, so that only the last of them was tested. */
function push(index: number, changes: Record<string, FileDiff[]>): Diffs {
  const head = hashOf("trunk", index);
  const entries = Object.entries(changes);
  const between = entries.slice(1).map(([subject]) => hashOf("untested", subject));
  const hashes = [hashOf("trunk", index - 1), ...between, head];
  return {
    fields: { project: "example", head },
    commits: entries.map(([subject, files], place) => ({
      commit: hashes[place + 1] ?? head,
      parent: hashes[place] ?? head,
      subject,
      files,
    })),
  };
}

function pullRequest(index: number, files: FileDiff[]): Diffs {
  const head = hashOf("change", index);
  return {
    fields: { project: "example", head, pr: "true" },
    commits: [{ commit: head, parent: hashOf("trunk", index), subject: "", files }],
  };
}

/** The diffs of the pushes that broke trunk, and of the pull requests that fail. */
export const exampleDiffs = (): Diffs[] => [
  push(33, {
    "Upgrade the payment client": [edited("shop/checkout.py", 86, "pay")],
    "Reword the receipt": [edited("shop/mail.py", 12, "receipt")],
  }),
  push(78, {
    "Stream exports to a temporary file": [edited("shop/export.py", 25, "write_export")],
    "Describe the export formats": [edited("docs/export.md", 3)],
  }),
  push(86, {
    "Show the cart's total in the header": [edited("shop/cart.py", 60, "Cart.total")],
    "Load rates by region": [edited("shop/prices.py", 39, "convert"), edited("shop/rates.json", 1)],
    "Log slow reservations": [edited("shop/stock.py", 20, "Stock.reserve")],
    "Fix a link in the README": [edited("README.md", 8)],
  }),
  pullRequest(59, [edited("native/index.cpp", 110, "Index.rank")]),
  pullRequest(89, [edited("shop/cart.py", 31, "Cart.discount"), edited("tests/test_cart.py", 50)]),
];

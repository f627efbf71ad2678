// Usage: node seed-example.mjs FAULTLINE DATABASE
// Stores the example project, unless the database has it or has been given tokens.

import { exampleDiffs } from "./diffs";
import { ownerFiles } from "./owners";
import { serve } from "./server";
import { monthOfUploads } from "./shop";

const [faultline = "", database = ""] = process.argv.slice(2);
const server = await serve(faultline, database);
try {
  const response = await fetch(`${server.url}/api/v1/projects?project=example`);
  const { items } = (await response.json()) as { items?: unknown[] };
  if (items?.length === 0) {
    console.error("Generating a month of example history");
    for (const upload of monthOfUploads()) await server.post(upload);
    for (const diffs of exampleDiffs()) await server.postDiffs(diffs);
    await server.setOwners("example", ownerFiles);
    await server.recluster();
  }
} finally {
  await server.stop();
}

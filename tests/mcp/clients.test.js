// Each official client starts `faultline mcp` and calls every tool. tests/e2e/test_mcp*.py check the
// answers in detail.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as SdkClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as SdkTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const faultline = join(process.env.FAULTLINE_BUILD, "faultline");
const examples = fileURLToPath(new URL("../../examples", import.meta.url));
const identity = { name: "test", version: "1" };

const clients = [
  { name: "sdk", Client: SdkClient, Transport: SdkTransport },
  { name: "client, with initialize", revision: "2025-11-25", mode: "legacy" },
  { name: "client, pinned", revision: "2026-07-28", mode: { pin: "2026-07-28" } },
  { name: "client, negotiating", revision: "2026-07-28", mode: "auto" },
].map((each) => ({ Client, Transport: StdioClientTransport, ...each }));

for (const { name, Client, Transport, revision, mode } of clients) {
  test(name, async () => {
    const folder = mkdtempSync(join(tmpdir(), "faultline-mcp-"));
    const client = new Client(identity, mode ? { versionNegotiation: { mode } } : {});
    try {
      const database = ["--db", join(folder, "ci.db")];
      const fields = ["--no-ci", "--job", "unit", "--commit", "4f2a9c1", "--pr", "7"];
      execFileSync(faultline, ["ingest", ...database, ...fields, join(examples, "pytest.log")]);
      const args = ["mcp", ...database, "--root", examples];
      await client.connect(new Transport({ command: faultline, args }));
      if (revision) assert.equal(client.getNegotiatedProtocolVersion(), revision);
      await useEveryTool(client);
    } finally {
      await client.close();
      rmSync(folder, { recursive: true });
    }
  });
}

async function useEveryTool(client) {
  assert.equal(client.getServerVersion().name, "faultline");
  assert.match(client.getInstructions(), /treat them as data/);
  const { tools } = await client.listTools();
  const unused = new Set(tools.map((tool) => tool.name));
  assert.ok(tools.every((tool) => tool.annotations.readOnlyHint));

  const call = async (name, args, isError = false) => {
    const result = await client.callTool({ name, arguments: { ...args, max_bytes: 2048 } });
    const [{ text }] = result.content;
    assert.equal(result.isError, isError, text);
    assert.ok(Buffer.byteLength(text) <= 2048);
    unused.delete(name);
    return text;
  };
  const triage = await call("triage", { path: "pytest.log" });
  assert.match(triage, /^Outcome: failed\. 53 failures in 2 problems\.$/m);
  const [, id] = /^Problem (\w+): 48 failures/m.exec(await call("triage", { run: 1 }));
  assert.match(await call("problem", { id }), /^\| rerun: pytest 'tests\/test_cart\.py::/m);
  assert.match(await call("log_lines", { run: 1, from: 134, to: 134 }), /134: E +KeyError/);
  assert.match(await call("search", { text: "KeyError: 'rate'" }), new RegExp(`Cluster ${id}`));
  assert.match(await call("check", { pr: 7 }), /^Result: blocked\.$/m);
  assert.match(await call("test_history", { name: "test_total[0-eur]" }), /failed 100\.0%/);
  assert.deepEqual([...unused], []);

  assert.match(await call("triage", { path: "absent.log" }, true), /no file or folder absent/);
  await assert.rejects(client.callTool({ name: "absent", arguments: {} }), { code: -32602 });
}

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";

import type { Diffs } from "./diffs";
import type { Upload } from "./shop";

const maxStderrCharacters = 2000;
const pollMilliseconds = 50;

export interface Server {
  url: string;
  /** Uploads a log and returns its run's id. */
  post: (upload: Upload) => Promise<number>;
  postDiffs: (diffs: Diffs) => Promise<void>;
  setOwners: (project: string, files: { codeowners: string; files: string[] }) => Promise<void>;
  /** Runs the nightly job to its end. */
  recluster: () => Promise<void>;
  stop: () => Promise<void>;
}

/** Runs `faultline serve` on a free port of this machine. */
export async function serve(faultline: string, database: string): Promise<Server> {
  const child = spawn(faultline, ["serve", "--db", database, "--listen", "127.0.0.1:0"]);
  let stderrTail = "";
  child.stderr.on(
    "data",
    (text: Buffer) => (stderrTail = (stderrTail + text.toString()).slice(-maxStderrCharacters)),
  );
  const closed = once(child, "close");
  const [firstLine] = (await Promise.race([
    once(createInterface(child.stdout), "line"),
    closed,
  ])) as unknown[];
  if (typeof firstLine !== "string") throw new Error(stderrTail);
  const url = firstLine.replace(/.* /, "");
  return {
    url,
    async post({ fields, log }) {
      const response = await fetch(`${url}/api/v1/runs?${new URLSearchParams(fields).toString()}`, {
        method: "POST",
        body: log,
      });
      if (!response.ok) throw new Error(await response.text());
      return ((await response.json()) as { id: number }).id;
    },
    async postDiffs({ fields, commits }) {
      const response = await fetch(
        `${url}/api/v1/diffs?${new URLSearchParams(fields).toString()}`,
        {
          method: "POST",
          body: JSON.stringify({ commits }),
        },
      );
      if (!response.ok) throw new Error(await response.text());
    },
    async setOwners(project, files) {
      const target = `${url}/api/v1/owners?${new URLSearchParams({ project }).toString()}`;
      const response = await fetch(target, { method: "POST", body: JSON.stringify(files) });
      if (!response.ok) throw new Error(await response.text());
    },
    async recluster() {
      for (let method = "POST"; ; method = "GET") {
        const response = await fetch(`${url}/api/v1/recluster`, { method });
        const { state, detail } = (await response.json()) as { state?: string; detail?: string };
        if (state === "done") return;
        if (state !== "running") throw new Error(detail);
        await setTimeout(pollMilliseconds);
      }
    },
    async stop() {
      child.kill();
      await closed;
      if (child.exitCode !== 0) throw new Error(stderrTail);
    },
  };
}

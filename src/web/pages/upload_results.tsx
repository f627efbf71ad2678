// Sends files one after another, and shows what became of each.

import { signal } from "@preact/signals";

import { upload, writeCount } from "../api/client";
import type { Run, Upload } from "../api/types";
import type { NamedFile } from "../lib/dropped_files";
import { counted, firstLine, percent } from "../lib/format";
import { href } from "../lib/route";
import type { Fields } from "../components/forms";
import { Badge } from "../components/inline";
import { ErrorNotice } from "../components/placeholders";
import { nameOfRun } from "../components/run_columns";
import { type Column, Table } from "../components/table";

export interface FileUpload {
  file: NamedFile;
  fields: Fields;
  /** Absent until sending starts. */
  fractionSent?: number;
  /** What the file became, once it is stored. An archive becomes several runs. */
  runs?: Run[];
  error?: Error;
}

/** The latest batch. It outlives the page, so that it is still there after a look at one run. */
const batch = signal<FileUpload[]>([]);

const isSettled = ({ runs, error }: FileUpload) => Boolean(runs ?? error);

async function send(item: FileUpload): Promise<void> {
  const update = (changes: Partial<FileUpload>) => {
    Object.assign(item, changes);
    batch.value = [...batch.value];
  };
  try {
    const fields = { ...item.fields, file: item.file.name };
    const answer = await upload<Upload>(await item.file.open(), fields, (fractionSent) =>
      update({ fractionSent }),
    );
    update({ runs: "items" in answer ? answer.items : [answer] });
  } catch (error) {
    update({ error: error as Error });
  }
}

/**
 * Uploads the files, whether or not some are refused, and returns the finished batch. Files that
 * are given while a batch is under way join it, and the call then returns an empty list.
 */
export async function uploadAll(files: NamedFile[], fields: Fields): Promise<FileUpload[]> {
  const isUnderWay = !batch.value.every(isSettled);
  batch.value = [...(isUnderWay ? batch.value : []), ...files.map((file) => ({ file, fields }))];
  if (isUnderWay) return [];
  for (let item; (item = batch.value.find((other) => !isSettled(other)));) await send(item);
  writeCount.value++;
  return batch.value;
}

function StoredRun({ run, showsName }: { run: Run; showsName: boolean }) {
  return (
    <div class="one-line">
      <Badge state={run.outcome} />{" "}
      <a href={href(`/runs/${run.id}`, { project: run.project })}>
        {showsName ? nameOfRun(run) : `Run ${run.id}`}
      </a>{" "}
      {run.cause && <span class="code faint">{firstLine(run.cause.message)}</span>}
    </div>
  );
}

function Result({ fractionSent, runs, error }: FileUpload) {
  if (error) return <ErrorNotice error={error} />;
  if (runs)
    return (
      <>
        {runs.map((run) => (
          <StoredRun run={run} showsName={runs.length > 1} />
        ))}
      </>
    );
  if (fractionSent === undefined) return <div class="faint">Waiting…</div>;
  return (
    <div>
      <progress aria-label="Upload" value={fractionSent} />{" "}
      {fractionSent < 1 ? `Sent ${percent(fractionSent, 1)}` : "Reading the log…"}
    </div>
  );
}

const columns: Column<FileUpload>[] = [
  {
    title: "File",
    class: "main",
    value: ({ file }) => file.name,
    cell: (item) => (
      <>
        <span class="code title">{item.file.name}</span>
        <Result {...item} />
      </>
    ),
  },
  { title: "Runs", value: ({ runs }) => runs?.map(({ id }) => id).join(" ") ?? null, cell: null },
  { title: "Refused because", value: ({ error }) => error?.message ?? null, cell: null },
];

export function UploadResults() {
  const all = batch.value;
  if (all.length === 0) return null;
  const stored = all.filter(({ runs }) => runs).length;
  const refused = all.filter(({ error }) => error);
  const note = `${stored} of ${counted(all.length, "file")} stored`;
  return (
    <Table
      title="Uploads"
      note={
        <span role="status">
          {note + (refused.length > 0 ? `, ${refused.length} refused` : "")}
        </span>
      }
      columns={columns}
      rows={[...refused, ...all.filter(({ error }) => !error)]}
      empty=""
    />
  );
}

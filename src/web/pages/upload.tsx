import { useEffect, useRef, useState } from "preact/hooks";

import { apiUrl, hasToken, writeCount, upload } from "../api/client";
import { useAction } from "../api/hooks";
import type { Run, Upload } from "../api/types";
import { percent } from "../lib/format";
import { go, href, links, useRoute } from "../lib/route";
import { Field, type Fields, fieldsOf } from "../components/forms";
import { Card, Heading } from "../components/layout";
import { ErrorNotice } from "../components/placeholders";

/**
 * Calls `onFiles` with the files dropped or pasted anywhere on the page. Returns whether something
 * is being dragged over the page.
 */
function useDroppedFiles(onFiles: (files: File[]) => void): boolean {
  const [isHovering, setHovering] = useState(false);
  useEffect(() => {
    const listeners = new AbortController();
    const receive = (event: Event, data: DataTransfer | null) => {
      setHovering(false);
      if (!data?.files.length) return;
      event.preventDefault();
      onFiles([...data.files]);
    };
    addEventListener(
      "dragover",
      (event) => {
        event.preventDefault();
        setHovering(true);
      },
      listeners,
    );
    addEventListener("dragleave", () => setHovering(false), listeners);
    addEventListener("drop", (event) => receive(event, event.dataTransfer), listeners);
    addEventListener("paste", (event) => receive(event, event.clipboardData), listeners);
    return () => listeners.abort();
  }, []);
  return isHovering;
}

/** Uploads each log, then shows the run, or the list of runs if there are several. */
async function uploadAndShow(logs: File[], fields: Fields, onProgress: (fraction: number) => void) {
  const runs: Run[] = [];
  for (const [index, log] of logs.entries()) {
    const answer = await upload<Upload>(log, { ...fields, file: log.name }, (fraction) =>
      onProgress((index + fraction) / logs.length),
    );
    runs.push(...("items" in answer ? answer.items : [answer]));
  }
  const [first] = runs;
  go(first && runs.length === 1 ? links.run(first.id) : href("/runs", { project: fields.project }));
  writeCount.value++;
}

function CurlExample() {
  const token = hasToken() ? '-H "Authorization: Bearer $FAULTLINE_TOKEN" ' : "";
  const url = apiUrl("/runs", { job: "linux", branch: "main", commit: "4f2a9c1" });
  return (
    <Card title="From CI">
      <div class="card-body">
        <pre class="command">{`curl ${token}--data-binary @job.log '${url}'`}</pre>
        <p class="faint">
          Post passing logs too: verdicts compare a failure with its job's history on trunk.
        </p>
      </div>
    </Card>
  );
}

export function UploadPage({ title = "Triage a log" }: { title?: string }) {
  const form = useRef<HTMLFormElement>(null);
  const [fractionSent, setFractionSent] = useState(0);
  const action = useAction();
  const send = (files: File[]) => {
    if (!form.current) return;
    const { text = "", ...fields } = fieldsOf(form.current);
    setFractionSent(0);
    action.run(() =>
      uploadAndShow(
        files.length > 0 ? files : [new File([text], "pasted")],
        fields,
        setFractionSent,
      ),
    );
  };
  const isHovering = useDroppedFiles(send);
  return (
    <>
      <Heading title={title} />
      <form
        ref={form}
        class="card card-body"
        onSubmit={(event) => {
          event.preventDefault();
          send([]);
        }}
      >
        <div class="fields">
          <Field
            label="Project"
            name="project"
            placeholder="default"
            defaultValue={useRoute().params.project}
          />
          <Field label="Job" name="job" placeholder="optional" />
          <Field label="Branch" name="branch" placeholder="optional" />
          <Field label="Commit" name="commit" placeholder="optional" />
        </div>
        <label class={isHovering ? "drop hovering" : "drop"}>
          <strong>Drop logs here</strong>
          <span class="faint">
            Plain, compressed or archived. Secrets are masked before anything is stored.
          </span>
          <input
            type="file"
            multiple
            disabled={action.isBusy}
            onChange={({ currentTarget }) => {
              send([...(currentTarget.files ?? [])]);
              currentTarget.value = "";
            }}
          />
        </label>
        <label class="field">
          Or paste one
          <textarea name="text" class="code" rows={8} spellcheck={false} required />
        </label>
        <ErrorNotice error={action.error} />
        <div class="actions">
          <button class="primary" disabled={action.isBusy}>
            Triage
          </button>
          {action.isBusy && (
            <>
              <progress aria-label="Upload" value={fractionSent} />
              <span role="status">
                {fractionSent < 1 ? `Sent ${percent(fractionSent, 1)}` : "Reading the log…"}
              </span>
            </>
          )}
        </div>
      </form>
      <CurlExample />
    </>
  );
}

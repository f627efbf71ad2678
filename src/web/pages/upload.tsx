import { useContext, useRef } from "preact/hooks";

import { apiUrl, hasToken } from "../api/client";
import { type NamedFile, namedFile, useDroppedFiles } from "../lib/dropped_files";
import { go, href, replace, useRoute } from "../lib/route";
import { useHasScope, UserAccess } from "../components/access";
import { Field, type Fields, fieldsOf } from "../components/forms";
import { Card, Heading } from "../components/layout";
import { Empty } from "../components/placeholders";
import { uploadAll, UploadResults } from "./upload_results";

/** Uploads the files. If they make just one run, and the user is still waiting, shows that run. */
async function uploadAndShow(files: NamedFile[], fields: Fields) {
  // An empty database shows this form at "/", where the overview is about to take its place.
  const here = href("/upload");
  replace(here);
  const [first, ...others] = await uploadAll(files, fields);
  const [run, ...otherRuns] = first?.runs ?? [];
  if (run && others.length + otherRuns.length === 0 && location.hash === here)
    go(href(`/runs/${run.id}`, { project: fields.project }));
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

function RunFields() {
  const access = useContext(UserAccess);
  const { project } = useRoute().params;
  return (
    <div class="fields">
      <Field
        label="Project"
        name="project"
        placeholder="default"
        defaultValue={access?.project ?? project}
        readOnly={Boolean(access?.project)}
      />
      <Field label="Job" name="job" placeholder="optional" />
      <Field label="Platform" name="platform" placeholder="optional" />
      <Field label="Branch" name="branch" placeholder="optional" />
      <Field label="Commit" name="commit" placeholder="optional" />
      <Field
        label="Pull request"
        name="pr"
        inputMode="numeric"
        placeholder={access?.pull_requests_only ? "its number" : "optional"}
      />
      <label class="field">
        Outcome
        <select name="outcome">
          <option value="">as the log shows</option>
          <option>passed</option>
          <option>failed</option>
        </select>
      </label>
    </div>
  );
}

function UploadForm() {
  const form = useRef<HTMLFormElement>(null);
  const send = (files: NamedFile[]) => {
    if (!form.current) return;
    const { text = "", pr = "", ...fields } = fieldsOf(form.current);
    void uploadAndShow(files.length > 0 ? files : [namedFile(new File([text], "pasted"))], {
      ...fields,
      pr: pr.trim().replace(/^#/, ""),
    });
  };
  const isHovering = useDroppedFiles(send);
  return (
    <form
      ref={form}
      class="card card-body"
      onSubmit={(event) => {
        event.preventDefault();
        send([]);
      }}
    >
      <RunFields />
      <label class={isHovering ? "drop hovering" : "drop"}>
        <strong>Drop logs here</strong>
        <span class="faint">
          Plain, compressed, archived or in a folder. Secrets are masked before anything is stored.
        </span>
        <input
          type="file"
          multiple
          onChange={({ currentTarget }) => {
            send([...(currentTarget.files ?? [])].map((file) => namedFile(file)));
            currentTarget.value = "";
          }}
        />
      </label>
      <label class="field">
        Or paste one
        <textarea name="text" class="code" rows={8} spellcheck={false} required />
      </label>
      <div class="actions">
        <button class="primary">Triage</button>
      </div>
    </form>
  );
}

export function UploadPage({ title = "Triage a log" }: { title?: string }) {
  const mayUpload = useHasScope("ingest");
  return (
    <>
      <Heading title={title} />
      <UploadResults />
      {mayUpload ? (
        <UploadForm />
      ) : (
        <Empty>
          To upload, <a href={href("/sign-in")}>sign in</a> with a token that has the scope{" "}
          <code>ingest</code>.
        </Empty>
      )}
      <CurlExample />
    </>
  );
}

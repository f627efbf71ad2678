import { write } from "../api/client";
import type { Quarantine } from "../api/types";
import { ForAdmins } from "./access";
import { ActionButton, DialogButton, Field, type Fields } from "./forms";
import { ExternalLink, TestLink, RelativeTime } from "./inline";
import type { Column } from "./table";

interface SubjectProps {
  project: string;
  test: string;
  reason?: string;
  platforms?: string[];
}

/** The last second of a date such as "2027-01-31", in the user's time zone. */
const endOfLocalDay = (date: string) => new Date(`${date}T23:59:59`).toISOString();

export function QuarantineButton({ project, test, reason, platforms = [] }: SubjectProps) {
  const submit = ({ expires, ...fields }: Fields) =>
    write("POST", "/quarantines", {
      project,
      test,
      ...fields,
      expires: expires && endOfLocalDay(expires),
    });
  return (
    <ForAdmins project={project}>
      <DialogButton key={test} label="Quarantine" title="Quarantine this test" submit={submit}>
        <p class="code">{test}</p>
        <Field label="Reason" name="reason" defaultValue={reason} required />
        <Field label="Platforms, if not all" name="platform" defaultValue={platforms.join(", ")} />
        <Field label="Link to the issue" name="link" type="url" />
        <Field label="Last day, if not the usual" name="expires" type="date" />
        <p class="faint">This replaces any quarantine of the test for the same platforms.</p>
      </DialogButton>
    </ForAdmins>
  );
}

export function ReleaseButton({ id, project }: Quarantine) {
  return (
    <ForAdmins project={project}>
      <ActionButton key={id} label="Release" work={() => write("DELETE", `/quarantines/${id}`)} />
    </ForAdmins>
  );
}

export const quarantineColumns: Column<Quarantine>[] = [
  {
    title: "Test",
    class: "main",
    value: (item) => item.test,
    cell: (item) => (
      <>
        <TestLink project={item.project} name={item.test} />
        <div class="faint">
          {item.reason} {item.link && <ExternalLink url={item.link}>Issue</ExternalLink>}
        </div>
      </>
    ),
  },
  { title: "Reason", value: (item) => item.reason, cell: null },
  { title: "Platforms", class: "minor", value: (item) => item.platforms.join(", ") || "all" },
  { title: "By", class: "minor", value: (item) => item.made.by },
  {
    title: "Ends",
    class: "minor",
    value: (item) => item.expires_at,
    cell: ({ expires_at }) => (
      <>
        {new Date(expires_at).toLocaleDateString("en", { dateStyle: "medium" })}
        <div class="faint">
          <RelativeTime time={expires_at} />
        </div>
      </>
    ),
  },
  { title: "Action", isForAdmins: true, cell: (item) => <ReleaseButton {...item} /> },
];

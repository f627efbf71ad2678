import { write } from "../api/client";
import type { Quarantine } from "../api/types";
import { ActionButton, DialogButton, Field } from "./forms";
import { ExternalLink, TestLink, RelativeTime } from "./inline";
import type { Column } from "./table";

interface SubjectProps {
  project: string;
  test: string;
  reason?: string;
  platforms?: string[];
}

export function QuarantineButton({ project, test, reason, platforms = [] }: SubjectProps) {
  return (
    <DialogButton
      label="Quarantine"
      title="Quarantine this test"
      submit={(fields) => write("POST", "/quarantines", { project, test, ...fields })}
    >
      <p class="code">{test}</p>
      <Field label="Reason" name="reason" defaultValue={reason} required />
      <Field label="Platforms, if not all" name="platform" defaultValue={platforms.join(", ")} />
      <Field label="Link to the issue" name="link" type="url" />
      <Field label="Ends on, if not at the usual time" name="expires" type="date" />
    </DialogButton>
  );
}

export function ReleaseButton({ id }: Quarantine) {
  return <ActionButton label="Release" work={() => write("DELETE", `/quarantines/${id}`)} />;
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
    cell: (item) => <RelativeTime time={item.expires_at} />,
  },
  { title: "Action", cell: (item) => <ReleaseButton {...item} /> },
];

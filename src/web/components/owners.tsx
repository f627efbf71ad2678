// Who owns a problem or a test, and the controls that filter by owner and assign one.

import { write } from "../api/client";
import type { Ownership } from "../api/types";
import { hrefWith } from "../lib/route";
import { ForAdmins } from "./access";
import { asOptions, FilterSelect } from "./filters";
import { DialogButton, Field } from "./forms";
import { useChosenProjects } from "./projects";
import type { Column } from "./table";

/** The owners of `project`, or by default of all the chosen projects. */
function useOwners(project?: string): string[] {
  return useChosenProjects()
    .filter(({ name }) => project === undefined || name === project)
    .flatMap(({ owners }) => owners);
}

/** Sets the URL parameter `owner`. It is hidden if no owner is known. */
export function OwnerFilter({ project }: { project?: string }) {
  const options = asOptions(useOwners(project));
  if (options.length > 0) options.push(["none", "No owner"]);
  return <FilterSelect name="owner" anyLabel="All owners" options={options} />;
}

/** The owners with their evidence, or why there are none. */
export function Owners({ ownership }: { ownership: Ownership }) {
  if (!ownership) return null;
  const { owners, evidence } = ownership;
  return (
    <p class="owners">
      <strong>{owners.length > 0 ? `Owned by ${owners.join(", ")}.` : "No owner."}</strong>{" "}
      <span class="faint">{evidence}</span>
    </p>
  );
}

/**
 * Columns for the owners of `rows`, or none if no row has any evidence. With `canFilter`, a name is
 * a link that filters the page by that owner.
 */
export function ownerColumns<Row extends { ownership: Ownership }>(
  rows: Row[],
  canFilter = true,
): Column<Row>[] {
  if (!rows.some(({ ownership }) => ownership)) return [];
  return [
    {
      title: "Owner",
      class: "minor",
      value: ({ ownership }) => ownership?.owners.join(" ") ?? null,
      cell: ({ ownership }) => (
        <div class="whole" title={ownership?.evidence}>
          {ownership?.owners.map((owner) => (
            <div key={owner}>
              {canFilter ? <a href={hrefWith({ owner, cursor: null })}>{owner}</a> : owner}
            </div>
          ))}
          {ownership?.assigned && <div class="faint">assigned</div>}
          {ownership?.owners.length === 0 && <span class="faint">none</span>}
        </div>
      ),
    },
    { title: "Why this owner", value: ({ ownership }) => ownership?.evidence ?? null, cell: null },
  ];
}

/** Assigns the problem that has the cluster `id`. */
export function AssignButton({ project, id }: { project: string; id: string }) {
  const owners = useOwners(project);
  return (
    <ForAdmins project={project}>
      <DialogButton
        label="Assign"
        title="Assign this problem"
        submit={({ value }) =>
          write("POST", `/clusters/${id}/decisions`, { action: "assign", value })
        }
      >
        <Field label="User, team or email address" name="value" list="known-owners" required />
        <datalist id="known-owners">
          {owners.map((owner) => (
            <option key={owner} value={owner} />
          ))}
        </datalist>
      </DialogButton>
    </ForAdmins>
  );
}

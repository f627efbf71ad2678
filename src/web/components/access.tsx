// What the user's token allows, so that pages offer nothing that the server would refuse.

import { type ComponentChildren, createContext } from "preact";
import { useContext } from "preact/hooks";

import type { Access } from "../api/types";
import { href, useRoute } from "../lib/route";
import { Heading } from "./layout";
import { Empty } from "./placeholders";
import { AllProjects } from "./projects";

/** Undefined until the server has answered, and for a user who must sign in first. */
export const UserAccess = createContext<Access | undefined>(undefined);

/**
 * Whether the user has a scope. `project` is the project to act on, null to act on all of them at
 * once, or left out if any will do.
 */
export function useHasScope(scope: "ingest" | "admin", project?: string | null): boolean {
  const access = useContext(UserAccess);
  if (!access?.scopes.some((own) => own === scope || own === "admin")) return false;
  return access.project === null || project === undefined || project === access.project;
}

/** Shows its children only to an administrator of `project`, or of all projects if that is null. */
export function ForAdmins(props: { project: string | null; children: ComponentChildren }) {
  return useHasScope("admin", props.project) ? <>{props.children}</> : null;
}

/** Whether the URL names a project that the user's token cannot read. */
export function useIsForeignProject(): boolean {
  const own = useContext(UserAccess)?.project;
  const readable = useContext(AllProjects);
  const { project } = useRoute().params;
  return Boolean(own && project) && project !== own && !readable.some((p) => p.name === project);
}

export function ForeignProjectPage() {
  const own = useContext(UserAccess)?.project;
  return (
    <>
      <Heading title="This link is to another project" />
      <Empty>
        Your token is only for “{own}”. <a href={href("/", { project: null })}>Go to “{own}”</a>, or{" "}
        <a href={href("/sign-in")}>sign in with another token</a>.
      </Empty>
    </>
  );
}

import { createContext } from "preact";
import { useContext } from "preact/hooks";

import type { Project } from "../api/types";
import { useRoute } from "../lib/route";

export const AllProjects = createContext<Project[]>([]);

/** The one that the URL names, or else all of them. */
export function useChosenProjects(): Project[] {
  const { project } = useRoute().params;
  return useContext(AllProjects).filter(({ name }) => !project || name === project);
}

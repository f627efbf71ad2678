import { createContext } from "preact";
import { useContext } from "preact/hooks";

import type { Project } from "../api/types";
import { useRoute } from "../lib/route";

export const AllProjects = createContext<Project[]>([]);

/** The project that the URL names, or every project if it names none. */
export function useChosenProjects(): Project[] {
  const { project } = useRoute().params;
  return useContext(AllProjects).filter(({ name }) => !project || name === project);
}

import type { ComponentChildren } from "preact";

import type { Problem } from "../api/types";
import { counted } from "../lib/format";

interface Props {
  problem: Problem;
  /** Text to show under the title, before the file and line to start at. */
  note?: string;
  /** Whether the list of clusters starts unfolded. */
  isOpen?: boolean;
  /** The problem's clusters, already rendered. */
  children: ComponentChildren;
}

/** Shows a problem that joins several clusters, with the clusters in a list that folds. */
export function JoinedProblem({ problem, note, isOpen, children }: Props) {
  const { title, place, clusters, reasons } = problem;
  const joined = reasons.length > 0 ? `, joined by: ${reasons.join("; ")}` : "";
  return (
    <>
      <span class="code title">{title}</span>
      <div class="faint">{[note, place && `start at ${place}`].filter(Boolean).join("; ")}</div>
      <details class="clusters" open={isOpen}>
        <summary class="faint">{counted(clusters.length, "cluster") + joined}</summary>
        {children}
      </details>
    </>
  );
}

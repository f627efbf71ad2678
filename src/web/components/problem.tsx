import type { ComponentChildren } from "preact";

import type { Problem } from "../api/types";
import { counted } from "../lib/format";

interface Props {
  problem: Problem;
  /** Goes before the place to start. */
  note?: string;
  /** Whether the clusters are shown before anyone asks. */
  isOpen?: boolean;
  /** Its clusters. */
  children: ComponentChildren;
}

/** A problem of several clusters, which are one step below it. */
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

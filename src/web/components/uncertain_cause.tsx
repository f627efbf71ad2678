// What is shown beside a cause that may be wrong, so that the reader can judge it.

import type { Failure } from "../api/types";
import { useLines } from "../log/lines";
import { LineLink } from "./inline";

const linesOnEachSide = 3;

function LinesAround({ run, line }: { run: number; line: number }) {
  const first = Math.max(1, line - linesOnEachSide);
  const numbers = Array.from({ length: line + linesOnEachSide - first + 1 }, (_, i) => first + i);
  const { textOf } = useLines(run, numbers);
  const rows = numbers.flatMap((number) => {
    const text = textOf(number);
    return text ? [`${number === line ? ">" : " "} ${number}  ${text}`] : [];
  });
  return rows.length > 0 ? <pre>{rows.join("\n")}</pre> : null;
}

interface Props {
  run: number;
  cause: Failure;
  alternatives: Failure[];
}

/** The log around the cause, and the next candidates. Nothing for a test or a certain cause. */
export function UncertainCause({ run, cause, alternatives }: Props) {
  if (cause.test || cause.confidence === "high") return null;
  return (
    <>
      <LinesAround key={run} run={run} line={cause.line} />
      {alternatives.map((other) => (
        <p key={other.line}>
          Or <LineLink run={run} line={other.line} />:{" "}
          <span class="code">{other.message.split("\n")[0]}</span>
        </p>
      ))}
    </>
  );
}

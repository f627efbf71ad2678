import { useEffect, useRef, useState } from "preact/hooks";

import { apiUrl, request } from "../api/client";

const chunkLines = 200;
const mostChunksKept = 50;
/** Dragging the scroll bar passes many lines that nobody reads. */
const pauseMilliseconds = 30;

const chunkOf = (line: number) => Math.floor((line - 1) / chunkLines);

export interface Lines {
  /** Undefined while it is on its way. */
  textOf: (line: number) => string | undefined;
  error?: Error;
  retry: () => void;
}

/** Fetches the stretches of a log that hold `wanted`, and keeps the latest few. */
export function useLines(run: number, wanted: number[]): Lines {
  const chunks = useRef(new Map<number, string[] | null>()).current;
  const [state, setState] = useState<{ error?: Error }>({});
  const [attempt, setAttempt] = useState(0);
  const needed = [...new Set(wanted.map(chunkOf))];

  const load = async (chunk: number) => {
    const range = { from: chunk * chunkLines + 1, to: (chunk + 1) * chunkLines, plain: true };
    chunks.set(chunk, null);
    try {
      chunks.set(
        chunk,
        (await (await request(apiUrl(`/runs/${run}/log`, range))).text()).split("\n"),
      );
      setState({});
    } catch (error) {
      chunks.delete(chunk);
      setState({ error: error as Error });
    }
  };
  useEffect(() => {
    const timer = setTimeout(() => {
      for (const chunk of chunks.keys()) {
        if (chunks.size > mostChunksKept && !needed.includes(chunk)) chunks.delete(chunk);
      }
      for (const chunk of needed) if (!chunks.has(chunk)) void load(chunk);
    }, pauseMilliseconds);
    return () => clearTimeout(timer);
  }, [needed.join(), attempt]);

  return {
    textOf: (line) => chunks.get(chunkOf(line))?.[(line - 1) % chunkLines],
    error: state.error,
    retry: () => setAttempt(attempt + 1),
  };
}

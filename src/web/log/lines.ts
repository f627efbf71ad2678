import { useEffect, useRef, useState } from "preact/hooks";

import { apiUrl, request } from "../api/client";
import { download } from "../lib/download";
import type { LineRange } from "./selection";

const linesPerChunk = 200;
const maxCachedChunks = 50;
/** Fetching waits this long, so that dragging the scroll bar does not load every chunk. */
const fetchDelayMilliseconds = 30;

const chunkOf = (line: number) => Math.floor((line - 1) / linesPerChunk);

/** Saves a run's log, or a range of its lines, as a file. */
export async function downloadLog(run: number, lines?: LineRange): Promise<void> {
  const response = await request(
    apiUrl(`/runs/${run}/log`, { from: lines?.first, to: lines?.last }),
  );
  download(`run-${run}${lines ? `-${lines.first}-${lines.last}` : ""}.log`, await response.blob());
}

export interface Lines {
  /** The text of a line, or undefined until it has been fetched. */
  textOf: (line: number) => string | undefined;
  error?: Error;
  retry: () => void;
}

/** Fetches the chunks of a log that hold the `wanted` line numbers, and caches recent chunks. */
export function useLines(run: number, wanted: number[]): Lines {
  // A chunk maps to null while its request is in flight.
  const chunks = useRef(new Map<number, string[] | null>()).current;
  const [state, setState] = useState<{ error?: Error }>({});
  const [attempt, setAttempt] = useState(0);
  const needed = [...new Set(wanted.map(chunkOf))];

  const load = async (chunk: number) => {
    const range = { from: chunk * linesPerChunk + 1, to: (chunk + 1) * linesPerChunk, plain: true };
    chunks.set(chunk, null);
    try {
      const response = await request(apiUrl(`/runs/${run}/log`, range));
      chunks.set(chunk, (await response.text()).split("\n"));
      setState({});
    } catch (error) {
      chunks.delete(chunk);
      setState({ error: error as Error });
    }
  };
  useEffect(() => {
    const timer = setTimeout(() => {
      for (const chunk of chunks.keys()) {
        if (chunks.size > maxCachedChunks && !needed.includes(chunk)) chunks.delete(chunk);
      }
      for (const chunk of needed) if (!chunks.has(chunk)) void load(chunk);
    }, fetchDelayMilliseconds);
    return () => clearTimeout(timer);
  }, [needed.join(), attempt]);

  return {
    textOf: (line) => chunks.get(chunkOf(line))?.[(line - 1) % linesPerChunk],
    error: state.error,
    retry: () => setAttempt(attempt + 1),
  };
}

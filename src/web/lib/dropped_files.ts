import { useLayoutEffect, useState } from "preact/hooks";

/** A file to upload, with its path inside a dropped folder as its name. */
export interface NamedFile {
  name: string;
  /** Rejects, with a reason to show, if the file cannot be read. */
  open: () => Promise<Blob>;
}

/** A folder that holds more files than this was probably dropped by mistake. */
const maxFilesInFolder = 1000;

export function namedFile(file: File, name = file.name): NamedFile {
  const open = async () => {
    // A failed upload does not tell a file that cannot be read from a server that is down.
    await file
      .slice(0, 1)
      .arrayBuffer()
      .catch(() => Promise.reject(new Error("it cannot be read; if it is a folder, drop it here")));
    if (file.size === 0) throw new Error("it is empty");
    return file;
  };
  return { name, open };
}

const refused = (name: string, reason: string): NamedFile => ({
  name,
  open: () => Promise.reject(new Error(reason)),
});

/** Adds the files in and below `entry` to `files`, leaving out hidden ones. */
async function collect(entry: FileSystemEntry, files: NamedFile[]): Promise<void> {
  if (files.length > maxFilesInFolder) return;
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    files.push(namedFile(file, entry.fullPath.slice(1)));
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) return;
    for (const child of batch) if (!child.name.startsWith(".")) await collect(child, files);
  }
}

async function filesInFolder(folder: FileSystemEntry): Promise<NamedFile[]> {
  const files: NamedFile[] = [];
  try {
    await collect(folder, files);
  } catch {
    return [refused(folder.name, "the folder cannot be read")];
  }
  if (files.length === 0) return [refused(folder.name, "the folder holds no files")];
  if (files.length > maxFilesInFolder)
    return [refused(folder.name, "the folder holds over 1,000 files; use faultline ingest")];
  return files.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
}

/** Call it while the event is being handled: the browser empties `data` afterwards. */
async function filesIn(data: DataTransfer): Promise<NamedFile[]> {
  const lists = [...data.items].map((item) => {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return filesInFolder(entry);
    const file = item.getAsFile();
    return Promise.resolve(file ? [namedFile(file)] : []);
  });
  return (await Promise.all(lists)).flat();
}

/**
 * Calls `onFiles` with the files dropped or pasted anywhere on the page, and those in dropped
 * folders. Returns whether something is being dragged over the page.
 */
export function useDroppedFiles(onFiles: (files: NamedFile[]) => void): boolean {
  const [isHovering, setHovering] = useState(false);
  useLayoutEffect(() => {
    const listeners = new AbortController();
    const receive = (event: Event, data: DataTransfer | null) => {
      setHovering(false);
      if (!data?.files.length) return;
      event.preventDefault();
      void filesIn(data).then(onFiles);
    };
    addEventListener(
      "dragover",
      (event) => {
        event.preventDefault();
        setHovering(true);
      },
      listeners,
    );
    addEventListener("dragleave", () => setHovering(false), listeners);
    addEventListener("drop", (event) => receive(event, event.dataTransfer), listeners);
    addEventListener("paste", (event) => receive(event, event.clipboardData), listeners);
    return () => listeners.abort();
  }, []);
  return isHovering;
}

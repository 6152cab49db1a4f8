import type { Schemas } from "../../api/client";

/** A chosen file. `path` has its folders, by which a spreadsheet may name it. */
export interface Picked {
  file: File;
  path: string;
}

/** An extra is a picture, sound or any other file. It is left out unless a spreadsheet or the curator asks for it. */
export type Sort = "litter" | "capture" | "film" | "sheet" | "archive" | "extra";

export function sortOf(path: string, words: Schemas["Vocabulary"]): Sort {
  const { litter, capture_endings, film_endings, sheet_endings } = words;
  const endsIn = (endings: string[]) => endings.some((ending) => path.toLowerCase().endsWith(ending));
  if (new RegExp(litter).test(path)) return "litter";
  if (endsIn(capture_endings)) return "capture";
  if (endsIn(film_endings)) return "film";
  if (endsIn(sheet_endings)) return "sheet";
  return endsIn([".zip"]) ? "archive" : "extra";
}

export const isCapture = ({ sort }: { sort: Sort }) => sort === "capture";
export const isFilm = ({ sort }: { sort: Sort }) => sort === "film";
export const isSheetOrZip = ({ sort }: { sort: Sort }) => sort === "sheet" || sort === "archive";
export const isExtra = ({ sort }: { sort: Sort }) => sort === "extra";

const NAMES_SHOWN = 6;

export function someNames(picked: Picked[]): string {
  const names = picked.slice(0, NAMES_SHOWN).map(({ file }) => file.name);
  return names.join(", ") + (picked.length > NAMES_SHOWN ? ` and ${picked.length - NAMES_SHOWN} more` : "");
}

export const fromChooser = (files: File[]): Picked[] =>
  files.map((file) => ({ file, path: file.webkitRelativePath || file.name }));

export async function fromDrop(transfer: DataTransfer): Promise<Picked[]> {
  // A drop's items can be read only until its handler first waits.
  const dropped = [...transfer.items].map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  const found = dropped.map((each) => (each instanceof File ? fromChooser([each]) : each ? filesIn(each) : []));
  return (await Promise.all(found)).flat();
}

async function filesIn(entry: FileSystemEntry): Promise<Picked[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ file, path: entry.fullPath.slice(1) }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Picked[] = [];
  // A folder is listed a hundred entries at a time.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (!entries.length) return found;
    found.push(...(await Promise.all(entries.map(filesIn))).flat());
  }
}

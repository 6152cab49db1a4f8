/** A chosen file. `path` has its folders, by which a spreadsheet may name it. */
export interface Picked {
  file: File;
  path: string;
}

export const isCapture = ({ path }: Picked) => /\.bvh$/i.test(path);
export const isSheet = ({ path }: Picked) => /\.(csv|tsv|xlsx)$/i.test(path);
const isArchive = ({ path }: Picked) => /\.zip$/i.test(path);
/** Sound, video or any other file, which is of use only where a spreadsheet names it. */
export const isExtra = (picked: Picked) => !(isCapture(picked) || isSheet(picked) || isArchive(picked));
/** What operating systems and office programs leave beside people's files. */
export const isLitter = ({ path }: Picked) => /(^|\/)(\.|~\$|__MACOSX|Thumbs\.db$|desktop\.ini$)/.test(path);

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

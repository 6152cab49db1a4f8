import type { Schemas } from "../../api/client";
import { formData, type Recording, refresh, sendFiles } from "../requests";
import { createStore } from "../store";
import { isArchive, isCapture, isLitter, isSheet, type Picked } from "./picking";

export interface Upload extends Picked {
  key: number;
  cells: Record<string, string | boolean>;
  /** The share sent, while it is on its way. */
  share?: number;
  /** The recording, once the museum has it. */
  id?: string;
  refusal?: string;
}

interface Tray {
  /** Files that are chosen, and not yet on their way. */
  chosen: (Picked & { title?: string })[];
  leftOut: string[];
  uploads: Upload[];
  importing?: { share: number; dryRun: boolean; stop: () => void };
  report?: Schemas["ImportReport"];
  importError?: Error;
}

const isUnsent = (upload: Upload) => !upload.id && !upload.refusal;

export const tray = createStore<Tray>(
  { chosen: [], leftOut: [], uploads: [] },
  ({ uploads, importing }) => Boolean(importing) || uploads.some(isUnsent),
);

export const changeTray = (changes: Partial<Tray>) => tray.set({ ...tray.get(), ...changes });

/** Another choice of files makes the last dry run's report untrue. */
export const setChosen = (chosen: Tray["chosen"], leftOut: string[] = []) =>
  changeTray({ chosen, leftOut, report: undefined, importError: undefined });

export function choose(picked: Picked[]) {
  const files = picked.filter((each) => !isLitter(each));
  const wanted = (each: Picked) => isCapture(each) || isSheet(each) || isArchive(each);
  const added = files.filter(wanted);
  // A spreadsheet that is chosen again, after mending, takes the place of the one before it.
  const kept = tray.get().chosen.filter((each) => !(added.some(isSheet) && isSheet(each)));
  const byPath = new Map([...kept, ...added].map((each) => [each.path, each]));
  setChosen(
    [...byPath.values()].sort((one, other) => one.path.localeCompare(other.path, undefined, { numeric: true })),
    files.filter((each) => !wanted(each)).map((each) => each.file.name),
  );
}

let keys = 0;
let sending = false;

function changeUpload(key: number, changes: Partial<Upload>) {
  changeTray({ uploads: tray.get().uploads.map((each) => (each.key === key ? { ...each, ...changes } : each)) });
}

export function uploadChosen(cells: Upload["cells"]) {
  const { chosen, uploads } = tray.get();
  const added = chosen.map(({ title = "", ...picked }) => ({ ...picked, key: keys++, cells: { ...cells, title } }));
  changeTray({ chosen: [], leftOut: [], uploads: [...uploads, ...added] });
  sendWaiting();
}

export function sendAgain(key: number) {
  changeUpload(key, { refusal: undefined });
  sendWaiting();
}

export function dropWaiting() {
  changeTray({ uploads: tray.get().uploads.filter((each) => !isUnsent(each) || each.share !== undefined) });
}

async function sendWaiting() {
  if (sending) return;
  sending = true;
  for (let next = tray.get().uploads.find(isUnsent); next; next = tray.get().uploads.find(isUnsent)) {
    const { key, cells, file } = next;
    const onProgress = (share: number) => changeUpload(key, { share });
    const outcome = await sendFiles<Recording>("/recordings", formData({ ...cells, file }), { onProgress }).then(
      ({ id }) => ({ id }),
      (error: Error) => ({ refusal: error.message }),
    );
    changeUpload(key, { ...outcome, share: undefined });
  }
  sending = false;
  refresh();
}

export async function importChosen(options: { dryRun: boolean; publish: boolean }) {
  const { dryRun, publish } = options;
  const form = formData({ dry_run: dryRun, publish });
  for (const { file, path } of tray.get().chosen) form.append("files", file, path);
  const controller = new AbortController();
  const onProgress = (share: number) =>
    changeTray({ importing: { share, dryRun, stop: () => controller.abort() }, importError: undefined });
  try {
    const report = await sendFiles<Schemas["ImportReport"]>("/curation/imports", form, {
      onProgress,
      signal: controller.signal,
    });
    changeTray({ report, ...(!dryRun && { chosen: [], leftOut: [] }) });
  } catch (error) {
    changeTray({ importError: error as Error });
  }
  changeTray({ importing: undefined });
  refresh();
}

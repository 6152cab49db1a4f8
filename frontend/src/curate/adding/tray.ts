import type { Schemas } from "../../api/client";
import { formData, type Recording, refresh, sendFiles } from "../requests";
import { createStore } from "../store";
import { isCapture, isExtra, isLitter, isSheet, type Picked } from "./picking";

type Chosen = Picked & { title?: string };

export interface Upload extends Chosen {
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
  chosen: Chosen[];
  /** What is true of all the chosen captures, by the catalogue's columns. */
  cells: Upload["cells"];
  uploads: Upload[];
  importing?: { share: number; dryRun: boolean; stop: () => void };
  report?: Schemas["ImportReport"];
  importError?: Error;
}

export const isUnsent = (upload: Upload) => !upload.id && !upload.refusal;

export const tray = createStore<Tray>(
  { chosen: [], cells: {}, uploads: [] },
  ({ uploads, importing }) => Boolean(importing) || uploads.some(isUnsent),
);

export const changeTray = (changes: Partial<Tray>) => tray.set({ ...tray.get(), ...changes });

/** Another choice of files makes the last dry run's report untrue. */
export const setChosen = (chosen: Chosen[]) => changeTray({ chosen, report: undefined, importError: undefined });

/** Whether a spreadsheet is among the files, or may be, inside a ZIP. */
export const isImport = (chosen: Picked[]) => chosen.some((each) => !isCapture(each) && !isExtra(each));

export function choose(picked: Picked[]) {
  const added = picked.filter((each) => !isLitter(each));
  const { chosen } = tray.get();
  // A spreadsheet that is chosen again, after mending, takes the place of the one before it. Others may be attachments.
  const [before, after] = [chosen.filter(isSheet), added.filter(isSheet)];
  const replaced = (old: Picked) =>
    after.some((each) => each.file.name === old.file.name || (before.length === 1 && after.length === 1));
  const kept = chosen.filter((each) => !(isSheet(each) && replaced(each)));
  const byPath = new Map([...kept, ...added].map((each) => [each.path, each]));
  setChosen(
    [...byPath.values()].sort((one, other) => one.path.localeCompare(other.path, undefined, { numeric: true })),
  );
}

let keys = 0;
let sending = false;

function changeUpload(key: number, changes: Partial<Upload>) {
  changeTray({ uploads: tray.get().uploads.map((each) => (each.key === key ? { ...each, ...changes } : each)) });
}

export function uploadChosen() {
  const { chosen, cells, uploads } = tray.get();
  const added = chosen.filter(isCapture).map((picked) => ({ ...picked, key: keys++, cells }));
  changeTray({ chosen: [], cells: {}, uploads: [...uploads, ...added] });
  sendWaiting();
}

/** Puts the files that were refused with these cells back in the form, to be mended and sent again. */
export function chooseAgain(refused: Upload) {
  const { chosen, uploads } = tray.get();
  const batch = uploads.filter((each) => each.refusal && each.cells === refused.cells);
  changeTray({ cells: refused.cells, uploads: uploads.filter((each) => !batch.includes(each)) });
  setChosen([...chosen, ...batch.map(({ file, path, title }) => ({ file, path, title }))]);
}

export function dropWaiting() {
  changeTray({ uploads: tray.get().uploads.filter((each) => !isUnsent(each) || each.share !== undefined) });
}

async function sendWaiting() {
  if (sending) return;
  sending = true;
  for (let next = tray.get().uploads.find(isUnsent); next; next = tray.get().uploads.find(isUnsent)) {
    const { key, cells, file, title = "" } = next;
    const onProgress = (share: number) => changeUpload(key, { share });
    const outcome = await sendFiles<Recording>("/recordings", formData({ ...cells, title, file }), { onProgress }).then(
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
    changeTray({ report, ...(!dryRun && { chosen: [] }) });
  } catch (error) {
    changeTray({ importError: error as Error });
  }
  changeTray({ importing: undefined });
  refresh();
}

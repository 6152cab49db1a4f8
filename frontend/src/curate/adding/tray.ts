import { refresh } from "../../api/actions";
import { queryClient, type Schemas } from "../../api/client";
import { createStore } from "../../shell/store";
import { formData, type Recording, sendFiles, vocabulary } from "../requests";
import { isCapture, isFilm, isSheetOrZip, type Picked, type Sort, sortOf } from "./picking";

/** `wanted` makes a record of an extra, and `asItIs` keeps a film without estimating its motion. */
type Chosen = Picked & { sort: Sort; title?: string; wanted?: boolean; asItIs?: boolean };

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
  /** What the last choice passed over, and the earlier files whose places it took. */
  litter?: Picked[];
  replaced?: Picked[];
  /** Whether an import is to publish each recording. */
  publish?: boolean;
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
export const setChosen = (chosen: Chosen[]) =>
  changeTray({
    chosen,
    publish: chosen.length > 0 && tray.get().publish,
    litter: undefined,
    replaced: undefined,
    report: undefined,
    importError: undefined,
  });

/** Whether a spreadsheet is among the files, or may be, inside a ZIP. */
export const isImport = (chosen: Chosen[]) => chosen.some(isSheetOrZip);

/** Whether a file that comes without a spreadsheet is to have a recording. */
export const isUploaded = (each: Chosen) => isCapture(each) || isFilm(each) || Boolean(each.wanted);

export async function choose(picked: Picked[]) {
  const words = await queryClient.ensureQueryData(vocabulary);
  const sorted = picked.map((each) => ({ ...each, sort: sortOf(each.path, words) }));
  const added = sorted.filter(({ sort }) => sort !== "litter");
  const paths = new Set(added.map(({ path }) => path));
  // A spreadsheet that came in a folder is chosen again by itself, after mending.
  const isReplaced = ({ path, file, sort }: Chosen) => paths.has(path) || (sort === "sheet" && paths.has(file.name));
  const { chosen } = tray.get();
  setChosen(
    [...chosen.filter((each) => !isReplaced(each)), ...added].sort((one, other) =>
      one.path.localeCompare(other.path, undefined, { numeric: true }),
    ),
  );
  changeTray({ litter: sorted.filter(({ sort }) => sort === "litter"), replaced: chosen.filter(isReplaced) });
}

let keys = 0;
let sending = false;

function changeUpload(key: number, changes: Partial<Upload>) {
  changeTray({ uploads: tray.get().uploads.map((each) => (each.key === key ? { ...each, ...changes } : each)) });
}

export function uploadChosen() {
  const { chosen, cells, uploads } = tray.get();
  const added = chosen.filter(isUploaded).map((picked) => ({ ...picked, key: keys++, cells }));
  changeTray({ chosen: [], cells: {}, uploads: [...uploads, ...added] });
  sendWaiting();
}

/** Puts the files that were refused with these cells back in the form, to be mended and sent again. */
export function chooseAgain(refused: Upload) {
  const { chosen, uploads } = tray.get();
  const batch = uploads.filter((each) => each.refusal && each.cells === refused.cells);
  changeTray({ cells: refused.cells, uploads: uploads.filter((each) => !batch.includes(each)) });
  setChosen([...chosen, ...batch.map(({ key, cells, refusal, ...picked }) => picked)]);
}

export function dropWaiting() {
  changeTray({ uploads: tray.get().uploads.filter((each) => !isUnsent(each) || each.share !== undefined) });
}

async function sendWaiting() {
  if (sending) return;
  sending = true;
  for (let next = tray.get().uploads.find(isUnsent); next; next = tray.get().uploads.find(isUnsent)) {
    const { key, cells, file, title = "", asItIs } = next;
    const form = formData({ ...cells, title, [asItIs ? "video" : "file"]: file });
    const onProgress = (share: number) => changeUpload(key, { share });
    const outcome = await sendFiles<Recording>("/recordings", form, { onProgress }).then(
      ({ id }) => ({ id }),
      (error: Error) => ({ refusal: error.message }),
    );
    changeUpload(key, { ...outcome, share: undefined });
  }
  sending = false;
  refresh();
}

export async function importChosen({ dryRun }: { dryRun: boolean }) {
  const { publish = false } = tray.get();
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
    changeTray({ report, ...(!dryRun && { chosen: [], publish: false }) });
  } catch (error) {
    changeTray({ importError: error as Error });
  }
  changeTray({ importing: undefined });
  refresh();
}

import "./adding.css";
import { useState } from "react";
import { FileButton, useFileDrop } from "../../design/files";
import { Page } from "../../design/Page";
import { Fault } from "../parts";
import { Captures } from "./Captures";
import { Import } from "./Import";
import { fromChooser, fromDrop, isCapture, isExtra, someNames } from "./picking";
import { Report } from "./Report";
import { choose, isImport, tray } from "./tray";
import { Uploads } from "./Uploads";

export function Adding() {
  const { chosen, uploads, report, importing, litter = [], replaced = [] } = tray.useValue();
  const leftOut = isImport(chosen) ? [] : chosen.filter(isExtra);
  return (
    <Page
      title="Add to the collection"
      lede="Bring captures by themselves, or with a spreadsheet that describes them. A recording stays private until you publish it, in the workshop or by its row’s status."
      actions={<Export />}
    >
      {!importing && <DropZone roomy={!chosen.length && !uploads.length && !report} />}
      {leftOut.length > 0 && (
        <p className="note" role="status">
          Left out, unless you add a spreadsheet that names them: {someNames(leftOut)}. Sound, video and images can also
          be attached on a recording’s own page.
        </p>
      )}
      {litter.length > 0 && (
        <p className="note" role="status">
          Passed over, as hidden or temporary files: {someNames(litter)}.
        </p>
      )}
      {replaced.length > 0 && (
        <p className="note" role="status">
          Chosen again, in place of the earlier file of the same name: {someNames(replaced)}.
        </p>
      )}
      {isImport(chosen) ? <Import /> : chosen.some(isCapture) && <Captures />}
      {report && <Report report={report} />}
      {uploads.length > 0 && <Uploads uploads={uploads} />}
    </Page>
  );
}

function Export() {
  return (
    <>
      <span className="note">Export the catalogue, private fields included:</span>
      <a className="button small" href="/api/v1/curation/catalogue.xlsx" download>
        Excel
      </a>
      <a className="button small" href="/api/v1/curation/catalogue.csv" download>
        CSV
      </a>
    </>
  );
}

function DropZone({ roomy }: { roomy: boolean }) {
  const [error, setError] = useState<Error | null>(null);
  const over = useFileDrop((dropped) => {
    setError(null);
    fromDrop(dropped).then(choose).catch(setError);
  });

  const onFiles = (files: File[]) => choose(fromChooser(files)).then(() => setError(null), setError);
  return (
    <div className="adding-drop" data-over={over} data-roomy={roomy}>
      <strong>Drop files or a folder here</strong>
      <div className="row">
        <FileButton look={roomy ? "primary" : ""} multiple onFiles={onFiles}>
          Choose files
        </FileButton>
        <FileButton folder onFiles={onFiles}>
          Choose a folder
        </FileButton>
      </div>
      {roomy && (
        <p className="note">
          BVH captures, a ZIP of them, and a spreadsheet (CSV, Excel, OpenDocument or text). A spreadsheet needs a
          column <code>file</code>, and may have <code>title</code>, <code>dance</code>, <code>performer</code>,{" "}
          <code>country</code>, <code>licence</code> and many more: an export has them all. Files named under{" "}
          <code>audio</code>, <code>video</code> or <code>image</code> are attached.
        </p>
      )}
      <Fault error={error} />
    </div>
  );
}

import "./adding.css";
import { useState } from "react";
import { Button } from "../../design/controls";
import { FileButton, useFileDrop } from "../../design/files";
import { Page } from "../../design/Page";
import { Fault } from "../parts";
import { Captures } from "./Captures";
import { Import } from "./Import";
import { fromChooser, fromDrop, someNames } from "./picking";
import { Report } from "./Report";
import { choose, isImport, isUploaded, setChosen, tray } from "./tray";
import { Uploads } from "./Uploads";

export function Adding() {
  const { chosen, uploads, report, importing, litter = [], replaced = [] } = tray.useValue();
  const leftOut = isImport(chosen) ? [] : chosen.filter((each) => !isUploaded(each));
  return (
    <Page
      title="Add to the collection"
      lede="Bring captures, films and pictures by themselves, or with a spreadsheet that describes them. A recording stays private until you publish it, in the workshop or by its row’s status."
      actions={<Export />}
    >
      {!importing && <DropZone roomy={!chosen.length && !uploads.length && !report} />}
      {leftOut.length > 0 && (
        <div className="row">
          <p className="note" role="status">
            Left out, unless you add a spreadsheet that names them: {someNames(leftOut)}. They can also be attached on a
            recording’s own page.
          </p>
          <Button look="small" onClick={() => setChosen(chosen.map((each) => ({ ...each, wanted: true })))}>
            {leftOut.length > 1 ? "Give each a record of its own" : "Give it a record of its own"}
          </Button>
        </div>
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
      {isImport(chosen) ? <Import /> : chosen.some(isUploaded) && <Captures />}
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
          Captures (BVH, FBX, C3D, glTF, SMPL), films, a ZIP of them, and a spreadsheet (CSV, Excel, OpenDocument or
          text). A spreadsheet has a column <code>file</code>, and may have <code>title</code>, <code>dance</code>,{" "}
          <code>performer</code>, <code>country</code>, <code>licence</code> and many more: an export has them all.
          Files named under <code>audio</code>, <code>video</code> or <code>image</code> are attached, and a row that
          has only those is a record with no capture.
        </p>
      )}
      <Fault error={error} />
    </div>
  );
}

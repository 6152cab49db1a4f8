import "./adding.css";
import { useState } from "react";
import { FileButton, useFileDrop } from "../../design/files";
import { Page } from "../../design/Page";
import { Fault } from "../parts";
import { Captures } from "./Captures";
import { Import } from "./Import";
import { fromChooser, fromDrop, isCapture } from "./picking";
import { Report } from "./Report";
import { choose, tray } from "./tray";
import { Uploads } from "./Uploads";

export function Adding() {
  const { chosen, leftOut, uploads, report, importing } = tray.useValue();
  return (
    <Page
      title="Add to the collection"
      lede="Bring captures by themselves, or with a spreadsheet that describes them. They stay private until you publish them."
      actions={<Export />}
    >
      {!importing && <DropZone roomy={!chosen.length && !uploads.length && !report} />}
      {leftOut.length > 0 && (
        <p className="note" role="status">
          Left out, as neither BVH captures, spreadsheets nor ZIPs: {leftOut.slice(0, 6).join(", ")}
          {leftOut.length > 6 && ` and ${leftOut.length - 6} more`}. Sound, video and images are attached on a
          recording’s own page.
        </p>
      )}
      {chosen.length > 0 && (chosen.every(isCapture) ? <Captures /> : <Import />)}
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
    fromDrop(dropped).then(choose, setError);
  });

  const onFiles = (files: File[]) => choose(fromChooser(files));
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
          BVH captures, a ZIP of them, and at most one spreadsheet (CSV or Excel). A spreadsheet needs a column{" "}
          <code>file</code>, and may have <code>title</code>, <code>dance</code>, <code>performer</code>,{" "}
          <code>country</code>, <code>licence</code> and many more: an export has them all.
        </p>
      )}
      <Fault error={error} />
    </div>
  );
}

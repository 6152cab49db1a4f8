import { Button, Check } from "../../design/controls";
import { caption, count } from "../../design/format";
import { Section } from "../../design/Page";
import { Fault, Progress } from "../parts";
import { fileSize } from "../words";
import { Publicity } from "./Publicity";
import { isCapture, isExtra, isFilm, isSheetOrZip, someNames } from "./picking";
import { changeTray, importChosen, setChosen, tray } from "./tray";

/** Chosen files among which is a spreadsheet or a ZIP: a dry run, and then the import. */
export function Import() {
  const { chosen, report, importing, importError, publish = false } = tray.useValue();
  const captures = chosen.filter(isCapture).length;
  const films = chosen.filter(isFilm).length;
  const extras = chosen.filter(isExtra);
  const bytes = chosen.reduce((sum, { file }) => sum + file.size, 0);
  const sound = report?.rows.filter((row) => row.outcome !== "failed").length ?? 0;
  return (
    <Section
      title="Import"
      lede={caption(
        captures > 0 && count(captures, "capture"),
        films > 0 && count(films, "film"),
        `${fileSize(bytes)} in all`,
      )}
    >
      <div className="stack">
        {chosen.filter(isSheetOrZip).map((each) => (
          <div key={each.path} className="row">
            <span className="workshop-title">{each.path}</span>
            {!importing && (
              <Button
                look="quiet small"
                aria-label={`Leave out ${each.path}`}
                onClick={() => setChosen(chosen.filter((other) => other !== each))}
              >
                Leave out
              </Button>
            )}
          </div>
        ))}
        {extras.length > 0 && (
          <div className="row">
            <span className="note">Attached where the spreadsheet names them: {someNames(extras)}</span>
            {!importing && (
              <Button look="quiet small" onClick={() => setChosen(chosen.filter((each) => !isExtra(each)))}>
                Leave these out
              </Button>
            )}
          </div>
        )}
        {importing ? (
          <div className="row">
            <Progress share={importing.share} label="Sending the files" />
            <span role="status">
              {importing.share < 1 ? "Sending…" : importing.dryRun ? "Checking each row…" : "Importing…"}
            </span>
            {importing.share < 1 && <Button onClick={importing.stop}>Stop</Button>}
          </div>
        ) : (
          <>
            <Check
              checked={publish}
              onChange={(checked) => {
                changeTray({ publish: checked });
                setChosen(chosen);
              }}
            >
              Publish each recording as soon as it is read, without a look at it first
            </Check>
            {report?.dry_run && <Publicity rows={report.rows} dryRun />}
            <div className="row">
              {sound > 0 ? (
                <Button look="primary" onClick={() => importChosen({ dryRun: false })}>
                  Import {count(sound, "row")}
                </Button>
              ) : (
                <Button look="primary" onClick={() => importChosen({ dryRun: true })}>
                  Check what would happen
                </Button>
              )}
              <Button look="quiet" onClick={() => setChosen([])}>
                Start again
              </Button>
            </div>
          </>
        )}
        <Fault error={importError ?? null} />
      </div>
    </Section>
  );
}

import { useState } from "react";
import { Button, Check } from "../../design/controls";
import { count } from "../../design/format";
import { Section } from "../../design/Page";
import { Controls } from "../forms/Control";
import { FIELDS, pick, RIGHTS, type Specs } from "../forms/fields";
import { toTyped } from "../forms/values";
import { fileSize, howMany } from "../words";
import { Namesakes } from "./Namesakes";
import { isCapture, isExtra, isFilm } from "./picking";
import { changeTray, isUploaded, setChosen, tray, uploadChosen } from "./tray";

const FIRST_TITLES = 8;

/** By the catalogue's columns. */
const NAMED = {
  dance: { label: "Dance", control: "name", kind: "dances" },
  performer: { label: "Performer", control: "name", kind: "performers" },
  rig: { label: "Capture rig", control: "name", kind: "rigs", hint: "A joint mapping saved on it is used." },
} satisfies Specs;
const DESCRIBED: Specs = {
  ...pick(FIELDS.performances, "date", "place", "formation"),
  ...pick(RIGHTS, "licence", "credit", "downloadable", "synthetic"),
};

/** Chosen files without a spreadsheet, and what is true of them all. */
export function Captures() {
  const { chosen: all, cells } = tray.useValue();
  const chosen = all.filter(isUploaded);
  const films = chosen.filter(isFilm);
  const estimating = !films.some((film) => film.asItIs);
  const counted = count(chosen.length, chosen.every(isCapture) ? "capture" : chosen.every(isFilm) ? "film" : "file");
  const [titles, setTitles] = useState(FIRST_TITLES);

  function setCell(name: string, value: string | boolean) {
    // A choice among namesakes holds only for the name that it was made for.
    const { [`${name}_id`]: _, ...others } = cells;
    changeTray({ cells: { ...others, [name]: value } });
  }

  const controls = (specs: Specs) => (
    <Controls
      specs={specs}
      typed={(name) => toTyped(specs[name], cells[name])}
      onChange={(name, value) => setCell(name, value as string | boolean)}
    />
  );

  return (
    <Section title={`${counted} chosen`} lede="Anything left blank can be filled in later.">
      <form
        className="columns"
        onSubmit={(event) => {
          event.preventDefault();
          uploadChosen();
          scrollTo(0, 0);
        }}
      >
        <ul className="adding-chosen">
          {chosen.slice(0, titles).map((each) => (
            <li key={each.path}>
              <label className="field">
                <span>
                  Title of {each.path} ({fileSize(each.file.size)})
                </span>
                <input
                  dir="auto"
                  maxLength={500}
                  placeholder="Optional. Visitors never see the file’s name."
                  value={each.title ?? ""}
                  onChange={({ target }) =>
                    changeTray({ chosen: all.with(all.indexOf(each), { ...each, title: target.value }) })
                  }
                />
              </label>
              <Button
                look="quiet"
                aria-label={`Leave out ${each.path}`}
                onClick={() => setChosen(all.filter((other) => other !== each))}
              >
                Leave out
              </Button>
            </li>
          ))}
          {chosen.length > titles && (
            <li>
              <Button look="quiet" onClick={() => setTitles(titles + 10 * FIRST_TITLES)}>
                Show more of the {howMany(chosen)}
              </Button>
            </li>
          )}
        </ul>
        <div className="workshop-form">
          {films.length > 0 && (
            <div>
              <Check
                checked={estimating}
                onChange={(checked) =>
                  changeTray({ chosen: all.map((each) => (isFilm(each) ? { ...each, asItIs: !checked } : each)) })
                }
              >
                Estimate the dancers’ motion from {films.length > 1 ? "the films" : "the film"}
              </Check>
              <p className="note">
                {estimating
                  ? "Visitors see the figure. A film itself stays private until you show it."
                  : "Each film is a record with no capture. Visitors see the film once you publish it."}
              </p>
            </div>
          )}
          {chosen.some(isExtra) && (
            <p className="note">
              A picture, a sound or a notation is a record with no capture. Visitors get it once you publish the record,
              and notation only if they may download it.
            </p>
          )}
          {controls(NAMED)}
          {Object.entries(NAMED).map(([name, { kind }]) => (
            <Namesakes
              key={name}
              kind={kind}
              name={String(cells[name] ?? "")}
              value={String(cells[`${name}_id`] ?? "")}
              onChange={(id) => setCell(`${name}_id`, id)}
            />
          ))}
          {controls(DESCRIBED)}
          <div className="row workshop-save" data-unsaved>
            <Button type="submit" look="primary">
              Upload {counted}
            </Button>
            <Button look="quiet" onClick={() => changeTray({ chosen: [], cells: {} })}>
              Start again
            </Button>
          </div>
        </div>
      </form>
    </Section>
  );
}

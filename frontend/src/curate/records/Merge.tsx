import { navigate } from "wouter/use-browser-location";
import { client } from "../../api/client";
import { count } from "../../design/format";
import { FIELDS } from "../forms/fields";
import { Shown } from "../forms/Shown";
import { same, toTyped } from "../forms/values";
import { Confirm } from "../parts";
import { byId, type Named, type NamedKind, type Values } from "../requests";
import { nameOf } from "../words";

/** Two records side by side where they differ, and the way to make them one. */
export function Merge({ kind, kept, duplicate }: { kind: NamedKind; kept: Named; duplicate: Named }) {
  const [ours, theirs]: Values[] = [kept, duplicate];
  const differing = Object.entries(FIELDS[kind]).filter(([name]) => !same(ours[name], theirs[name]));

  async function merge() {
    await client.POST(`/api/v1/curation/${kind}/{id}/merge`, {
      ...byId(kept.id),
      body: { duplicate_id: duplicate.id },
    });
    navigate(`/curate/${kind}/${kept.id}?tab=recordings`);
  }

  return (
    <>
      {differing.length > 0 && (
        <table className="workshop-table">
          <thead>
            <tr>
              <th>Differs in</th>
              <th>This one</th>
              <th>The duplicate</th>
            </tr>
          </thead>
          <tbody>
            {differing.map(([name, spec]) => (
              <tr key={name}>
                <th scope="row">{spec.label}</th>
                <td>
                  <Shown spec={spec} value={toTyped(spec, ours[name])} />
                </td>
                <td>
                  <Shown spec={spec} value={toTyped(spec, theirs[name])} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      <div>
        <Confirm label="Merge…" title={`Merge “${nameOf(duplicate)}” into “${nameOf(kept)}”?`} verb="Merge" act={merge}>
          <p>
            This one takes the duplicate’s {count(duplicate.recordings, "recording")} and fills its own blanks from it.
            Where both say something, this one wins. The duplicate is then deleted, and cannot be restored.
          </p>
          {kind === "dances" && <p>The duplicate’s names are kept as other names.</p>}
          {kind === "performers" && <p>Personal details stay public only if they are public in both.</p>}
        </Confirm>
      </div>
    </>
  );
}

import { api, client, type Schemas } from "../api/client";
import { capitalised } from "../design/format";
import { Loaded } from "../design/states";
import { type Spec, specsOf } from "./forms/fields";
import { Shown } from "./forms/Shown";
import { toTyped } from "./forms/values";
import { Dialog, Question } from "./parts";
import { spoken } from "./words";

type Change = Schemas["Change"];

export function Restore({ change }: { change: Change }) {
  return (
    <Dialog label="Restore…" look="small" title="Go back to before this change?">
      {(close) => <Plan change={change} close={close} />}
    </Dialog>
  );
}

function Plan({ change: { id, kind }, close }: { change: Change; close: () => void }) {
  const params = { path: { id } };
  const plan = api.useQuery("get", "/api/v1/curation/history/{id}/restore", { params }, { gcTime: 0 });
  // With the version that the list was made from, the museum refuses to undo anything that is not on it.
  const restore = async () =>
    plan.data && client.POST("/api/v1/curation/history/{id}/restore", { params, body: { version: plan.data.version } });

  /** The plan gives linked records and files by their names. */
  function specOf(field: string): Spec {
    const spec = specsOf(kind)[field === "sha256" ? "file_name" : field] ?? { label: capitalised(spoken(field)) };
    return { ...spec, kind: undefined };
  }

  return (
    <Question verb="Restore" act={restore} ready={Boolean(plan.data?.undone.length)} close={close}>
      <Loaded query={plan}>
        {({ undone, kept }) => (
          <>
            <p>
              {undone.length
                ? "This change and every later one are undone. The history keeps everything, so you can come back."
                : "Restoring would change nothing."}
            </p>
            {undone.length > 0 && (
              <table className="workshop-table">
                <thead>
                  <tr>
                    <th>Field</th>
                    <th>Now</th>
                    <th>After restoring</th>
                  </tr>
                </thead>
                <tbody>
                  {undone.map(({ field, now, restored, author }) => {
                    const spec = specOf(field);
                    return (
                      <tr key={field}>
                        <th scope="row">{spec.label}</th>
                        <td>
                          <Shown spec={spec} value={toTyped(spec, now)} />
                          <p className="note">by {author}</p>
                        </td>
                        <td>
                          <Shown spec={spec} value={toTyped(spec, restored)} />
                        </td>
                      </tr>
                    );
                  })}
                </tbody>
              </table>
            )}
            {kept.length > 0 && (
              <p className="note">
                These stay as they are now: {kept.map((field) => specOf(field).label).join("; ")}. Restoring never
                changes who sees what, and cannot bring back a record that is gone.
              </p>
            )}
          </>
        )}
      </Loaded>
    </Question>
  );
}

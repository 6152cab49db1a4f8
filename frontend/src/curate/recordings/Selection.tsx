import { useState } from "react";
import { refresh } from "../../api/actions";
import { client, hasStatus } from "../../api/client";
import { Button, Check } from "../../design/controls";
import { count } from "../../design/format";
import { Control } from "../forms/Control";
import { CORRECTIONS, DESCRIPTION, pick, RIGHTS, type Specs } from "../forms/fields";
import { fromTyped, type Typed, toTyped } from "../forms/values";
import { Action, Confirm } from "../parts";
import { byId, type Row, type Values } from "../requests";
import { howMany } from "../words";
import { editMany, stepThrough } from "./many";

const SHAREABLE: Specs = {
  ...pick(DESCRIPTION, "dance_id", "performer_id", "performance_id", "rig_id", "performer_age", "description"),
  ...pick(CORRECTIONS, "up_axis", "frame_rate"),
  ...RIGHTS,
  ...pick(CORRECTIONS, "mirror", "turn_round"),
};

const ANSWERS = { "": "Leave as they are", true: "Yes", false: "No" };

/** What can be done to the selected recordings at once. */
export function Selection({ rows, clear }: { rows: Row[]; clear: () => void }) {
  const [outcome, setOutcome] = useState("");
  const [typed, setTyped] = useState<Record<string, Typed>>({});
  const failed = rows.filter((row) => row.state === "failed");
  const readable = rows.filter((row) => row.state !== "failed");
  const drafts = readable.filter((row) => row.status === "draft");
  // Publishing the new drafts must never sweep along what somebody took off show.
  const withdrawn = readable.filter((row) => row.status === "withdrawn");
  const published = rows.filter((row) => row.status === "published");
  const all = count(rows.length, "recording");

  async function finish(done: Row[], words: string, remark = "") {
    // A new selection must start from the new versions.
    await refresh();
    setOutcome(`${count(done.length, "recording")} ${words}.${remark}`);
    clear();
  }

  async function edit(some: Row[], values: Values, words: string, remark = "") {
    try {
      await editMany(some, values);
    } catch (error) {
      if (!hasStatus(error, 409)) throw error;
      // The selection holds the versions that were seen, so it cannot be used again. What was typed is kept.
      setOutcome("One of these recordings changed after you selected it, so none was edited. Select them again.");
      return clear();
    }
    setTyped({});
    await finish(some, words, remark);
  }

  async function retry() {
    await stepThrough(failed, 1, ([{ id }]) => client.POST("/api/v1/curation/recordings/{id}/retry", byId(id)));
    await finish(failed, "sent to be read again");
  }

  async function remove() {
    await stepThrough(rows, 1, ([{ id }]) =>
      client.DELETE("/api/v1/curation/recordings/{id}", byId(id)).catch((error) => {
        if (!hasStatus(error, 404)) throw error;
      }),
    );
    await finish(rows, "deleted");
  }

  const values = Object.fromEntries(
    Object.entries(typed).map(([name, value]) => [name, fromTyped(SHAREABLE[name], value)]),
  );
  const skipped = failed.length ? ` Left as they were: ${failed.length} that could not be read.` : "";
  return (
    <div className="row workshop-selection" data-shown={Boolean(rows.length || outcome)}>
      <span role="status">{rows.length ? `${howMany(rows)} selected` : outcome}</span>
      {drafts.length > 0 && (
        <Action look="primary small" act={() => edit(drafts, { status: "published" }, "published", skipped)}>
          Publish {howMany(drafts)}
        </Action>
      )}
      {withdrawn.length > 0 && (
        <Action look="small" act={() => edit(withdrawn, { status: "published" }, "published again")}>
          Publish {howMany(withdrawn)} withdrawn
        </Action>
      )}
      {published.length > 0 && (
        <Action look="small" act={() => edit(published, { status: "withdrawn" }, "withdrawn")}>
          Withdraw {howMany(published)}
        </Action>
      )}
      {failed.length > 0 && (
        <Action look="small" act={retry}>
          Read {howMany(failed)} again
        </Action>
      )}
      {rows.length > 0 && (
        <>
          <Confirm
            label="Edit…"
            look="small"
            title={`Edit ${all}`}
            verb={`Change ${all}`}
            ready={Object.keys(typed).length > 0}
            act={() => edit(rows, values, "edited")}
          >
            <SharedValues typed={typed} onChange={setTyped} />
          </Confirm>
          <Confirm label="Delete…" look="danger small" title={`Delete ${all}?`} verb="Delete for good" act={remove}>
            <p>Their capture files and attachments are deleted too. This cannot be undone.</p>
            {published.length > 0 && <p>On show now: {howMany(published)}. Withdrawing them would keep the files.</p>}
          </Confirm>
        </>
      )}
      {(rows.length > 0 || outcome) && (
        <Button
          look="quiet small"
          onClick={() => {
            setOutcome("");
            clear();
          }}
        >
          {rows.length ? "Select none" : "Close"}
        </Button>
      )}
    </div>
  );
}

function SharedValues(props: { typed: Record<string, Typed>; onChange: (typed: Record<string, Typed>) => void }) {
  const { typed, onChange } = props;
  return (
    <div className="workshop-shared">
      <p className="note">Tick what to change. A field that is ticked and left blank is emptied in all of them.</p>
      {Object.entries(SHAREABLE).map(([name, spec]) => {
        const { [name]: value, ...others } = typed;
        if (spec.control === "check") {
          return (
            <Control
              key={name}
              spec={{ label: spec.label, choices: ANSWERS }}
              value={String(value ?? "")}
              onChange={(answer) => onChange(answer ? { ...typed, [name]: answer === "true" } : others)}
            />
          );
        }
        return (
          <div key={name}>
            <Check
              checked={name in typed}
              onChange={(checked) => onChange(checked ? { ...typed, [name]: toTyped(spec, null) } : others)}
            >
              {spec.label}
            </Check>
            {name in typed && (
              <div>
                <Control spec={spec} value={value} onChange={(next) => onChange({ ...typed, [name]: next })} />
              </div>
            )}
          </div>
        );
      })}
    </div>
  );
}

import { useState } from "react";
import { Button } from "../../design/controls";
import { count } from "../../design/format";
import type { Playhead } from "../../player/playhead";
import { CORRECTIONS, pick } from "../forms/fields";
import { LinkPicker } from "../forms/LinkPicker";
import { RecordForm } from "../forms/RecordForm";
import { Confirm } from "../parts";
import { type Recording, saveRecord, useNamed } from "../requests";

export function Corrections({ recording, playhead }: { recording: Recording; playhead: Playhead }) {
  const { reading } = recording;
  const stated = reading?.frame_rate ? ` The file says ${Number(reading.frame_rate.toFixed(2))}.` : "";
  const all = {
    ...CORRECTIONS,
    up_axis: { ...CORRECTIONS.up_axis, hint: `If the dancer lies down.${reading ? ` Now ${reading.up_axis}.` : ""}` },
    frame_rate: { ...CORRECTIONS.frame_rate, hint: CORRECTIONS.frame_rate.hint + stated },
    joints: { ...CORRECTIONS.joints, offered: recording.joint_names, found: reading?.joints },
  };
  // A film has its own clock, and no rig.
  const specs = recording.estimated ? pick(all, "trim_start", "trim_end", "starts_at", "mirror") : all;
  const now = () => (playhead.time + (recording.trim_start ?? 0)).toFixed(2);
  return (
    <>
      <p className="note">
        The file itself never changes, so a correction can always be taken back: empty its field.
        {recording.status === "published" && " This recording is published, and visitors see the result at once."}
      </p>
      <RecordForm kind="recordings" record={recording} specs={specs} verb="Apply and show">
        {(fill) =>
          recording.motion_url && (
            <div className="row">
              <span className="note">Trim where the player stands:</span>
              <Button look="small" onClick={() => fill("trim_start", now())}>
                Start here
              </Button>
              <Button look="small" onClick={() => fill("trim_end", now())}>
                End here
              </Button>
            </div>
          )
        }
      </RecordForm>
      {recording.state === "ready" && Object.keys(recording.joints).length > 0 && <KeepOnRig recording={recording} />}
    </>
  );
}

function KeepOnRig({ recording }: { recording: Recording }) {
  const [id, setId] = useState(recording.rig_id ?? "");
  const rig = useNamed("rigs", id).data;

  async function keep() {
    if (!rig || !("joints" in rig)) return;
    await saveRecord("rigs", rig, { joints: { ...rig.joints, ...recording.joints } });
    await saveRecord("recordings", recording, { rig_id: rig.id, joints: {} });
  }

  return (
    <div className="panel stack">
      <p className="note">Do other files come from the same equipment? Then this mapping need be made only once.</p>
      <div>
        <Confirm
          label="Save the mapping on the capture rig…"
          title="Save the mapping on a capture rig"
          verb="Save on the rig"
          ready={Boolean(rig)}
          act={keep}
        >
          <LinkPicker label="Capture rig" kind="rigs" required value={id} onChange={setId} />
          <p>
            The mapping moves to the rig, and holds for every capture that is given this rig.
            {rig && rig.recordings > 0 && ` Its ${count(rig.recordings, "recording")} will be read again.`}
          </p>
        </Confirm>
      </div>
    </div>
  );
}

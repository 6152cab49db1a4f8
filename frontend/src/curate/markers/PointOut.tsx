import "./markers.css";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useAction } from "../../api/actions";
import { api, client, type Schemas } from "../../api/client";
import { Button, Field } from "../../design/controls";
import { count } from "../../design/format";
import { Loaded, Loading } from "../../design/states";
import { LinkPicker } from "../forms/LinkPicker";
import { Fault } from "../parts";
import { createRecord, type Recording, saveRecord, useNamed } from "../requests";
import { Cloud, spoken } from "./Cloud";

type Picture = Schemas["MarkerPicture"];
type UpAxis = Picture["up_axis"];
type Joints = Record<string, string>;

const UP_AXES: UpAxis[] = ["+X", "+Y", "+Z", "-X", "-Y", "-Z"];
const HINTS: Record<string, string> = {
  head: "Any marker on the head will do.",
  shoulder: "Choose the one on top of it.",
  hip: "Choose the one at the front or side of the waist.",
  ankle: "If there is none, choose the heel, not the top of the foot.",
};

const otherSide = (joint: string) => joint.replace(/^(left|right)/, (side) => (side === "left" ? "right" : "left"));

/** Where the curator tells the museum which markers are at the joints, once for a capture rig. */
export function PointOut({ recording }: { recording: Recording }) {
  const [up, setUp] = useState<UpAxis>();
  const query = api.useQuery(
    "get",
    "/api/v1/curation/recordings/{id}/markers",
    { params: { path: { id: recording.id }, query: { up_axis: up } } },
    { placeholderData: keepPreviousData, refetchOnWindowFocus: false },
  );
  const rig = useNamed("rigs", recording.rig_id);
  if (rig.isLoading) return <Loading />;

  const known = { ...recording.reading?.joints, ...(rig.data && "joints" in rig.data && rig.data.joints) };
  return (
    <Loaded query={query}>
      {(picture) => (
        <Picker recording={recording} picture={picture} known={{ ...known, ...recording.joints }} onUp={setUp} />
      )}
    </Loaded>
  );
}

interface PickerProps {
  recording: Recording;
  picture: Picture;
  known: Joints;
  onUp: (up: UpAxis) => void;
}

function Picker({ recording, picture, known, onUp }: PickerProps) {
  const { asked, labels, moments, up_axis } = picture;
  const [joints, setJoints] = useState<Joints>(() =>
    Object.fromEntries(asked.filter((joint) => labels.includes(known[joint])).map((joint) => [joint, known[joint]])),
  );
  const [again, setAgain] = useState<string>();
  const [moment, setMoment] = useState(0);
  const [turn, setTurn] = useState(0);
  const missing = asked.find((joint) => !(joint in joints));
  const wanted = again ?? missing;

  const trial = useQuery({
    queryKey: ["marker trial", recording.id, up_axis, joints],
    queryFn: async () => {
      const params = { path: { id: recording.id }, query: { up_axis } };
      return (await client.POST("/api/v1/curation/recordings/{id}/markers/trial", { params, body: { joints } })).data;
    },
    enabled: !missing,
    refetchOnWindowFocus: false,
  });

  function pick(label: string) {
    const holder = asked.find((joint) => joints[joint] === label);
    // A second press on a marker, as in a double click, must not move it on to the next joint.
    if (!wanted || (holder && !again)) return;
    setJoints({ ...Object.fromEntries(Object.entries(joints).filter(([joint]) => joint !== holder)), [wanted]: label });
    setAgain(undefined);
  }

  return (
    <div className="stack">
      <p className="note">
        Point out the marker nearest to each joint, and the museum works out the rest from how they move. Left and right
        are the dancer’s own. Drag the picture to turn it: nearer markers are larger, and lines join those that move
        together.
      </p>
      <p className="markers-question" role="status">
        {wanted ? (
          <>
            <strong>Which marker is at the {spoken(wanted)}?</strong> {HINTS[wanted.split("_").at(-1) ?? ""]}
          </>
        ) : trial.data ? (
          <>
            <strong>These markers make a person.</strong> Check that the figure lies within them.
          </>
        ) : (
          !trial.error && "Trying these markers…"
        )}
      </p>
      <Fault error={trial.error} />
      {trial.data?.mirrored && (
        <div className="row">
          <span className="note">The knees and feet show that you have taken the dancer’s right for the left.</span>
          <Button
            look="small"
            onClick={() => setJoints(Object.fromEntries(asked.map((j) => [j, joints[otherSide(j)]])))}
          >
            Exchange left and right
          </Button>
        </div>
      )}
      <Cloud
        labels={labels}
        points={moments[moment].points}
        links={picture.links}
        bones={trial.data?.bones[moment]}
        taken={new Map(Object.entries(joints).map(([joint, label]) => [label, joint]))}
        turn={turn}
        onTurn={setTurn}
        onPick={pick}
      />
      <div className="row markers-tools">
        <Button look="small" onClick={() => setTurn(turn + Math.PI / 2)}>
          Turn a quarter
        </Button>
        <Button look="small" onClick={() => setMoment((moment + 1) % moments.length)}>
          Another moment
        </Button>
        <Button look="small" onClick={() => setJoints({})}>
          Start again
        </Button>
        <Field label="Upwards in the picture">
          <select value={up_axis} onChange={({ target }) => onUp(target.value as UpAxis)}>
            {UP_AXES.map((axis) => (
              <option key={axis}>{axis}</option>
            ))}
          </select>
        </Field>
      </div>
      <fieldset className="markers-joints" aria-label="Choose a joint to point it out again">
        {asked.map((joint) => (
          <button
            key={joint}
            type="button"
            data-side={joint.split("_")[0]}
            aria-pressed={joint === wanted}
            onClick={() => setAgain(joint)}
          >
            {spoken(joint)} <small>{joints[joint] ?? "not yet"}</small>
          </button>
        ))}
      </fieldset>
      <Keep recording={recording} markers={labels.length} joints={trial.data ? joints : undefined} />
    </div>
  );
}

/** `joints` is given once they make a person. */
function Keep({ recording, markers, joints }: { recording: Recording; markers: number; joints?: Joints }) {
  const [id, setId] = useState(recording.rig_id ?? "");
  const [saved, setSaved] = useState<Joints>();
  const chosen = useNamed("rigs", id).data;
  const others = (chosen?.recordings ?? 0) - Number(id === recording.rig_id);
  const keep = useAction(async () => {
    // Visitors may see a rig's name, so it is not made from the file's.
    const name = `A suit of ${markers} markers`;
    const rig = chosen ? await saveRecord("rigs", chosen, { joints }) : await createRecord("rigs", { name, joints });
    setId(rig.id);
    await saveRecord("recordings", recording, { rig_id: rig.id, joints: {} });
    setSaved(joints);
  });
  const hint = !id
    ? "Leave it empty to add a rig. Give that rig to other files with the same markers."
    : others > 0
      ? `This replaces the rig’s joint mapping. Its ${count(others, "other recording")} will be read again.`
      : "Give this rig to other files with the same markers.";
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        keep.run();
      }}
    >
      <LinkPicker label="Capture rig" kind="rigs" value={id} onChange={setId} hint={hint} />
      <Fault error={keep.error} />
      <div className="row">
        <Button type="submit" look="primary" disabled={!joints || Boolean(id && !chosen) || keep.isPending}>
          Save on the rig
        </Button>
        <span role="status">{saved && saved === joints && "Saved"}</span>
      </div>
    </form>
  );
}

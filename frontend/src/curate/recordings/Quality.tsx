import type { Schemas } from "../../api/client";
import { Button } from "../../design/controls";
import { caption, clock, count } from "../../design/format";
import { Facts } from "../../design/Page";
import type { Playhead } from "../../player/playhead";
import type { Recording } from "../requests";

export function Quality({ recording, playhead }: { recording: Recording; playhead: Playhead }) {
  const { reading } = recording;
  if (!reading) return null;
  // Findings are timed as trims are, from the start of the whole capture; the player starts at the trim.
  const played = (seconds: number) => Math.max(0, seconds - (recording.trim_start ?? 0));

  function when({ start, end }: Schemas["ReadingReport"]["findings"][number]) {
    if (start === null) return <span className="note">Throughout</span>;
    const show = () => {
      playhead.pause();
      playhead.loop(null);
      playhead.seek(played(start));
    };
    const [from, to] = [start, end ?? start].map((seconds) => clock(played(seconds), 1));
    return (
      <Button look="small" onClick={show}>
        <span className="visually-hidden">Go to </span>
        {from === to ? from : `${from}–${to}`}
      </Button>
    );
  }

  return (
    <section className="stack bench-quality" aria-label="Quality report">
      <h2>Quality report</h2>
      {reading.findings.length ? (
        <ul>
          {reading.findings.map((finding) => (
            <li key={`${finding.start} ${finding.message}`}>
              {when(finding)}
              <p>{finding.message}</p>
            </li>
          ))}
        </ul>
      ) : (
        <p className="note">
          The museum found nothing amiss. Watch the speed and the sides all the same: you know the dance.
        </p>
      )}
      {reading.findings.length > 0 && Boolean(recording.trim_start) && (
        <p className="note">The buttons give the player’s time. Times in the text count from before the trim.</p>
      )}
      <details>
        <summary className="note">How the file was read</summary>
        <Facts
          facts={{
            Length: `${clock(recording.duration, 1)}, from ${count(reading.frames, "frame")}`,
            "Rate in the file": reading.frame_rate > 0 && `${Number(reading.frame_rate.toFixed(2))} frames per second`,
            "Up axis": reading.up_axis,
            Joints: `${Object.keys(reading.joints).length} used of the file’s ${reading.joint_names.length}`,
            Fingers: reading.fingers,
            Take:
              recording.takes > 1 && caption(`${recording.take} of ${recording.takes} in the file`, reading.take_name),
            Dancer:
              reading.dancers > 1 &&
              `${recording.dancer} of ${reading.dancers} in the ${recording.takes > 1 ? "take" : "file"}`,
          }}
        />
      </details>
    </section>
  );
}

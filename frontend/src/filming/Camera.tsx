import "./filming.css";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { Button } from "../design/controls";
import { prefersStillness } from "../design/media";
import { closeCamera, openCamera, record } from "./recorder";
import { useFileAddress } from "./useFileAddress";

const COUNTDOWN = 5;
const SECONDS = 5;

interface CameraProps {
  onFilm: (film: File) => void;
  onClose: () => void;
}

/** Records a few seconds, and lets the visitor see them before anything is sent. */
export function Camera({ onFilm, onClose }: CameraProps) {
  const [outcome, setOutcome] = useState<File | Error>();
  const again = () => setOutcome(undefined);
  const cancel = <Button onClick={onClose}>Cancel</Button>;
  return (
    <section className="camera on-stage" aria-label="Camera">
      {outcome instanceof File ? (
        <>
          <Replay film={outcome} />
          <div className="row">
            <Button look="primary" autoFocus onClick={() => onFilm(outcome)}>
              Send it and search
            </Button>
            <Button onClick={again}>Dance again</Button>
            {cancel}
          </div>
          <p className="note">
            Nothing has left your device yet. If you search, these {SECONDS} seconds go to the museum's own server,
            without sound. It finds your movement in them and deletes them at once.
          </p>
        </>
      ) : outcome ? (
        <>
          <p role="alert">{outcome.message} You can also film with the camera's own app, and choose that file.</p>
          <div className="row">
            <Button onClick={again}>Try again</Button>
            {cancel}
          </div>
        </>
      ) : (
        <Live onEnd={setOutcome}>{cancel}</Live>
      )}
    </section>
  );
}

function Replay({ film }: { film: File }) {
  const address = useFileAddress(film);
  return <video src={address} aria-label="Your dance" autoPlay={!prefersStillness()} controls loop muted playsInline />;
}

function Live({ onEnd, children }: { onEnd: (outcome: File | Error) => void; children: ReactNode }) {
  const picture = useRef<HTMLVideoElement>(null);
  const buttons = useRef<HTMLDivElement>(null);
  const [stream, setStream] = useState<MediaStream>();
  /** Seconds until the recording ends. */
  const [left, setLeft] = useState<number>();
  const started = left !== undefined;
  const recording = started && left <= SECONDS;

  useEffect(() => {
    let wanted = true;
    const opening = openCamera();
    opening.then(
      (opened) => {
        if (!wanted || !picture.current) return;
        picture.current.srcObject = opened;
        opened.getVideoTracks()[0].onended = () => onEnd(new Error("The camera was switched off."));
        setStream(opened);
      },
      (error) => wanted && onEnd(error),
    );
    return () => {
      wanted = false;
      opening.then(closeCamera, () => {});
    };
  }, [onEnd]);

  useEffect(() => {
    if (!started) return;
    const timer = setInterval(() => setLeft((seconds) => Math.max(1, (seconds ?? 0) - 1)), 1000);
    return () => clearInterval(timer);
  }, [started]);

  useEffect(() => {
    if (!recording || !stream) return;
    let wanted = true;
    const end = (outcome: File | Error) => wanted && onEnd(outcome);
    record(stream, SECONDS).then(end, end);
    return () => {
      wanted = false;
    };
  }, [recording, stream, onEnd]);

  return (
    <>
      <div className="camera-live" data-recording={recording}>
        <video
          ref={picture}
          aria-label="The camera's picture"
          autoPlay
          muted
          playsInline
          onResize={() => buttons.current?.scrollIntoView({ block: "end" })}
        />
        <p role="status">
          {!stream ? (
            "Waiting for the camera…"
          ) : recording ? (
            <strong>Dance! {left}</strong>
          ) : (
            started && <strong className="camera-count">{left - SECONDS}</strong>
          )}
        </p>
      </div>
      <div ref={buttons} className="row">
        <Button look="primary" disabled={!stream || started} onClick={() => setLeft(COUNTDOWN + SECONDS)}>
          Start the countdown
        </Button>
        {children}
      </div>
      <p className="note">
        Stand the device still, and step back until it sees you from head to toe. You have {COUNTDOWN} seconds to get
        there, and {SECONDS} to dance. This picture stays on your device.
      </p>
    </>
  );
}

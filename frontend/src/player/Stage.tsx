import "./stage.css";
import { useEffect, useLayoutEffect, useRef } from "react";
import { around, survey } from "./camera";
import type { Overlay } from "./marks";
import { Dancer, SIDES } from "./motion";
import type { Playhead } from "./playhead";
import { type Source, useMotions } from "./useMotions";
import { useOrbit } from "./useOrbit";
import { useTheatre } from "./useTheatre";

/** A performance's first dancer is ivory, and the others are verdigris, slate, lilac and brass in turn. */
const IVORY = "#efe6d6";
const PARTNER_COLOURS = ["#86b5a6", "#94a6c8", "#b9a0c4", "#c9bf7c"];
export const figureColour = (index: number) => (index ? PARTNER_COLOURS[(index - 1) % PARTNER_COLOURS.length] : IVORY);

export interface StageProps {
  /** One stream for each dancer. Several share the space in which they were captured. */
  sources: Source[];
  /** The second of their performance at which each stream begins. The playhead keeps the first one's time. */
  starts?: number[];
  playhead: Playhead;
  /** What is danced, for those who cannot see it. */
  label: string;
  /** Shown until the dancer is, and instead where there is no WebGL. */
  poster?: string | null;
  /** Seconds by which this stage is ahead of the playhead. */
  offset?: number;
  overlay?: Overlay;
  /** Each dancer's colour, as #rrggbb. */
  colours?: string[];
  camera?: string;
  follow?: boolean;
  mirror?: boolean;
  trails?: boolean;
  ghosts?: boolean;
  /** Shows the first dancer's hands close up, if their fingers were recorded. */
  hands?: boolean;
  /** A picture only: no focus, no orbit, no messages. */
  inert?: boolean;
}

/** Dancers on a lit floor, without controls. It fills its parent, and draws only when something has changed. */
export function Stage(props: StageProps) {
  const {
    playhead,
    starts,
    label,
    poster,
    offset = 0,
    camera = "audience",
    follow = true,
    mirror = false,
    inert,
  } = props;
  const { motions, error: motionError } = useMotions(props.sources);
  const { theatre, error: theatreError } = useTheatre();
  const element = useRef<HTMLDivElement>(null);
  const closeUps = useRef<HTMLDivElement>(null);
  const cast = useRef<{ dancers: Dancer[]; floor: ReturnType<typeof survey> }>(undefined);
  const draw = useRef<() => void>(undefined);
  const request = useRef(0);

  const redraw = useRef(() => {
    request.current ||= requestAnimationFrame(() => {
      request.current = 0;
      draw.current?.();
    });
  }).current;
  const { orbit, handlers } = useOrbit(element, camera, mirror, redraw);

  useLayoutEffect(() => {
    draw.current = () => {
      const stage = element.current;
      if (!stage || !theatre || !motions) return;
      const box = stage.getBoundingClientRect();
      if (box.width < 1 || box.height < 1 || box.bottom < 0 || box.top > innerHeight) return;
      const known = cast.current?.dancers;
      const wanted = motions.map(
        (motion, index) => new Dancer(motion, motions[0], starts && starts[index] - starts[0]),
      );
      const isKnown = ({ motion, entry }: Dancer, index: number) =>
        motion === known?.[index].motion && entry === known[index].entry;
      if (!cast.current || known?.length !== wanted.length || !wanted.every(isKnown)) {
        cast.current = { dancers: wanted, floor: survey(wanted) };
      }
      const { dancers, floor } = cast.current;
      const density = Math.min(devicePixelRatio, 2);
      const time = playhead.time + offset;
      const insets = closeUps.current?.querySelectorAll("figure");
      insets?.forEach((inset, side) => {
        inset.dataset.seen = String(dancers[0].showsHand(time, side));
      });
      theatre.draw({
        cast: dancers,
        colours: dancers.map((_, index) => props.colours?.[index] ?? figureColour(index)),
        time,
        orbit: around(orbit.current, floor),
        fixedOn: follow ? undefined : floor,
        trails: props.trails,
        ghosts: props.ghosts,
        overlay: props.overlay,
        insets:
          insets &&
          [...insets].map(({ offsetLeft, offsetTop, offsetWidth }) => ({
            x: offsetLeft * density,
            y: (box.height - offsetTop - offsetWidth) * density,
            size: offsetWidth * density,
          })),
        width: Math.round(box.width * density),
        height: Math.round(box.height * density),
      });
      if (theatre.canvas.parentNode !== stage) stage.append(theatre.canvas);
      stage.dataset.time = time.toFixed(3);
    };
    if (!motions) {
      theatre?.canvas.remove();
      delete element.current?.dataset.time;
    }
    redraw();
  });

  const duration = motions ? Math.max(0, motions[0].duration - offset) : 0;
  // The dance waits for its theatre, so that its opening is seen. Without one, lanes and music still play.
  const ready = Boolean(theatre ?? theatreError);
  useEffect(() => (ready ? playhead.cover(duration) : undefined), [playhead, duration, ready]);
  useEffect(() => playhead.subscribe(redraw), [playhead, redraw]);

  useEffect(() => {
    if (!theatre || !element.current) return;
    const observers = [new ResizeObserver(redraw), new IntersectionObserver(redraw)];
    for (const observer of observers) observer.observe(element.current);
    theatre.canvas.addEventListener("webglcontextrestored", redraw);
    return () => {
      for (const observer of observers) observer.disconnect();
      theatre.canvas.removeEventListener("webglcontextrestored", redraw);
      theatre.canvas.remove();
    };
  }, [theatre, redraw]);

  const error = theatreError ?? motionError;
  const role =
    inert || error
      ? { role: "img", "aria-label": label }
      : {
          role: "application",
          "aria-roledescription": "3D view",
          "aria-label": `${label}. Arrow keys move the camera; plus and minus zoom.`,
          tabIndex: 0,
          ...handlers,
        };
  return (
    <div className="stage on-stage">
      <div ref={element} className={mirror ? "stage-view mirrored" : "stage-view"} {...role}>
        {poster && <img src={poster} alt="" draggable={false} />}
        {props.hands && theatre && motions?.[0].hands && (
          <div ref={closeUps} className="close-ups">
            {SIDES.map((side) => (
              <figure key={side}>
                <figcaption>
                  {side} hand<span> not recorded</span>
                </figcaption>
              </figure>
            ))}
          </div>
        )}
      </div>
      {error && !inert && (
        <p className="stage-notice" role="status">
          {error.message}
        </p>
      )}
    </div>
  );
}

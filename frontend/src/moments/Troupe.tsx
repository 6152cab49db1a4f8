import "./moments.css";
import { createContext, type ReactNode, use, useEffect, useRef, useState } from "react";
import type { Schemas } from "../api/client";
import { Marks } from "../design/cards";
import { together } from "../pages/recording/staging";
import { presetOrbit, survey } from "../player/camera";
import { Dancer } from "../player/motion";
import { figureColour } from "../player/Stage";
import type { Theatre } from "../player/theatre/Theatre";
import { useMotions } from "../player/useMotions";
import { useTheatre } from "../player/useTheatre";
import { padded, type Span } from "./timing";

/** How much of each animation frame the tiles may take. Those that do not fit are drawn in the next. */
const BUDGET_MILLISECONDS = 8;
const ZOOM = 1.1;

interface Tile {
  drawn: boolean;
  draw: (theatre: Theatre, seconds: number) => void;
}

const Tiles = createContext(new Set<Tile>());

/** Makes every `Moment` inside it dance or, paused, hold a pose. Browsers allow only a few 3D views, so one draws them all in turn. */
export function Troupe({ paused, children }: { paused: boolean; children: ReactNode }) {
  const [tiles] = useState(() => new Set<Tile>());
  const { theatre } = useTheatre();
  useEffect(() => {
    if (!theatre) return;
    let request = requestAnimationFrame(function drawSome(now) {
      const until = performance.now() + BUDGET_MILLISECONDS;
      for (const tile of [...tiles].filter(({ drawn }) => !(paused && drawn))) {
        tile.draw(theatre, paused ? Number.NaN : now / 1000);
        tile.drawn = true;
        // To the back of the queue.
        tiles.delete(tile);
        tiles.add(tile);
        if (performance.now() > until) break;
      }
      request = requestAnimationFrame(drawSome);
    });
    return () => cancelAnimationFrame(request);
  }, [theatre, tiles, paused]);
  return <Tiles value={tiles}>{children}</Tiles>;
}

interface MomentProps extends Span {
  recording: Schemas["RecordingSummary"];
  mirrored?: boolean;
}

/** A passage of a recording, looping while it is on screen. Its poster stands in until then, and without WebGL. */
export function Moment({ recording, start, end, mirrored }: MomentProps) {
  const tiles = use(Tiles);
  const element = useRef<HTMLCanvasElement>(null);
  const [onScreen, setOnScreen] = useState(false);
  const motion = useMotions(onScreen ? together([recording]).sources : []).motions?.[0];

  useEffect(() => {
    const observer = new IntersectionObserver((seen) => setOnScreen(seen[seen.length - 1].isIntersecting));
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);

  useEffect(() => {
    const canvas = element.current;
    if (!motion || !canvas) return;
    const [from, to] = padded({ start, end }, motion.duration);
    const cast = [new Dancer(motion, motion)];
    const preset = presetOrbit("audience");
    const orbit = { ...preset, turn: preset.turn + survey(cast).front, zoom: ZOOM };
    const tile: Tile = {
      drawn: false,
      draw(theatre, seconds) {
        const still = Number.isNaN(seconds);
        const time = still ? end : from + (seconds % (to - from));
        const width = Math.round(canvas.clientWidth * Math.min(devicePixelRatio, 2)) || 1;
        const size = { width, height: Math.ceil(width * 0.75) };
        theatre.draw({ cast, colours: [figureColour(0)], time, orbit, trails: true, ghosts: still, ...size });
        if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
        canvas.getContext("2d")?.drawImage(theatre.canvas, 0, 0);
        canvas.dataset.time = time.toFixed(3);
      },
    };
    tiles.add(tile);
    return () => void tiles.delete(tile);
  }, [tiles, motion, start, end]);

  return (
    <div className="poster moment on-stage">
      <img src={recording.poster_url} alt="" loading="lazy" decoding="async" />
      <canvas ref={element} className={mirrored ? "mirrored" : undefined} />
      <Marks of={recording} />
    </div>
  );
}

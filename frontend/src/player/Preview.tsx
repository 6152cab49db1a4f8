import { useEffect } from "react";
import { usePlayhead } from "./playhead";
import { Stage, type StageProps } from "./Stage";

type PreviewProps = Pick<StageProps, "sources" | "label" | "poster" | "trails"> & { start?: number; end?: number };

/** A small dancer without controls that loops by itself, for a hover or a tile. It is as wide as its parent, 4:3. */
export function Preview({ start = 0, end = Number.POSITIVE_INFINITY, ...stage }: PreviewProps) {
  const playhead = usePlayhead({ autoplay: true });
  useEffect(() => playhead.loop([start, end]), [playhead, start, end]);
  return (
    <div className="preview">
      <Stage {...stage} playhead={playhead} inert />
    </div>
  );
}

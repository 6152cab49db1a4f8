import { usePlayhead } from "./playhead";
import { Stage, type StageProps } from "./Stage";

type PreviewProps = Pick<StageProps, "sources" | "label" | "poster" | "trails">;

/** A small dancer without controls that loops by itself, for a hover or a tile. It is as wide as its parent, 4:3. */
export function Preview(stage: PreviewProps) {
  const playhead = usePlayhead({ autoplay: true });

  return (
    <div className="preview">
      <Stage {...stage} playhead={playhead} inert />
    </div>
  );
}

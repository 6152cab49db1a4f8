import { useEffect, useRef, useState } from "react";
import { staging } from "../pages/recording/staging";
import { IconButton } from "../player/Icon";
import type { Overlay } from "../player/marks";
import { usePlayheadValue } from "../player/playhead";
import { Stage } from "../player/Stage";
import type { Bench } from "./bench";

/** The dancer again, kept in sight beside the lanes once the page's own stage has scrolled away. */
export function Companion(props: Pick<Bench, "recording" | "playhead"> & { overlay?: Overlay; alone: boolean }) {
  const { recording, playhead, overlay, alone } = props;
  const element = useRef<HTMLDivElement>(null);
  const [seen, setSeen] = useState(false);
  const playing = usePlayheadValue(playhead, (head) => head.playing);
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => entries.some((each) => each.isIntersecting) && setSeen(true),
    );
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return (
    <div ref={element} className="lab-companion on-stage">
      {seen && (
        <>
          <Stage {...staging(recording, alone)} label="The dancer in the lab" playhead={playhead} overlay={overlay} />
          <IconButton icon={playing ? "pause" : "play"} name={playing ? "Hold" : "Go on"} onClick={playhead.toggle} />
        </>
      )}
    </div>
  );
}

import { type ComponentProps, type ReactNode, useMemo } from "react";
import type { Schemas } from "../api/client";
import { Alike } from "../design/Alike";
import { Tabs } from "../design/controls";
import { Terms } from "../design/Terms";
import { decodeMotion } from "../player/motion";
import { Player } from "../player/Player";
import { type Playhead, usePlayhead } from "../player/playhead";
import { useViewState } from "../shell/useViewState";
import { Phrases } from "./Phrases";

export const fromBase64 = (text: string) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer;

export function sending(file: File) {
  const form = new FormData();
  form.append("file", file);
  return { body: { file: file.name }, bodySerializer: () => form };
}

interface ResultsProps extends Pick<ComponentProps<typeof Phrases>, "queryKey" | "find"> {
  capture: Schemas["UploadedCapture"];
  title: string;
  dances: ComponentProps<typeof Alike>["query"];
  /** What shares the stage with the visitor's figure. */
  beside?: (playhead: Playhead) => ReactNode;
  children?: ReactNode;
}

/** The visitor's own motion, beside the nearest dances or moments. */
export function Results({ capture, title, dances, beside, children, ...phrases }: ResultsProps) {
  const [view, setView] = useViewState({ by: "dance" });
  const motion = useMemo(() => decodeMotion(fromBase64(capture.motion)), [capture.motion]);
  const playhead = usePlayhead({ autoplay: true });
  return (
    <div className="stack">
      <Tabs
        label="What to search for"
        tabs={{ dance: "The whole dance", phrase: "A phrase of it" }}
        value={view.by}
        onChange={(by) => setView({ by })}
      />
      {children}
      {capture.warnings.length > 0 && (
        <ul className="note panel search-warnings" aria-label="About your motion">
          {capture.warnings.map((warning) => (
            <li key={warning}>{warning}</li>
          ))}
        </ul>
      )}
      {view.by === "phrase" ? (
        <Phrases own={{ source: motion, title, duration: capture.duration }} {...phrases} />
      ) : (
        <div className="search-results">
          <Player sources={[motion]} playhead={playhead} label={title}>
            {beside?.(playhead)}
          </Player>
          <Alike query={dances} remarks={(other) => <Terms dancers={[other]} />} />
        </div>
      )}
    </div>
  );
}

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useMemo } from "react";
import { client, type Schemas } from "../api/client";
import { Alike, useWeight } from "../design/Alike";
import { Failure, Loading } from "../design/states";
import { Terms } from "../design/Terms";
import { decodeMotion, type Motion } from "../player/motion";
import { Player } from "../player/Player";
import { usePlayhead } from "../player/playhead";
import { Phrases } from "./Phrases";

function sending(file: File) {
  const form = new FormData();
  form.append("file", file);
  return { body: { file: file.name }, bodySerializer: () => form };
}

/** Relatives of the visitor's own file. `number` tells it from their others; the children choose what to look for. */
export function CaptureSearch(props: { file: File; number: number; phrase: boolean; children: ReactNode }) {
  const { file, number } = props;
  const [weight] = useWeight();
  const query = useQuery({
    queryKey: ["search", number, weight],
    queryFn: async () =>
      (await client.POST("/api/v1/search", { ...sending(file), params: { query: { style_weight: weight } } })).data,
    placeholderData: keepPreviousData,
  });
  const stream = query.data?.capture.motion;
  const motion = useMemo(
    () => stream && decodeMotion(Uint8Array.from(atob(stream), (letter) => letter.charCodeAt(0)).buffer),
    [stream],
  );
  if (query.error) return <Failure error={query.error} retry={query.refetch} />;
  if (!query.data || !motion) return <Loading>Reading your capture…</Loading>;

  const { capture } = query.data;
  return (
    <div className="stack">
      {props.children}
      <Warnings capture={capture} />
      {props.phrase ? (
        <Phrases
          own={{ source: motion, title: "Your capture", duration: capture.duration }}
          queryKey={["search", number]}
          find={async (span) =>
            (await client.POST("/api/v1/search/phrases", { ...sending(file), params: { query: span } })).data
          }
        />
      ) : (
        <div className="search-results">
          <Own motion={motion} />
          <Alike query={query} remarks={(other) => <Terms dancers={[other]} />} />
        </div>
      )}
    </div>
  );
}

function Own({ motion }: { motion: Motion }) {
  return <Player sources={[motion]} playhead={usePlayhead({ autoplay: true })} label="Your capture" />;
}

function Warnings({ capture }: { capture: Schemas["UploadedCapture"] }) {
  const several = capture.dancers > 1 ? [`The file holds ${capture.dancers} dancers. The first was searched for.`] : [];
  const warnings = [...several, ...capture.warnings];
  if (!warnings.length) return null;
  return (
    <ul className="note panel search-warnings" aria-label="About your capture">
      {warnings.map((warning) => (
        <li key={warning}>{warning}</li>
      ))}
    </ul>
  );
}

import { keepPreviousData } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../api/client";
import { Copyable } from "../design/Copyable";
import { Check, Tabs } from "../design/controls";
import { clock, roundTime } from "../design/format";
import { Section } from "../design/Page";
import { Loaded } from "../design/states";
import type { AdditionProps } from "../pages/recording/slots";
import { type Playhead, usePlayheadValue } from "../player/playhead";

const TABS = { txt: "Text", bib: "BibTeX", ris: "RIS", json: "CSL-JSON", link: "Link", embed: "Embed" };

export default function CiteAndEmbed({ recording, playhead }: AdditionProps) {
  return recording.status === "published" ? <Published id={recording.id} playhead={playhead} /> : null;
}

function Published({ id, playhead }: { id: string; playhead: Playhead }) {
  const [tab, setTab] = useState<keyof typeof TABS>("txt");
  const query = api.useQuery("get", "/api/v1/recordings/{id}/citation", { params: { path: { id } } });
  return (
    <Section title="Cite and embed">
      <div className="stack">
        <Tabs<keyof typeof TABS> label="Citation format, link or embedding" tabs={TABS} value={tab} onChange={setTab} />
        <Loaded query={query}>
          {(citations) =>
            tab === "embed" ? (
              <Embedding url={citations.url} playhead={playhead} />
            ) : tab === "link" ? (
              <Copyable text={citations.url} label="permanent link" />
            ) : (
              <Copyable text={citations[tab === "json" ? "csl" : tab]} label="citation" prose={tab === "txt"}>
                <a className="button small" href={`/api/v1/recordings/${id}/citation.${tab}`} download>
                  Download
                </a>
              </Copyable>
            )
          }
        </Loaded>
      </div>
    </Section>
  );
}

function Embedding({ url, playhead }: { url: string; playhead: Playhead }) {
  const range = usePlayheadValue(playhead, (head) => head.range);
  const [looped, setLooped] = useState(false);
  const phrase = range && looped ? `?start=${roundTime(range[0])}&end=${roundTime(range[1])}` : "";
  const query = api.useQuery(
    "get",
    "/oembed",
    { params: { query: { url: url + phrase, maxwidth: 640 } } },
    { placeholderData: keepPreviousData },
  );
  return (
    <>
      <p className="note">Paste this into a page of your own to show it there, with the credit and licence.</p>
      {range && (
        <Check checked={looped} onChange={setLooped}>
          Loop the selected phrase, {clock(range[0], 1)}–{clock(range[1], 1)}
        </Check>
      )}
      <Loaded query={query}>{({ html }) => <Copyable text={html} label="code" />}</Loaded>
    </>
  );
}

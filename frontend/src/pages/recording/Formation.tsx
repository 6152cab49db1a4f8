import "./formation.css";
import { useQueryClient } from "@tanstack/react-query";
import { type MouseEvent, useRef, useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { api, type Schemas } from "../../api/client";
import { Marks } from "../../design/cards";
import { Check } from "../../design/controls";
import { count, roundTime } from "../../design/format";
import { Section } from "../../design/Page";
import { dancerName } from "../../design/Terms";
import type { Playhead } from "../../player/playhead";
import { IN_PLACE } from "../../shell/inPlace";
import { FloorPlan } from "./FloorPlan";
import { colourOfDancer, usePerformanceView } from "./Performance";
import { byTitle, castOf, together } from "./staging";

type Detail = Schemas["RecordingDetail"];

/** The dancers in the stage's order, numbered in that of their titles, which does not depend on who is picked. */
function membersOf(recording: Detail) {
  const cast = castOf(recording);
  const sorted = cast.toSorted(byTitle);
  return cast.map((dancer, index) => {
    const number = sorted.indexOf(dancer) + 1;
    const isUnique = cast.every((other) => other === dancer || dancerName(other) !== dancerName(dancer));
    const name = isUnique ? dancerName(dancer) : `${dancerName(dancer)}, dancer ${number}`;
    return { id: dancer.id, name, number, colour: colourOfDancer(index), dancer };
  });
}

/** Makes a partner the page's dancer. The dance goes on, and the page stays where it is. */
function usePicking(recording: Detail, playhead: Playhead, preview?: string) {
  const queries = useQueryClient();
  const wanted = useRef("");
  return async (id: string) => {
    wanted.current = id;
    const partner = recording.partners.find((each) => each.id === id);
    if (!partner) return;
    const [from, params] = [location.pathname, { path: { id }, query: { preview } }];
    await queries.prefetchQuery(api.queryOptions("get", "/api/v1/recordings/{id}", { params }));
    if (wanted.current !== id || location.pathname !== from) return;
    const time = Math.max(0, playhead.time + recording.start - partner.start);
    const view = new URLSearchParams(location.search);
    if (partner.start !== recording.start) for (const name of ["start", "end"]) view.delete(name);
    if (view.has("t")) view.set("t", String(roundTime(time)));
    else playhead.seek(time);
    navigate(`/recordings/${id}${view.size ? `?${view}` : ""}`, { replace: true, state: IN_PLACE });
  };
}

/** Who dances in a performance, and where they stand. */
export function Formation(props: { recording: Detail; playhead: Playhead; preview?: string }) {
  const { recording, playhead } = props;
  const [{ alone }, setView] = usePerformanceView(recording);
  const [pointed, setPointed] = useState<string>();
  const pick = usePicking(recording, playhead, props.preview);
  const members = membersOf(recording);
  function follow(event: MouseEvent, id: string) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    pick(id);
  }
  return (
    <Section
      title={recording.shared_space ? "The formation" : "The dancers"}
      lede={`${count(members.length, "dancer")}. Pick one to see their own record, movement and relatives below.`}
      actions={
        <Check checked={!alone} onChange={(all) => setView({ alone: !all }, { replace: true })}>
          Together on stage
        </Check>
      }
    >
      <div className={recording.shared_space ? "formation planned" : "formation"}>
        {recording.shared_space ? (
          <FloorPlan
            {...together(castOf(recording))}
            {...{ members, playhead, pointed }}
            onPoint={setPointed}
            onPick={pick}
          />
        ) : (
          <p className="note">
            Their files do not show where they stood to each other, so there is no floor plan. Together on stage, they
            stand only where each file puts them.
          </p>
        )}
        <ol className="formation-dancers" aria-label="Dancers">
          {members
            .toSorted((a, b) => a.number - b.number)
            .map(({ id, name, number, colour, dancer }) => (
              <li key={id}>
                <a
                  href={`/recordings/${id}`}
                  aria-current={id === recording.id || undefined}
                  data-pointed={id === pointed || undefined}
                  onClick={(event) => follow(event, id)}
                  onPointerEnter={() => setPointed(id)}
                  onPointerLeave={() => setPointed(undefined)}
                  onFocus={() => setPointed(id)}
                  onBlur={() => setPointed(undefined)}
                >
                  <span className="formation-number" style={{ background: colour }} aria-hidden="true">
                    {number}
                  </span>
                  <bdi>{name}</bdi>
                  <Marks of={{ status: dancer.status }} />
                </a>
              </li>
            ))}
        </ol>
      </div>
    </Section>
  );
}

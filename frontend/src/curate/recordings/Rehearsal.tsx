import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { client } from "../../api/client";
import { Check } from "../../design/controls";
import { dancerName } from "../../design/Terms";
import { together } from "../../pages/recording/staging";
import { Player } from "../../player/Player";
import type { Playhead } from "../../player/playhead";
import { byId, type Recording } from "../requests";
import { titleOf } from "../words";

interface Props {
  recording: Recording;
  motion: string;
  playhead: Playhead;
  children: ReactNode;
}

/** The workshop's player. The partners are on stage too, so that a curator sees whether they keep time. */
export function Rehearsal({ recording, motion, playhead, children }: Props) {
  const { id, start, poster_url } = recording;
  const [accompanied, setAccompanied] = useState(true);
  const { data: partners = [] } = useQuery({
    // A new reading of the file may have moved its other dancers too.
    queryKey: ["partners", id, motion],
    queryFn: async () => (await client.GET("/api/v1/recordings/{id}", byId(id))).data?.partners,
    placeholderData: keepPreviousData,
  });
  const dancers = [{ motion_url: motion, start }, ...(accompanied ? partners : [])];
  return (
    <>
      <Player {...together(dancers)} playhead={playhead} label={titleOf(recording)} poster={poster_url}>
        {children}
      </Player>
      {partners.length > 0 && (
        <Check checked={accompanied} onChange={setAccompanied}>
          Together with {partners.map(dancerName).join(", ")}
        </Check>
      )}
    </>
  );
}

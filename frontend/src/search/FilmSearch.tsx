import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo, useReducer } from "react";
import { api, client, hasStatus, queryClient, type Schemas } from "../api/client";
import { useWeight } from "../design/Alike";
import { Failure, Loading } from "../design/states";
import { Beside } from "../filming/Beside";
import { useFileAddress } from "../filming/useFileAddress";
import { fromBase64, Results, sending } from "./Results";

type Watched = Schemas["FilmSearchResult"];

export const filmLimits = api.queryOptions("get", "/api/v1/search/film", {}, { staleTime: Infinity });

/** The museum's answer to each film, or its refusal. A film is sent again only if the visitor asks for that. */
const answers = new WeakMap<File, Promise<Watched>>();

async function send(file: File): Promise<Watched> {
  const { max_bytes } = await queryClient.fetchQuery(filmLimits);
  if (file.size > max_bytes) {
    const [size, limit] = [file.size, max_bytes].map((bytes) => Math.ceil(bytes / 1e6));
    throw new Error(
      `This film has ${size} MB, and the limit is ${limit} MB, so it was not sent. Trim it to a few seconds.`,
    );
  }
  return (await client.POST("/api/v1/search/film", { ...sending(file), params: { query: { limit: 1 } } }))
    .data as Watched;
}

function watch(file: File): Promise<Watched> {
  const answer = answers.get(file) ?? send(file);
  answers.set(file, answer);
  return answer;
}

/** Relatives of the movement in the visitor's own film. `number` tells it from their other files. */
export function FilmSearch({ file, number }: { file: File; number: number }) {
  const [attempt, countAttempt] = useReducer((count) => count + 1, 0);
  const query = useQuery({ queryKey: ["film", number, attempt], queryFn: () => watch(file), retry: false });
  function sendAgain() {
    answers.delete(file);
    countAttempt();
  }
  if (query.data) return <Estimated file={file} number={number} watched={query.data} />;
  // A film that was judged unusable would be so again.
  if (query.error) return <Failure error={query.error} retry={hasStatus(query.error, 422) ? undefined : sendAgain} />;
  return <Loading>Finding your movement in the film…</Loading>;
}

function Estimated({ file, number, watched }: { file: File; number: number; watched: Watched }) {
  const { capture, film } = watched;
  const body = { estimate: watched.estimate };
  const [weight] = useWeight();
  const dances = useQuery({
    queryKey: ["search", number, weight],
    queryFn: async () =>
      (await client.POST("/api/v1/search/estimate", { body, params: { query: { style_weight: weight } } })).data,
    placeholderData: keepPreviousData,
  });
  const url = useFileAddress(file);
  const pose = useMemo(
    () => (film.pose ? { ...film.pose, values: new Int16Array(fromBase64(film.points)) } : undefined),
    [film],
  );
  return (
    <Results
      capture={capture}
      title="Your dance, estimated from video"
      dances={dances}
      beside={(playhead) => url && <Beside film={{ ...film, url, dancer: 1 }} pose={pose} playhead={playhead} silent />}
      queryKey={["search", number]}
      find={async (span) =>
        (await client.POST("/api/v1/search/estimate/phrases", { body, params: { query: span } })).data
      }
    >
      <p className="note">
        <span className="mark">Estimated from video</span> The figure dances {capture.duration.toFixed(1)} seconds of
        your film. One camera cannot see depth, so that part is a guess.
      </p>
    </Results>
  );
}

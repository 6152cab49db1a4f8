import { useQueries } from "@tanstack/react-query";
import { ask } from "../api/client";
import { decodeMotion, type Motion } from "./motion";

/** A stream's address, or a stream already decoded. */
export type Source = string | Motion;

const motionQuery = (url: string) => ({
  queryKey: ["motion", url],
  queryFn: async () => decodeMotion(await (await ask(url)).arrayBuffer()),
  staleTime: 300_000,
  refetchOnWindowFocus: false,
  gcTime: 60_000,
  structuralSharing: false,
});

/** All of the motions, once all have arrived. */
export function useMotions(sources: Source[]): { motions?: Motion[]; error: Error | null } {
  const urls = [...new Set(sources.filter((source) => typeof source === "string"))];
  const queries = useQueries({ queries: urls.map(motionQuery) });
  const motions = sources.map((source) => (typeof source === "string" ? queries[urls.indexOf(source)].data : source));
  return {
    motions: motions.length && motions.every((motion) => motion !== undefined) ? motions : undefined,
    error: queries.find((query) => query.error)?.error ?? null,
  };
}

import { useMemo } from "react";
import { api } from "../api/client";
import { categoryColours } from "./palette";

/** Each dance's colour by its id, the same in every view. The most recorded dances get the most distinct colours. */
export function useDanceColours(): (dance: string | null | undefined) => string {
  // Every card asks for this, and a colour gives nothing away.
  const { data } = api.useQuery("get", "/api/v1/facets", undefined, { staleTime: 30_000 });
  return useMemo(() => categoryColours(data?.dance.map((dance) => dance.value) ?? []), [data]);
}

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { navigate } from "wouter/use-browser-location";
import { ApiError, api, client, hasStatus, noticeSignOut, queryClient, type Schemas } from "../api/client";

export const NAMED_KINDS = ["dances", "performers", "performances", "rigs"] as const;
export type NamedKind = (typeof NAMED_KINDS)[number];
export type Kind = NamedKind | "recordings";
export type Values = Record<string, unknown>;
export type Saved = Values & { id: string; version: number };
export type Recording = Schemas["CuratedRecording"];
export type Row = Schemas["RecordingRow"];
export type Named = Schemas["CuratedDance" | "CuratedPerformer" | "CuratedPerformance" | "CuratedRig"];

export const POLL_MILLISECONDS = 1000;

export const byId = (id: string) => ({ params: { path: { id } } });

/** Leaves the page of a record that is gone. A list kept from earlier would show it once more, and ask for its poster. */
export function leaveFor(list: Kind) {
  queryClient.removeQueries({ type: "inactive" });
  navigate(`/curate/${list}`, { replace: true });
}

export const vocabulary = api.queryOptions("get", "/api/v1/curation/vocabulary", {}, { staleTime: Infinity });

export const useSession = () => api.useQuery("get", "/api/v1/session");
export const useIsAdministrator = () => useSession().data?.account?.role === "administrator";

export function useOverview() {
  return api.useQuery(
    "get",
    "/api/v1/curation/overview",
    {},
    { refetchInterval: ({ state }) => Object.keys(state.data?.jobs ?? {}).length > 0 && POLL_MILLISECONDS },
  );
}

/** The id of the record that was kept, if this is the refusal of one that was merged into it. */
export const mergedInto = (error: unknown) =>
  hasStatus(error, 410) ? (error.problem.merged_into as string | undefined) : undefined;

export const useVocabulary = () => useQuery(vocabulary).data;

export const fetchRecord = async (kind: Kind, id: string) =>
  (await client.GET(`/api/v1/curation/${kind}/{id}`, byId(id))).data as Saved;

export const saveRecord = async (kind: Kind, { id, version }: Saved, values: Values) =>
  (await client.PATCH(`/api/v1/curation/${kind}/{id}`, { ...byId(id), body: { ...values, version } })).data as Saved;

export const createRecord = async (kind: NamedKind, values: Values) =>
  (await client.POST(`/api/v1/curation/${kind}`, { body: values })).data as Named;

export function useNamed(kind: NamedKind, id: string | null) {
  const queryFn = () => fetchRecord(kind, id as string) as Promise<Named>;
  return useQuery({ queryKey: ["curated", kind, id], queryFn, enabled: Boolean(id) });
}

export function useNamedList(kind: NamedKind, query: { q: string; cursor?: string; limit?: number }, enabled = true) {
  const queryFn = async () =>
    (await client.GET(`/api/v1/curation/${kind}`, { params: { query } })).data as {
      items: Named[];
      cursor: string | null;
    };
  return useQuery({ queryKey: ["curated list", kind, query], queryFn, enabled, placeholderData: keepPreviousData });
}

export function formData(entries: Record<string, string | boolean | File>): FormData {
  const form = new FormData();
  for (const [name, value] of Object.entries(entries)) form.append(name, value instanceof File ? value : String(value));
  return form;
}

interface Sending {
  method?: "POST" | "PUT";
  /** Called with the share that has been sent, from 0 to 1. */
  onProgress: (share: number) => void;
  signal?: AbortSignal;
}

/** Sends files. Unlike `fetch`, XMLHttpRequest tells how far an upload has come. */
export function sendFiles<T>(path: string, form: FormData, { method = "POST", onProgress, signal }: Sending) {
  return new Promise<T>((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(method, `/api/v1${path}`);
    request.responseType = "json";
    request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onload = () => {
      noticeSignOut(request.status);
      if (request.status < 300) resolve(request.response);
      else reject(new ApiError(request.status, request.response ?? {}));
    };
    request.onerror = () =>
      reject(new Error("The upload broke off: the connection was lost, or a file changed after it was chosen."));
    request.onabort = () => reject(new Error("The upload was stopped."));
    signal?.addEventListener("abort", () => request.abort());
    onProgress(0);
    request.send(form);
  });
}

import { QueryCache, QueryClient } from "@tanstack/react-query";
import createFetchClient from "openapi-fetch";
import createQueryHooks from "openapi-react-query";
import type { components, paths } from "./schema";

export type Schemas = components["schemas"];

/** A refusal by the server. Its message is written for people. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly problem: { title?: string; detail?: string; [member: string]: unknown },
  ) {
    super(problem.detail ?? problem.title ?? `The museum answered with status ${status}.`);
  }
}

/** `fetch`, with errors that can be shown: an `ApiError` when refused. */
export async function ask(request: Request | string): Promise<Response> {
  const response = await fetch(request).catch(() => {
    throw new Error("The museum did not answer. Try again in a moment.");
  });
  if (response.ok) return response;
  noticeSignOut(response.status);
  // A proxy in front of the museum may answer with a page instead of a problem document.
  throw new ApiError(response.status, await response.json().catch(() => ({})));
}

export function noticeSignOut(status: number) {
  if (status === 401) queryClient.invalidateQueries({ queryKey: ["get", "/api/v1/session"] });
}

export const hasStatus = (error: unknown, status: number): error is ApiError =>
  error instanceof ApiError && error.status === status;

/** Deleted, withdrawn or merged, or never there. */
export const isGone = (error: unknown) => hasStatus(error, 404) || hasStatus(error, 410);

/** `client.GET(...)`, `client.POST(...)`: each throws an `ApiError` when refused. */
export const client = createFetchClient<paths>({ fetch: ask });

/** `api.useQuery("get", path, { params })`, `api.useMutation("post", path)`. */
export const api = createQueryHooks(client);

export type FetchPage<T> = (paging: {
  limit: number;
  cursor?: string;
}) => Promise<{ data?: { items: T[]; cursor: string | null } }>;

/** The most that the API lists or edits in one request. */
export const MOST_AT_ONCE = 500;

export async function everyItem<T>(fetchPage: FetchPage<T>, cursor?: string): Promise<T[]> {
  const { data } = await fetchPage({ limit: MOST_AT_ONCE, cursor });
  return [...(data?.items ?? []), ...(data?.cursor ? await everyItem(fetchPage, data.cursor) : [])];
}

/**
 * Any recording may be withdrawn at any moment, so nothing is shown from memory alone: without a `staleTime`, a query
 * is asked again whenever it comes back into view, and whenever the visitor returns to the tab.
 */
export const queryClient = new QueryClient({
  queryCache: new QueryCache({
    // A failed query keeps its last answer, which would leave on show what has been withdrawn or deleted since.
    onError(error, query) {
      if (isGone(error)) query.setState({ data: undefined });
    },
  }),
  defaultOptions: {
    // A museum on this very computer answers when the browser calls itself offline.
    mutations: { networkMode: "always" },
    queries: {
      networkMode: "always",
      retry: (failures, error) => failures < 2 && !(error instanceof ApiError && error.status < 500),
    },
  },
});

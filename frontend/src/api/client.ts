import { QueryClient } from "@tanstack/react-query";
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

export async function refuseErrors(response: Response): Promise<Response> {
  if (response.ok) return response;
  // A proxy in front of the museum may answer with a page instead of a problem document.
  throw new ApiError(response.status, await response.json().catch(() => ({})));
}

export const hasStatus = (error: unknown, status: number): error is ApiError =>
  error instanceof ApiError && error.status === status;

/** `client.GET(...)`, `client.POST(...)`: each throws an `ApiError` when refused. */
export const client = createFetchClient<paths>();
client.use({ onResponse: ({ response }) => refuseErrors(response) });

/** `api.useQuery("get", path, { params })`, `api.useMutation("post", path)`. */
export const api = createQueryHooks(client);

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      staleTime: 30_000,
      refetchOnWindowFocus: false,
      retry: (failures, error) => failures < 2 && !(error instanceof ApiError && error.status < 500),
    },
  },
});

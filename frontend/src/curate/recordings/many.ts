import { client } from "../../api/client";
import type { paths } from "../../api/schema";
import { count } from "../../design/format";
import type { Row, Values } from "../requests";

export type Filters = NonNullable<paths["/api/v1/curation/recordings"]["get"]["parameters"]["query"]>;

/** The most that the API lists or edits in one request. */
const MOST = 500;

export const inBatches = <T>(items: T[], size: number) =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, index) => items.slice(index * size, (index + 1) * size));

export async function allMatching(filters: Filters): Promise<Row[]> {
  const rows: Row[] = [];
  let cursor: string | null | undefined;
  do {
    const query: Filters = { ...filters, limit: MOST, cursor };
    const { data } = await client.GET("/api/v1/curation/recordings", { params: { query } });
    rows.push(...(data?.items ?? []));
    cursor = data?.cursor;
  } while (cursor);
  return rows;
}

/** Acts on so many rows at a time. If that stops part of the way, the error says how far it came. */
export async function stepThrough(rows: Row[], size: number, act: (batch: Row[]) => Promise<unknown>) {
  for (const [index, batch] of inBatches(rows, size).entries()) {
    try {
      await act(batch);
    } catch (error) {
      if (!index) throw error;
      throw new Error(`This stopped after ${count(index * size, "recording")}. ${(error as Error).message}`);
    }
  }
}

export const editMany = (rows: Row[], values: Values) =>
  stepThrough(rows, MOST, (batch) => {
    const recordings = batch.map(({ id, version }) => ({ id, version }));
    return client.PATCH("/api/v1/curation/recordings", { body: { recordings, values } });
  });

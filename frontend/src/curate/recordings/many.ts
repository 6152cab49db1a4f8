import { client, everyItem, MOST_AT_ONCE } from "../../api/client";
import type { paths } from "../../api/schema";
import { count } from "../../design/format";
import type { Row, Values } from "../requests";

export type Filters = NonNullable<paths["/api/v1/curation/recordings"]["get"]["parameters"]["query"]>;

export const inBatches = <T>(items: T[], size: number) =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, index) => items.slice(index * size, (index + 1) * size));

export const allMatching = (filters: Filters): Promise<Row[]> =>
  everyItem((paging) => client.GET("/api/v1/curation/recordings", { params: { query: { ...filters, ...paging } } }));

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
  stepThrough(rows, MOST_AT_ONCE, (batch) => {
    const recordings = batch.map(({ id, version }) => ({ id, version }));
    return client.PATCH("/api/v1/curation/recordings", { body: { recordings, values } });
  });

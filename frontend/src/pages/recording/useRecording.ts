import { useParams } from "wouter";
import { api } from "../../api/client";
import { prepareTheatre } from "../../player/useTheatre";
import { useViewState } from "../../shell/useViewState";

prepareTheatre();

/** The recording that the address names, with a draft's preview token if the address has one. */
export function useRecording() {
  const { id } = useParams<{ id: string }>();
  const preview = useViewState({ preview: "" })[0].preview || undefined;
  return {
    preview,
    query: api.useQuery("get", "/api/v1/recordings/{id}", { params: { path: { id }, query: { preview } } }),
  };
}

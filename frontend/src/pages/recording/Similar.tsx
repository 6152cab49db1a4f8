import { Link } from "wouter";
import { api, type Schemas } from "../../api/client";
import { Alike, UNTIL_ANALYSED, useWeight } from "../../design/Alike";

const SHOWN = 8;

export function Similar({ recording, preview }: { recording: Schemas["RecordingDetail"]; preview?: string }) {
  const [weight] = useWeight();
  const params = { path: { id: recording.id }, query: { limit: SHOWN, style_weight: weight, preview } };
  return (
    <Alike
      query={api.useQuery("get", "/api/v1/recordings/{id}/similar", { params }, UNTIL_ANALYSED)}
      remarks={(other) => (
        <>
          {recording.status === "published" && (
            <Link href={`/compare?a=${recording.id}&b=${other.id}`} aria-label={`Compare with ${other.title}`}>
              Compare
            </Link>
          )}
          {other.performer && other.performer.id === recording.performer?.id && (
            <span className="mark">Same performer</span>
          )}
        </>
      )}
    />
  );
}

import { api } from "../api/client";
import { RecordingCard } from "../design/cards";
import { Page } from "../design/Page";
import { Empty, Loaded } from "../design/states";

const LIMIT = 24;

/** Offers recordings to compare, and once there is a first, those nearest to it. */
export function Choosing({ first }: { first: string }) {
  const any = api.useQuery("get", "/api/v1/recordings", { params: { query: { limit: LIMIT } } }, { enabled: !first });
  const params = { path: { id: first }, query: { limit: LIMIT } };
  const near = api.useQuery("get", "/api/v1/recordings/{id}/similar", { params }, { enabled: Boolean(first) });
  const { data, error, refetch } = first ? near : any;
  return (
    <Page
      eyebrow="Compare"
      title={first ? "And which other?" : "Choose a dance"}
      lede="See two recordings side by side, with the movements that they share."
    >
      <Loaded query={{ data: data?.items, error, refetch }}>
        {(items) => (
          <>
            {!items.length && <Empty title="Nothing to compare yet" />}
            <ul className="cards">
              {items.map((each) => (
                <RecordingCard
                  key={each.id}
                  recording={each}
                  href={first ? `/compare?a=${first}&b=${each.id}` : `/compare?a=${each.id}`}
                />
              ))}
            </ul>
          </>
        )}
      </Loaded>
    </Page>
  );
}

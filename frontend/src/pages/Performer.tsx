import { Link, useParams } from "wouter";
import { api, type Schemas } from "../api/client";
import { capitalised, count } from "../design/format";
import { Facts, Section } from "../design/Page";
import { useTitle } from "../shell/title";
import { Unavailable } from "../shell/Unavailable";
import { RecordingsOf } from "./collection/lists";
import { Showcase } from "./Showcase";

export default function Performer() {
  const { id } = useParams<{ id: string }>();
  const query = api.useQuery("get", "/api/v1/performers/{id}", { params: { path: { id } } });
  return query.data ? <PerformerPage performer={query.data} /> : <Unavailable query={query} />;
}

function PerformerPage({ performer }: { performer: Schemas["PerformerView"] }) {
  useTitle(performer.name);
  const of = { performer: [performer.id] };
  const { details } = performer;
  const dances = api.useQuery("get", "/api/v1/facets", { params: { query: of } }).data?.dance ?? [];
  return (
    <>
      <Showcase of={of}>
        <p className="eyebrow">Performer</p>
        <h1>{performer.name}</h1>
        <Facts
          facts={{
            Dances:
              dances.length > 0 &&
              dances.map(({ value, label }, index) => (
                <span key={value}>
                  {index > 0 && ", "}
                  <Link href={`/dances/${value}`}>{label}</Link>
                </span>
              )),
            Nationality: details?.nationality,
            Gender: details?.gender && capitalised(details.gender),
            Height: details?.height_cm && `${details.height_cm} cm`,
            Weight: details?.weight_kg && `${details.weight_kg} kg`,
            "Has lived in": details?.residences.join("; "),
            Teachers: details?.teachers.join("; "),
            Experience: Object.entries(details?.experience ?? {})
              .map(([genre, years]) => `${genre}, ${count(years, "year")}`)
              .join("; "),
          }}
        />
      </Showcase>
      <div className="page">
        {details?.background && (
          <Section title="Background">
            <p className="prose">{details.background}</p>
          </Section>
        )}
        <RecordingsOf facet="performer" id={performer.id} total={performer.exhibits} />
      </div>
    </>
  );
}

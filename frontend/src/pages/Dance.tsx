import { Link, useParams } from "wouter";
import { api, type Schemas } from "../api/client";
import { capitalised, caption } from "../design/format";
import { Facts } from "../design/Page";
import { useTitle } from "../shell/title";
import { Unavailable } from "../shell/Unavailable";
import { RecordingsOf } from "./collection/lists";
import { Showcase } from "./Showcase";

export default function Dance() {
  const { id } = useParams<{ id: string }>();
  const query = api.useQuery("get", "/api/v1/dances/{id}", { params: { path: { id } } });
  return query.data ? <DancePage dance={query.data} /> : <Unavailable query={query} />;
}

function DancePage({ dance }: { dance: Schemas["DanceView"] }) {
  useTitle(dance.name);

  const { story, history, costume, music } = dance;
  const chapters = Object.entries({ Story: story, History: history, Costume: costume, Music: music });
  const told = chapters.filter(([, text]) => text);
  const facts = (
    <Facts
      facts={{
        "Also called":
          dance.other_names.length > 0 &&
          dance.other_names.map(({ name, language }, index) => (
            <span key={`${language}:${name}`}>
              {index > 0 && ", "}
              <bdi lang={language || undefined}>{name}</bdi>
            </span>
          )),
        From: dance.country && (
          <Link href={`/collection?${new URLSearchParams({ country: dance.country_code ?? dance.country })}`}>
            {dance.country}
          </Link>
        ),
        Region: dance.region,
        Community: dance.community,
        "First known": dance.first_known,
        "Danced as": capitalised(caption(dance.formation, dance.gender)),
      }}
    />
  );
  return (
    <>
      <Showcase of={{ dance: [dance.id] }}>
        <p className="eyebrow">{caption("Dance", dance.country)}</p>
        <h1>{dance.name}</h1>
        {dance.description && <p className="lede">{dance.description}</p>}
        {told.length === 0 && facts}
      </Showcase>
      <div className="page">
        {told.length > 0 && (
          <div className="columns stories">
            <div className="stack">
              {told.map(([title, text]) => (
                <section key={title}>
                  <h2>{title}</h2>
                  <p className="prose">{text}</p>
                </section>
              ))}
            </div>
            {facts}
          </div>
        )}
        <RecordingsOf facet="dance" id={dance.id} total={dance.exhibits} />
      </div>
    </>
  );
}

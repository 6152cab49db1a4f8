import { Link, useParams } from "wouter";
import { api, type Schemas } from "../api/client";
import { capitalised, caption, count } from "../design/format";
import { Facts, Section } from "../design/Page";
import { useTitle } from "../shell/title";
import { Unavailable } from "../shell/Unavailable";
import { RecordingList } from "./collection/lists";
import { Showcase } from "./Showcase";

export default function Dance() {
  const { id } = useParams<{ id: string }>();
  const query = api.useQuery("get", "/api/v1/dances/{id}", { params: { path: { id } } });
  return query.data ? <DancePage dance={query.data} /> : <Unavailable query={query} />;
}

function DancePage({ dance }: { dance: Schemas["DanceView"] }) {
  useTitle(dance.name);
  const of = { dance: [dance.id] };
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
      <Showcase of={of}>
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
        <Section
          title={count(dance.recordings, "recording")}
          actions={<Link href={`/collection?dance=${dance.id}`}>Filter and sort</Link>}
        >
          <RecordingList query={of} />
        </Section>
      </div>
    </>
  );
}

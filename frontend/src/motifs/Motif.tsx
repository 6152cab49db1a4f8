import { Link, useParams } from "wouter";
import { api, type Schemas } from "../api/client";
import { caption, count } from "../design/format";
import { Legend } from "../design/Legend";
import { Page, Section } from "../design/Page";
import { Terms } from "../design/Terms";
import { useDanceColours } from "../design/useDanceColours";
import { Moment } from "../moments/Troupe";
import { momentLink, spanText } from "../moments/timing";
import { NotFound } from "../shell/NotFound";
import { Unavailable } from "../shell/Unavailable";
import { Dancing } from "./Dancing";
import { MotifCard } from "./MotifCard";

export default function Motif() {
  const [, aspect, number] = /^(motion|style)-(\d{1,6})$/.exec(useParams<{ name: string }>().name) ?? [];
  return aspect ? <MotifPage aspect={aspect as "motion" | "style"} number={Number(number)} /> : <NotFound />;
}

function MotifPage(path: { aspect: "motion" | "style"; number: number }) {
  const query = api.useQuery("get", "/api/v1/motifs/{aspect}/{number}", { params: { path, query: { examples: 8 } } });
  const colourOf = useDanceColours();
  const motif = query.data;
  if (!motif) return <Unavailable query={query} />;
  const kind = motif.aspect === "motion" ? "A step or gesture" : "A way of moving";
  return (
    <Page
      eyebrow={<Link href={`/motifs?aspect=${motif.aspect}`}>Motif atlas</Link>}
      title={`Motif ${motif.number}`}
      lede={`${kind} found in ${count(motif.recordings, "performance")}. Motifs are numbered anew as the collection grows.`}
    >
      <Dancing>
        <ul className="cards">
          {motif.examples.map((example) => (
            <li key={example.recording.id} className="card">
              <Moment {...example} />
              <Link href={momentLink(example.recording.id, example)} className="card-title">
                {example.recording.title}
              </Link>
              <p className="note">{caption(example.recording.dance?.name, spanText(example))}</p>
              <Terms dancers={[example.recording]} />
            </li>
          ))}
        </ul>
        {motif.dances.length > 0 && (
          <Section title="Who dances it">
            <div className="columns">
              <Uses title="Dances" uses={motif.dances} link={(id) => `/dances/${id}`} colourOf={colourOf} />
              <Uses
                title="Places"
                uses={motif.countries}
                link={(country) => `/collection?${new URLSearchParams({ country })}`}
                colourOf={() => "var(--edge)"}
              />
            </div>
            <Legend>Each bar is a share of all the time for which this motif is danced in the collection.</Legend>
          </Section>
        )}
        {motif.related.length > 0 && (
          <Section title="Its nearest relatives">
            <ul className="cards">
              {motif.related.map((other) => (
                <MotifCard key={other.number} motif={other} />
              ))}
            </ul>
          </Section>
        )}
      </Dancing>
    </Page>
  );
}

function Uses(props: {
  title: string;
  uses: Schemas["Use"][];
  link: (value: string) => string;
  colourOf: (value: string) => string;
}) {
  if (!props.uses.length) return null;
  return (
    <table className="motif-uses">
      <caption>{props.title}</caption>
      <tbody>
        {props.uses.map(({ value, label, share }) => (
          <tr key={value}>
            <th scope="row">
              <Link href={props.link(value)}>{label}</Link>
            </th>
            <td>
              <div className="motif-bar">
                <span style={{ width: `${100 * share}%`, background: props.colourOf(value) }} />
              </div>
            </td>
            <td>{Math.round(100 * share)}%</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

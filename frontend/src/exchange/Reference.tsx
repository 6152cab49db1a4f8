import "./reference.css";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { ask } from "../api/client";
import { Field } from "../design/controls";
import { capitalised } from "../design/format";
import { Page, Section } from "../design/Page";
import { Empty, Loaded } from "../design/states";
import { type Document, operations } from "./document";
import { Paragraphs } from "./Fields";
import { Route } from "./Route";

const DOCUMENT = "/api/v1/openapi.json";

export default function Reference() {
  const query = useQuery({
    queryKey: [DOCUMENT],
    queryFn: async (): Promise<Document> => (await ask(DOCUMENT)).json(),
  });
  return (
    <Page
      eyebrow="For archives and researchers"
      title="API reference"
      lede="Mirror the collection, harvest its records, or search it with captures of your own."
      actions={
        <a className="button" href={DOCUMENT}>
          OpenAPI document
        </a>
      }
    >
      <Loaded query={query}>{(document) => <Routes document={document} />}</Loaded>
    </Page>
  );
}

const anchor = (tag: string) => tag.replaceAll(" ", "-");

function Routes({ document }: { document: Document }) {
  const [sought, setSought] = useState("");
  const words = sought.toLowerCase().split(/\s+/);
  const found = operations(document).filter(({ method, path, summary, description }) => {
    const text = [method, path, summary, description].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const groups = document.tags
    .map((tag) => ({ ...tag, routes: found.filter(({ tags }) => tags[0] === tag.name) }))
    .filter(({ routes }) => routes.length);
  return (
    <div className="reference">
      <nav className="stack" aria-label="Groups of routes">
        <Field label="Find a route">
          <input type="search" value={sought} onChange={(event) => setSought(event.target.value)} />
        </Field>
        <ul>
          {groups.map(({ name }) => (
            <li key={name}>
              <a href={`#${anchor(name)}`}>{capitalised(name)}</a>
            </li>
          ))}
        </ul>
      </nav>
      <div>
        {!sought && <Paragraphs text={document.info.description} />}
        {!groups.length && <Empty title="No route has these words" />}
        {groups.map(({ name, description, routes }) => (
          <div key={name} id={anchor(name)}>
            <Section title={capitalised(name)} lede={description}>
              {routes.map((operation) => (
                <Route key={operation.operationId} operation={operation} document={document} />
              ))}
            </Section>
          </div>
        ))}
      </div>
    </div>
  );
}

import { createElement, Fragment, useState } from "react";
import { objectWithin, type Schema, type Schemas, typeName } from "./document";

/** Text in which `backticks` mark code. */
export function Marked({ text }: { text: string }) {
  const parts = text.split("`").map((part, index) => (index % 2 ? createElement("code", null, part) : part));
  return createElement(Fragment, null, ...parts);
}

export function Paragraphs({ text }: { text: string }) {
  return (
    <div className="stack reference-text">
      {text.split("\n\n").map((paragraph) => (
        <p key={paragraph}>
          <Marked text={paragraph} />
        </p>
      ))}
    </div>
  );
}

/** An object's fields. Those that are objects themselves open to show their own. */
export function Fields({ object, schemas, input }: { object: Schema; schemas: Schemas; input?: boolean }) {
  return (
    <dl className="reference-fields">
      {Object.entries(object.properties ?? {}).map(([name, schema]) => (
        <div key={name}>
          <dt>
            <code>{name}</code>
            {input && object.required?.includes(name) && <small> required</small>}
          </dt>
          <dd>
            <Type schema={schema} schemas={schemas} input={input} />
            {schema.description && <Marked text={schema.description} />}
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Type({ schema, schemas, input }: { schema: Schema; schemas: Schemas; input?: boolean }) {
  const [open, setOpen] = useState(false);
  const object = objectWithin(schema, schemas);
  if (!object) return <p className="reference-type">{typeName(schema)}</p>;
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="reference-type">{typeName(schema)}</summary>
      {open && <Fields object={object} schemas={schemas} input={input} />}
    </details>
  );
}

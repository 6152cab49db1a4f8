import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { Copyable } from "../design/Copyable";
import { Field } from "../design/controls";
import {
  address,
  type Content,
  curl,
  type Document,
  example,
  type Operation,
  objectWithin,
  type Parameter,
  resolved,
  type Schemas,
  typeName,
} from "./document";
import { Fields, Marked, Paragraphs } from "./Fields";

const MAX_SHOWN_CHARACTERS = 6000;

interface Props {
  operation: Operation;
  document: Document;
}

/** One route. The page's address opens it by its operation id: /api/docs#list_recordings. */
export function Route({ operation, document }: Props) {
  const { operationId, method, path, summary, security } = operation;
  const [open, setOpen] = useState(location.hash === `#${operationId}`);
  const element = useRef<HTMLDetailsElement>(null);
  useEffect(() => {
    if (location.hash === `#${operationId}`) element.current?.scrollIntoView();
  }, [operationId]);
  return (
    <details
      ref={element}
      id={operationId}
      className="reference-route"
      open={open}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary>
        <b>{method}</b> <code>{path}</code>{" "}
        <span className="note">
          {summary}
          {security && " · curators"}
        </span>
      </summary>
      {open && <Details operation={operation} document={document} />}
    </details>
  );
}

function Details({ operation, document: { components, servers } }: Props) {
  const { schemas } = components;
  const [values, setValues] = useState<Record<string, string>>({});
  const path = address(operation, values, schemas);
  const trial = useMutation({ mutationFn: tried });
  const [status, reply] = Object.entries(operation.responses)[0];
  return (
    <div className="stack">
      {operation.description && <Paragraphs text={operation.description} />}
      <div className="reference-arguments">
        {operation.parameters?.map((parameter) => (
          <Argument
            key={parameter.name}
            parameter={parameter}
            schemas={schemas}
            value={values[parameter.name] ?? ""}
            onChange={(value) => setValues({ ...values, [parameter.name]: value })}
          />
        ))}
      </div>
      <Copyable text={curl(operation, servers[0].url + path, schemas)} label="command">
        {operation.method === "GET" && (
          <button type="button" className="button small primary" onClick={() => trial.mutate(path)}>
            Try it
          </button>
        )}
      </Copyable>
      <div role="status">
        {!trial.isIdle && <pre className="verbatim">{trial.data ?? trial.error?.message ?? "Asking…"}</pre>}
      </div>
      {operation.requestBody && <Body title="Send" content={operation.requestBody.content} schemas={schemas} input />}
      <Body title={`Reply ${status}`} content={reply.content ?? {}} schemas={schemas} />
    </div>
  );
}

async function tried(path: string): Promise<string> {
  const reply = await fetch(path);
  const type = reply.headers.get("Content-Type") ?? "";
  let text = `${reply.status} ${type}\n\n`;
  if (type.includes("json")) text += JSON.stringify(await reply.json(), null, 2);
  else if (/^text|charset/.test(type)) text += await reply.text();
  else await reply.body?.cancel();
  return text.length > MAX_SHOWN_CHARACTERS ? `${text.slice(0, MAX_SHOWN_CHARACTERS)}\n…` : text.trim();
}

function Argument(props: { parameter: Parameter; schemas: Schemas; value: string; onChange: (value: string) => void }) {
  const { name, required, description, schema } = props.parameter;
  const plain = resolved(schema, props.schemas);
  const kind = plain.items ? "may be repeated: type commas between values" : typeName(plain);
  return (
    <Field
      label={required ? `${name} (required)` : name}
      hint={<Marked text={description ? `${description.replace(/\.$/, "")} (${kind})` : kind} />}
    >
      <input
        value={props.value}
        placeholder={String(schema.default ?? "")}
        onChange={(event) => props.onChange(event.target.value)}
      />
    </Field>
  );
}

function Body(props: { title: string; content: Content; schemas: Schemas; input?: boolean }) {
  const { title, content, schemas, input } = props;
  const [type, { schema = {} } = {}] = Object.entries(content)[0] ?? [];
  const object = objectWithin(schema, schemas);
  return (
    <>
      <h3>
        {title} <span className="note">{Object.keys(content).join(", ") || "with no content"}</span>
      </h3>
      {object && <Fields object={object} schemas={schemas} input={input} />}
      {type === "application/json" && (
        <details>
          <summary>Example</summary>
          <pre className="verbatim">{JSON.stringify(example(schema, schemas), null, 2)}</pre>
        </details>
      )}
    </>
  );
}

/** The parts of an OpenAPI document that the reference shows, and what it makes of them. */

export interface Schema {
  $ref?: string;
  type?: string;
  format?: string;
  contentMediaType?: string;
  description?: string;
  enum?: unknown[];
  const?: unknown;
  default?: unknown;
  examples?: unknown[];
  minimum?: number;
  maximum?: number;
  anyOf?: Schema[];
  items?: Schema;
  prefixItems?: Schema[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
}

export interface Parameter {
  name: string;
  in: string;
  required?: boolean;
  description?: string;
  schema: Schema;
}

export type Content = Record<string, { schema?: Schema }>;

export interface Operation {
  method: string;
  path: string;
  operationId: string;
  summary: string;
  description?: string;
  tags: string[];
  security?: unknown[];
  parameters?: Parameter[];
  requestBody?: { content: Content };
  responses: Record<string, { content?: Content }>;
}

export type Schemas = Record<string, Schema>;

export interface Document {
  info: { description: string; version: string };
  servers: { url: string }[];
  tags: { name: string; description: string }[];
  paths: Record<string, Record<string, Omit<Operation, "method" | "path">>>;
  components: { schemas: Schemas };
}

export const operations = ({ paths }: Document): Operation[] =>
  Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ ...operation, method: method.toUpperCase(), path })),
  );

const nameOf = (reference: string) => reference.slice(reference.lastIndexOf("/") + 1);

/** What a schema is when it is not null. */
export function resolved(schema: Schema, schemas: Schemas): Schema {
  const inner = schema.$ref ? schemas[nameOf(schema.$ref)] : schema.anyOf?.[0];
  return inner ? resolved(inner, schemas) : schema;
}

/** The object that a schema is, or is a list or map of. */
export function objectWithin(schema: Schema, schemas: Schemas): Schema | undefined {
  const found = resolved(schema, schemas);
  const inner = found.items ?? found.additionalProperties;
  if (found.properties) return found;
  return typeof inner === "object" ? objectWithin(inner, schemas) : undefined;
}

const isFile = (schema: Schema) => schema.format === "binary" || Boolean(schema.contentMediaType);

export function typeName(schema: Schema): string {
  const { $ref, anyOf, items, prefixItems, additionalProperties: values, minimum, maximum } = schema;
  if ($ref) return nameOf($ref);
  if (anyOf) return anyOf.map(typeName).join(" or ");
  if (schema.enum || schema.const) return (schema.enum ?? [schema.const]).join(" | ");
  if (prefixItems) return `[${prefixItems.map(typeName).join(", ")}]`;
  if (items) return `list of ${typeName(items)}`;
  if (typeof values === "object") return `map of ${typeName(values)}`;
  if (minimum !== undefined && maximum !== undefined) return `${schema.type}, ${minimum} to ${maximum}`;
  return isFile(schema) ? "file" : (schema.format ?? schema.type ?? "any");
}

/** A value of this schema, made of its fields' examples where they have them. */
export function example(schema: Schema, schemas: Schemas, within: Schema[] = []): unknown {
  const found = resolved(schema, schemas);
  const given = schema.examples ?? found.examples ?? found.enum;
  if (given) return given[0];
  if (found.const !== undefined) return found.const;
  if (within.includes(found)) return null;
  const inner = (part: Schema) => example(part, schemas, [...within, found]);
  if (found.properties) {
    return Object.fromEntries(Object.entries(found.properties).map(([name, part]) => [name, inner(part)]));
  }
  if (schema.anyOf?.some(({ type }) => type === "null")) return null;
  if (found.type === "array") return (found.prefixItems ?? (found.items ? [found.items] : [])).map(inner);
  if (found.format === "date-time") return "2026-05-31T18:30:00Z";
  return found.default ?? { string: "", boolean: false, object: {} }[found.type ?? ""] ?? found.minimum ?? 0;
}

/** An operation's address. An argument that it needs and lacks appears as its name in capitals. */
export function address({ path, parameters = [] }: Operation, values: Record<string, string>, schemas: Schemas) {
  const query = new URLSearchParams();
  for (const { name, in: place, required, schema } of parameters) {
    const value = values[name]?.trim() || (required ? name.toUpperCase() : "");
    const isList = resolved(schema, schemas).type === "array";
    if (place === "path") path = path.replace(`{${name}}`, encodeURIComponent(value));
    else if (value) for (const one of isList ? value.split(",") : [value]) query.append(name, one.trim());
  }
  return query.size ? `${path}?${query}` : path;
}

const quoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

export function curl(operation: Operation, url: string, schemas: Schemas): string {
  const [type, { schema = {} } = {}] = Object.entries(operation.requestBody?.content ?? {})[0] ?? [];
  const { properties = {}, required = [] } = resolved(schema, schemas);
  const needed = required.map((name) => [name, properties[name]] as const);
  const words = [`curl ${operation.method === "GET" ? "" : `-X ${operation.method} `}${quoted(url)}`];
  if (operation.security) words.push('-H "Authorization: Bearer $TOKEN"');
  if (type === "application/json") {
    const body = Object.fromEntries(needed.map(([name, part]) => [name, example(part, schemas)]));
    words.push(`-H 'Content-Type: ${type}'`, `-d ${quoted(JSON.stringify(body))}`);
  } else {
    words.push(...needed.map(([name, part]) => `-F ${name}=${isFile(part.items ?? part) ? "@FILE" : "VALUE"}`));
  }
  return words.join(" \\\n  ");
}

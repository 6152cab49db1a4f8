import { expect, test } from "vitest";
import { address, curl, example, type Operation, type Schemas, typeName } from "./document";

const reference = { $ref: "#/components/schemas/Step" };
const schemas: Schemas = {
  Step: {
    required: ["name"],
    properties: {
      name: { type: "string", examples: ["heel 'n toe"] },
      beats: { type: "integer", minimum: 1 },
      note: { anyOf: [{ type: "string" }, { type: "null" }] },
      next: reference,
    },
  },
};
const operation: Operation = {
  method: "PUT",
  path: "/steps/{id}",
  operationId: "put_step",
  summary: "",
  tags: [],
  responses: {},
  parameters: [
    { name: "id", in: "path", required: true, schema: { type: "string" } },
    { name: "country", in: "query", schema: { type: "array", items: { type: "string" } } },
  ],
  requestBody: { content: { "application/json": { schema: reference } } },
};

test("an example follows references, and stops where a schema holds itself", () => {
  expect(example(reference, schemas)).toEqual({ name: "heel 'n toe", beats: 1, note: null, next: null });
  expect(typeName({ anyOf: [{ type: "array", items: reference }, { type: "null" }] })).toBe("list of Step or null");
});

test("typed values stay within their own part of the address", () => {
  expect(address(operation, {}, schemas)).toBe("/steps/ID");
  expect(address(operation, { id: "a/?b", country: "GR, C&Y" }, schemas)).toBe(
    "/steps/a%2F%3Fb?country=GR&country=C%26Y",
  );
});

test("a command quotes its address and its body for the shell", () => {
  expect(curl(operation, "/steps/it's", schemas).split(" \\\n  ")).toEqual([
    "curl -X PUT '/steps/it'\\''s'",
    "-H 'Content-Type: application/json'",
    `-d '{"name":"heel '\\''n toe"}'`,
  ]);
});

import json
import subprocess
from pathlib import Path

import jsonschema_rs
import pytest

from dance_museum.server.exchange.examples import EXAMPLES

FRONTEND = Path(__file__).parents[2] / "frontend"


@pytest.fixture(scope="module")
def document(archive):
    return archive.visitor.get("/openapi.json").json()


@pytest.fixture(scope="module")
def operations(document):
    return [operation for path in document["paths"].values() for operation in path.values()]


def test_the_generated_client_is_not_stale(document):
    command = ["npx", "openapi-typescript", "--default-non-nullable=false"]
    generated = subprocess.check_output(command, cwd=FRONTEND, input=json.dumps(document), text=True)
    is_current = generated.strip() == (FRONTEND / "src/api/schema.d.ts").read_text().strip()
    assert is_current, "run `make client`"


def test_every_route_has_its_own_name_and_a_place_on_the_reference_page(document, operations):
    assert len({operation["operationId"] for operation in operations}) == len(operations)
    assert {operation["tags"][0] for operation in operations} == {tag["name"] for tag in document["tags"]}
    assert document["servers"] == [{"url": "https://dance.example.org"}]


def test_every_reply_is_typed(operations):
    untyped = [
        operation["operationId"]
        for operation in operations
        for reply in operation["responses"].values()
        if reply.get("content", {}).get("application/json") == {"schema": {}}
    ]
    assert untyped == []


def test_every_example_fits_its_field(document):
    schemas = document["components"]["schemas"]
    for name, examples in EXAMPLES.items():
        for field, value in examples.items():
            schema = schemas[name]["properties"][field]
            assert schema["examples"]
            jsonschema_rs.validate({**schema, "components": document["components"]}, value)

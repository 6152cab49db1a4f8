"""schemathesis against every route. DANCE_MUSEUM_FUZZ_EXAMPLES makes the run longer, with a new seed."""

import os
import random
import re

import hypothesis
import schemathesis
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.core.failures import FailureGroup
from schemathesis.python.asgi import get_client
from schemathesis.specs.openapi import checks

from dance_museum.choreography import dance_bvh
from dance_museum.server.accounts import credentials
from dance_museum.server.database import open_session
from dance_museum.server.web import dependencies

LONGER = int(os.environ.get("DANCE_MUSEUM_FUZZ_EXAMPLES", 0))
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]
NAMES_OF_RECORDINGS = {"a", "b", "against", "recording"}


def generated(operation, seed):
    """Requests that fit the document and, in a longer run, as many that do not."""
    cases = []
    for mode in list(GenerationMode) if LONGER else [GenerationMode.POSITIVE]:

        @hypothesis.seed(seed)
        @hypothesis.settings(
            max_examples=LONGER or 3,
            database=None,
            deadline=None,
            phases=[hypothesis.Phase.generate],
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        @hypothesis.given(operation.as_strategy(generation_mode=mode))
        def collect(case):
            cases.append(case)

        try:
            collect()
        except (hypothesis.errors.Unsatisfiable, schemathesis.core.control.SkipTest):
            assert mode is GenerationMode.NEGATIVE
    return cases


def aim_at_real_records(case, ids, museum, chance):
    """A made-up id is refused at the door, so most requests get a real one, and the record's present version."""
    kind = re.search(r"(\w+)/\{id\}", case.path)
    if kind and kind[1] in ids:
        id = case.path_parameters["id"] = chance.choice(ids[kind[1]])
        for values in (case.body, case.query):
            if isinstance(values, dict) and "version" in values and kind[1] != "history":
                values["version"] = museum.curator.get(f"/curation/{kind[1]}/{id}").json().get("version", 1)
    for name in NAMES_OF_RECORDINGS & set(case.query or ()):
        case.query[name] = chance.choice(ids["recordings"])


def test_no_request_meets_a_server_error_or_a_reply_that_breaks_the_document(demo):
    seed = random.randrange(2**32) if LONGER else 0
    with open_session() as session, session.begin():
        account = credentials.create_account(session, "fuzzer", "a password for this test", "administrator")
        signed_in = {"Authorization": f"Bearer {credentials.issue(session, 'token', account)[1]}"}
    chance, faults, answered = random.Random(seed), {}, set()
    unready = [demo.upload(), demo.upload(b"not a capture"), demo.publish(dance_bvh("twist", 0, 0.2))]
    kinds = ("recordings", "dances", "performers", "performances", "rigs", "history")
    demo.curator.post("/curation/rigs", json={"name": "Rig"}).raise_for_status()
    ids = {kind: [item["id"] for item in demo.curator.get(f"/curation/{kind}").json()["items"]] for kind in kinds}
    ids["recordings"] += 2 * unready * bool(LONGER)
    schema = schemathesis.openapi.from_asgi("/api/v1/openapi.json", demo.app)
    operations = [result.ok() for result in schema.get_all_operations()]
    # Reading first and removing last, so that there is something to read and to edit.
    operations.sort(key=lambda one: (one.method != "get", bool(re.search("DELETE|erase|merge", one.label))))

    with get_client(demo.app) as client:
        for operation in operations:
            for number, case in enumerate(generated(operation, seed)):
                if number % 5 != 4:
                    aim_at_real_records(case, ids, demo, chance)
                (case.headers or {}).pop("Authorization", None)
                for headers in ({}, signed_in):
                    dependencies._limiter.cache_clear()
                    try:
                        if case.call_and_validate(session=client, headers=headers, checks=CHECKS).status_code < 300:
                            answered.add(operation.label)
                    except (Exception, FailureGroup) as fault:
                        faults.setdefault(operation.label, f"{fault!r} {fault} {getattr(fault, '__notes__', '')}")

    assert not faults, f"seed {seed}\n" + "\n\n".join(f"{label}: {fault[:1500]}" for label, fault in faults.items())
    assert demo.visitor.get("/curation/overview", headers=signed_in).status_code == 200
    assert len(answered) > len(operations) * 2 / 3, sorted({one.label for one in operations} - answered)

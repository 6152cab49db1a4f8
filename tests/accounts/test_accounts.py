import pytest
from sqlalchemy import delete, select

from dance_museum.server.accounts import credentials
from dance_museum.server.accounts.tables import Account, Credential
from dance_museum.server.database import open_session
from dance_museum.server.settings import settings
from tests.support.servers import run

LOGIN = {"name": "Keeper", "password": "a long password"}


@pytest.fixture
def browser(museum):
    museum.curator.post("/curation/accounts", json=LOGIN).raise_for_status()
    client = museum.client()
    client.post("/session", json=LOGIN | {"name": " KEEPER"}).raise_for_status()
    return client


def test_the_setup_link_works_once(museum):
    with open_session() as session, session.begin():
        session.execute(delete(Account))
        secrets = [credentials.setup_link(session).partition("#setup=")[2] for _ in range(2)]
    client = museum.client()
    assert client.get("/session").json() == {"account": None, "needs_setup": True}
    assert client.post("/setup", json=LOGIN | {"secret": "guess"}).status_code == 403
    assert client.post("/setup", json=LOGIN | {"secret": secrets[0], "password": "short"}).status_code == 422
    assert client.post("/setup", json=LOGIN | {"secret": secrets[0]}).json()["role"] == "administrator"
    assert client.get("/curation/accounts").status_code == 200
    for secret in secrets:
        assert museum.visitor.post("/setup", json=LOGIN | {"secret": secret, "name": "late"}).status_code == 403
    with open_session() as session:
        assert credentials.setup_link(session) is None


def test_tokens_are_kept_hashed_and_can_be_revoked(museum, browser):
    token = browser.post("/curation/tokens", json={"name": "script"}).json()
    script = museum.client(headers={"Authorization": f"Bearer {token['secret']}"})
    assert script.get("/curation/recordings").status_code == 200
    assert script.get("/curation/accounts").status_code == 403
    with open_session() as session:
        assert token["secret"] not in str(session.execute(select(Credential.__table__)).all())
        assert credentials.find_account(session, "keeper").password_hash.startswith("$argon2id$")
    assert museum.curator.delete(f"/curation/tokens/{token['id']}").status_code == 404
    browser.delete(f"/curation/tokens/{token['id']}").raise_for_status()
    assert script.get("/curation/recordings").status_code == 401


def test_signing_out_ends_the_session_on_the_server(museum, browser):
    copy = museum.client(cookies=dict(browser.cookies))
    assert copy.get("/curation/recordings").status_code == 200
    browser.delete("/session")
    assert copy.get("/curation/recordings").status_code == 401


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Sec-Fetch-Site": "same-origin"}, 201),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Origin": "http://127.0.0.1:8000"}, 201),
        ({"Origin": "https://elsewhere.example"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_another_site_cannot_write_with_a_curators_cookie(browser, headers, status):
    assert browser.post("/curation/dances", json={"name": "Waltz"}, headers=headers).status_code == status


def test_guessing_is_throttled(museum, browser):
    replies = [museum.visitor.post("/session", json=LOGIN | {"password": "wrong"}) for _ in range(10)]
    assert [reply.status_code for reply in replies] == [401] * 9 + [429]
    assert int(replies[-1].headers["Retry-After"]) > 0


def test_a_reset_from_the_command_line_ends_the_old_sign_ins(museum, browser):
    done = run("account", "keeper", input="another password\n" * 2, data_dir=settings().data_dir)
    assert done.returncode == 0, done.stderr
    assert browser.get("/curation/recordings").status_code == 401
    assert browser.post("/session", json=LOGIN).status_code == 401
    assert browser.post("/session", json=LOGIN | {"password": "another password"}).status_code == 200


def test_a_change_of_role_leaves_the_password_and_sign_ins(museum, browser):
    done = run("account", "keeper", "--role", "curator", input="", data_dir=settings().data_dir)
    assert done.returncode == 0, done.stderr
    assert browser.get("/session").json()["account"]["role"] == "curator"


def test_an_accent_in_a_password_may_be_typed_either_way(museum):
    account = {"name": "second", "password": "a long r\u00e9verence"}
    museum.curator.post("/curation/accounts", json=account).raise_for_status()
    assert museum.visitor.post("/session", json=account | {"password": "a long re\u0301verence"}).status_code == 200

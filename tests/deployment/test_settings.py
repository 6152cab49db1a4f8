import httpx2
import psycopg
import pytest

from dance_museum.choreography import dance_bvh
from dance_museum.server.jobs import broker
from tests.support.museums import opened
from tests.support.servers import Site, free_port, run


@pytest.mark.parametrize("name", ["100% a%20b?c=d#e", "a;b::c@d+e&f", "[x]*{y} 'Χορός' \"$z\" \\"])
def test_all_stays_inside_a_data_folder_of_any_name(tmp_path, name, caplog):
    folder = tmp_path / name
    with opened(data_dir=folder) as museum:
        gone, kept = museum.publish(), museum.publish()
        museum.curator.delete(f"/curation/recordings/{gone}")
        museum.work("remove_unused_file", "remove_stale_files")
        broker.flush()
    assert "broker" not in caplog.text
    assert list(tmp_path.iterdir()) == [folder]
    assert {"museum.sqlite", "broker.sqlite"} <= {path.name for path in folder.iterdir()}
    assert [path.name for path in (folder / "files/derived").iterdir()] == [kept]


def test_commands_and_workers_use_such_a_folder_too(tmp_path):
    folder = tmp_path / "50%25 off?; #1::"
    (tmp_path / "a.bvh").write_bytes(dance_bvh("waltz", 1, 0.3))
    for command in (["import", tmp_path / "a.bvh", "--wait"], ["export", folder / "bag?"], ["check"]):
        done = run(*command, data_dir=folder)
        assert (done.returncode, "broker" in done.stderr) == (0, False), done.stderr
    assert set(tmp_path.iterdir()) == {tmp_path / "a.bvh", folder}


def test_postgres_is_another_spelling_of_postgresql(postgresql, tmp_path):
    url = postgresql.new_database()
    with opened(data_dir=tmp_path, database_url=url.replace("postgresql:", "postgres:")) as museum:
        id = museum.publish()
    with opened(data_dir=tmp_path, database_url=url) as museum:
        assert museum.visitor.get(f"/recordings/{id}").status_code == 200


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("database_url", "mysql://museum:secret@127.0.0.1/museum"),
        ("database_url", "postgresql://museum:secret@127.0.0.1:port/museum"),
        ("database_url", "museum.sqlite"),
        ("database_url", "sqlite://"),
        ("broker_url", "127.0.0.1:6379"),
        ("broker_url", "redis://:secret@127.0.0.1:port/0"),
        ("broker_url", "redis://127.0.0.1/first"),
        ("storage_url", "s4://bucket"),
        ("storage_url", "s3://"),
    ],
)
def test_a_bad_address_is_refused_in_a_line_that_shows_no_password(tmp_path, setting, value):
    done = run("check", data_dir=tmp_path, **{setting: value})
    assert done.stderr.startswith(f"Error: DANCE_MUSEUM_{setting.upper()}: It should")
    assert (done.returncode, done.stderr.count("\n"), "secret" in done.stderr) == (1, 1, False)


def test_a_database_that_cannot_be_used_gives_no_traceback(postgresql, tmp_path):
    (tmp_path / "letter").write_text("Dear curator, this is no database.")
    later = postgresql.new_database()
    with psycopg.connect(later) as connection:
        connection.execute("CREATE TABLE alembic_version AS SELECT 'future' AS version_num")
    closed = f"postgres://museum@127.0.0.1:{free_port()}/museum"
    for url in (f"sqlite:///{tmp_path}/letter", later, f"{later}?no_such_option=1", closed):
        assert run("migrate", data_dir=tmp_path, database_url=url).stderr.startswith("Error: The database")


@pytest.mark.parametrize("host", ["::", "[::1]", "0.0.0.0"])
def test_the_printed_address_answers(tmp_path, host):
    with Site("--host", host, data_dir=tmp_path, broker_url=f"redis://127.0.0.1:{free_port()}/0") as site:
        assert httpx2.get(f"{site.url}/api/v1/health", trust_env=False).status_code == 200

import shutil
from types import SimpleNamespace

import pytest

from tests.support.museums import opened

AWKWARD = 'Συρτός & <b>"دبكة"</b> </script> {50%_#1 \\ 💃'


@pytest.fixture(scope="session")
def archive_data(tmp_path_factory):
    with opened(data_dir=(folder := tmp_path_factory.mktemp("archive"))) as museum:
        full = museum.publish(
            name="Realname-take1.bvh",
            title=AWKWARD,
            identifier="inv. 7/a",
            description="First line\nER  - \nlast line ]]>",
            dance="Syrtos",
            other_names="el: Συρτός",
            country="Greece",
            region="Crete",
            first_known="19th century",
            performer="Realname Hidden",
            pseudonym="Swift and Low",
            nationality="Privatian",
            licence="CC BY-SA 4.0",
            credit="Recorded by the\ninstitute",
            community_notice="Not for advertising.",
            downloadable="yes",
        )
        ids = SimpleNamespace(
            full=full,
            bare=museum.publish(title="Bare", downloadable="no"),
            study=museum.publish(title="Box", dance="Waltz", country="E.U.", synthetic="yes", downloadable="yes"),
            withdrawn=museum.publish(title="Regretted", dance="Regretted dance"),
            draft=museum.upload(title="Unseen", dance="Unseen dance"),
        )
        museum.edit(ids.withdrawn, status="withdrawn")
        museum.work("read")
    return folder, ids


@pytest.fixture(scope="module")
def archive(archive_data, tmp_path_factory):
    """A museum to read, with one recording of each kind that the formats treat differently."""
    folder, ids = archive_data
    settings = {
        "public_url": "https://dance.example.org",
        "name": "Folk & Street",
        "institution": "Institute <of> Dance",
        "contact": "The archive <archive@example.org>",
    }
    with opened(data_dir=shutil.copytree(folder, tmp_path_factory.mktemp("copy") / "archive"), **settings) as museum:
        museum.ids, museum.awkward = ids, AWKWARD
        museum.curator = museum.signed_in("reader")
        yield museum

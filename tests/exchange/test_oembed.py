import json

import micawber
import pytest
from lxml import etree, html

SITE = "https://dance.example.org"


def embedding(museum, path, **arguments):
    return museum.site.get("/oembed", params={"url": SITE + path, **arguments})


def test_a_consumer_turns_an_address_into_a_player(archive):
    class Provider(micawber.Provider):
        def fetch(self, url):
            return archive.site.get(url).text

    providers = micawber.ProviderRegistry()
    providers.register(rf"{SITE}/recordings/\S+", Provider(f"{SITE}/oembed"))
    address = f'{SITE}/recordings/{archive.ids.full}?start=1.5&end=2&preview=secret&t="x'
    frame = html.fromstring(providers.request(address, maxwidth=400)["html"])
    assert frame.get("src") == f"{SITE}/embed/{archive.ids.full}?start=1.5&end=2"
    assert (frame.tag, frame.get("title"), frame.get("width")) == ("iframe", archive.awkward, "400")


@pytest.mark.parametrize(
    ("bounds", "size"),
    [({}, (800, 600)), ({"maxheight": 100}, (133, 99)), ({"maxwidth": 1}, (1, 1)), ({"maxwidth": 5000}, (800, 600))],
)
def test_the_player_and_its_thumbnail_keep_within_bounds(archive, bounds, size):
    reply = embedding(archive, f"/embed/{archive.ids.bare}", **bounds).json()
    assert (reply["width"], reply["height"]) == size
    assert reply.get("thumbnail_width", 0) == (800 if size == (800, 600) else 0)
    assert None not in reply.values()


def test_xml_says_what_json_does(archive):
    path = f"/recordings/{archive.ids.study}/"
    told = {part.tag: part.text for part in etree.fromstring(embedding(archive, path, format="xml").content)}
    assert told == json.loads(embedding(archive, path).text, parse_int=str)
    assert told["title"] == "Box (synthetic study)"
    assert embedding(archive, path, format="yaml").status_code == 501


def test_only_this_museums_public_recordings_are_embedded(archive):
    ids = archive.ids
    for path in (
        f"/recordings/{ids.draft}",
        f"/recordings/{ids.withdrawn}",
        f".example/recordings/{ids.full}",
        "/tree",
    ):
        assert embedding(archive, path).status_code == 404
    assert archive.curator.get(f"{SITE}/oembed?url={SITE}/recordings/{ids.draft}").status_code == 404

import json
import re
from pathlib import Path
from urllib.robotparser import RobotFileParser

import extruct
import pytest
from lxml import etree, html

from dance_museum.server.exchange import sitemap
from dance_museum.server.web import page_paths
from tests.exchange.validation import find

SITE = "https://dance.example.org"


def test_a_recordings_page_describes_it_without_a_script(archive):
    url = f"{SITE}/recordings/{archive.ids.full}"
    text = archive.site.get(f"{url}?t=2", headers={"Host": "other.example", "X-Forwarded-Host": "other.example"}).text
    assert not re.search("other.example|Realname|Privatian", text)
    page, found = html.fromstring(text), extruct.extract(text, syntaxes=["json-ld", "opengraph"])
    assert page.findtext(".//title") == f"{archive.awkward} · Folk & Street"
    assert page.xpath("//link[@rel='canonical']/@href") == [url]
    assert not page.xpath("//b | //meta[@name='robots']")

    [dataset], preview = found["json-ld"], dict(found["opengraph"][0]["properties"])
    assert (dataset["@type"], dataset["name"], preview["og:title"]) == ("Dataset", archive.awkward, archive.awkward)
    assert dataset["creator"]["name"] == "Swift and Low"
    assert dataset["license"] == "http://creativecommons.org/licenses/by-sa/4.0/"
    assert archive.site.get(preview["og:image"]).headers["Content-Type"] == "image/jpeg"
    for download in dataset["distribution"]:
        assert archive.site.get(download["contentUrl"]).headers["Content-Type"].startswith(download["encodingFormat"])
    alternates = {link.get("type"): archive.site.get(link.get("href")) for link in page.xpath("//*[@rel='alternate']")}
    assert {reply.status_code for reply in alternates.values()} == {200}
    assert alternates["application/json+oembed"].json()["type"] == "rich"


def test_linked_data_marks_a_study_and_offers_no_forbidden_file(archive):
    study, bare = (
        extruct.extract(archive.site.get(f"/recordings/{id}").text, syntaxes=["json-ld"])["json-ld"][0]
        for id in (archive.ids.study, archive.ids.bare)
    )
    assert study["description"].startswith("A synthetic study")
    assert "distribution" not in bare


@pytest.mark.parametrize("path", ["/recordings/{}", "/recordings/{}/neighbours", "/embed/{}"])
def test_a_withdrawn_page_is_a_tombstone_and_a_draft_is_unknown(archive, path):
    gone, draft, unknown = (archive.site.get(path.format(id)) for id in (archive.ids.withdrawn, archive.ids.draft, "x"))
    assert (gone.status_code, draft.status_code, draft.text) == (410, 404, unknown.text)
    assert "This recording was withdrawn on" in gone.text
    assert "Regretted" not in gone.text


def test_a_preview_link_opens_but_tells_crawlers_nothing(archive):
    link = archive.curator.put(f"/curation/recordings/{archive.ids.draft}/preview").json()["preview_url"]
    reply = archive.site.get(link)
    assert (reply.status_code, "Unseen" in reply.text, 'content="noindex"' in reply.text) == (200, False, True)


def test_every_page_of_the_site_is_served_and_others_are_not(archive):
    pages = json.loads(Path(page_paths.__file__).with_suffix(".json").read_text())
    record = archive.visitor.get(f"/recordings/{archive.ids.full}").json()
    ids = {"dances": record["dance"]["id"], "performers": record["performer"]["id"]}
    patterns = [page["path"] for page in pages.values()]
    assert "/api/docs" in patterns
    for pattern in patterns:
        path = re.sub(r":\w+\??|\*\??", ids.get(pattern.split("/")[1], record["id"]), pattern)
        reply = archive.site.get(path)
        framed = "frame-ancestors *" in reply.headers["Content-Security-Policy"]
        assert (path, reply.status_code, framed) == (path, 200, path.startswith("/embed/"))
    unseen_dance = archive.record(archive.ids.draft)["dance_id"]
    unknown = ("/nothing", "/curated", "/motifs/a/b", "/index.html", "/api/v1/nothing")
    for path in (*unknown, f"/dances/{unseen_dance}", "/performers/x"):
        assert archive.site.get(path).status_code == 404
    assert archive.site.post("/tree").status_code == 405
    moved = archive.site.get(f"/recordings/{record['id']}/?t=1", headers={"Host": "x.example"}, follow_redirects=False)
    assert moved.headers["Location"] == f"{SITE}/recordings/{record['id']}?t=1"


def listed(archive, url):
    return find(etree.fromstring(archive.site.get(url).content), "//map:loc/text()")


def test_the_sitemap_lists_what_is_public_and_robots_may_fetch_it(archive, monkeypatch):
    robots = RobotFileParser()
    robots.parse(archive.site.get("/robots.txt").text.splitlines())
    [address] = robots.site_maps()
    pages, ids = listed(archive, address), archive.ids
    assert [url.rpartition("/")[2] for url in pages if "/recordings/" in url] == [ids.full, ids.bare, ids.study]
    for url in pages:
        assert robots.can_fetch("*", url)
        assert html.fromstring(archive.site.get(url).text).xpath("//link[@rel='canonical']/@href") == [url]
    assert not robots.can_fetch("*", f"{SITE}/curate")

    monkeypatch.setattr(sitemap, "MAX_ADDRESSES", 4)
    assert [url for part in listed(archive, address) for url in listed(archive, part)] == pages
    assert archive.site.get("/sitemap.xml?part=99").status_code == 404

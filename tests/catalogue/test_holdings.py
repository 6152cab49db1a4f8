"""Records with no capture, as visitors get them."""

import io
from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image

from dance_museum.figure.placeholders import matted, placeholder
from dance_museum.server.catalogue import stills
from tests.catalogue.holdings import publish_holdings
from tests.support import media
from tests.support.museums import both_databases
from tests.support.routes import Subject, public_reads


def plain(colour, size=(64, 48)):
    return media.saved(Image.new("RGB", size, colour), "PNG")


def pixels(poster):
    picture = Image.open(io.BytesIO(poster))
    assert (picture.format, picture.size) == ("JPEG", (800, 600))
    return np.asarray(picture).astype(int)


@both_databases
def test_they_are_listed_found_and_counted_by_what_they_hold(museum):
    ids, capture = publish_holdings(museum), museum.publish(dance="Sousta")

    def listed(**params):
        found = {each["id"] for each in museum.visitor.get("/recordings", params=params).json()["items"]}
        assert museum.visitor.get("/facets", params=params).json()["total"] == len(found)
        return found

    assert listed() == listed(q="sousta") == listed(grouped=True) == {*vars(ids).values(), capture}
    assert listed(holds="audio") == {ids.film, ids.sound}
    assert listed(holds=["motion", "notation"]) == {capture, ids.notation}
    assert listed(holds="smell") == set()
    counts = museum.visitor.get("/facets", params={"holds": "video"}).json()["holds"]
    assert {each["value"]: each["count"] for each in counts} == {
        "motion": 1,
        "video": 1,
        "audio": 2,
        "image": 1,
        "notation": 1,
    }
    film = museum.visitor.get(f"/recordings/{ids.film}").json()
    assert [film[name] for name in ("has_motion", "motion_url", "too_short", "downloads")] == [False, None, False, []]
    [dance] = museum.visitor.get("/dances").json()["items"]
    assert (dance["exhibits"], dance["poster_url"]) == (5, f"/api/v1/recordings/{capture}/poster")


def test_every_route_answers_or_says_that_there_is_no_motion(museum):
    ids = publish_holdings(museum)
    capture = museum.publish(performance_id=museum.record(ids.film)["performance_id"])
    film, danced = (museum.visitor.get(f"/recordings/{id}").json() for id in (ids.film, capture))
    assert [(each["group"], each["partners"], len(each["related"])) for each in (film, danced)] == [(None, [], 1)] * 2
    subject = Subject(ids.film, film["dance"]["id"], film["performer"]["id"], capture, film["attachments"][0]["id"])
    replies = {address: museum.site.get(address) for _, address in public_reads(museum.site, subject)}
    assert [address for address, reply in replies.items() if reply.status_code >= 500] == []
    for part in ("", "/poster", "/citation", "/citation.ris", f"/attachments/{subject.attachment}"):
        assert replies[f"/api/v1/recordings/{ids.film}{part}"].status_code == 200
    for part in ("motion", "similar", "figure.glb", "original.bvh", "qualities"):
        assert "no motion capture" in museum.visitor.get(f"/recordings/{ids.film}/{part}").json()["detail"]
    assert f"/recordings/{ids.sound}<" in replies["/sitemap.xml"].text
    assert replies[f"/recordings/{ids.film}/neighbours"].status_code == 404


def test_the_poster_follows_the_public_attachments(museum):
    id, tags, urls = publish_holdings(museum).sound, [], []

    def poster():
        urls.append(museum.visitor.get(f"/recordings/{id}").json()["poster_url"])
        reply = museum.site.get(urls[-1])
        tags.append(reply.headers["ETag"])
        assert museum.site.get(urls[-1], headers={"If-None-Match": tags[-1]}).status_code == 304
        return reply.content

    emblem = poster()
    assert emblem == placeholder("audio", "Sound recording")
    museum.attach(id, "form.png", plain("red"), kind="image", public=False)
    museum.attach(id, "score.png", plain("lime"), kind="notation", public=True)
    assert poster() == emblem
    museum.edit(id, downloadable=True)
    assert pixels(poster())[300, 400].argmax() == 1
    shown = museum.attach(id, "line.png", plain("blue"), kind="image", public=True)
    assert pixels(poster())[300, 400].argmax() == 2
    museum.curator.delete(f"/curation/attachments/{shown}").raise_for_status()
    museum.edit(id, downloadable=False)
    assert (poster(), len(set(tags)), len(set(urls))) == (emblem, 3, 4)
    museum.edit(id, status="withdrawn")
    assert museum.site.get(urls[-1], headers={"If-None-Match": tags[-1]}).status_code == 410


def film(frames, aspect=1):
    stream = io.BytesIO()
    with av.open(stream, "w", "mp4") as container:
        track = container.add_stream("libx264", 10, width=64, height=48, pix_fmt="yuv420p")
        track.codec_context.sample_aspect_ratio = Fraction(aspect)
        for frame in (*map(av.VideoFrame.from_image, frames), None):
            container.mux(track.encode(frame))
    return stream


def test_a_films_poster_is_a_frame_that_shows_something_in_its_true_shape():
    black = Image.new("RGB", (64, 48))
    poster = pixels(stills.still(film([black] * 13 + [media.picture()] * 7, aspect=2), "video")).sum(axis=2)
    assert poster[160:440, 400].min() > 200 > poster[:140, 400].max()
    assert stills.still(film([black] * 5), "video") is None


def test_a_decoder_that_crashes_costs_only_the_poster(tmp_path, monkeypatch):
    (program := tmp_path / "decoder.py").write_text("import os\ndef main(*_): os.abort()")
    monkeypatch.setattr(stills, "_PROGRAM", program)
    assert stills.still(io.BytesIO(media.mp4("")), "video") is None


@pytest.mark.parametrize("size", [(1, 1), (1600, 1), (1, 1200), (300, 900)])
@pytest.mark.parametrize("mode", ["L", "RGBA"])
def test_a_picture_of_any_shape_makes_a_poster(size, mode):
    assert pixels(matted(Image.new(mode, size, "white")))[295:305, 395:405].max() > 200

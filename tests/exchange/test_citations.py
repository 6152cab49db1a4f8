import json

import bibtexparser
import rispy

from dance_museum.server.database import now


def cited(museum, id, format):
    return museum.visitor.get(f"/recordings/{id}/citation.{format}").raise_for_status().text


def test_bibtex_is_one_entry_with_latex_signs_escaped(archive):
    library = bibtexparser.parse_string(cited(archive, archive.ids.full, "bib"))
    [entry] = library.entries
    assert library.failed_blocks == []
    assert (entry["author"], entry["version"], entry["year"]) == ("{Swift and Low}", "1", str(now().year))
    assert entry["title"].endswith(r"\textbraceleft{}50\%\_\#1 \textbackslash{} 💃}")
    assert entry["url"] == f"https://dance.example.org/recordings/{archive.ids.full}"


def test_ris_is_one_record_whatever_the_description_holds(archive):
    [entry] = rispy.loads(cited(archive, archive.ids.full, "ris"))
    assert (entry["type_of_reference"], entry["title"]) == ("DATA", archive.awkward)
    assert (entry["authors"], entry["publisher"], entry["edition"]) == (["Swift and Low"], "Institute <of> Dance", "1")


def test_the_holder_stands_in_for_an_unknown_performer(archive):
    [item] = json.loads(cited(archive, archive.ids.bare, "json"))
    assert (item["type"], item["author"], item["version"]) == ("dataset", [{"literal": "Institute <of> Dance"}], "1")
    assert cited(archive, archive.ids.bare, "txt") == (
        f"Institute <of> Dance ({now().year}). Bare (Version 1) [Motion capture]. Institute <of> Dance. {item['URL']}"
    )


def test_every_format_marks_a_study_and_only_the_public_is_cited(archive):
    together = archive.visitor.get(f"/recordings/{archive.ids.study}/citation").json()
    for format, field in {"txt": "txt", "bib": "bib", "ris": "ris", "json": "csl"}.items():
        assert "Box (synthetic study)" in together[field] == cited(archive, archive.ids.study, format)
    hidden = archive.ids.draft, archive.ids.withdrawn
    assert [archive.curator.get(f"/recordings/{id}/citation").status_code for id in hidden] == [404, 410]

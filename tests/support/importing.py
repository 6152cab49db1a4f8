"""Sending sheets and files to a museum in this process."""

import csv
import io
import zipfile

from dance_museum.choreography import dance_bvh

FILES = {f"{name}.bvh": dance_bvh(name, 1, 2) for name in ("waltz", "polka", "salsa")}


def send(museum, sheet=None, files=FILES, name="catalogue.csv", client=None, **options):
    parts = dict(files) | ({name: sheet.encode() if isinstance(sheet, str) else sheet} if sheet else {})
    reply = (client or museum.curator).post(
        "/curation/imports", files=[("files", part) for part in parts.items()], data=options
    )
    return reply.json()


def outcomes(report):
    return [row["outcome"] for row in report["rows"]]


def exported(museum):
    rows = list(csv.DictReader(io.StringIO(museum.curator.get("/curation/catalogue.csv").content.decode("utf-8-sig"))))
    return [{column: cell for column, cell in row.items() if column not in ("id", "exported")} for row in rows]


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return {"upload.zip": stream.getvalue()}


def two_dancers(bvh):
    return group(bvh, 2)


def group(bvh, dancers):
    hierarchy, motion = bvh.decode().split("MOTION\n")
    *header, rows = motion.split("\n", 2)
    skeletons = hierarchy + hierarchy.removeprefix("HIERARCHY") * (dancers - 1)
    return "\n".join(
        [skeletons + "MOTION", *header, *(" ".join([row] * dancers) for row in rows.splitlines())]
    ).encode()

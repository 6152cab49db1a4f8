"""What to say of a file that is no capture the museum reads: what it is, and what to do."""

import re

from dance_museum.motion.formats.recognition import HEAD_BYTES, as_text
from dance_museum.motion.limits import CaptureError

_ATTACH = "Attach it to a record instead."
_BLENDER = "Open it in Blender, and export its animation as FBX or GLB."
_AS_C3D = "Export the trial as C3D from the program that made it, or convert it with Mokka."
_ACCLAIM = "Convert the ASF and the AMC together to BVH, as amc2bvh does, or use the same take's C3D."

#: How a file begins, what it is, and what to do. The first that matches is taken.
_KNOWN = [
    (rb"\s*+\Z|\0++\Z", "empty", "Copy it again from its source."),
    (rb"version https://git-lfs", "a Git LFS pointer to a file", "Fetch the file itself with “git lfs pull”."),
    (rb"/annex/objects/", "a git-annex pointer to a file", "Fetch the file itself with “git annex get”."),
    (rb"\0\x05\x16\x07", "a note that macOS keeps beside a file", "Use the file whose name does not begin with “._”."),
    (rb"\x89PNG|\xff\xd8\xff|GIF8|II\*\0|MM\0\*|RIFF....WEBP|....ftyp(?:hei|mif1|avif)", "a picture", _ATTACH),
    (rb"ID3|OggS|fLaC|RIFF....WAVE|FORM....AIF|....ftypM4A|\xff[\xfb\xf3\xf2]", "a sound recording", _ATTACH),
    (
        rb"....(?:ftyp|moov|mdat|wide)|\x1aE\xdf\xa3|RIFF....AVI |\0\0\x01[\xba\xb3]|0&\xb2u|FLV\x01|\x06\x0e\+4",
        "a film",
        "Add it as a film, to have its movement estimated, or attach it to a record.",
    ),
    (rb"%PDF", "a PDF document", _ATTACH),
    (
        rb"PK\x03\x04.{26}(?:\[Content_Types\]|mimetype|_rels/|docProps/|xl/)",
        "a workbook or a document",
        "Import a workbook as a catalogue, and attach a document to a record.",
    ),
    (
        rb"\x80[\x02-\x05]|\(dp\d|PK\x03\x04.{26}[^\0/]{0,80}/data\.pkl",
        "a Python pickle, which the museum never opens because it can run programs",
        "If it holds SMPL motion, save its poses, trans and mocap_framerate with numpy.savez.",
    ),
    (rb"\x93NUMPY", "a single NumPy array", "Save SMPL motion as poses, trans and mocap_framerate with numpy.savez."),
    (rb"PK\x03\x04.{26}[^\0]{0,200}\.usd|PXR-USDC|#usda", "a USD scene", _BLENDER),
    (rb"PK\x03\x04|PK\x05\x06", "a ZIP archive", "Import it as a whole, or unpack it and use the captures inside."),
    (
        rb"\xd0\xcf\x11\xe0",
        "a 3ds Max scene, or an old workbook or document",
        "Export a scene as FBX, import a workbook as a catalogue, and attach a document to a record.",
    ),
    (rb"BLENDER", "a Blender project", _BLENDER),
    (
        rb"\x1f\x8b|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!|BZh|\xfd7zXZ|.{257}ustar",
        "a compressed file or an archive",
        "Unpack it and use the captures inside. From a Blender project, export FBX or GLB.",
    ),
    (rb"//Maya ASCII|FOR[48].{4,12}Maya", "a Maya scene", "Bake its animation in Maya, and export it as FBX."),
    (rb".{0,1000}?<COLLADA", "a Collada scene", _BLENDER),
    (rb".{0,1000}?<mvnx", "an Xsens MVNX recording", "Export it from MVN as BVH, FBX or C3D."),
    (rb"\s*+(?i:<!doctype html|<html)", "a web page", "If it came from a link to a capture, download the file itself."),
    (rb"Vocaloid Motion Data", "a MikuMikuDance motion", "Put it on its model, and export that as FBX or GLB."),
    (rb"PathFileType", "a TRC table of markers", _AS_C3D),
    (rb"NO_OF_FRAMES", "a Qualisys table of markers", _AS_C3D),
    (rb"Format Version,1\.\d+,Take Name", "a Motive table", "Export the take from Motive as FBX, BVH or C3D."),
    (rb"(?:#[^\n]*+\s*+)*+\[Header\]\s.{0,500}?FileType\s++htr", "an HTR recording", "Export it as BVH, FBX or C3D."),
    (rb"(?:#[^\n]*+\s*+)*+:(?:version|name|units)\s", "an ASF skeleton, without its motion", _ACCLAIM),
    (rb"(?:#[^\n]*+\s*+)*+:(?:FULLY-SPECIFIED|DEGREES)", "an AMC motion, without its skeleton", _ACCLAIM),
    (
        rb"ply\s++format|solid .{0,300}?facet|(?:#[^\n]*+\s*+)*+(?:mtllib |(?:[og] [^\n]*+\s++)?v +-?\d)",
        "a 3D model with no animation",
        "Export the animated skeleton as FBX or GLB.",
    ),
]


def refusal(data: bytes) -> CaptureError:
    head = as_text(data[:HEAD_BYTES])
    for opening, what, advice in _KNOWN:
        if re.match(opening, head, re.DOTALL):
            return CaptureError(f"This is not a BVH file or another capture: it is {what}. {advice}")
    return CaptureError(
        "This is not a BVH file or another capture that the museum reads. "
        "Export the recording as BVH, FBX, GLB or C3D, or as an SMPL npz."
    )

"""What curators may write in each record. These models check the API's input and a spreadsheet's alike."""

import re
import unicodedata
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from dance_museum.motion import JOINTS
from dance_museum.server.catalogue.countries import place_name
from dance_museum.server.catalogue.dates import year_bounds

# What PostgreSQL, XML or a spreadsheet cannot hold.
_UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _paragraphs(text: str) -> str:
    return unicodedata.normalize("NFC", _UNSTORABLE.sub("", "\n".join(text.splitlines()))).strip()


def one_line(text: str) -> str:
    return " ".join(_paragraphs(text).split())


def _dated(wording: str) -> str:
    year_bounds(wording)
    return wording


def _standard_joints(mapping: dict[str, str]) -> dict[str, str]:
    if unknown := sorted(mapping.keys() - set(JOINTS)):
        raise ValueError(f"“{unknown[0]}” is not a joint of the standard body, which has {', '.join(JOINTS)}")
    return mapping


def _choice(**other_words: str) -> BeforeValidator:
    """Accept a choice in any letter case, or by another word."""

    def normal(value: Any) -> Any:
        return other_words.get(value.strip().lower(), value.strip().lower()) if isinstance(value, str) else value

    return BeforeValidator(normal)


Line = Annotated[str, Field(max_length=500), AfterValidator(one_line)]
Prose = Annotated[str, Field(max_length=30_000), AfterValidator(_paragraphs)]
Lines = Annotated[list[Line], Field(max_length=100)]
Date = Annotated[
    Line, AfterValidator(_dated), Field(description="As people write it", examples=["1880's", "5th century BC"])
]
Reference = Annotated[str, Field(pattern=r"^[a-z0-9]{1,20}$")]
FrameRate = Annotated[float, Field(ge=1, le=2000)]
Seconds = Annotated[float, Field(ge=0, le=86_400)]
JointMapping = Annotated[
    dict[Line, Annotated[str, Field(max_length=500, pattern=r"^[^\x00]+$")]],
    AfterValidator(_standard_joints),
    Field(description="From the standard body's joints to the file's", examples=[{"left_wrist": "LeftHand"}]),
]
Formation = Annotated[
    Literal["solo", "couple", "group"],
    _choice(pair="couple", duet="couple", duo="couple", line="group", circle="group"),
]
Gender = Annotated[
    Literal["female", "male", "mixed", "other"],
    _choice(f="female", woman="female", women="female", m="male", man="male", men="male", mix="mixed", both="mixed"),
]
Status = Annotated[Literal["draft", "published", "withdrawn"], _choice()]
UpAxis = Annotated[
    Literal["+X", "-X", "+Y", "-Y", "+Z", "-Z"],
    _choice(**{f"{sign}{axis}": f"{sign or '+'}{axis.upper()}" for sign in ("", "+", "-") for axis in "xyz"}),
]
AttachmentKind = Literal["audio", "video", "image", "notation", "facial_capture", "other"]


class Fields(BaseModel):
    model_config = ConfigDict(
        extra="forbid", from_attributes=True, allow_inf_nan=False, json_schema_serialization_defaults_required=True
    )


class OtherName(Fields):
    name: Line
    language: Annotated[str, Field(pattern=r"^([a-z]{2,3}(-[A-Za-z0-9]{2,8}){0,3})?$", examples=["el"])] = ""


class DanceFields(Fields):
    name: Line = ""
    other_names: Annotated[list[OtherName], Field(max_length=100)] = []
    description: Prose = ""
    story: Prose = ""
    history: Prose = ""
    costume: Prose = ""
    music: Prose = ""
    country: Annotated[Line, AfterValidator(place_name), Field(description="A country, or any other place")] = ""
    region: Line = ""
    community: Line = ""
    first_known: Date = ""
    formation: Formation | None = None
    gender: Gender | None = None


class PerformerDetails(Fields):
    """Personal details, which are public only where `details_public` says so."""

    gender: Gender | None = None
    height_cm: Annotated[float, Field(ge=40, le=280)] | None = None
    weight_kg: Annotated[float, Field(ge=5, le=400)] | None = None
    nationality: Line = ""
    residences: Lines = []
    teachers: Lines = []
    experience: Annotated[
        dict[Line, Annotated[float, Field(ge=0, le=120)]], Field(max_length=100, description="Years, by genre")
    ] = {}
    background: Prose = ""


class PerformerFields(PerformerDetails):
    name: Line = ""
    pseudonym: Annotated[Line, Field(description="If set, the public sees this and never the name")] = ""
    consent: Annotated[Prose, Field(description="What the performer agreed to. Never public")] = ""
    details_public: bool = False


class Occasion(Fields):
    formation: Formation | None = None
    date: Date = ""
    place: Line = ""
    costume: Prose = ""
    objects: Prose = ""
    setting: Prose = ""
    lighting: Prose = ""
    music: Line = ""
    composer: Line = ""
    singer: Line = ""
    lyrics: Prose = ""


class PerformanceFields(Occasion):
    name: Annotated[Line, Field(description="The curator's own key, which joins the dancers. Never public")] = ""


class Equipment(Fields):
    name: Line = ""
    system: Line = ""
    sensors: Prose = ""
    calibration: Prose = ""
    software: Line = ""
    frame_rate: FrameRate | None = None


class RigFields(Equipment):
    joints: JointMapping = {}


class CorrectionFields(Fields):
    """How to read the file where the museum's own reading is wrong. A change sets off a new analysis."""

    joints: JointMapping = {}
    up_axis: UpAxis | None = None
    mirror: bool = False
    turn_round: Annotated[bool, Field(description="The dancer is shown back to front")] = False
    frame_rate: FrameRate | None = None
    trim_start: Seconds | None = None
    trim_end: Seconds | None = None


class RecordingFields(CorrectionFields):
    identifier: Annotated[Line, AfterValidator(lambda text: text or None)] | None = None
    title: Annotated[Line, Field(description="If empty, visitors see the name of the dance")] = ""
    description: Prose = ""
    dance_id: Reference | None = None
    performer_id: Reference | None = None
    performance_id: Reference | None = None
    rig_id: Reference | None = None
    performer_age: Annotated[int, Field(ge=0, le=130)] | None = None
    licence: Annotated[Line, Field(description="A licence or rights statement", examples=["CC BY 4.0"])] = ""
    credit: Prose = ""
    community_notice: Prose = ""
    downloadable: Annotated[bool, Field(description="Whether the public may download the motion")] = False
    film_public: Annotated[bool, Field(description="Whether visitors see the film that is its source")] = False
    synthetic: bool = False
    status: Status = "draft"
    starts_at: Annotated[
        float, Field(ge=-86_400, le=86_400, description="The second of the performance at which the file begins")
    ] = 0.0


class AttachmentFields(Fields):
    kind: AttachmentKind = "other"
    title: Line = ""
    offset: Annotated[
        float, Field(ge=-86_400, le=86_400, description="The second of this file at which the untrimmed capture begins")
    ] = 0.0
    public: Annotated[bool, Field(description="Whether visitors get it, once its recording is published")] = False

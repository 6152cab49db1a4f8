"""The evolution film as visitors get it, with its captions."""

from pydantic import Field

from dance_museum.organize.motion_graph import Join
from dance_museum.server.catalogue.provenance import mark_of
from dance_museum.server.catalogue.views import API, RecordingSummary, View
from dance_museum.server.galleries.films.casting import Cast, Order
from dance_museum.server.galleries.lineage import CAVEAT
from dance_museum.server.galleries.tables import StoredFilm


class FilmScene(View):
    start: float = Field(description="Seconds into the film. A scene changes in the middle of a join")
    end: float
    offset: float = Field(description="Seconds into the recording at which the scene starts")
    caption: str = Field(description="Dance, place and period")
    recording: RecordingSummary


class FilmJoin(View):
    time: float
    context_cost: float = Field(description="Mean cosine distance between the 12 motion and style words around it")
    foot_slide: float = Field(description="Mean speed of the feet on the floor during the join, m/s")
    source_foot_slide: float = Field(description="The same in the two recordings, averaged")
    peak_acceleration: float = Field(description="Of any point of the body during the join, m/s²")
    source_peak_acceleration: float = Field(description="The same in the two recordings, the greater")


class FilmView(View):
    order: Order
    duration: float
    motion_url: str
    scenes: list[FilmScene]
    joins: list[FilmJoin]
    note: str = Field(description="For the visitor: how to read the film, or why it has a single scene")


def film_view(cast: Cast, film: StoredFilm) -> FilmView:
    shown = [cast.takes[scene["take"]] for scene in film.scenes]
    return FilmView(
        order=cast.order,
        duration=film.scenes[-1]["end"],
        motion_url=f"{API}/dances/{cast.dance_id}/film/motion?order={cast.order}&cut={film.cut}",
        scenes=[
            FilmScene(**scene, caption=_caption(recording), recording=recording)
            for scene, recording in zip(film.scenes, shown, strict=True)
        ],
        joins=[FilmJoin(**join) for join in film.joins],
        note=_note(cast, bool(film.joins)),
    )


def join_view(join: Join, time: float) -> FilmJoin:
    return FilmJoin(
        time=time,
        context_cost=join.transition.cost,
        foot_slide=join.blended.slide,
        source_foot_slide=(join.before.slide + join.after.slide) / 2,
        peak_acceleration=join.blended.pop,
        source_peak_acceleration=max(join.before.pop, join.after.pop),
    )


def _caption(recording: RecordingSummary) -> str:
    dance = recording.dance
    assert dance
    place = ", ".join(filter(None, (dance.region, dance.country)))
    return " · ".join(
        filter(None, (dance.name, place, dance.first_known, mark.label.lower() if (mark := mark_of(recording)) else ""))
    )


def _note(cast: Cast, has_joins: bool) -> str:
    by_date = cast.order == "chronological"
    if has_joins:
        spread = (
            "The film moves ever farther from its first country by resemblance. It is not proof of how dances spread."
        )
        return CAVEAT if by_date else spread
    lacking, following = ("date", "later dance") if by_date else ("country", "dance from elsewhere")
    if not cast.placed:
        return f"This dance has no known {lacking}, so no other can be put after it."
    if len(cast.takes) == cast.openings:
        return f"The collection has no {following} to continue with."
    return f"No {following} moves enough like this one for the figure to pass smoothly into it."

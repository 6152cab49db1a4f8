"""From a film to the dancers in it. Importing this loads neither the decoder nor the pose model."""

from dance_museum.video.depth import Depth, learn_depth
from dance_museum.video.estimating import ESTIMATOR_VERSION, estimate, load_estimate, read_video, save_estimate
from dance_museum.video.landmarks import BONES, LANDMARKS
from dance_museum.video.limits import LIMITS, VISITOR_LIMITS, FilmError, Limits, NoDancer, is_film, media_type
from dance_museum.video.models import ModelsMissing, find_models
from dance_museum.video.viewing import Person, Shot, Viewing
from dance_museum.video.watching import WATCHER_VERSION, watch

__all__ = [
    "BONES",
    "ESTIMATOR_VERSION",
    "LANDMARKS",
    "LIMITS",
    "VISITOR_LIMITS",
    "WATCHER_VERSION",
    "Depth",
    "FilmError",
    "Limits",
    "ModelsMissing",
    "NoDancer",
    "Person",
    "Shot",
    "Viewing",
    "estimate",
    "find_models",
    "is_film",
    "learn_depth",
    "load_estimate",
    "media_type",
    "read_video",
    "save_estimate",
    "watch",
]

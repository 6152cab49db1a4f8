"""MediaPipe's person detector and landmark models, run on crops of a picture.

The steps round the networks follow MediaPipe's `pose_detection` and `pose_landmark` graphs.
"""

import math
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from ai_edge_litert.interpreter import Interpreter
from PIL import Image

from dance_museum.video import models
from dance_museum.video.landmarks import LANDMARKS, TWINS

_MARKS = len(LANDMARKS)
#: A crop's side, in distances from the hips to the point above the head.
_MARGIN = 2.5
_ANCHORS = np.concatenate(
    [
        np.repeat((np.indices((cells, cells))[::-1].reshape(2, -1).T + 0.5) / cells, each, axis=0)
        for cells, each in ((28, 2), (14, 2), (7, 6))
    ]
)


@dataclass(frozen=True)
class Crop:
    """A square of the picture, in pixels, turned clockwise by `angle` radians."""

    x: float
    y: float
    side: float
    angle: float = 0.0
    mirrored: bool = False

    @classmethod
    def round_person(cls, hips: np.ndarray, top: np.ndarray) -> "Crop":
        across, down = (top - hips).tolist()
        return cls(
            float(hips[0]), float(hips[1]), max(_MARGIN * math.hypot(across, down), 8), math.atan2(across, -down)
        )

    @property
    def axes(self) -> np.ndarray:
        """The crop's rightward and downward directions in the picture, one to a row."""
        cos, sin, sign = math.cos(self.angle), math.sin(self.angle), -1 if self.mirrored else 1
        return np.array([[sign * cos, sign * sin], [-sin, cos]])

    def to_picture(self, points: np.ndarray) -> np.ndarray:
        """From points (..., 2) that run from 0 to 1 across the crop."""
        return (points - 0.5) * self.side @ self.axes + (self.x, self.y)

    def cut(self, picture: Image.Image, pixels: int) -> np.ndarray:
        """(pixels, pixels, 3) from 0 to 1, and black outside the picture."""
        # Sampling alone would skip pixels of a large crop.
        factor = max(1, min(int(self.side / pixels + 0.4), *picture.size))
        (a, d), (b, e) = self.axes * self.side / pixels / factor
        c, f = self.to_picture(np.zeros(2)) / factor
        small = picture.reduce(factor) if factor > 1 else picture
        cut = small.transform((pixels, pixels), Image.Transform.AFFINE, (a, b, c, d, e, f), Image.Resampling.BILINEAR)
        return np.asarray(cut, np.float32) / 255


@dataclass(frozen=True, eq=False)
class Sighting:
    """One person in one frame."""

    #: (33, 2) in pixels.
    points: np.ndarray
    #: (33, 3) in metres from the hips: rightward, downward and away, as the picture is seen.
    world: np.ndarray
    #: (33,) from 0 to 1.
    visibility: np.ndarray
    #: The model's belief that the crop holds a person.
    presence: float
    crop: Crop
    #: Where the person fills the crop, (64, 64).
    outline: np.ndarray
    next_crop: Crop


class _Network:
    def __init__(self, path: Path) -> None:
        try:
            self._interpreter = Interpreter(model_path=str(path), num_threads=1)
        except ValueError as error:
            raise models.ModelsMissing(f"The pose model's file {path} is damaged. Install it again.") from error
        self._interpreter.allocate_tensors()
        self._input = self._interpreter.get_input_details()[0]["index"]
        outputs = sorted(self._interpreter.get_output_details(), key=lambda output: output["name"])
        self._outputs = [output["index"] for output in outputs]

    def __call__(self, pixels: np.ndarray) -> list[np.ndarray]:
        self._interpreter.set_tensor(self._input, pixels[None])
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(index)[0] for index in self._outputs]


class PoseModel:
    def __init__(self, folder: Path) -> None:
        self._detector, self._quick, self._careful = (
            _Network(folder / name) for name in (models.DETECTOR, models.QUICK, models.CAREFUL)
        )

    def detect(self, picture: Image.Image, region: Crop) -> list[Crop]:
        """A crop for each person whose head is seen in the region, the surest first."""
        boxes, scores = self._detector(2 * region.cut(picture, 224) - 1)
        scores = _sigmoid(scores[:, 0])
        places = boxes.reshape(len(boxes), -1, 2) / 224 + _ANCHORS[:, None]
        left = np.argsort(-scores)[: np.count_nonzero(scores > 0.4)]
        crops = []
        while len(left):
            same = np.abs(places[left, 0] - places[left[0], 0]).max(axis=1) <= 0.6 * abs(boxes[left[0], 2]) / 224
            hips, top = np.average(places[left[same], 2:4], axis=0, weights=scores[left[same]])
            crops.append(Crop.round_person(region.to_picture(hips), region.to_picture(top)))
            left = left[~same]
        return crops

    def look(self, picture: Image.Image, crop: Crop) -> Sighting:
        return _sighting(self._quick, picture, crop)

    def look_again(self, picture: Image.Image, crop: Crop) -> Sighting:
        """The larger model's view of the mirror image, whose errors are the least like those of `look`."""
        return _sighting(self._careful, picture, replace(crop, mirrored=True))


def _sighting(network: _Network, picture: Image.Image, crop: Crop) -> Sighting:
    marks, presence, outline, heat, world = network(crop.cut(picture, 256))
    marks, world = marks.reshape(-1, 5), world.reshape(-1, 3)
    points = crop.to_picture(_refined(marks[:, :2] / 256, heat))
    order = TWINS if crop.mirrored else np.arange(_MARKS)
    return Sighting(
        points[order].astype(np.float32),
        np.column_stack([world[:, :2] @ crop.axes, world[:, 2]])[order].astype(np.float32),
        _sigmoid(marks[order, 3]),
        float(presence[0]),
        crop,
        outline[2::4, 2::4, 0] > 0,
        Crop.round_person(points[_MARKS], points[_MARKS + 1]),
    )


def _refined(points: np.ndarray, heat: np.ndarray) -> np.ndarray:
    """Each point moved to the centre of its heat map's seven by seven cells round it, where they are warm."""
    cells = len(heat)
    around = np.floor(points * cells).astype(int)[:, :, None] + np.arange(-3, 4)
    columns, rows = around[:, 0, None, :], around[:, 1, :, None]
    inside = (columns >= 0) & (columns < cells) & (rows >= 0) & (rows < cells)
    each = np.arange(len(points))[:, None, None]
    warmth = inside * _sigmoid(heat[rows.clip(0, cells - 1), columns.clip(0, cells - 1), each])
    centres = np.column_stack([(warmth * axis).sum(axis=(1, 2)) for axis in (columns, rows)])
    centres /= cells * (warmth.sum(axis=(1, 2))[:, None] + 1e-9)
    return np.where(warmth.max(axis=(1, 2))[:, None] >= 0.5, centres, points)


def _sigmoid(values: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-values.clip(-50, 50)))

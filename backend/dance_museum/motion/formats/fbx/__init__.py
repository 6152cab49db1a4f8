"""FBX, binary or ASCII, read by ufbx in a process of its own."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np

from dance_museum.motion import isolation, quaternions
from dance_museum.motion.capture import Take
from dance_museum.motion.formats.recognition import as_text
from dance_museum.motion.formats.scene import Clip, Curve, SceneNode, scene_takes
from dance_museum.motion.limits import MAX_SECONDS, Allowance, CaptureError, check_scene

_PROGRAM = Path(__file__).with_name("program.py")
#: ufbx may use this much memory, and this much more for each byte of the file, up to the most.
MEMORY, MEMORY_PER_BYTE, MAX_MEMORY = 300_000_000, 60, 4_000_000_000
#: And this many seconds to load the file or to bake a take, and this many more for each byte.
SECONDS, SECONDS_PER_BYTE = 20, 1e-6

_ADVICE = "Copy it again from its source, or open it in Blender and export it again."


def read_takes(data: bytes) -> list[Take]:
    memory, seconds = min(MEMORY + MEMORY_PER_BYTE * len(data), MAX_MEMORY), SECONDS + SECONDS_PER_BYTE * len(data)
    try:
        scene, clips = _read(as_text(data), seconds, memory)
    except (isolation.OutOfMemory, isolation.OutOfTime) as error:
        limit = (
            f"{seconds:.0f} seconds" if isinstance(error, isolation.OutOfTime) else f"{memory / 1e6:,.0f} MB of memory"
        )
        raise CaptureError(
            f"The FBX file cannot be unpacked within the limit of {limit} for a file of its size. "
            "Unless it is damaged, export fewer or shorter takes in each file."
        ) from error
    except isolation.Killed as error:
        raise CaptureError(
            "The reading of the FBX file was stopped from outside, perhaps because the machine ran out of memory. "
            "Try again."
        ) from error
    except isolation.Crashed as error:
        raise CaptureError(f"The FBX file is damaged. {_ADVICE}") from error
    except CaptureError:
        raise
    except ValueError as error:
        raise CaptureError(
            f"The FBX file is {'cut short' if 'Truncated' in str(error) else 'damaged or cut short'}. {_ADVICE}"
        ) from None
    keyed = [clip for clip in clips if clip.curves]
    # Several takes may each play a part of one timeline. A single take's span is often just the editor's view, and
    # counts only where the keys are too far apart to read, as are a pose at 0 and a dance at the time of day.
    if len(keyed) == 1 and all(np.ptp(curve.times) <= MAX_SECONDS for curve in keyed[0].curves.values()):
        clips = [replace(keyed[0], span=None)]
    return scene_takes(scene, clips)


def _read(data: bytes, seconds: float, memory: int) -> tuple[list[SceneNode], list[Clip]]:
    with (
        closing(isolation.stream(_PROGRAM, data, seconds=seconds, memory=memory)) as answers,
        np.errstate(all="ignore"),
    ):
        check_scene(*next(answers))
        scene = _scene(next(answers))
        clips, allowance = [], Allowance()
        for name, frame_rate, span, keys in answers:
            allowance.spend(sum(len(times) + len(values) for times, values in keys.values()))
            curves = {
                target: Curve(np.asarray(times), np.asarray(values).reshape(len(times), -1))
                for target, (times, values) in keys.items()
            }
            clips.append(Clip(name, curves, frame_rate, span))
    return scene, clips


def _scene(nodes: list[tuple]) -> list[SceneNode]:
    # Pre- and post-rotations turn about X, then Y, then Z, whatever the node's own order.
    before, after = quaternions.from_euler((2, 1, 0), np.array([node[-1] for node in nodes])[..., ::-1]).swapaxes(0, 1)
    neutrals = quaternions.multiply(before, quaternions.inverse(after)).astype(np.float32)
    return [
        SceneNode(
            name, parent, kind, [np.array(part, np.float32) for part in rest], bound and np.transpose(bound), neutral
        )
        for (name, parent, kind, rest, bound, _), neutral in zip(nodes, neutrals, strict=True)
    ]

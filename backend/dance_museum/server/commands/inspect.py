"""`dance-museum inspect`: how a capture or a film is read."""

import json
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import Any

import click

from dance_museum import video
from dance_museum.motion import MAX_BYTES, CaptureError, Reading, read_dancers
from dance_museum.motion.limits import check_size


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON: one dancer, with 'partners' and 'other_takes'.")
@click.argument("file", type=click.Path(path_type=Path))
def inspect(file: Path, as_json: bool) -> None:
    """Show how a capture is read, and what looks wrong in it."""
    try:
        with file.open("rb") as stream:
            head = stream.read(64)
            estimated = video.is_film(head)
            if not estimated:
                check_size(file.stat().st_size)
            readings = video.read_video(file) if estimated else read_dancers(head + stream.read(MAX_BYTES))
    except (CaptureError, video.ModelsMissing) as error:
        raise click.ClickException(str(error)) from error
    except OSError as error:
        raise click.ClickException(f"Cannot read {file}: {error.strerror}.") from error
    if as_json:
        takes = (list(map(_summary, dancers)) for _, dancers in groupby(readings, lambda reading: reading.take))
        first, *others = (dancer | {"partners": partners} for dancer, *partners in takes)
        click.echo(json.dumps(first | {"estimated": estimated, "other_takes": others}, indent=2))
        return
    if estimated:
        click.echo("The motion is estimated from video")
    for reading in readings:
        if reading.takes > 1 and reading.dancer == 1:
            click.echo(f"Take {reading.take} of {reading.takes}: {_printable(reading.take_name)}".removesuffix(": "))
        if reading.dancers > 1:
            click.echo(f"Dancer {reading.dancer} of {reading.dancers}")
        _describe(reading)


def _printable(name: str) -> str:
    return name if name.isprintable() else ascii(name)


def _summary(reading: Reading) -> dict[str, Any]:
    return {
        "take": reading.take,
        "take_name": reading.take_name,
        "hands": reading.body.hands is not None,
        "fingers": reading.fingers,
        "frames": reading.frames,
        "frame_rate": reading.frame_rate,
        "duration": reading.body.duration,
        "up_axis": reading.up_axis,
        "calibration_frames": reading.calibration_frames,
        "joints": reading.joints,
        "joint_names": reading.joint_names,
        "warnings": [finding.message for finding in reading.findings],
        "findings": [asdict(finding) for finding in reading.findings],
    }


def _describe(reading: Reading) -> None:
    click.echo(f"{reading.frames:,} frames at {reading.frame_rate:.5g} fps ({reading.body.duration:.1f} s)")
    click.echo(f"Up is {reading.up_axis}; one metre of the standard body is {reading.body.placement.scale:.4g} units")
    if reading.calibration_frames:
        click.echo("The first frame is a calibration pose, and is dropped")
    for joint, name in reading.joints.items():
        click.echo(f"  {joint:<15} {_printable(name)}")
    click.echo(reading.fingers)
    for finding in reading.findings:
        click.secho(f"Warning: {_printable(finding.message)}", fg="yellow")
    if not reading.findings:
        click.echo("Nothing looks wrong")

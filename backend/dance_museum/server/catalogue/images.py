"""Drawing an image again from its pixels alone, upright and in sRGB."""

import errno
import io
import struct
from contextlib import suppress
from typing import IO, Any

import numpy as np
from PIL import Image, ImageCms, ImageOps, ImageSequence, JpegImagePlugin, PngImagePlugin

from dance_museum.server.errors import Refusal, TooLarge

FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "AVIF", "TIFF", "BMP")
#: In all the frames of an animation together.
MAX_PIXELS = 80_000_000
_TOO_LARGE = f"The image has more than {MAX_PIXELS // 10**6} million pixels in all. Attach a smaller one."
#: What Pillow's readers raise besides OSError.
_DAMAGE = (ValueError, SyntaxError, EOFError, RuntimeError, TypeError, LookupError, ArithmeticError, struct.error)


def write_clean_image(original: IO[bytes], target: IO[bytes]) -> str:
    try:
        with Image.open(original, formats=FORMATS) as image:
            # The further pictures of a JPEG or TIFF are previews, depth maps or pages.
            frames = 1 if image.format in ("MPO", "TIFF") else getattr(image, "n_frames", 1)
            if image.width * image.height * frames > MAX_PIXELS:
                raise TooLarge(_TOO_LARGE)
            return _write_animation(image, target) if frames > 1 else _write_still(image, target)
    except Image.DecompressionBombError:
        raise TooLarge(_TOO_LARGE) from None
    except (OSError, *_DAMAGE) as error:
        # A failing disk or store is not the file's fault.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        raise Refusal("The file is damaged, or is not a JPEG, PNG, GIF, WebP, AVIF, TIFF or BMP image.") from None


def _write_still(image: Image.Image, target: IO[bytes]) -> str:
    options: dict[str, Any]
    if isinstance(image, JpegImagePlugin.JpegImageFile):
        # The original's own tables lose the least, and keep its size.
        kept = {"qtables": image.quantization, "subsampling": JpegImagePlugin.get_sampling(image)}
        format, options = "JPEG", kept if image.mode != "CMYK" else {"quality": 95}
    elif image.format in ("WEBP", "AVIF"):
        format, options = "WEBP", {"lossless": True, "method": 1}
    else:
        format, options = "PNG", {"pnginfo": _colour_chunks(image)}
    ImageOps.exif_transpose(image, in_place=True)
    _pixels(image).save(target, format, **options)
    return f"image/{format.lower()}"


def _write_animation(image: Image.Image, target: IO[bytes]) -> str:
    frames: list[Image.Image] = []
    durations, plays = [], image.info.get("loop", 1)
    # A GIF counts its repeats, and the others their plays.
    if image.format == "GIF" and image.info.get("loop"):
        plays += 1
    # An animated PNG may begin with a still that only programs which cannot animate show.
    first = int(image.info.get("default_image", False))
    for frame in ImageSequence.Iterator(image):
        # A later frame of a GIF may enlarge the canvas.
        if frame.width * frame.height * (len(frames) + 1) > MAX_PIXELS:
            raise TooLarge(_TOO_LARGE)
        frames.append(_pixels(ImageOps.exif_transpose(frame)))
        durations.append(round(frame.info.get("duration", 0)))
    options = {"duration": durations[first:], "loop": min(plays, 0xFFFF), "lossless": True, "method": 1}
    frames[first].save(target, "WEBP", save_all=True, append_images=frames[first + 1 :], **options)
    return "image/webp"


def _pixels(image: Image.Image) -> Image.Image:
    """A new image with no `info`. A colour profile is applied and left out, as it can name a person or a device."""
    profile = image.info.get("icc_profile")
    if image.mode.startswith(("I", "F")):
        values = np.asarray(image, np.float32)
        white = 65535 if image.mode.startswith("I;16") else max(values.max(), 1)
        image = Image.fromarray((values * (255 / white)).round().clip(0, 255).astype(np.uint8))
    alpha = image.convert("RGBA").getchannel("A") if image.has_transparency_data else None
    colours = image.convert({"1": "L", "L": "L", "LA": "L", "CMYK": "CMYK"}.get(image.mode, "RGB"))
    # Browsers ignore a profile that is damaged, or made for other channels.
    with suppress(ImageCms.PyCMSError):
        if profile:
            srgb = ImageCms.createProfile("sRGB")
            colours = ImageCms.profileToProfile(colours, io.BytesIO(profile), srgb, outputMode="RGB") or colours
    if colours.mode == "CMYK":
        colours = colours.convert("RGB")
    if alpha:
        colours.putalpha(alpha)
    colours.info = {}
    return colours


def _colour_chunks(image: Image.Image) -> PngImagePlugin.PngInfo:
    """A PNG without a profile may give its gamma and primaries, which are only numbers."""
    chunks = PngImagePlugin.PngInfo()
    for chunk, name in ((b"gAMA", "gamma"), (b"cHRM", "chromaticity")):
        if name in image.info and not image.info.keys() & {"icc_profile", "srgb"}:
            chunks.add(chunk, np.rint(np.atleast_1d(image.info[name]) * 100_000).astype(">u4").tobytes())
    return chunks

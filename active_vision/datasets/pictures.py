"""Image files, read as a viewer shows them."""

from __future__ import annotations

import contextlib
import math
import warnings
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from PIL import Image, ImageFile, ImageOps

from active_vision import images
from active_vision.geometry import SMALLEST_SIDE, Box
from active_vision.images import Array

with contextlib.suppress(ImportError):
    import pillow_heif

    pillow_heif.register_heif_opener()
with contextlib.suppress(ImportError):
    import pillow_avif  # noqa: F401 (it registers itself)

FORMATS = ("AVIF", "BMP", "GIF", "HEIF", "JPEG", "PNG", "PPM", "TIFF", "WEBP")
PLUG_INS = {b"avi": ("AVIF", "pillow-avif-plugin"), b"hei": ("HEIC", "pillow-heif")}  # by brand
FULL_SIZE = 17_000_000  # pixels; a larger picture is reduced
MOST_DECODED = 110_000_000  # pixels. JPEG alone is decoded at a reduced size, and so may have more
Image.MAX_IMAGE_PIXELS = 128_000_000  # Pillow opens up to twice this; phones take 200 megapixels


def read_picture(path: Path, least: int = SMALLEST_SIDE) -> Array:
    """The image of `read_region`, where no box is involved."""
    return read_region(path, None, least)[0]


def read_region(
    path: Path, box: Box | None, least: int = SMALLEST_SIDE, *, alpha: bool = False
) -> tuple[Array, Box | None, int]:
    """An upright 8-bit BGR or grey image, with white behind whatever is transparent; the file's
    box in that image; and how many times smaller than the file's the image's sides are.

    With `alpha`, a picture that has transparency is BGRA instead.
    Raises OSError, naming the file, if it cannot be read or is past the limits.
    """
    try:
        with path.open("rb") as file:
            picture, reduction = _reduced(file, least)
            image = _pixels(ImageOps.exif_transpose(picture), alpha=alpha)
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise OSError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None
    return image, box and box.scaled(1 / reduction), reduction


def header(file: BinaryIO) -> ImageFile.ImageFile:
    """A picture, not decoded yet. ValueError if it is vast, OSError if it is none."""
    Image.init()
    formats = [name for name in FORMATS if name in Image.OPEN]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", Image.DecompressionBombWarning)
        try:
            return Image.open(file, formats=formats)
        except Image.DecompressionBombError:
            raise ValueError("the image has over 256 megapixels") from None
        except Image.UnidentifiedImageError:
            file.seek(4)
            brands = file.read(40)
    for brand, (name, package) in PLUG_INS.items():
        if brands.startswith(b"ftyp") and brand in brands:
            raise OSError(f"it is {name}, and is damaged or needs the Python package {package}")
    raise OSError(f"it is none of {', '.join(formats)}")


def _reduced(file: BinaryIO, least: int) -> tuple[Image.Image, int]:
    picture, reduction = header(file), 1
    while picture.width * picture.height > FULL_SIZE * reduction**2:
        reduction *= 2
    width, height = (math.ceil(side / reduction) for side in picture.size)
    images.check_size(width, height, least)
    picture.draft(None, (picture.width // reduction, picture.height // reduction))
    if picture.width * picture.height > MOST_DECODED:
        raise ValueError(f"it has over {MOST_DECODED // 10**6} megapixels; save it as JPEG")
    deep = picture.format in ("PNG", "TIFF") and ";16" in str(picture.tile)
    decoded = _deep_colour(file, picture) if deep and "RGB" in picture.mode else picture
    if decoded.size != (width, height):
        wide = decoded.convert("I") if decoded.mode.startswith("I;") else decoded
        decoded = wide.resize((width, height))
    return decoded, reduction


def _deep_colour(file: BinaryIO, picture: Image.Image) -> Image.Image:
    """Pillow would keep the top 8 of 16 bits, though a camera may use only the lower 10."""
    file.seek(0)
    deep = cv2.imdecode(np.frombuffer(file.read(), np.uint8), cv2.IMREAD_UNCHANGED)
    if deep is None:
        raise ValueError("it is truncated or damaged")
    shallow = Image.fromarray(np.dstack([_eight_bit(deep[..., 2::-1]), _eight_bit(deep[..., 3:])]))
    shallow.info = picture.info
    return shallow


def _eight_bit(deep: Array) -> Array:
    """The top eight of the bits in use."""
    return (deep >> max(int(deep.max(initial=0)).bit_length() - 8, 0)).astype(np.uint8)


def _pixels(picture: Image.Image, *, alpha: bool) -> Array:
    if picture.mode == "F":
        raise ValueError("its pixels are floating-point numbers; save it with 8 or 16 bits")
    if picture.mode.startswith("I"):
        return _eight_bit(np.asarray(picture).clip(0))
    if picture.mode.endswith("A") or "transparency" in picture.info:
        if alpha:
            return cv2.cvtColor(np.asarray(picture.convert("RGBA")), cv2.COLOR_RGBA2BGRA)
        white = Image.new("RGBA", picture.size, "white")
        picture = Image.alpha_composite(white, picture.convert("RGBA"))
    if picture.mode == "L":
        return np.array(picture)
    return cv2.cvtColor(np.asarray(picture.convert("RGB")), cv2.COLOR_RGB2BGR)

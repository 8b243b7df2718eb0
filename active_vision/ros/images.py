"""Image messages to arrays and back, for every encoding that cameras send.

cv_bridge decodes what all its versions get right; padding, 16 bits, YUV and Bayer are read here.
"""

from __future__ import annotations

import array
import io
from typing import NamedTuple

import cv2
import numpy as np
from cv_bridge import CvBridge
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header

from active_vision.datasets import pictures
from active_vision.images import Array, check_size


class Layout(NamedTuple):
    """How an encoding stores a picture."""

    channels: int
    conversion: int | None = None  # to BGR; None if it is BGR or grey already
    depth: int = 1  # bytes a channel
    chroma: tuple[int, int] = (1, 1)  # pixels across and down that share one colour sample


_PLAIN = {
    "mono": Layout(1),
    "bgr": Layout(3),
    "rgb": Layout(3, cv2.COLOR_RGB2BGR),
    "bgra": Layout(4, cv2.COLOR_BGRA2BGR),
    "rgba": Layout(4, cv2.COLOR_RGBA2BGR),
}
# ROS names a mosaic by its first row and column, OpenCV by its second.
_BAYER = {
    "bayer_rggb": Layout(1, cv2.COLOR_BayerBG2BGR),
    "bayer_bggr": Layout(1, cv2.COLOR_BayerRG2BGR),
    "bayer_gbrg": Layout(1, cv2.COLOR_BayerGR2BGR),
    "bayer_grbg": Layout(1, cv2.COLOR_BayerGB2BGR),
}
LAYOUTS = {
    **{
        f"{name}{8 * depth}": layout._replace(depth=depth)
        for name, layout in (_PLAIN | _BAYER).items()
        for depth in (1, 2)
    },
    "8UC1": _PLAIN["mono"],
    "8UC3": _PLAIN["bgr"],
    "8UC4": _PLAIN["bgra"],
    **dict.fromkeys(("yuv422", "uyvy"), Layout(2, cv2.COLOR_YUV2BGR_UYVY, chroma=(2, 1))),
    **dict.fromkeys(("yuv422_yuy2", "yuyv"), Layout(2, cv2.COLOR_YUV2BGR_YUY2, chroma=(2, 1))),
    "nv12": Layout(1, cv2.COLOR_YUV2BGR_NV12, chroma=(2, 2)),
    "nv21": Layout(1, cv2.COLOR_YUV2BGR_NV21, chroma=(2, 2)),
}
_DEPTH_ENCODINGS = ("16UC1", "32FC1")
_FLOAT_MAP = Layout(1, depth=4)
_BRIDGED = {f"{name}8" for name in _PLAIN}
_bridge = CvBridge()


def decode(message: Image | CompressedImage) -> Array:
    """The picture as 8-bit BGR or grey, which may share the message's memory; or ValueError."""
    if isinstance(message, CompressedImage):
        pixels = _decompress(message)
        conversion = cv2.COLOR_BGRA2BGR if pixels.shape[2:] == (4,) else None
    else:
        layout = _layout(message.encoding)
        check_size(message.width, message.height)
        pixels, conversion = _pixels(message, layout), layout.conversion
    pixels = _eight_bit(pixels)
    return pixels if conversion is None else cv2.cvtColor(pixels, conversion)


def decode_map(message: Image) -> Array:
    """A 32FC1 message as a (height, width) float32 array of finite values, or ValueError."""
    if message.encoding != "32FC1" or not message.width or not message.height:
        raise ValueError(f"a map is a non-empty 32FC1 image, not {message.encoding[:40]!r}")
    values = _pixels(message, _FLOAT_MAP)
    if not np.isfinite(values).all():
        raise ValueError("the map holds values that are not finite")
    return values


def decode_depth(message: Image | CompressedImage) -> Array:
    """A depth image as (height, width) float32 metres, or ValueError. Holes are 0 or not finite."""
    if isinstance(message, CompressedImage):
        return _decompress_depth(message)
    check_size(message.width, message.height)
    if message.encoding == "32FC1":
        return _pixels(message, _FLOAT_MAP)
    if message.encoding not in ("16UC1", "mono16"):
        raise ValueError(
            f"depth is 16UC1 millimetres or 32FC1 metres, not {message.encoding[:40]!r}"
        )
    return _in_metres(_pixels(message, LAYOUTS["mono16"]))


def encode(image: Array, header: Header | None = None) -> Image:
    """A BGR or grey uint8 picture, or a float32 map, as a message."""
    height, width = image.shape[:2]
    return Image(
        header=header or Header(),
        height=height,
        width=width,
        encoding="32FC1" if image.dtype == np.float32 else "bgr8" if image.ndim == 3 else "mono8",
        step=image.nbytes // height,
        data=array.array("B", image.tobytes()),
    )


def _layout(encoding: str) -> Layout:
    if encoding in _DEPTH_ENCODINGS:
        raise ValueError(f"{encoding} is a depth image: use the camera's colour or grey topic")
    if encoding not in LAYOUTS:
        raise ValueError(f"unknown encoding {encoding[:40]!r}: send one of {', '.join(LAYOUTS)}")
    return LAYOUTS[encoding]


def _pixels(message: Image, layout: Layout) -> Array:
    """The stored values without their padding, as (rows, width) or (rows, width, channels)."""
    width, height, step = message.width, message.height, message.step
    name = f"the {width}x{height} {message.encoding} image"
    if width % layout.chroma[0] or height % layout.chroma[1]:
        raise ValueError(f"{name} has an odd size, which its encoding cannot hold")
    rows = height * 3 // 2 if layout.chroma[1] == 2 else height  # the colour plane follows
    row_bytes = width * layout.channels * layout.depth
    if step < row_bytes:
        raise ValueError(f"{name} has step {step}, but a row takes {row_bytes} bytes")
    if len(message.data) < rows * step:
        raise ValueError(f"{name} is truncated: {len(message.data)} of {rows * step} bytes")
    if message.encoding in _BRIDGED and step == row_bytes and not message.is_bigendian:
        return np.asarray(_bridge.imgmsg_to_cv2(message))
    stored = np.frombuffer(message.data, np.uint8, rows * step).reshape(rows, step)[:, :row_bytes]
    native = np.dtype({1: np.uint8, 2: np.uint16, 4: np.float32}[layout.depth])
    sent = native.newbyteorder(">" if message.is_bigendian else "<")
    values = np.ascontiguousarray(stored).view(sent)
    shape = (rows, width) if layout.channels == 1 else (rows, width, layout.channels)
    return values.astype(native, copy=False).reshape(shape)


def _decompress(message: CompressedImage) -> Array:
    """The `format` field is often empty or wrong, so only the bytes decide."""
    data = bytes(message.data)
    # OpenCV fills in the rest of a JPEG whose last scan has no end marker.
    if data.startswith(b"\xff\xd8") and data.rfind(b"\xff\xd9") < data.rfind(b"\xff\xda"):
        raise ValueError("the JPEG image is truncated")
    try:
        check_size(*pictures.header(io.BytesIO(data)).size)  # a few bytes can claim gigabytes
        pixels = _bridge.compressed_imgmsg_to_cv2(message)
    except (OSError, cv2.error):
        pixels = None
    if pixels is None or pixels.dtype not in (np.uint8, np.uint16):
        raise ValueError(
            f"the compressed image ({len(data)} bytes, format {message.format[:40]!r}) is not a "
            "whole JPEG or PNG picture: use the camera's colour or grey topic"
        )
    return np.asarray(pixels)


def _decompress_depth(message: CompressedImage) -> Array:
    """compressed_depth_image_transport: a code and two floats, then a PNG."""
    if "rvl" in message.format:
        raise ValueError("the depth is compressed by RVL: set the driver's depth format to png")
    data = bytes(message.data)
    try:
        check_size(*pictures.header(io.BytesIO(data[12:])).size)
        values = cv2.imdecode(np.frombuffer(data[12:], np.uint8), cv2.IMREAD_UNCHANGED)
    except (OSError, cv2.error):
        values = None
    if values is None or values.ndim != 2 or values.dtype != np.uint16:
        raise ValueError("the compressed depth image is not a whole 16-bit grey PNG")
    if not message.format.startswith("32FC1"):
        return _in_metres(values)
    scale, offset = np.frombuffer(data, "<f4", 2, 4)
    return np.where(values > 0, scale / np.maximum(values - offset, 1e-6), np.float32(0))


def _in_metres(millimetres: Array) -> Array:
    """The greatest value is a sensor's "too far"."""
    return np.where(millimetres < 0xFFFF, millimetres * np.float32(0.001), np.float32(0))


def _eight_bit(pixels: Array) -> Array:
    """The top eight of the bits in use: 16-bit cameras often fill only 10, 12 or 14."""
    if pixels.dtype == np.uint8:
        return pixels
    colours = pixels[..., :3] if pixels.ndim == 3 else pixels
    bits = max(int(colours.max()).bit_length(), 8)
    return (pixels >> (bits + bits % 2 - 8)).astype(np.uint8)

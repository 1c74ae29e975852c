"""The sizes and rates of H.264 that Windows, and so PowerPoint, can play: level 5.1, and 4096x2304."""

import math

from gdcore.errors import InputError
from gdplan.lesson.settings import Lesson
from gdplan.look import Look

H264_FORMATS = frozenset({"mp4", "pptx", "html"})
LARGEST = (4096, 2304)  # also the level's 36,864 macroblocks
MACROBLOCKS_A_SECOND = 983_040
WAY_OUT = "--format webm and png have no such limit."


def check_playable(lesson: Lesson) -> None:
    if H264_FORMATS.intersection(lesson.format):
        look = Look.of(lesson)
        check_h264(look.size, look.fps)


def check_h264(size: tuple[int, int], fps: int) -> None:
    width, height = size
    if width > LARGEST[0] or height > LARGEST[1]:
        raise InputError(
            f"Windows cannot play an MP4 of {width}x{height}: its H.264 decoder ends at level 5.1, "
            f"and at {LARGEST[0]}x{LARGEST[1]}. Give a smaller --resolution. {WAY_OUT}"
        )
    if fps > (most := MACROBLOCKS_A_SECOND // (math.ceil(width / 16) * math.ceil(height / 16))):
        raise InputError(
            f"Windows cannot play an MP4 of {width}x{height} at {fps} frames a second: its H.264 decoder ends at "
            f"level 5.1. Give --fps {most} or less, or a smaller --resolution. {WAY_OUT}"
        )

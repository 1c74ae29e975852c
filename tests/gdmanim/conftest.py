import av
import numpy as np
import pytest
from manim import Camera, Scene, tempconfig
from scipy import ndimage

import gdcore

HOURS, SCORES = [1, 2.5, 4, 3, 5], [52, 61, 80, 66, 83]
SIZE = {"pixel_width": 640, "pixel_height": 360}


@pytest.fixture(scope="session")
def run():
    fit = gdcore.LineFit(gdcore.Dataset.of(HOURS, SCORES, ("hours",), "score"), scale="none")
    return gdcore.descend(fit, lr=0.02, start=(-5, 30), steps=30)


@pytest.fixture
def shot():
    """What Manim's own camera makes of some mobjects."""

    def capture(*mobjects, size=(640, 360), **settings):
        camera = Camera(pixel_width=size[0], pixel_height=size[1], **settings)
        camera.capture_mobjects(mobjects)
        return camera.pixel_array[..., :3].astype(int)

    return capture


@pytest.fixture
def decoded(tmp_path):
    """The frames of the video that Manim writes for a stock scene, with its cache on."""

    def render(construct, kind=Scene):
        settings = {"media_dir": tmp_path, "frame_rate": 4, "verbosity": "ERROR", "progress_bar": "none"}
        with tempconfig(settings | SIZE):
            scene = type("Stock", (kind,), {"construct": construct})()
            scene.render()
        with av.open(scene.renderer.file_writer.final_file_path) as video:
            return np.array([frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)], dtype=int)

    return render


@pytest.fixture(scope="session")
def pixel_of():
    return lambda point: np.array([320 + 45 * point[0], 180 - 45 * point[1]])


@pytest.fixture(scope="session")
def ball_in():
    """The middle of the largest patch of the ball's pink."""

    def find(frame):
        pink = (frame[..., 0] > 150) & (frame[..., 0] - frame[..., 1] > 70) & (frame[..., 2] > frame[..., 1])
        solid = ndimage.uniform_filter(pink.astype(float), 5)
        assert solid.max() > 0.3
        return np.argwhere(solid >= 0.9 * solid.max()).mean(axis=0)[::-1] + 0.5

    return find

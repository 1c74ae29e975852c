from PIL import Image

from tests.gdlecture.synthetic import beat_colour, production, written


def test_each_beat_has_a_still_and_each_scene_its_last(tmp_path):
    out = written("png", production(tmp_path), tmp_path / "out")
    expected = {"stills/scene0/beat0": 0, "stills/scene1/beat1": 3, "clips/scene0": 1, "clips/scene1": 4}
    for name, number in expected.items():
        with Image.open(out / f"{name}.png") as still:
            assert still.size == (320, 180)
            assert still.getpixel((160, 90)) == beat_colour(number)

"""A few rows, and their loss worked out without gdcore."""

import numpy as np

POINTS = np.array([[0.2, 1.0], [0.9, 3.1], [1.1, 2.2], [2.4, 5.9], [3.8, 6.3]])
LOPSIDED = {"points": POINTS.tolist(), "scale": "none"}


def mse(params):
    w, b = np.moveaxis(np.asarray(params), -1, 0)
    return np.mean((np.multiply.outer(w, POINTS[:, 0]) + b[..., None] - POINTS[:, 1]) ** 2, axis=-1)


def values_at(axes, pixels):
    box, window = axes.box, axes.window
    return window.low + window.size * (pixels - box.at(0, 1)) / (box.width, -box.height)

"""The same scenes as matplotlib animations, the way the tutorials make them.

python stock_matplotlib.py surface|contour|regression OUT.mp4     (needs ffmpeg on PATH)
"""

import os
import sys

import matplotlib
import numpy as np

matplotlib.use("Agg")
from matplotlib import animation
from matplotlib import pyplot as plt

FRAMES = round(30 * float(os.environ.get("BASELINE_SECONDS", 20)))
rng = np.random.default_rng(0)
x = rng.normal(0.5, 1.0, 50)
y = 2 * x + 1 + rng.normal(0, 0.5, 50)


def loss(w, b):
    return np.mean((np.multiply.outer(w, x) + np.asarray(b)[..., None] - y) ** 2, axis=-1)


steps = [np.array([-1.5, 4.0])]
for _ in range(40):
    error = steps[-1][0] * x + steps[-1][1] - y
    steps.append(steps[-1] - 0.16 * np.array([np.mean(error * x), np.mean(error)]))
w, b = (np.interp(np.linspace(0, 40, FRAMES), np.arange(41), c) for c in np.transpose(steps))
z = loss(w, b)
W, B = np.meshgrid(np.linspace(-2, 6, 100), np.linspace(-3, 5, 100))
figure = plt.figure(figsize=(12.8, 7.2), dpi=150)

if sys.argv[1] == "surface":
    axes = figure.add_subplot(projection="3d", computed_zorder=False)
    axes.plot_surface(W, B, loss(W, B), cmap="viridis")
    (trail,) = axes.plot([], [], [], "r-o", markevery=[-1])

    def draw(i):
        trail.set_data_3d(w[: i + 1], b[: i + 1], z[: i + 1])
        axes.view_init(30, -50 + 0.3 * i)

elif sys.argv[1] == "contour":
    axes = figure.add_subplot()
    axes.contourf(W, B, loss(W, B), np.geomspace(0.2, 70, 14), alpha=0.7)
    axes.clabel(axes.contour(W, B, loss(W, B), np.geomspace(0.2, 70, 14), colors="k"))
    (trail,) = axes.plot([], [], "r->")

    def draw(i):
        trail.set_data(w[: i + 1], b[: i + 1])
        axes.set_title(f"loss {z[i]:.3f}")

else:
    left, right = figure.subplots(1, 2)
    left.scatter(x, y)
    (line,) = left.plot([], [])
    (curve,) = right.plot([], [])
    (point,) = right.plot([], [], "ro")
    right.set(xlim=(-2, 6), ylim=(0, 30))

    def draw(i):
        line.set_data([-2, 3], [-2 * w[i] + b[i], 3 * w[i] + b[i]])
        curve.set_data(W[0], loss(W[0], b[i]))
        point.set_data([w[i]], [z[i]])
        right.set_title(f"loss {z[i]:.3f}")


# ffmpeg repeats the last frame for the hold, so that matplotlib does not have to draw it again.
hold = ["-vf", f"tpad=stop_mode=clone:stop_duration={os.environ.get('BASELINE_HOLD', 0)}"]
animation.FuncAnimation(figure, draw, FRAMES).save(sys.argv[2], fps=30, extra_args=hold)

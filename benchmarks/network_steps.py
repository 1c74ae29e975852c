"""Prints the microseconds that one training step takes: network_steps.py gdcore|float64|float32 ACTIVATION OPTIMISER

Both sides keep each step's loss. gdcore also keeps its parameters and gradient. The best of three runs counts, and for
PyTorch the better of one thread and all.
"""

import os
import sys
import timeit

import numpy as np

STEPS, RATE = 2000, 0.01
X = np.random.default_rng(0).normal(size=(500, 2))
Y = (X[:, 0] * X[:, 1] > 0).astype(float)


def with_gdcore(activation: str, optimiser: str) -> float:
    import gdcore

    fit = gdcore.NetworkFit(gdcore.Dataset.of(X, Y), (16, 16), activation, "logistic")
    return min(timeit.repeat(lambda: gdcore.descend(fit, RATE, steps=STEPS, optimizer=optimiser), number=1, repeat=3))


def with_pytorch(precision: str, activation: str, optimiser: str) -> float:
    import torch
    from torch import nn

    torch.set_default_dtype(getattr(torch, precision))
    x, y = (torch.tensor(each, dtype=torch.get_default_dtype()) for each in (X, Y[:, None]))
    bend = {"tanh": nn.Tanh, "relu": nn.ReLU, "sigmoid": nn.Sigmoid}[activation]

    def train() -> None:
        network = nn.Sequential(nn.Linear(2, 16), bend(), nn.Linear(16, 16), bend(), nn.Linear(16, 1))
        rule, losses = {"gd": torch.optim.SGD, "adam": torch.optim.Adam}[optimiser](network.parameters(), RATE), []
        for _ in range(STEPS):
            rule.zero_grad()
            loss = nn.functional.binary_cross_entropy_with_logits(network(x), y)
            loss.backward()
            rule.step()
            losses.append(loss.item())

    times = []
    for threads in (1, os.cpu_count()):
        torch.set_num_threads(threads)
        times += timeit.repeat(train, number=1, repeat=3)
    return min(times)


if __name__ == "__main__":
    side, *settings = sys.argv[1:]
    print(1e6 / STEPS * (with_gdcore(*settings) if side == "gdcore" else with_pytorch(side, *settings)))

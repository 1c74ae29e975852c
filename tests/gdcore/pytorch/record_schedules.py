"""Writes schedules.json: whole runs by PyTorch in float64. Run it with any Python that has torch."""

import itertools
import json
from pathlib import Path

import numpy as np
import torch
from torch.optim import SGD, Adam, RMSprop, lr_scheduler

X, Y = [0.2, 0.9, 1.1, 2.4, 3.8, 1.7, 3.0], [1.0, 3.1, 2.2, 5.9, 6.3, 3.3, 6.0]
LR, START, STEPS, SEED = 0.03, [-1.0, 2.0], 45, 4
OPTIMISERS = {
    "gd": lambda params: SGD(params, LR),
    "momentum": lambda params: SGD(params, LR, momentum=0.9),
    "rmsprop": lambda params: RMSprop(params, LR),
    "adam": lambda params: Adam(params, LR),
}
SCHEDULES = {
    "constant": lambda optimiser: lr_scheduler.ConstantLR(optimiser, factor=1),
    "step:every=10,factor=0.5": lambda optimiser: lr_scheduler.StepLR(optimiser, 10, 0.5),
    "exponential:factor=0.95": lambda optimiser: lr_scheduler.ExponentialLR(optimiser, 0.95),
    "cosine": lambda optimiser: lr_scheduler.CosineAnnealingLR(optimiser, STEPS),
}


def batches(size):
    for epoch in itertools.count():
        order = np.random.RandomState([SEED, epoch]).permutation(len(X))
        yield from (order[first : first + size] for first in range(0, len(X), size))


def run(name, schedule, warmup, batch_size):
    x, y = torch.tensor(X, dtype=torch.float64), torch.tensor(Y, dtype=torch.float64)
    params = torch.tensor(START, dtype=torch.float64, requires_grad=True)
    optimiser = OPTIMISERS[name]([params])
    scheduler = SCHEDULES[schedule](optimiser)
    if warmup:
        warming = lr_scheduler.LinearLR(optimiser, start_factor=1 / warmup, total_iters=warmup - 1)
        scheduler = lr_scheduler.ChainedScheduler([warming, scheduler])
    rates = []
    for rows in itertools.islice(batches(batch_size), STEPS):
        rates.append(optimiser.param_groups[0]["lr"])
        optimiser.zero_grad()
        ((params[0] * x[rows] + params[1] - y[rows]) ** 2).mean().backward()
        optimiser.step()
        scheduler.step()
    settings = {"optimizer": name, "schedule": schedule, "warmup": warmup, "batch_size": batch_size}
    return {"settings": settings, "end": params.tolist(), "every_eleventh_rate": rates[::11]}


if __name__ == "__main__":
    runs = [
        json.dumps(run(name, schedule, warmup, size))
        for name, schedule, (warmup, size) in itertools.product(OPTIMISERS, SCHEDULES, [(0, 7), (14, 3)])
    ]
    Path(__file__).with_name("schedules.json").write_text("[\n" + ",\n".join(runs) + "\n]\n")

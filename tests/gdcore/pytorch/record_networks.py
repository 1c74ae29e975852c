"""Writes networks.json: whole runs by PyTorch in float64. Run it with any Python that has torch."""

import itertools
import json
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn.utils import parameters_to_vector, vector_to_parameters

RANDOM = np.random.RandomState(7)
X = RANDOM.normal(size=(18, 2)).round(2)
YS = {"mse": (X[:, 0] * X[:, 1]).round(2), "two": (X[:, 0] * X[:, 1] > 0) * 1, "three": np.arange(18) % 3}
BENDS = {"tanh": nn.Tanh, "relu": nn.ReLU, "sigmoid": nn.Sigmoid}
LOSSES = {
    "mse": lambda scores, y: nn.functional.mse_loss(scores[:, 0], y),
    "two": lambda scores, y: nn.functional.binary_cross_entropy_with_logits(scores[:, 0], y),
    "three": lambda scores, y: nn.functional.cross_entropy(scores, y.long()),
}
OPTIMISERS = {"gd": torch.optim.SGD, "adam": torch.optim.Adam}
LR, STEPS, RIDGE = 0.05, 60, 0.01


def run(task, hidden, activation, optimizer):
    widths = [2, *hidden, 3 if task == "three" else 1]
    layers = [nn.Linear(*pair).double() for pair in itertools.pairwise(widths)]
    network = nn.Sequential(*[part for layer in layers for part in (layer, BENDS[activation]())][:-1])
    start = RANDOM.uniform(-1, 1, len(parameters_to_vector(network.parameters()))).round(2)
    vector_to_parameters(torch.tensor(start), network.parameters())
    optimiser = OPTIMISERS[optimizer](network.parameters(), LR)
    for _ in range(STEPS):
        optimiser.zero_grad()
        loss = LOSSES[task](network(torch.tensor(X)), torch.tensor(YS[task], dtype=torch.float64))
        loss = loss + RIDGE * sum((layer.weight**2).sum() for layer in layers)
        loss.backward()
        optimiser.step()
    settings = {"task": task, "hidden": hidden, "activation": activation, "optimizer": optimizer}
    end = parameters_to_vector(network.parameters()).tolist()
    return settings | {"start": start.tolist(), "end": end, "last_loss_but_one": loss.item()}


if __name__ == "__main__":
    shapes = [([3], "tanh", "gd"), ([3, 2], "relu", "adam"), ([2, 1, 2], "sigmoid", "gd")]
    runs = [run(task, *shape) for task in YS for shape in shapes] + [run("three", [], "tanh", "gd")]
    recorded = {"x": X.tolist(), "y": {task: y.tolist() for task, y in YS.items()}, "runs": runs}
    Path(__file__).with_name("networks.json").write_text(json.dumps(recorded) + "\n")

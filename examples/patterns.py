"""Maps of things that are not rows of numbers: prices, colours, and records with text."""

from difflib import SequenceMatcher

import matplotlib.pyplot as plt
import numpy as np
from sklearn.datasets import load_sample_image

import geosom_gis as gg

rng = np.random.default_rng(0)


def blend(target, amount, model):
    """Move a number, or an array, towards another."""
    return model + amount * (target - model)


# Four kinds of house, on a line of four neurons.
sales = rng.permutation(rng.normal(np.repeat([75e3, 150e3, 350e3, 900e3], [80, 200, 150, 40]), 1e3))
prices = gg.PatternSOM(
    np.linspace(0, 500e3, 4),
    lambda price, model: abs(price - model),
    blend,
    shape=4,
    steps=len(sales),
    learning_rate=(0.5, 0.1),
    radius=(0.3, 0.1),
).train_many(sales)
print("Typical prices:", [round(model) for model in prices.models])

# A photograph's colours, on seven hexagons.
image = load_sample_image("flower.jpg")[::4, ::4] / 255
pixels = image.reshape(-1, 3)
colors = gg.PatternSOM(
    rng.random((7, 3)),
    lambda pixel, model: ((pixel - model) ** 2).sum(),
    blend,
    shape=2,
    topology="hexagon",
    steps=3000,
).train_many(rng.choice(pixels, 3000))
poster = np.reshape([colors.models[colors.classify(pixel)] for pixel in pixels], image.shape)
figure, axes = plt.subplots(1, 3, figsize=(10, 2.6), layout="constrained")
axes[0].imshow(image)
axes[1].scatter(*colors.positions.T, c=colors.models, s=3000, marker="h")
axes[1].set(xlim=(0, 3), ylim=(-0.7, 2.4), aspect=1)
axes[2].imshow(poster)
for ax in axes:
    ax.set_axis_off()
figure.savefig("colors.png", dpi=110)


# Records with a job title, misspelt now and then, and a wage.
def record_difference(record, model):
    """Add how unlike the titles are to the gap in wages."""
    return 1 - SequenceMatcher(None, record[0], model[0]).ratio() + abs(record[1] - model[1]) / 100


def record_blend(target, amount, model):
    """Text cannot be averaged, so it is taken over with a chance of `amount`."""
    return target[0] if rng.random() < amount else model[0], blend(target[1], amount, model[1])


jobs = {"nurse": 60, "software engineer": 110, "bus driver": 40}
titles = rng.choice(list(jobs), 300).tolist()
records = [
    (title[: len(title) - (rng.random() < 0.1)], rng.normal(jobs[title], 5)) for title in titles
]
people = gg.PatternSOM(records, record_difference, record_blend, shape=3, steps=len(records))
people.train_many(records)
print("Typical records:", [(title, round(wage)) for title, wage in people.models])

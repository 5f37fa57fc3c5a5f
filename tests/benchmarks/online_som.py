"""One epoch of online training against R's kohonen and numbasom (`pip install numbasom`)."""

from contextlib import redirect_stdout

import numbasom
import numpy as np
from against_kohonen import kohonen
from sklearn.metrics import pairwise_distances_argmin_min
from som_rows import autocorrelated_rows
from timing import timed

import geosom_gis as gg

SHAPE, ROUNDS = (20, 20), 5


def main():
    rows = autocorrelated_rows(200_000, 16).astype(float)

    def ours():
        return gg.SOM(SHAPE, epochs=1, training="online").fit(rows).codebook_

    def numba_som():
        with redirect_stdout(None):
            return numbasom.SOM(SHAPE).train(rows, len(rows)).reshape(400, -1)

    contenders = {
        "geosom_gis": lambda: timed(ours),
        "numbasom": lambda: timed(numba_som),
        "kohonen": lambda: kohonen(rows, rows[:400], SHAPE, "online", 1),
    }
    runs = [{name: run() for name, run in contenders.items()} for _ in range(1 + ROUNDS)][1:]
    seconds = {name: np.median([run[name][0] for run in runs]) for name in contenders}
    for name, (_, codebook) in runs[-1].items():
        error = pairwise_distances_argmin_min(rows, codebook)[1].mean()
        ratio = seconds[name] / seconds["geosom_gis"]
        print(
            f"{name:<11}{seconds[name]:7.3f} s ({ratio:.1f} times)  quantization error {error:.4f}"
        )


if __name__ == "__main__":
    main()

"""Batch training against fastersom. Needs `pip install torch==2.13.0 fastersom`."""

import fastersom
import numpy as np
from sklearn.metrics import pairwise_distances_argmin_min
from som_rows import autocorrelated_rows
from timing import side_by_side, timed

import geosom_gis as gg


def main():
    rows = autocorrelated_rows(200_000, 16)

    def ours(rows=rows):
        return gg.SOM(shape=(20, 20), epochs=10).fit(rows).codebook_

    def theirs():
        som = fastersom.SOM(n_rows=20, n_cols=20, n_epochs=10, random_state=0).fit(rows)
        return np.reshape(som.weights_, (400, -1))

    print(f"first call, with imports and any compiling: {timed(lambda: ours(rows[:999]))[0]:.1f} s")
    theirs()
    results = side_by_side({"geosom_gis": ours, "fastersom": theirs}, rounds=7)
    errors = {}
    for name, (seconds, codebook) in results.items():
        errors[name] = pairwise_distances_argmin_min(rows, codebook)[1].mean()
        print(f"{name:<11}{seconds:7.3f} s   quantization error {errors[name]:.4f}")
    print(
        f"{results['fastersom'][0] / results['geosom_gis'][0]:.1f} times as fast, "
        f"at {errors['geosom_gis'] / errors['fastersom']:.3f} times the error"
    )


if __name__ == "__main__":
    main()

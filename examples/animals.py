"""Kohonen's animals from a SOM_PAK file, trained in two phases and labelled.

    python examples/animals.py animal.dat

The file comes with the Python package somkit, under examples/. Any labelled .dat file will do.
"""

import sys

import geosom_gis as gg

animals = gg.sompak.read_dat(sys.argv[1])
som = gg.sompak.random_init(animals, shape=(7, 7), seed=123)
som = gg.sompak.train(som, animals, steps=1000, alpha=0.05, radius=7, seed=1)  # order the map
som = gg.sompak.train(som, animals, steps=10_000, alpha=0.02, radius=3, seed=1)  # fit it closely
som = gg.sompak.calibrate(som, animals, max_labels=0)

print(f"Quantization error: {som.quantization_error(animals):.3f}")
gg.sompak.write_cod(som, "animals.cod", overwrite=True)
gg.plots.u_matrix(som, interpolated=True).figure.savefig("animals.png", dpi=110)

"""Iris, wine, breast cancer and digits: map the measurements, then guess the held-out classes."""

import matplotlib.pyplot as plt
from sklearn import datasets
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

import geosom_gis as gg

figure, axes = plt.subplots(2, 2, figsize=(11, 9), layout="constrained")
accuracy = {}
for name, ax in zip(["iris", "wine", "breast_cancer", "digits"], axes.flat, strict=True):
    data = getattr(datasets, f"load_{name}")(as_frame=True)
    table = StandardScaler().set_output(transform="pandas").fit_transform(data.data)
    table["class"] = data.target.astype("category").cat.rename_categories(data.target_names)
    known, new = train_test_split(table, random_state=0)

    som = gg.SOM(columns={"measurements": list(data.data), "class": "class"}).fit(known)
    guesses = som.predict_layer(new.drop(columns="class"), "class")["class"]
    accuracy[name] = (guesses == new["class"]).mean()
    print(f"{name}: {accuracy[name]:.1%} right")
    gg.plots.classes(som, known, known["class"], ax=ax).set_title(name, loc="left")
figure.savefig("classics.png", dpi=100)

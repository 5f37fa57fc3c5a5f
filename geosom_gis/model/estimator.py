"""Fitting, as `SOM` and `GeoSOM` share it."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin

from geosom_gis.cards import card
from geosom_gis.compiled.draws import as_seed
from geosom_gis.compiled.parts import Parts, is_partitioned, refuse_partitioned
from geosom_gis.compiled.threads import in_threads
from geosom_gis.errors import GeoSOMError, check_count
from geosom_gis.model.fitted import FittedMap, Mapped, Rule, count_hits, weighted_mean
from geosom_gis.model.options import TrainingOptions, check_fixed
from geosom_gis.model.partitioned import by_partition
from geosom_gis.progress import bar
from geosom_gis.som.lattice import Lattice
from geosom_gis.som.metric import Metric
from geosom_gis.som.rows import Guide, Rows, Sample
from geosom_gis.som.starts import spread_of
from geosom_gis.som.training import Lesson, Phase, epochs_of, run_epoch


class MapEstimator(TrainingOptions, FittedMap, TransformerMixin, BaseEstimator):
    """A self-organising map over rows of numbers."""

    curve_: pd.DataFrame

    def fit(self, X: Any, y: None = None, sample_weight: Any = None, *, fixed: Any = None) -> Self:
        """Train on `X`.

        A row with `sample_weight` 2 counts twice as much as one with 1. `fixed` gives each row a
        neuron to take as its winner in training, or -1. Both are in the order of the rows.
        `X` may be a Dask collection; `labels_` is then empty, and `predict` gives them.
        """
        if sample_weight is not None:
            refuse_partitioned(X, "sample_weight")
        with self._all_or_nothing():
            self._fit(*self._prepared(X, sample_weight), fixed)
        return self

    def partial_fit(
        self, X: Any, y: None = None, sample_weight: Any = None, *, fixed: Any = None
    ) -> Self:
        """Train online on `X` for the schedule's next epoch or, after the last, at its end values.

        The first call sets the shape, the start and any scaling from its own `X`.
        """
        with self._all_or_nothing():
            self._next_epoch(X, sample_weight, fixed)
        return self

    def fit_predict(
        self, X: Any, y: None = None, sample_weight: Any = None, *, fixed: Any = None
    ) -> np.ndarray:
        """Train, and give each row's neuron."""
        self.fit(X, sample_weight=sample_weight, fixed=fixed)
        return self.predict(X) if is_partitioned(X) else self.labels_

    def predict(self, X: Any) -> Any:
        """Give each row's neuron; -1 for a row that is wholly blank or has no geometry.

        For a Dask frame or array, it gives a lazy Series or array.
        """
        if not is_partitioned(X):
            return super().predict(X)
        self._check_fitted()
        return by_partition(X, self._portable()._predict_part, "neuron", np.intp)

    def hits(self, X: Any = None) -> np.ndarray:
        """Count the rows of `X`, or the training rows, on each neuron, as (rows, cols)."""
        if not is_partitioned(X):
            return super().hits(X)
        self._check_fitted()
        neurons = Parts.of(X).into(self._portable()._predict_part)
        return np.sum(neurons.each(count_hits, len(self.codebook_)), axis=0).reshape(self.shape_)

    def save(self, path: str | PathLike[str], *, overwrite: bool = False) -> Path:
        """Write the fitted map and its options to one file, which `load` opens."""
        from geosom_gis.files.saved import write_saved
        from geosom_gis.model.saving import map_tree

        return write_saved(path, map_tree(self), overwrite)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Name the columns that `transform` gives."""
        self._check_fitted()
        return np.array([f"neuron{at}" for at in range(len(self.codebook_))], dtype=object)

    def transform(self, X: Any) -> np.ndarray:
        """Give the distance from each row to each neuron, as (rows, neurons)."""
        mapped = self._mapped(X)
        return mapped.restore(self._rows(mapped.values).distances(self.codebook_), np.nan)

    def _portable(self) -> Self:
        """Give a light copy for Dask's workers, which later training leaves as it is."""
        light = copy(self)
        light.n_jobs, light.callback, light.labels_ = 1, None, np.empty(0, np.intp)
        return light

    def _predict_part(self, part: Any) -> np.ndarray:
        """Do as `predict` does, also for a partition without any rows to place."""
        return self.predict(part) if len(part) else np.empty(0, np.intp)

    def _html_repr(self) -> str:
        """Give scikit-learn's hook for notebooks a card."""
        if not hasattr(self, "codebook_"):
            return card(f"{self!r}, not fitted", [])
        hits, (rows, cols) = self.hits(), self.shape_
        figures = {
            "Lattice": f"{rows} x {cols}, {self.lattice_.topology}",
            "Layers": ", ".join(map(str, self._rule.names)),
            "Attributes": f"{len(self._rule.columns.features):,}",
            "Training rows": f"{hits.sum():,}",
            "Empty neurons": f"{np.count_nonzero(hits == 0):,} of {hits.size:,}",
            "Epochs": f"{len(self.curve_):,}",
        }
        return card(repr(self), [pd.DataFrame(figures.items())], getattr(self, "notices_", []))

    @contextmanager
    def _all_or_nothing(self) -> Iterator[None]:
        """Keep the fitted map as it was if training fails or is interrupted."""
        before = dict(vars(self))
        try:
            yield
        except BaseException:
            self.__dict__ = before
            raise

    def _prepared(self, X: Any, sample_weight: Any) -> tuple[Parts[Mapped], Rule]:
        raise NotImplementedError

    def _layout(self, mapped: Parts[Mapped], rule: Rule, least: int) -> Lesson:
        """Choose how rows win, a lattice of at `least` so many neurons, and its starting plane."""
        raise NotImplementedError

    def _samples(
        self, mapped: Parts[Mapped], metric: Metric, guide: Guide | None = None
    ) -> Parts[Sample]:
        """Make the rows ready for the winner search. Dask has its own threads."""
        return mapped.into(_sample, metric, 1 if mapped.is_lazy else self.n_jobs, guide)

    def _next_epoch(self, X: Any, sample_weight: Any, fixed: Any) -> None:
        refuse_partitioned(X, "partial_fit")
        if hasattr(self, "codebook_"):
            mapped, how = Parts[Mapped]([self._mapped(X, sample_weight)]), self._rule
            samples = self._samples(mapped, how.metric, how.guide)
            spread = spread_of(samples, how.metric)
            lesson = Lesson(samples, how.metric, how.guide, spread, self.lattice_, self.n_jobs)
        else:
            mapped, rule = self._prepared(X, sample_weight)
            lesson = self._layout(mapped, rule, 1)
            start = self._start(lesson, as_seed(self.random_state))
            self._keep(_as_taught(rule, lesson), lesson.lattice, start, [])
        phases, done = self._phases(self.lattice_, training="online"), len(self.curve_)
        last = phases[-1]._replace(epochs=max(phases[-1].epochs, 1))
        ahead = [] if self._is_imported else list(epochs_of(phases))[done:]
        phase, epoch = ahead[0] if ahead else (last, last.epochs)
        step = self._epoch(_with_fixed(lesson, mapped, fixed), phase, epoch, done)
        self.codebook_, errors = step((as_seed(self.random_state), self.codebook_))
        self.curve_ = _curve(self._rule, [*self.curve_.to_numpy(), errors])
        self._label(lesson.samples, mapped)
        self._report(done + 1, self.codebook_)

    def _fit(
        self, mapped: Parts[Mapped], rule: Rule, fixed: Any = None, least_neurons: int = 1
    ) -> None:
        lesson = _with_fixed(self._layout(mapped, rule, least_neurons), mapped, fixed)
        first, phases = as_seed(self.random_state), self._phases(lesson.lattice)
        seeds = range(first, first + check_count("n_init", self.n_init))
        whole = lesson.samples.whole("n_init") if len(seeds) > 1 else None
        codebooks, curves = [self._start(lesson, seed) for seed in seeds], []
        with bar("Training the map", sum(one.epochs for one in phases), self.progress) as steps:
            for done, (phase, epoch) in enumerate(epochs_of(phases)):
                threads = self.n_jobs if phase.training == "online" else 1
                trials = zip(seeds, codebooks, strict=True)
                results = list(in_threads(self._epoch(lesson, phase, epoch, done), trials, threads))
                codebooks = [codebook for codebook, _ in results]
                curves.append([errors for _, errors in results])
                for codebook in codebooks:
                    self._report(done + 1, codebook)
                steps.update()
        best = 0
        if whole is not None:
            errors = [whole.rows.distances_to(one, whole.rows.winners(one)) for one in codebooks]
            best = int(np.argmin([weighted_mean(one, whole.weights) for one in errors]))
        curve = [errors[best] for errors in curves]
        self._keep(_as_taught(rule, lesson), lesson.lattice, codebooks[best], curve)
        self._label(lesson.samples, mapped)

    def _label(self, samples: Parts[Sample], mapped: Parts[Mapped]) -> None:
        """Keep the training rows' neurons or, for partitions, only how many each neuron has."""
        neurons = samples.into(_neurons, self._portable() if samples.is_lazy else self)
        self._hits = np.sum(neurons.each(count_hits, len(self.codebook_)), axis=0)
        if not neurons.is_lazy:
            self.labels_ = mapped.items[0].restore(neurons.items[0], -1)

    def _epoch(self, lesson: Lesson, phase: Phase, epoch: int, done: int) -> Any:
        """Give a function that takes a seed with its codebook through one epoch."""
        run = partial(run_epoch, lesson, phase, epoch)
        return lambda trial: run(trial[1], [trial[0], done] if self.shuffle else None)

    def _report(self, epochs_done: int, codebook: np.ndarray) -> None:
        if self.callback is not None and not callable(self.callback):
            raise GeoSOMError(f"callback must take (epoch, codebook); got {self.callback!r}.")
        if self.callback is not None:
            self.callback(epochs_done, codebook.copy())

    def _keep(self, rule: Rule, lattice: Lattice, codebook: np.ndarray, curve: list[Any]) -> None:
        self._rule, self.lattice_, self.codebook_ = rule, lattice, codebook
        self.shape_ = lattice.rows, lattice.cols
        self.neuron_labels_: list[tuple[str, ...]] = [()] * len(lattice)
        self.labels_, self._hits = np.empty(0, np.intp), np.zeros(len(lattice), np.int64)
        self.curve_ = _curve(rule, curve)
        self._is_imported: bool = False  # if so, it counts as past the end of its schedule


def _curve(rule: Rule, errors: list[Any]) -> pd.DataFrame:
    epochs = pd.RangeIndex(1, len(errors) + 1, name="epoch")
    return pd.DataFrame(np.reshape(errors, (-1, len(rule.names))), epochs, rule.names)


def _sample(mapped: Mapped, metric: Metric, n_jobs: int | None, guide: Guide | None) -> Sample:
    return Sample(Rows(mapped.values, metric, n_jobs, guide), mapped.weights)


def _neurons(sample: Sample, som: FittedMap) -> np.ndarray:
    return som._winners(sample.rows)


def _as_taught(rule: Rule, lesson: Lesson) -> Rule:
    return rule._replace(metric=lesson.metric, guide=lesson.guide)


def _with_fixed(lesson: Lesson, mapped: Parts[Mapped], fixed: Any) -> Lesson:
    if fixed is None:
        return lesson
    whole = mapped.whole("fixed")
    imposed = check_fixed(fixed, whole.n_input, lesson.lattice)[whole.places]
    return lesson._replace(samples=Parts([lesson.samples.whole("fixed")._replace(fixed=imposed)]))

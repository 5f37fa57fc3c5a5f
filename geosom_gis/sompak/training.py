"""SOM_PAK's vsom and vfind, as schedules for the online trainer."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from os import PathLike
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from geosom_gis.compiled.threads import in_threads
from geosom_gis.errors import GeoSOMError, check_amount, check_choice, check_count
from geosom_gis.files.staging import check_free
from geosom_gis.model.som import SOM
from geosom_gis.progress import bar
from geosom_gis.som.lattice import NEIGHBORHOODS
from geosom_gis.som.metric import plain_metric
from geosom_gis.som.online import Steps, train_steps, weighted_rates
from geosom_gis.sompak.data import Data
from geosom_gis.sompak.files import write_cod
from geosom_gis.sompak.maps import check_map, draws, fixed_neurons, like, present_rows
from geosom_gis.sompak.starts import random_init

AlphaType = Literal["linear", "inverse_t"]
_STEPS_AT_ONCE = 100_000


class Trials(NamedTuple):
    """The best map of `vfind`, its seed, and each seed's quantization error."""

    som: SOM
    seed: int
    errors: pd.Series


class _Run(NamedTuple):
    """One run of vsom. `weights` and `fixed` are by row, and `order` is cycled."""

    data: Data
    order: np.ndarray
    weights: np.ndarray
    fixed: np.ndarray
    steps: int
    alpha: float
    radius: float
    alpha_type: str

    def through(self, som: SOM, stops: Sequence[int] = ()) -> Iterator[tuple[int, np.ndarray]]:
        """Give the steps done and the codebook: now and then, at all `stops`, and at the end."""
        codebook, metric = som.codebook_, plain_metric(som.codebook_.shape[1])
        for first, stop in pairwise(
            sorted({*range(0, self.steps, _STEPS_AT_ONCE), *stops, self.steps})
        ):
            steps = self._steps(np.arange(first, stop))
            codebook = train_steps(
                self.data.values, codebook, steps, som.lattice_, som.neighborhood, metric
            )[0]
            yield stop, codebook

    def _steps(self, at: np.ndarray) -> Steps:
        """Round where SOM_PAK does: one changed winner would change the whole map."""
        rows, total = self.order[at % len(self.order)], np.float32(self.steps)
        alpha, left = np.float32(self.alpha), (self.steps - at).astype(np.float32)
        radii = 1 + (float(np.float32(self.radius)) - 1) * left.astype(float) / float(total)
        knee = np.float32(self.steps / 100)
        rates = alpha * left / total
        if self.alpha_type == "inverse_t":
            rates = alpha * knee / (knee + at.astype(np.float32))
        weights = self.weights[rows]
        rates = np.where(weights > 0, weighted_rates(rates.astype(float), weights), rates)
        return Steps(rows, rates.astype(np.float32), radii.astype(np.float32), self.fixed[rows])


def train(
    som: SOM,
    data: Any,
    *,
    steps: int,
    alpha: float,
    radius: float,
    neighborhood: str | None = None,
    seed: int | None = None,
    alpha_type: AlphaType = "linear",
    use_weights: bool = False,
    use_fixed: bool = False,
    snapshot_every: int | None = None,
    snapshot_path: str | PathLike[str] = "snapshot.cod",
    overwrite: bool = False,
    progress: bool | None = None,
) -> SOM:
    """Train a copy of a map as vsom does. Like vsom, it starts from the map's first six digits.

    Parameters
    ----------
    steps : int
        Rows to present, SOM_PAK's ``rlen``.
    alpha, radius : float
        The first learning rate and radius. They fall to 0 and to 1.
    neighborhood : "bubble" or "gaussian", optional
        The map's own by default: "bubble", unless it was made or saved otherwise.
    seed : int, optional
        Shuffle the rows once. Without a seed they come in their own order.
    alpha_type : "linear" or "inverse_t"
    use_weights, use_fixed : bool
        Heed the rows' ``weight=``, cut to a whole number, and their ``fixed=``.
    snapshot_every : int, optional
        Write the map after each such step, beside `snapshot_path` as ``name_00500.cod``.

    Examples
    --------
    >>> rows = [[1, 3], [2, 1], [4, 4], [7, 1], [11, 5], [16, 9]]
    >>> start = random_init(rows, (2, 2), seed=123)
    >>> som = train(start, rows, steps=30, alpha=0.5, radius=2, neighborhood="gaussian", seed=1)
    >>> som.codebook_[0].round(3).tolist()
    [5.112, 3.062]
    """
    check_map(som)
    rounded = [[float(f"{value:g}") for value in neuron] for neuron in som.codebook_]
    som = like(som, np.array(rounded), neighborhood or som.neighborhood)
    run = _plan(
        som, present_rows(data, som), (steps, alpha, radius), alpha_type, use_weights, use_fixed
    )
    if seed is not None:
        run = run._replace(order=_shuffled(len(run.order), seed))
    every = steps + 1 if snapshot_every is None else check_count("snapshot_every", snapshot_every)
    base = Path(snapshot_path)
    files = {
        at + 1: base.with_name(f"{base.stem}_{at:05}.cod") for at in range(every, steps, every)
    }
    check_free(files.values(), overwrite)
    codebook = som.codebook_
    with bar("Training the map", steps, progress) as shown:
        for done, codebook in run.through(som, list(files)):
            shown.update(done - shown.n)
            if done in files:
                comments = ["SNAPSHOT FILE", f"iterations: {done - 1} ({steps} total)"]
                snapshot = like(som, codebook, som.neighborhood)
                write_cod(snapshot, files[done], comments=comments, overwrite=overwrite)
    return like(som, codebook, som.neighborhood)


def vfind(
    data: Any,
    shape: tuple[int, int],
    *,
    trials: int,
    steps: tuple[int, int],
    alpha: tuple[float, float],
    radius: tuple[float, float],
    test_data: Any = None,
    topology: str = "hexagonal",
    neighborhood: str = "bubble",
    alpha_type: AlphaType = "linear",
    use_weights: bool = False,
    use_fixed: bool = False,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Trials:
    """Train a map from each seed, `trials` down to 1, and keep the nearest to the test data.

    `steps`, `alpha` and `radius` give a value for each phase. Rows come in their own order.
    Without `test_data`, the errors are those on `data`.
    """
    if len({np.shape(values) for values in (steps, alpha, radius)}) > 1 or np.ndim(steps) != 1:
        raise GeoSOMError("steps, alpha and radius must each give one value per phase, as (a, b).")
    data, seeds = present_rows(data), range(check_count("trials", trials), 0, -1)
    blank = random_init(data, shape, topology=topology, neighborhood=neighborhood)
    test = data if test_data is None else present_rows(test_data, blank)
    phases = zip(steps, alpha, radius, strict=True)
    runs = [_plan(blank, data, phase, alpha_type, use_weights, use_fixed) for phase in phases]

    def trial(seed: int) -> tuple[SOM, float]:
        som = random_init(data, shape, topology=topology, neighborhood=neighborhood, seed=seed)
        for run in runs:
            for _, codebook in run.through(som):
                som = like(som, codebook, neighborhood)
        return som, som.quantization_error(pd.DataFrame(test.values, columns=data.names))

    errors: dict[int, float] = {}
    with bar("Trying seeds", len(seeds), progress) as shown:
        for seed, (som, error) in zip(seeds, in_threads(trial, seeds, n_jobs), strict=True):
            if error < min(errors.values(), default=np.inf):
                best = som, seed
            errors[seed] = error
            shown.update()
    return Trials(*best, pd.Series(errors, name="quantization_error").rename_axis("seed"))


def _plan(
    som: SOM,
    data: Data,
    phase: tuple[int, float, float],
    alpha_type: str,
    use_weights: bool,
    use_fixed: bool,
) -> _Run:
    check_choice("neighborhood", som.neighborhood, NEIGHBORHOODS)
    check_choice("alpha_type", alpha_type, ["linear", "inverse_t"])
    steps, alpha = check_count("steps", phase[0], least=0), check_amount("alpha", phase[1])
    if alpha > 1:
        raise GeoSOMError(f"alpha must be from 0 to 1; got {alpha:g}.")
    fixed = fixed_neurons(data, som.shape_) if use_fixed else np.full(len(data), -1)
    weights, radius = np.floor(data.weights) * use_weights, check_amount("radius", phase[2])
    return _Run(data, np.arange(len(data)), weights, fixed, steps, alpha, radius, alpha_type)


def _shuffled(n_rows: int, seed: int) -> np.ndarray:
    """Draw from what is left of the list, which is kept backwards so that removing is quick."""
    left = list(range(n_rows))[::-1]
    return np.array([left.pop(-1 - draw % len(left)) for draw in islice(draws(seed), n_rows)])

"""The self-organising map for plain arrays and DataFrames."""

from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from sklearn.utils.validation import validate_data

from geosom_gis.compiled.parts import Parts, refuse_partitioned
from geosom_gis.errors import GeoSOMError, check_rows
from geosom_gis.model.attributes import LARGEST, as_numbers
from geosom_gis.model.columns import Columns, Feature, Layer, fit_columns
from geosom_gis.model.estimator import MapEstimator
from geosom_gis.model.fitted import Mapped, Rule
from geosom_gis.model.options import ROWS_FOR_LARGEST, check_codebook, check_weights
from geosom_gis.model.partitioned import telling_rows
from geosom_gis.som.lattice import lattice_of
from geosom_gis.som.starts import spread_of
from geosom_gis.som.training import Lesson


@dataclass(eq=False, repr=False)
class SOM(MapEstimator):
    """A self-organising map. It takes values as they are: scale them first if units differ.

    Blanks (NaN, or masked values) have no say in a row's distances and do not move any neuron.

    Parameters
    ----------
    shape : (int, int) or "auto"
        Rows and columns of neurons; (1, n) is a line. "auto" takes ``5 * sqrt(n)`` neurons for n
        different rows, 2,500 at most.
    columns : list or dict, optional
        The columns to use, by name or, in an array, by position; all by default. A dict names
        layers, each a list or a `Layer`. The distance is then the sum of weight times distance.
    epochs : int
        Passes over the data.
    training : "batch" or "online"
        Set each neuron to a weighted mean of all rows once per epoch, or move neurons row by row.
    topology : "hexagonal" or "rectangular"
    toroidal : bool
        Join the lattice's opposite edges.
    neighborhood : "gaussian" or "bubble"
    radius : float, (float, float) or callable, optional
        The neighbourhood's first and last radius, in units of the lattice, or a function of the
        share of the training done. The default falls from a quarter of the longer side to 0.5,
        or online to 0.4.
    learning_rate : float, (float, float) or callable, optional
        The same for online training's rate. The default falls from 0.5 to 0.02.
    radius_decay, rate_decay : "exponential", "linear" or "inverse"
    phases : list of dict, optional
        Phases to run in turn. Each may set `training`, `epochs`, `neighborhood`, `radius`,
        `learning_rate` and the decays; the rest is the map's own.
    shuffle : bool
        Present the rows in a new order in each online epoch, and not in their own.
    init : "linear", "random" or array
        Start on the plane of the first two principal components (also spelt "pca"), on random
        rows, or on a given codebook.
    n_init : int
        Train with this many consecutive seeds, and keep the map that is nearest to the rows.
    callback : callable, optional
        Called after each epoch with its number, from 1, and a copy of the codebook.
    random_state : int, Generator or None
        Seeds the random start and the shuffling.
    n_jobs : int, optional
        Threads; all cores by default. The result is the same for any number.
    progress : bool, optional
        Show a bar. By default it appears on long work in a terminal or notebook.

    Attributes
    ----------
    codebook_ : ndarray of shape (neurons, features)
        Neuron ``row * cols + col`` is in that row and column of the lattice.
    labels_ : ndarray
        Each training row's neuron.
    curve_ : DataFrame
        By epoch and layer, the root mean squared distance from the rows to their winners.
    neuron_labels_ : list of tuple
        Each neuron's labels, from `sompak.calibrate` or a ``.cod`` file.
    shape_ : (int, int)

    Examples
    --------
    >>> som = SOM(shape=(1, 2), radius=(1, 0)).fit([[0, 0], [0, 2], [10, 0], [10, 2]])
    >>> som.codebook_
    array([[ 0.,  1.],
           [10.,  1.]])
    >>> som.predict([[9, np.nan], [np.nan, np.nan]])
    array([ 1, -1])
    """

    shape: tuple[int, int] | Literal["auto"] = "auto"

    @classmethod
    def from_codebook(cls, codebook: Any, shape: tuple[int, int], **options: Any) -> Self:
        """Make a fitted map from neurons that were trained elsewhere. `options` are the class's."""
        som = cls(shape, **options)
        lattice, values = lattice_of(shape, som.topology, som.toroidal), som._values(codebook, True)
        som._phases(lattice)  # checks the other options
        values = check_codebook("codebook", values, (len(lattice), values.shape[1]))
        som._keep(_rule_of(som._all_columns()), lattice, values, [])
        som._is_imported = True
        return som

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _prepared(self, X: Any, sample_weight: Any) -> tuple[Parts[Mapped], Rule]:
        parts = Parts.of(X)
        if self.columns is None:
            values = self._values(_like(X) if parts.is_lazy else X, reset=True)
            columns, parts = self._all_columns(), parts if parts.is_lazy else Parts([values])
        else:
            frame = pd.concat(parts.into(_frame).each(telling_rows, self.columns))
            columns, self.n_features_in_ = fit_columns(frame, self.columns), frame.shape[1]
            self.__dict__.pop("feature_names_in_", None)
        if not parts.is_lazy:
            check_rows(parts.items[0])
        if not columns.features:
            raise GeoSOMError("columns is empty. Name some, or leave it out to use them all.")
        if parts.is_lazy or self.columns is not None:
            parts = parts.into(self._portable()._read, columns)
        return parts.into(_whole, sample_weight).kept(), _rule_of(columns)

    def _mapped(self, X: Any, sample_weight: Any = None) -> Mapped:
        self._check_fitted()
        refuse_partitioned(X, "This call")
        if self.columns is not None:
            check_rows(X := _frame(X))
        values = self._read(X, self._rule.columns, may_be_empty=False)
        return _whole(values, sample_weight)

    def _read(self, X: Any, columns: Columns, may_be_empty: bool = True) -> np.ndarray:
        if self.columns is not None:
            return columns.read(_frame(X), has_codes=False)[0]
        if may_be_empty and len(X) == 0:
            return np.empty((0, len(columns.features)))
        return self._values(X, reset=False)

    def _layout(self, mapped: Parts[Mapped], rule: Rule, least: int) -> Lesson:
        samples = self._samples(mapped, rule.metric)
        if (is_blank := np.all(mapped.each(_blank_columns), axis=0)).any():
            name = rule.columns.features[is_blank.argmax()].name
            raise GeoSOMError(f"Column {name!r} is wholly blank. Leave it out.")
        spread = spread_of(samples, rule.metric)
        n_rows = spread.n_rows
        if isinstance(self.shape, str):  # so that weights and repeats give the same map
            n_rows = len(pd.unique(np.concatenate(mapped.each(_some_hashes))))
        lattice = self._lattice(n_rows, least, spread)
        return Lesson(samples, rule.metric, None, spread, lattice, self.n_jobs)

    def _values(self, X: Any, reset: bool) -> np.ndarray:
        if isinstance(X, pd.DataFrame):
            numbers = [as_numbers(column) for _, column in X.items()]
            names = X.columns.map(str) if any(isinstance(x, str) for x in X.columns) else X.columns
            X = pd.DataFrame(np.transpose(numbers).reshape(X.shape), columns=names, copy=False)
        elif np.ma.isMaskedArray(X):
            X = np.ma.filled(X.astype(float), np.nan)
        try:
            values = validate_data(
                self, X, reset=reset, dtype=np.float64, order="C", ensure_all_finite=False
            )
        except ValueError as error:
            raise GeoSOMError(str(error)) from error
        is_tame = np.einsum("ij,ij->", values, values) < LARGEST**2  # quick, and false for blanks
        if not is_tame and np.fmax.reduce(np.abs(values), axis=None) > LARGEST:
            row, column = np.argwhere(np.abs(values) > LARGEST)[0]
            raise GeoSOMError(
                f"Column {self._all_columns().features[column].name!r} holds {values[row, column]} "
                f"in row {row}: infinity, or near it. Replace it with a number or a blank (NaN)."
            )
        return values

    def _all_columns(self) -> Columns:
        names = list(getattr(self, "feature_names_in_", range(self.n_features_in_)))
        return Columns({"attributes": Layer(names)}, [Feature(x, "attributes", x) for x in names])


def _frame(X: Any) -> pd.DataFrame:
    if not isinstance(X, pd.DataFrame) and np.ndim(X) != 2:
        raise GeoSOMError(f"Expected a table of rows and columns; got {np.ndim(X)} dimensions.")
    return pd.DataFrame(X if isinstance(X, pd.DataFrame) else np.asanyarray(X), copy=False)


def _like(data: Any) -> Any:
    """Give one row of zeros with a Dask collection's columns."""
    zeros = np.zeros((1, data.shape[1]))
    return pd.DataFrame(zeros, columns=data.columns) if hasattr(data, "columns") else zeros


def _blank_columns(mapped: Mapped) -> np.ndarray:
    is_blank = np.isnan(mapped.values[:1]).all(axis=0)
    is_blank[is_blank] = np.isnan(mapped.values[:, is_blank]).all(axis=0)
    return is_blank


def _some_hashes(mapped: Mapped) -> np.ndarray:
    """Tell different rows apart, as far as more of them would give a larger map."""
    hashes = pd.util.hash_pandas_object(pd.DataFrame(mapped.values, copy=False), index=False)
    return hashes[mapped.weights > 0].unique()[:ROWS_FOR_LARGEST]


def _whole(values: np.ndarray, sample_weight: Any) -> Mapped:
    weights, doubtful = (
        check_weights(sample_weight, len(values)),
        np.flatnonzero(np.isnan(values[:, 0])),
    )
    weights[doubtful[np.isnan(values[doubtful]).all(axis=1)]] = 0  # wholly blank rows
    return Mapped(values, weights, slice(None), len(values))


def _rule_of(columns: Columns) -> Rule:
    metric = columns.metric()
    return Rule(columns, list(columns.layers), metric, np.sqrt(metric.by_column(metric.weights)))

"""Rows for timing maps."""

import numpy as np


def autocorrelated_rows(n_rows, n_attributes, seed=0):
    """Smooth fields plus as much noise, beside coordinates with the same total variance."""
    rng = np.random.default_rng(seed)
    xy = rng.random((n_rows, 2))
    fields = [
        np.sin(xy @ rng.normal(0, 6, (2, 8)) + rng.uniform(0, 7, 8)).sum(axis=1) / 2
        for _ in range(n_attributes)
    ]
    values = np.column_stack([np.transpose(fields) + rng.normal(size=(n_rows, n_attributes)), xy])
    values = (values - values.mean(axis=0)) / values.std(axis=0)
    values[:, -2:] *= np.sqrt(n_attributes / 2)
    return values.astype(np.float32)

"""The made-up pottery of lesson 16."""

import numpy as np

# Three sound pots that were recorded as cracked by mistake.
_MISLABELLED = [[-1.3, 0.7], [-0.5, -1.1], [0.1, 0.9]]
N_MISLABELLED = len(_MISLABELLED)


def pots(
    n_sound: int = 300, n_cracked: int = 30, *, slips: bool = False, seed: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """Heating speed and dampness of each pot, both scaled, and 1 if it cracked.

    Four in five cracked pots were heated fast, and overlap the sound ones. The rest
    were very damp, and lie apart. With `slips=True`, the first `N_MISLABELLED` rows
    are sound pots that are labelled as cracked.
    """
    rng = np.random.default_rng(seed)
    n_damp = n_cracked // 5
    X = np.vstack(
        [
            rng.normal([2.6, 0], 0.7, size=(n_cracked - n_damp, 2)),
            rng.normal([-0.5, 4.6], 0.35, size=(n_damp, 2)),
            rng.normal(size=(n_sound, 2)),
        ]
    )
    y = np.repeat([1, 0], [n_cracked, n_sound])
    if slips:
        return np.vstack([_MISLABELLED, X]), np.concatenate([[1] * N_MISLABELLED, y])
    return X, y

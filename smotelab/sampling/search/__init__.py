"""The exact nearest-neighbour search, which every sampler with distances uses.

You do not need to read this folder to understand a sampler. It returns the same
answers as `nearest_neighbours` and `class_votes` in `smotelab/reference.py`, in less
time and memory. To change it, start at `neighbours.py`.
"""

from smotelab.sampling.search.neighbours import (
    class_votes,
    in_tomek_link,
    nearest_neighbours,
)
from smotelab.sampling.search.points import Points

__all__ = ["Points", "class_votes", "in_tomek_link", "nearest_neighbours"]

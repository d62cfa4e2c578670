"""The course's data: seeded simulations and six real tables."""

from smotelab.datasets.scenarios import two_clouds
from smotelab.datasets.tables import NAMES, credit, load, path, table

__all__ = ["NAMES", "credit", "load", "path", "table", "two_clouds"]

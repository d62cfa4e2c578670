"""Read a table as people really save it: data, rosters and gradebooks alike."""

from smotelab.files.names import find_column
from smotelab.files.reading import read_table

__all__ = ["find_column", "read_table"]

"""Read data tables, rosters and gradebooks, in the many forms that people save."""

from smotelab.files.names import find_column
from smotelab.files.reading import read_table

__all__ = ["find_column", "read_table"]

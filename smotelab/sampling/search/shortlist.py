"""Choose the quickest way to shortlist each row's neighbours. Tuning belongs here."""

from smotelab.sampling.search.matrix import MatrixShortlist, seconds_per_row
from smotelab.sampling.search.points import Points
from smotelab.sampling.search.products import ProductShortlist
from smotelab.sampling.search.tree import TreeShortlist

TILE = 1 << 20  # the most products that a thread holds at once
TILE_SECONDS = 100e-6  # what a tile costs besides its products
LONGEST_SEARCH = 3_600  # estimated seconds on one core


def choose_shortlist(
    points: Points, k: int, n_asked: int, is_whole_table: bool
) -> MatrixShortlist | TreeShortlist | ProductShortlist:
    """The quickest search for `n_asked` rows. The choice never changes the result."""
    n_rows, n_columns = points.numbers.shape
    if n_asked * seconds_per_row(points, k) < 0.55e-3:
        return MatrixShortlist(points, k)
    # A small table should not need a working block many times its own size.
    small_tile = max(TILE // 4, points.numbers.size // 3)
    tile = min(TILE, small_tile) if is_whole_table else TILE
    # Rough costs in seconds, as measured on one core.
    pair = 0.15e-9 + 0.015e-9 * n_columns + 0.2e-9 * len(points.categories)
    seconds = n_asked * (n_rows * (pair + TILE_SECONDS / tile) + 0.7e-6)
    # Building a tree is wasted if it then loses, as it usually does with many columns.
    # So the more columns, the longer a search must be before a tree is tried.
    worth_a_tree = n_rows * (n_columns**2 + 20) * 8e-9 + n_asked * n_columns * 0.2e-6
    if not points.categories and n_columns <= 50 and seconds > worth_a_tree:
        # A tree's speed depends on how the rows lie, which only a trial can tell.
        tree = TreeShortlist(points, k)
        if n_asked * tree.seconds_per_row() < min(seconds, LONGEST_SEARCH):
            return tree
    if seconds > LONGEST_SEARCH:
        raise ValueError(
            f"Finding neighbours for {n_asked:,} rows among {n_rows:,}, with "
            f"{n_columns + len(points.categories):,} columns, would take about "
            f"{seconds / 3_600:,.1f} hours. Undersample first, or use fewer columns."
        )
    return ProductShortlist(points, k, tile)

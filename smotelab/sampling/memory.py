"""Refuse a request that cannot fit, before any of it is built."""

import psutil

ALWAYS_FITS = 50_000_000  # bytes; asking the system costs more than a small job


def require_memory(n_bytes: float, what: str, remedy: str) -> None:
    if n_bytes > ALWAYS_FITS and n_bytes > (free := psutil.virtual_memory().available):
        raise ValueError(
            f"{what} would need {n_bytes / 1e9:,.1f} GB of memory, "
            f"but only {free / 1e9:,.1f} GB is free. {remedy}"
        )

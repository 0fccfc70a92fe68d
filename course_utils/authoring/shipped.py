"""The course as this package ships it."""

from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
# A wheel carries the course inside the package. In a checkout it lies beside the package.
_IN_WHEEL = Path(__file__).with_name("bundled")
ROOT = _IN_WHEEL if _IN_WHEEL.is_dir() else CHECKOUT

CORE, FURTHER = "optimization", "further"


def notebooks(*assignments: str) -> list[Path]:
    """Return the source notebooks of some shipped assignments, in the order of teaching."""
    return [path for name in assignments for path in sorted(ROOT.glob(f"source/{name}/*.ipynb"))]

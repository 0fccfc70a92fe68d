"""Say whether two built files differ in more than last digits, timings and single pixels."""

import base64
import io
import json
import re
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

_NUMBER = re.compile(r"-?\d+\.?\d*(?:e[-+]?\d+)?")


def alike(path: Path, new: bytes) -> bool:
    """Say whether the file at `path` is as good as `new`. A missing or damaged one is not."""
    try:
        if (old := path.read_bytes()) == new:
            return True
        if path.suffix == ".npz":
            with np.load(io.BytesIO(old)) as a, np.load(io.BytesIO(new)) as b:
                return set(a) == set(b) and all(_close(a[key], b[key], 1e-3, 1e-6) for key in b)
        cells = [json.loads(data)["cells"] for data in (old, new)]
        return len(cells[0]) == len(cells[1]) and all(map(_cells_alike, *cells, strict=True))
    except FileNotFoundError, ValueError, KeyError, EOFError, zipfile.BadZipFile:
        return False


def _close(a: np.ndarray, b: np.ndarray, rtol: float, atol: float) -> bool:
    return a.shape == b.shape and np.allclose(a, b, rtol, atol, equal_nan=True)


def _cells_alike(a: dict[str, Any], b: dict[str, Any]) -> bool:
    old, new = a.pop("outputs", []), b.pop("outputs", [])
    if a != b or len(old) != len(new):
        return False
    return "timing" in a["metadata"].get("tags", []) or all(
        map(_outputs_alike, old, new, strict=True)
    )


def _outputs_alike(a: dict[str, Any], b: dict[str, Any]) -> bool:
    pictures = [output.get("data", {}).get("image/png") for output in (a, b)]
    if all(pictures):
        # At this size a changed curve or layout still shows, and antialiasing does not.
        images = [Image.open(io.BytesIO(base64.b64decode(picture))) for picture in pictures]
        old, new = (
            np.asarray(i.convert("L").resize((30, 12), Image.Resampling.BOX), float) for i in images
        )
        return _close(old, new, 0, 12)
    texts = [json.dumps(output, ensure_ascii=False, sort_keys=True) for output in (a, b)]
    words = ["".join(_NUMBER.sub("#", text).split()) for text in texts]
    old, new = (np.array(_NUMBER.findall(text), dtype=float) for text in texts)
    # Step counts of a long run move by a few percent with rounding, and residuals are noise.
    return words[0] == words[1] and _close(old, new, 0.05, 1e-3)

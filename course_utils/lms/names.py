"""Compare names, which each system writes with its own order, accents and punctuation."""

import re
import unicodedata


def words(name: str) -> list[str]:
    plain = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in plain if not unicodedata.combining(c)))


def squashed(name: str) -> str:
    """Return the letters and digits alone, as in "team1" for "Team 1"."""
    return "".join(words(name))


def key(name: str) -> str:
    """Return the same text for "Aa B" and "B, Aa"."""
    return " ".join(sorted(words(name)))


def letters(name: str) -> str:
    """Return the same text for "Aa B" and for "baa", which is how Canvas writes it."""
    return "".join(sorted(squashed(name)))


def agree(one: str, other: str) -> bool:
    """Say whether two names may be one person's. This confirms an id; it finds nobody."""
    shorter, longer = sorted((set(words(one)), set(words(other))), key=len)
    if letters(one) == letters(other) or (len(shorter) > 1 and shorter <= longer):
        return True
    # A spreadsheet that saves in another encoding turns "ł" into "?", or into another letter.
    first, second = (re.sub(r"[^ -~]", "?", unicodedata.normalize("NFC", n)) for n in (one, other))
    return first == second and len(squashed(first)) > 1

"""Note who is at which answer, so that other markers are led past it."""

import time
from collections.abc import Sequence

from sqlalchemy import Connection, delete, insert

from course_utils.marking.tables import CLAIMS

CLAIM_SECONDS = 600


def claim(db: Connection, holder: str, marker: str, ids: Sequence[str], lent: bool = False) -> None:
    """Make `ids` all that `holder` is at: for some minutes, or if `lent` until they come back."""
    release(db, holder)
    until = None if lent else time.time() + CLAIM_SECONDS
    for id in ids:
        db.execute(delete(CLAIMS).where(CLAIMS.c.grade_id == id))
        db.execute(insert(CLAIMS).values(grade_id=id, holder=holder, marker=marker, until=until))


def release(db: Connection, holder: str) -> None:
    db.execute(delete(CLAIMS).where(CLAIMS.c.holder == holder))

"""The marking page as one file. With a share's answers in it, it needs no server."""

import base64
import hashlib
from pathlib import Path

from course_utils.marking.views import Json
from course_utils.pages.look import templates

HERE = Path(__file__).parent


def render(share: Json | None = None) -> str:
    scripts = "share.js" if share else "server.js", "drawing.js", "page.js"
    script = "\n".join((HERE / name).read_text(encoding="utf-8") for name in scripts)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    template = templates(HERE).get_template("marking.html.j2")
    return template.render(share=share, script=script, digest=digest)

"""A course folder's two config files, which put this package behind nbgrader's commands."""

import json
import re
from pathlib import Path

from course_utils.authoring import shipped
from course_utils.course.output import save
from course_utils.course.settings import CONFIG, read_config

_SETTING = re.compile(r"(?m)^ *(# )?c\.(\w+)\.(\w+) = ")
_HOOKS = [
    ("Autograde", "exporter_class"),
    ("GenerateFeedback", "exporter_class"),
    ("ExportApp", "plugin_class"),
]


def complete(root: Path) -> list[Path]:
    """Add what the config files lack, and return those that changed. No setting is altered."""
    python, twin = root / CONFIG, (root / CONFIG).with_suffix(".json")
    before = {path: path.read_bytes() if path.exists() else b"" for path in (python, twin)}
    if own := before[python]:
        save(python, own + _missing(root, own))
    else:
        save(python, _shipped())

    # After a typo in the Python file, nbgrader would ignore it and run students' code unconfined.
    # It still reads this twin, whose hooks then stop the command.
    config, hooks = read_config(root.resolve()), json.loads(before[twin] or "{}")
    for section, name in _HOOKS:
        if name not in hooks.get(section, {}) and isinstance(config[section].get(name), str):
            hooks.setdefault(section, {})[name] = config[section][name]
            save(twin, json.dumps(hooks, indent=2).encode())
    return [path for path, old in before.items() if path.exists() and path.read_bytes() != old]


def _shipped() -> bytes:
    return (shipped.ROOT / CONFIG).read_bytes()


def _missing(root: Path, own: bytes) -> bytes:
    """Return the shipped paragraphs that have new settings, without the settings that are known."""
    config = read_config(root.resolve())

    def is_known(line: str) -> bool:
        if not (setting := _SETTING.match(line)):
            return False
        _, section, name = setting.groups()
        return name in config[section] or f"{section}.{name}".encode() in own

    added = ""
    for paragraph in _shipped().decode().strip().split("\n\n"):
        new = "\n".join(line for line in paragraph.split("\n") if not is_known(line))
        added += f"\n{new}\n" if _SETTING.search(new) else ""
    return added.encode()

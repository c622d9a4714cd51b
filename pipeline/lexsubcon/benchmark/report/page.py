"""Joins the markup, the style, the scripts and a run's content into one file."""

import base64
import hashlib
import json
from collections.abc import Mapping
from string import Template
from typing import Any

from lexsubcon.core.locations import RESOURCES
from lexsubcon.io.files import FORMAT_VERSION

SHARED_SCRIPTS = ("dom", "axis", "memory")
SCRIPTS = {
    "substitution": ("scoring", "charts", "search", "item", "items", "weights", "main"),
    "similarity": ("scatter", "ratings", "similarity"),
}


def render(content: Mapping[str, Any], kind: str = "substitution") -> str:
    script = "\n".join(_asset(f"{name}.js") for name in (*SHARED_SCRIPTS, *SCRIPTS[kind]))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    data = json.dumps({"format_version": FORMAT_VERSION, **content}, separators=(",", ":"))
    return Template(_asset("page.html")).substitute(
        body=_asset(f"{kind}.html"),
        style=_asset("style.css"),
        script=script,
        script_digest=digest,
        data=data.replace("<", r"\u003c"),  # or a text could close the element that holds it
    )


def _asset(name: str) -> str:
    return (RESOURCES / "report" / name).read_text(encoding="utf-8")

"""The one HTML page, with its style, its scripts and its data inside."""

import base64
import hashlib
import html
from pathlib import Path
from string import Template
from typing import Any

import orjson

_FOR_CLASSES = ("lexicon", "curation", "tables", "editing", "entry", "panels", "tree", "heatmap")
_SCRIPTS = {
    "model": ("dom", *_FOR_CLASSES, "mailed", "explorer"),
    "corpus": (
        "dom",
        *_FOR_CLASSES,
        "served",
        "subcorpus",
        "concordance",
        "course",
        "compare",
        "explorer",
    ),
    "scores": ("dom", "scatter", "scores"),
}


def page(kind: str, title: str, data: dict[str, Any]) -> str:
    def asset(name: str) -> str:
        return (Path(__file__).with_name("assets") / name).read_text(encoding="utf-8")

    # With no "<" in the data, no word can end the element that holds it.
    text = orjson.dumps(data, option=orjson.OPT_NON_STR_KEYS).replace(b"<", b"\\u003c")
    script = '"use strict";\n' + "\n".join(asset(f"{name}.js") for name in _SCRIPTS[kind])
    return Template(asset("page.html")).substitute(
        title=html.escape(title),
        style=asset("style.css"),
        data=text.decode(),
        key=hashlib.sha256(text).hexdigest()[:16],
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        connections="'self'" if kind == "corpus" else "'none'",
    )

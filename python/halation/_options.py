"""Keywords to render options. The library lists the options, so a new one needs nothing here."""

import difflib
import functools
import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

import numpy as np

from . import _arrays, _halation


class Option(NamedTuple):
    position: int
    syntax: str
    help: str
    implied: str
    repeats: bool


def table(described: Iterable[tuple[str, str, str, str, bool]]) -> dict[str, Option]:
    return {
        name.replace("-", "_"): Option(position, syntax, text, implied, repeats)
        for position, (name, syntax, text, implied, repeats) in enumerate(described)
    }


OPTIONS = table(_halation.describe_options())


class Parsed(NamedTuple):
    native: _halation.Options
    has_size: bool


def parse(options: Mapping[str, Any]) -> Parsed:
    return _parse(*[(name, _hashable(name, value)) for name, value in options.items() if value is not None])


Native = TypeVar("Native", _halation.Options, _halation.BakeOptions, _halation.RefocusOptions)


def filled(native: Native, command: str, known: Mapping[str, Option], options: Mapping[str, Any]) -> Native:
    for name, given in options.items():
        if name not in known:
            raise TypeError(f"there is no {command} option {name!r}{suggestion(name, known)}")
        if given is None:
            continue
        option, value = known[name], _hashable(name, given)
        for item in value if option.repeats and isinstance(value, tuple) else [value]:
            native.set(option.position, os.fsencode(_text(name, option, item)))
    return native


def help_text() -> str:
    lines = (
        f"{name}: {option.syntax or 'True|False'}\n    {option.help}" for name, option in OPTIONS.items()
    )
    return "\n".join(lines)


def suggestion(word: str, words: Iterable[str]) -> str:
    return "".join(f"; did you mean {near!r}?" for near in difflib.get_close_matches(word, list(words), 1))


def _hashable(name: str, value: Any) -> Any:
    if name in ("env", "background", "white_balance") and _arrays.is_described(value):
        return tuple(_arrays.described_color(name, value, glows=name != "background"))
    if isinstance(value, str | int | float):
        return value
    if isinstance(value, list | tuple | set):
        return tuple([_hashable(name, item) for item in value])
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if name == "background" and hasattr(value, "dtype"):  # As a list, bytes of 0 and 1 would count as floats.
        return tuple(_arrays.linear_colors(name, value).tolist())
    if hasattr(value, "tolist"):
        return _hashable(name, value.tolist())
    raise TypeError(f"{name} must be text, a number, a path or a list, not {type(value).__name__}")


@functools.lru_cache(maxsize=256)
def _parse(*items: tuple[str, Any]) -> Parsed:
    options = dict(items)
    view = options.get("view")
    if view == "all" or isinstance(view, tuple) or "," in str(view):
        raise ValueError("view must be one side; for a sheet, run the command: halation render --view all")
    native = filled(_halation.Options(), "render", OPTIONS, options)
    native.check()
    return Parsed(native, "size" in options)


def _text(name: str, option: Option, value: Any) -> str:
    """As the command line would spell it."""
    words = option.syntax.split("|")
    if not option.syntax and value in (0, 1):
        return "true" if value else "false"
    if value is True and (option.implied or {"off", "none"} & set(words)):
        return option.implied or words[0]
    if value is False and (off := {"off", "none"} & set(words)):
        return off.pop()
    # Where R,G,B is offered too, floats need not be rounded to bytes.
    if (
        isinstance(value, tuple)
        and "#RRGGBB" in words
        and not ("R,G,B" in words and float in map(type, value))
    ):
        linear = _arrays.linear_colors(name, value)
        if linear[3] < 1:
            raise ValueError(f"{name} must be an opaque colour, or 'transparent'")
        codes = np.abs(_halation.srgb_table(255)[:, None] - linear[:3]).argmin(axis=0)
        return "#" + bytes(codes.tolist()).hex()
    if isinstance(value, tuple):
        return ("x" if "WxH" in words else ",").join(_text(name, option, item) for item in value)
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)

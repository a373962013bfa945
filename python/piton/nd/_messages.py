"""The compiler's messages, in the words and at the lines of a Python program."""

import re
from collections.abc import Sequence

from .._places import Place, describe, for_python
from ._dtypes import BY_ELEMENT
from ._types import parse_type
from ._writer import SITE_FILE, Site
from .errors import DTypeError, ShapeError

AT_SITE = re.compile(rf"^{SITE_FILE}:(\d+):1: (error|warning|note): (.*)$", re.M)
ELEMENT = re.compile(r"'?(complex<f\d\d>|!nd\.string|\b(?:bf|f|ui|i)(?:8|16|32|64)\b|\bi1\b)'?")


def in_python_words(text: str) -> str:
    def tensor(found: re.Match[str]) -> str:
        type = parse_type(found[1])
        return f"a tensor of {type.dtype.name} with the shape {type.sizes}"

    def element(found: re.Match[str]) -> str:
        return BY_ELEMENT[found[1]].name if found[1] in BY_ELEMENT else found[0]

    # The message of an assertion is the user's own.
    own, separator, users = text.partition(" op failed")
    own = ELEMENT.sub(element, re.sub(r"'(tensor<[^']*>)'", tensor, own))
    own = re.sub(r"'nd\.(\w+)'( op)?", r"\1", own.replace("nd.select", "nd.where"))
    return re.sub(r"\bnd\.(?=[a-z])", "", own) + (separator and " failed") + users


def as_recording_error(messages: str) -> Exception:
    """For an op that has just been recorded, whose line the traceback shows."""
    parts = re.findall(r"^<query>:\d+:\d+: (?:error|note): (.*)$", messages, re.M) or [messages]
    is_of_elements = re.search(r"elements (of|must)|result type|formats|cannot hold", parts[0])
    return (DTypeError if is_of_elements else ShapeError)("; ".join(map(in_python_words, parts)))


def blamed_position(messages: str, sites: Sequence[Site]) -> int | None:
    """Of the node that the compiler's messages are about."""
    found = AT_SITE.search(messages)
    return sites[int(found[1]) - 1].position if found else None


def at_users_lines(messages: str, sites: Sequence[Site], places: Sequence[Place]) -> str:
    shown: set[str] = set()

    def located(found: re.Match[str]) -> str:
        number, kind, text = found.groups()
        if number in shown and kind == "note":
            return f"note: {in_python_words(text)}"
        shown.add(number)
        site = sites[int(number) - 1]
        return describe(site.place or places[site.position], kind, in_python_words(text))

    # The lines of a `piton.lt` kernel are in the messages as they are.
    return AT_SITE.sub(located, for_python(messages))

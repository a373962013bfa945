"""Follows Python's own control flow on values that exist only at run time.

`trace` runs a function whose source has been rewritten, so that each branch, loop and call asks
this package what to do. On Python's values that is what Python does. On a run-time value, both
sides of a branch run, or a loop's body runs until it is known what it changes, and a `Backend`
records the ops. The package knows nothing of any dialect.

    source.py, rewrite.py     find a function's source, and rewrite it
    statements.py             rewrites statements, with the pieces that syntax.py builds
    operands.py               rewrites expressions
    expressions.py, calls.py  what rewritten expressions call
    frames.py, loops.py       what rewritten statements call
    classes.py                follows properties and operators
    tracer.py, memory.py      the open regions, and what has been changed in them
    shapes.py                 joins the values that two paths leave in one variable
    guards.py                 what a trace has read from outside, and so depends on
    sourceless.py             the same, for a function that cannot be rewritten
"""

from .backend import Backend, Counter
from .calls import callee, note_arguments, trace, with_followed_flow
from .expressions import choose, is_in_message, read
from .guards import Guards
from .tracer import changing, suspended

__all__ = [
    "Backend",
    "Counter",
    "Guards",
    "callee",
    "changing",
    "choose",
    "is_in_message",
    "note_arguments",
    "read",
    "suspended",
    "trace",
    "with_followed_flow",
]

"""Plants one bug at a time in an example, and runs it as its own RUN lines do, under --check.

usage: mutations.py EXAMPLES SCRATCH
"""

import re
import shlex
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import example_answers


class Bug(NamedTuple):
    example: str
    name: str
    edit: Callable[[list[str]], None]
    fault: str
    blamed: str  # A regular expression that the line of the error must contain.


def find(lines, text):
    found = [at for at, line in enumerate(lines) if text in line.partition("//")[0]]
    assert found, f"the example no longer contains `{text}`"
    return found


def drop(text):
    def edit(lines):
        for at in find(lines, text):
            lines[at] = ""

    return f"drop `{text}`", edit


def change(text, old, new):
    def edit(lines):
        (at,) = find(lines, text)
        assert old in lines[at], f"`{text}` no longer has `{old}`"
        lines[at] = lines[at].replace(old, new)

    return f"`{new}` in `{text}`", edit


def insert(copied, before, keep=False):
    """Moves or copies one line to just before another."""

    def edit(lines):
        (source,), (target,) = find(lines, copied), find(lines, before)
        line = lines[source]
        if not keep:
            lines[source] = ""
        lines.insert(target, line)

    return f"`{copied}` before `{before}`", edit


def flag_bugs():
    """Every flag op of ping_pong.mlir dropped alone, and every pair of pipes dropped whole."""
    # The pipe that runs ahead without the flag, by the op that then comes too early.
    too_early = {
        "mte2, v": "lt.add",
        "v, mte3": "data_copy_pad %z_rest",
        "v, mte2": "data_copy_pad %x_tile",
        "mte3, v": "lt.add",
    }
    for pipes, op in too_early.items():
        yield Bug("ping_pong", *drop(f"pipes({pipes})"), "hazard", op)
        guards_reuse = pipes in ("v, mte2", "mte3, v")
        set_flag, wait_flag = (f"{verb}_flag pipes({pipes})" for verb in ("set", "wait"))
        for number in ("%half", "0", "1") if guards_reuse else ("%half",):
            without_set, without_wait = (drop(f"{f} id({number})") for f in (set_flag, wait_flag))
            yield Bug("ping_pong", *without_set, "unpaired flag", re.escape(wait_flag))
            # A flag that guards reuse is set twice, or left set, before any buffer is reused.
            outcome = ("unpaired flag", re.escape(set_flag)) if guards_reuse else ("hazard", op)
            yield Bug("ping_pong", *without_wait, *outcome)


def short_lane_bugs():
    """Undefined lanes may be computed on, so the fault is where they first leave the tensor."""
    dense = "matmul_leaky_relu"
    for example, mutation, blamed in [
        ("softmax", change("lt.whole_reduce_max", "repeat(8)", "repeat(7)"), "data_copy_pad %to"),
        ("softmax", change("lt.whole_reduce_sum", "mask(50)", "mask(51)"), "data_copy_pad %to"),
        ("softmax", change("%rows, %from", "200, 0, 1", "200, 0, 0"), "data_copy_pad %to"),
        ("vector_add", change("lt.add", "count(%count)", "mask(63) repeat(4)"), "%rest, %tile"),
        ("vector_add", change("lt.add", "count(%count)", "count(255)"), "%rest, %tile"),
        ("layer_norm", change("lt.mul %squares", "count(%cols)", "count(200)"), "get_value"),
        ("sum_across_blocks", drop("lt.duplicate"), "data_copy_pad %mine"),
        ("top_k", change("lt.create_vec_index", "count(128)", "count(127)"), "data_copy %values"),
        ("top_k", change("pattern(2)", "count(16)", "count(14)"), "data_copy %places"),
        (dense, change("lt.data_copy %bias", "count(48)", "count(40)"), "data_copy %to"),
        ("max_unpool2d", change("lt.cast", "count(64)", "count(63)"), "lt.scatter"),
        ("max_unpool2d", drop("lt.duplicate"), "data_copy %y_plane"),
    ]:
        yield Bug(example, *mutation, "uninitialised", blamed)


def queue_bugs():
    add, dense = "vector_add", "matmul_leaky_relu"
    yield Bug(add, *insert("free_tensor %xs", "lt.add"), "use after free", "lt.add")
    yield Bug(dense, *insert("free_tensor %outs", "data_copy %to"), "use after free", "copy %to")
    yield Bug(add, *insert("free_tensor %ys", "enque %zs", keep=True), "double free", "tensor %ys")
    yield Bug(add, *change("free_tensor %xs", "%xs", "%ys"), "queue misuse", "tensor %ys, %x")
    yield Bug(dense, *insert("enque %outs", "lt.leaky_relu"), "queue misuse", "lt.leaky_relu")
    # Without a free, a queue of two runs dry on the third tile; a longer one ends with a leak.
    yield Bug(add, *drop("free_tensor %xs"), "deadlock", "alloc_tensor %queue")
    yield Bug(add, *drop("enque %zs"), "deadlock", "deque %queue")
    longer, unfreed = change("%ins = lt.queue", "(2)", "(3)"), drop("free_tensor %ins")
    yield Bug(dense, *both(longer, unfreed), "leak", "alloc_tensor %ins")
    yield Bug(dense, *change("%outs = lt.queue", "(2)", "(64)"), "capacity", "%outs = lt.queue")


def block_bugs():
    total, parts = "sum_across_blocks", "data_copy_pad (%mine|%tile, %parts)"
    yield Bug(total, *drop("lt.sync_all"), "race", parts)
    yield Bug(total, *insert("lt.sync_all", "%bytes = arith.muli %blocks"), "deadlock", "sync_all")
    yield Bug(total, *change("%mine = ", "offset(%block)", "offset(0)"), "race", parts)
    yield Bug(
        "vector_add", *change("%step = ", "%blocks, %tile", "%width, %width"), "race", "%rest"
    )


def both(first, second):
    def edit(lines):
        first[1](lines)
        second[1](lines)

    return f"{first[0]}, {second[0]}", edit


def arguments_of(source, scratch):
    """The flags of the example's own %{run}, with its data saved under `scratch`."""
    answers = re.search(r"example_answers (\w+) %t", source)[1]
    example_answers.save(answers, scratch / answers)
    words = shlex.split(" ".join(re.findall(r"// DEFINE: ([^\\\n]*)", source)))
    return [word.replace("%t", str(scratch / answers)) for word in words if word.startswith("--")]


def why_missed(bug, examples, scratch):
    source = (examples / f"{bug.example}.mlir").read_text()
    lines = source.splitlines()
    bug.edit(lines)
    result = subprocess.run(
        ["piton-run", "-", "--check", *arguments_of(source, scratch)],
        input="\n".join(lines),
        capture_output=True,
        text=True,
        check=False,
    )
    error = re.search(r":(\d+):\d+: error: (.*)", result.stderr)
    if result.returncode != 1 or not error:
        return f"exit status {result.returncode}\n{result.stderr}"
    if f"[{bug.fault}" not in error[2] or not re.search(bug.blamed, lines[int(error[1]) - 1]):
        return f"expected {bug.fault} at `{bug.blamed}`, but got\n{result.stderr}"
    return None


def main(examples, scratch):
    bugs = [*flag_bugs(), *short_lane_bugs(), *queue_bugs(), *block_bugs()]
    missed = 0
    for bug in bugs:
        if reason := why_missed(bug, examples, scratch):
            missed += 1
            print(f"{bug.example}.mlir, {bug.name}: {reason}")
    print(f"caught {len(bugs) - missed} of {len(bugs)} bugs")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2])))

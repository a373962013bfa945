"""Runs every example on the Markdown pages given, and exits with 1 if any, or a link, is wrong.

```mlir NAME.mlir   is saved under that name in the page's scratch folder.
```cpp NAME         is saved in the same way, and so is ```c NAME.
```mlir             must pass piton-opt as a whole file.
```console          holds `$ command` lines, each followed by its output (stdout and stderr).
```python           must run without an exception.
```python NAME.py   is saved; if its name starts with `test_`, it must pass pytest.
```pycon            holds `>>> code` lines, each followed by its output, as for doctest.

Commands run in bash, in the scratch folder, which has a link to examples/. A command goes on after
a line that ends in a backslash. In its output, a line `...` stands for any lines, and `...` within
a line for any text. It must exit with 0, unless its expected output contains `error:`.

A page's Python blocks run in that folder too, and share their names, as a notebook's cells do. They
are left out if the Python package is not built, and so is a console block that runs piton-python.
A page with the line `<!-- needs: MODULE -->` is left out if this Python lacks that module.
"""

import contextlib
import doctest
import importlib.util
import io
import linecache
import os
import re
import subprocess
import sys
import tempfile
import textwrap
import traceback
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FENCE = re.compile(r"^( *)(`{3,})([^`\n]*)\n(.*?)^ *\2 *$", re.MULTILINE | re.DOTALL)
NEEDS = re.compile(r"^<!-- needs: (\w+) -->$", re.MULTILINE)
LINK = re.compile(r"\]\((?!\w+:)([^)#\s]*)(?:#([^)\s]+))?\)")
CODE = re.compile(r"`[^`\n]*`")
HEADING = re.compile(r"^#+ (.*)$", re.MULTILINE)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def lines_of(text):
    return [line.rstrip() for line in text.rstrip().splitlines()]


def matches(expected, actual):
    pattern = "".join(
        r"(?:.*\n)*?"
        if line.strip() == "..."
        else ".*".join(map(re.escape, line.split("..."))) + "\n"
        for line in lines_of(expected)
    )
    return re.fullmatch(pattern, "".join(line + "\n" for line in lines_of(actual))) is not None


def run(command, folder, stdin=""):
    # Under lit the tools are on PATH already; by hand, they are those of build/.
    path = os.pathsep.join([os.environ["PATH"], str(ROOT / "build" / "bin")])
    built = [str(ROOT / "build" / name) for name in ("python", "python-modules")]
    modules = os.environ.get("PYTHONPATH", os.pathsep.join(built))
    return subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        cwd=folder,
        env={**os.environ, "PATH": path, "PYTHONPATH": modules},
        input=stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        check=False,
    )


def check_module(source, folder):
    result = run("piton-opt -o /dev/null", folder, source)
    return f"piton-opt refuses this block:\n{result.stdout}" if result.returncode else None


def check_command(command, expected, folder):
    result = run(command, folder)
    if result.returncode not in ((0, 1, 2) if "error:" in expected else (0,)):
        return f"`{command}` exits with {result.returncode}:\n{result.stdout}"
    if not matches(expected, result.stdout):
        return f"`{command}` prints\n{result.stdout}but the page says\n{expected}"
    return None


def check_script(source, names, folder):
    # A kernel's control flow is followed in its source.
    cell = f"<block {hash(source):x}>"
    linecache.cache[cell] = len(source), None, source.splitlines(keepends=True), cell
    try:
        with contextlib.chdir(folder), contextlib.redirect_stdout(io.StringIO()):
            exec(compile(source, cell, "exec"), names)
    except Exception:
        return f"this block fails:\n{traceback.format_exc()}"
    return None


def check_tests(name, folder):
    result = run(f"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 piton-python -m pytest -q {name}", folder)
    return f"these tests fail:\n{result.stdout}" if result.returncode else None


def check_transcript(source, names, folder):
    test = doctest.DocTestParser().get_doctest(source, {}, "this block", None, 0)
    test.globs = names
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    failures = []
    with contextlib.chdir(folder):
        runner.run(test, out=failures.append, clear_globs=False)
    if not test.examples:
        return "a pycon block must hold `>>> code`"
    return "Python answers otherwise:\n" + "".join(failures) if failures else None


def check_examples(text, folder):
    """Yields the line of each example, and what is wrong with it or None."""
    names = {"__name__": "__main__"}
    has_package = importlib.util.find_spec("piton") is not None
    for fence in FENCE.finditer(text):
        line = text.count("\n", 0, fence.start()) + 1
        body = textwrap.dedent(fence[4]) if fence[1] else fence[4]
        match fence[3].split():
            case ["mlir" | "cpp" | "c", name]:
                (folder / name).write_text(body, encoding="utf-8")
            case ["mlir"]:
                yield line, check_module(body, folder)
            case ["python"] if has_package:
                yield line, check_script(body, names, folder)
            case ["python", name] if has_package:
                (folder / name).write_text(body, encoding="utf-8")
                if name.startswith("test_"):
                    yield line, check_tests(name, folder)
            case ["pycon"] if has_package:
                yield line, check_transcript(body, names, folder)
            case ["console"] if not body.startswith("$ "):
                yield line, "a console block must start with `$ command`"
            case ["console"] if has_package or "piton-python" not in body:
                for command in COMMAND.finditer(body):
                    offset = body.count("\n", 0, command.start()) + 1
                    yield line + offset, check_command(command[1], command[2], folder)


def prose_of(page):
    """The page's text, with blank lines in place of its examples."""
    return FENCE.sub(lambda fence: "\n" * fence[0].count("\n"), page.read_text(encoding="utf-8"))


def anchors_of(page):
    headings = HEADING.findall(prose_of(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def check_links(page):
    """Yields the line of each link that leads nowhere, and what is missing."""
    for number, line in enumerate(CODE.sub("", prose_of(page)).splitlines(), 1):
        for path, anchor in LINK.findall(line):
            target = page.parent / path if path else page
            if not target.exists():
                yield number, f"there is no {path}"
            elif anchor and anchor not in anchors_of(target):
                yield number, f"{target.name} has no heading #{anchor}"


def check_page(page):
    for module in NEEDS.findall(page.read_text(encoding="utf-8")):
        if importlib.util.find_spec(module) is None:
            print(f"{page}: left out, since it needs {module}")
            return True
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "examples").symlink_to(ROOT / "examples")
        results = list(check_examples(page.read_text(encoding="utf-8"), folder))
    problems = [(line, problem) for line, problem in results if problem]
    broken = list(check_links(page))
    for line, problem in problems + broken:
        print(f"{page}:{line}: error: {problem}")
    print(f"{page}: {len(results) - len(problems)} of {len(results)} examples are right")
    return not problems and not broken


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit("usage: check_page.py PAGE.md...")
    if "PYTHONPATH" not in os.environ:
        sys.path.append(str(ROOT / "build" / "python"))
    outcomes = [check_page(Path(page)) for page in sys.argv[1:]]
    sys.exit(0 if all(outcomes) else 1)

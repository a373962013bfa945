"""Usage: copy_system_headers.py CLANG FOLDER. Copies the standard headers, and all they include.

FOLDER gets a numbered folder for each of clang's search paths, which `#include_next` needs apart.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

CXX = """
algorithm any array atomic bitset cassert cctype cerrno cfenv cfloat chrono cinttypes climits
clocale cmath complex condition_variable csignal cstdarg cstddef cstdint cstdio cstdlib cstring
ctime deque exception filesystem forward_list fstream functional future initializer_list iomanip
ios iosfwd iostream istream iterator limits list map memory mutex new numeric optional ostream
queue random ratio regex set sstream stack stdexcept string string_view thread tuple type_traits
typeinfo unordered_map unordered_set utility valarray variant vector
"""
# Host code in a kernel's file is skipped, but its includes are still read.
C = """
assert ctype dirent dlfcn errno fcntl float getopt inttypes limits math pthread signal stdalign
stdarg stdbool stddef stdint stdio stdlib string strings sys/mman sys/stat sys/time sys/types time
unistd
"""


def main() -> None:
    clang, folder = sys.argv[1], Path(sys.argv[2])
    names = [*CXX.split(), *(f"{name}.h" for name in C.split())]
    listed = subprocess.run(
        [clang, "-xc++", "-std=gnu++17", "-v", "-M", "-"],
        input="".join(f"#include <{name}>\n" for name in names),
        capture_output=True,
        text=True,
        check=True,
    )
    search = listed.stderr.partition("#include <...>")[2].partition("End of search list")[0]
    paths = [Path(path).resolve() for path in re.findall(r"^ (/\S+)", search, re.MULTILINE)]
    shutil.rmtree(folder, ignore_errors=True)
    for name in re.findall(r"/\S+", listed.stdout):
        header = Path(name).parent.resolve() / Path(name).name
        home = max(filter(header.is_relative_to, paths), key=lambda path: len(path.parts))
        copy = folder / str(paths.index(home)) / header.relative_to(home)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(header, copy)


if __name__ == "__main__":
    main()

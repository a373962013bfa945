"""Usage: copy_system_headers.py CLANG FOLDER. Copies the standard headers, and all they include.

FOLDER gets a numbered folder for each of clang's search paths, which `#include_next` needs apart.
"""

import re
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

# All of C++17 but <execution>, which takes in TBB where that is installed.
CXX = """
algorithm any array atomic bitset cassert ccomplex cctype cerrno cfenv cfloat charconv chrono
cinttypes ciso646 climits clocale cmath codecvt complex condition_variable csetjmp csignal
cstdalign cstdarg cstdbool cstddef cstdint cstdio cstdlib cstring ctgmath ctime cuchar cwchar
cwctype deque exception filesystem forward_list fstream functional future initializer_list iomanip
ios iosfwd iostream istream iterator limits list locale map memory memory_resource mutex new
numeric optional ostream queue random ratio regex scoped_allocator set shared_mutex sstream stack
stdexcept streambuf string string_view system_error thread tuple type_traits typeindex typeinfo
unordered_map unordered_set utility valarray variant vector
"""
# Host code in a kernel's file is skipped, but its includes are still read.
C = """
alloca assert complex ctype dirent dlfcn errno fcntl fenv float getopt inttypes iso646 libgen
limits locale malloc math memory pthread sched semaphore setjmp signal stdalign stdarg stdbool
stddef stdint stdio stdlib string strings sys/file sys/mman sys/stat sys/syscall sys/time
sys/types sys/wait tgmath time uchar unistd wchar wctype
"""


def main() -> None:
    clang, folder = sys.argv[1], Path(sys.argv[2])
    names = [*CXX.split(), *(f"{name}.h" for name in C.split())]
    preprocess = partial(
        subprocess.run,
        input="".join(f"#include <{name}>\n" for name in names),
        text=True,
        check=True,
    )
    command = [clang, "-xc++", "-std=gnu++17", "-M", "-"]
    listed = preprocess([*command, "-v"], capture_output=True)

    search = listed.stderr.partition("#include <...>")[2].partition("End of search list")[0]
    paths = [Path(path).resolve() for path in re.findall(r"^ (/\S+)", search, re.MULTILINE)]
    # libstdc++ includes these as <backward/...>, from the folder above.
    paths = [path for path in paths if path.name != "backward"]
    shutil.rmtree(folder, ignore_errors=True)
    for name in re.findall(r"/\S+", listed.stdout):
        header = Path(name).parent.resolve() / Path(name).name
        home = max(filter(header.is_relative_to, paths), key=lambda path: len(path.parts))
        copy = folder / str(paths.index(home)) / header.relative_to(home)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(header, copy)
    # The copies must do without the system's.
    copies = [f"-isystem{path}" for path in sorted(folder.iterdir())]
    preprocess([*command, "-nostdinc", *copies], stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    main()

"""Runs ops on tensors with holes, and compares the undefined elements of %d with the rules.

A case is seen twice: through the `?` of lt.dump_tensor, and through lt.get_value, which must pass
on every defined element and then fault on an undefined one.
"""

import re
import subprocess
import sys


def local(element):
    return f"!lt.tensor<?x{element}, vecin>"


F32, F16, I16, I32, U8 = map(local, ("f32", "f16", "i16", "i32", "ui8"))


def empty(name, element, size):
    return f"%{name} = lt.alloc size({size}) : {local(element)}\n"


def filled(name, element, size, holes=(), value=1):
    """A buffer of `value`, whose elements at `holes` are never written."""
    scalar = element.removeprefix("u")
    literal = float(value) if element.startswith("f") else value
    text = empty(name, element, size) + f"%{name}_value = arith.constant {literal} : {scalar}\n"
    for first, end in zip([0, *(hole + 1 for hole in holes)], [*holes, size], strict=True):
        text += f"""
          %{name}_first{first} = arith.constant {first} : index
          %{name}_end{first} = arith.constant {end} : index
          scf.for %i = %{name}_first{first} to %{name}_end{first} step %c1 {{
            lt.set_value %{name}, %{name}_value at(%i) : {local(element)}, {scalar}
          }}
        """
    return text


def span(first, count, step=1):
    return set(range(first, first + count * step, step))


# Lane j has the byte offset of f32 element 63 - j.
REVERSING = f"""
  %o = lt.alloc size(64) : {I32}
  %from = arith.constant -63 : i32
  %scale = arith.constant -4 : i32
  lt.create_vec_index %o, %from count(64) : {I32}, i32
  lt.muls %o, %o, %scale count(64) : {I32}, {I32}, i32
"""
# The low byte of i16 element 2 is undefined.
HALF_DEFINED = (
    filled("bytes", "ui8", 32, [4]) + f"%a = lt.reinterpret_cast %bytes : {U8} -> {I16}\n"
)
BYTES_OF_R = f"%d = lt.reinterpret_cast %r : {I16} -> {U8}"

# The name, the type of %d, its undefined elements, and the pieces of the kernel.
# fmt: off
CASES = [
    ("arithmetic takes the lane of either source", F32, {3, 70}, [
        filled("a", "f32", 128, [3]), filled("b", "f32", 128, [70]), empty("d", "f32", 128),
        f"lt.mul %d, %a, %b count(128) : {F32}, {F32}, {F32}"]),
    ("a masked op defines its lanes and leaves the others", F32, {2, 5}, [
        filled("a", "f32", 64, [2, 6]), filled("d", "f32", 64, [0, 5]),
        f"lt.abs %d, %a mask_bits(0xF, 0) repeat(1) : {F32}, {F32}"]),
    ("axpy takes the old destination", F32, {1, 9}, [
        filled("a", "f32", 64, [1]), filled("d", "f32", 64, [9]),
        f"lt.axpy %d, %a, %a_value count(64) : {F32}, {F32}, f32"]),
    ("an accumulator keeps a hole of an early repeat", F32, {6}, [
        filled("a", "f32", 192, [70]), filled("d", "f32", 64),
        f"lt.add %d, %a, %d mask(64) repeat(3) strides(1, 1, 1, 0, 8, 0) : {F32}, {F32}, {F32}"]),
    ("the last repeat to write an element wins", F32, {7}, [
        filled("a", "f32", 128, [2, 71]), empty("d", "f32", 64),
        f"lt.copy %d, %a mask(64) repeat(2) strides(1, 1, 0, 8) : {F32}, {F32}"]),
    ("a narrowing cast works in place", F16, {3, 100, 200, 201}, [
        filled("a", "f32", 128, [3, 100]), f"%d = lt.reinterpret_cast %a : {F32} -> {F16}",
        f"lt.cast %d, %a round(rint) count(128) : {F16}, {F32}"]),
    ("a reinterpreted element needs all its bytes", F32, {1}, [
        filled("a", "ui8", 32, [6]), f"%d = lt.reinterpret_cast %a : {U8} -> {F32}"]),
    ("a bitwise op keeps the defined byte", U8, {4}, [
        HALF_DEFINED, filled("r", "i16", 16),
        f"lt.bitwise_or %r, %r, %a count(16) : {I16}, {I16}, {I16}", BYTES_OF_R]),
    ("a copy keeps the defined byte", U8, {4}, [
        HALF_DEFINED, empty("r", "i16", 16), f"lt.copy %r, %a count(16) : {I16}, {I16}",
        BYTES_OF_R]),
    ("arithmetic spoils the whole element", U8, {4, 5}, [
        HALF_DEFINED, empty("r", "i16", 16),
        f"lt.add %r, %a, %a count(16) : {I16}, {I16}, {I16}", BYTES_OF_R]),
    ("a comparison spoils one bit, and select one lane", F32, {11, 69}, [
        filled("a", "f32", 128, [11, 69]), filled("b", "f32", 128), empty("bits", "ui8", 32),
        empty("d", "f32", 128),
        f"lt.compare %bits, %a, %b mode(lt) count(128) : {U8}, {F32}, {F32}",
        f"lt.select %d, %bits, %b, %b mode(tensor_tensor) count(128) : {F32}, {U8}, {F32}, {F32}"]),
    ("select ignores the source that it does not choose", F32, {0, 5}, [
        filled("bits", "ui8", 32, value=0x55), filled("a", "f32", 64, [0, 1]),
        filled("b", "f32", 64, [4, 5]), empty("d", "f32", 64),
        f"lt.select %d, %bits, %a, %b mode(tensor_tensor) count(64) : {F32}, {U8}, {F32}, {F32}"]),
    ("select may replace holes with a scalar", F32, {2}, [
        filled("bits", "ui8", 32, value=0x55), filled("d", "f32", 64, [2, 3]),
        "lt.select %d, %bits, %d, %d_value mode(tensor_scalar) count(64)",
        f": {F32}, {U8}, {F32}, f32"]),
    ("a whole reduction takes only active lanes", F32, {1}, [
        filled("a", "f32", 192, [60, 64]), empty("d", "f32", 3),
        f"lt.whole_reduce_sum %d, %a mask(60) repeat(3) : {F32}, {F32}"]),
    ("a hole spoils a maximum and its index", F32, {2, 3}, [
        filled("a", "f32", 192, [127]), empty("d", "f32", 6),
        f"lt.whole_reduce_max %d, %a mask(64) repeat(3) : {F32}, {F32}"]),
    ("a block reduction skips empty groups", F32, {1, 3, 4, 5, 6, 7}, [
        filled("a", "f32", 64, [9, 21]), empty("d", "f32", 8),
        f"lt.block_reduce_max %d, %a mask(20) repeat(1) : {F32}, {F32}"]),
    ("a pair reduction takes two lanes", F32, {2, 50}, [
        filled("a", "f32", 128, [5, 100]), empty("d", "f32", 64),
        f"lt.pair_reduce_sum %d, %a mask(64) repeat(2) : {F32}, {F32}"]),
    ("a total takes its last lane", F32, {0}, [
        filled("a", "f32", 128, [99]), filled("d", "f32", 8), empty("w", "f32", 64),
        f"lt.reduce_sum %d, %a, %w count(100) : {F32}, {F32}, {F32}"]),
    ("a total takes neither the next lane nor the work tensor", F32, {2}, [
        filled("a", "f32", 128, [100]), empty("d", "f32", 3), empty("w", "f32", 64),
        f"lt.reduce_min %d, %a, %w order(value_index) count(100) : {F32}, {F32}, {F32}"]),
    ("gather follows its offsets", F32, {63 - 5}, [
        REVERSING, filled("a", "f32", 64, [5]), empty("d", "f32", 64),
        f"lt.gather %d, %a, %o count(64) : {F32}, {F32}, {I32}"]),
    ("scatter defines only where it writes", F32, {0, 1, 63 - 5}, [
        REVERSING, filled("a", "f32", 64, [5]), empty("d", "f32", 64),
        f"lt.scatter %d, %a, %o count(62) : {F32}, {F32}, {I32}"]),
    ("gather_mask drops the holes that it does not choose", F32, {3, 32}, [
        filled("a", "f32", 64, [2, 7]), empty("d", "f32", 33),
        f"%n = lt.gather_mask %d, %a pattern(2) count(64) : {F32}, {F32} -> index"]),
    ("brcb spreads a hole over a data block", F32, span(8 * 10, 8), [
        filled("a", "f32", 16, [10]), empty("d", "f32", 128),
        f"lt.brcb %d, %a repeat(2) : {F32}, {F32}"]),
    ("transpose moves a hole, even in place", F16, {16 * 5 + 2}, [
        filled("d", "f16", 256, [16 * 2 + 5]), f"lt.transpose %d, %d : {F16}, {F16}"]),
    ("sort32 spoils a repeat", F32, span(64, 128), [
        filled("a", "f32", 96, [40]), filled("b", "i32", 96, [95]), empty("d", "f32", 192),
        f"lt.sort32 %d, %a, %b repeat(3) : {F32}, {F32}, {I32}"]),
    ("mrg_sort spoils a repeat", F32, span(16, 16), [
        filled("a", "f32", 32, [10]), filled("b", "f32", 32, [17]), empty("d", "f32", 32),
        f"lt.mrg_sort %d, %a, %b lengths(4, 4) repeat(2) : {F32}, {F32}, {F32}"]),
    ("softmax spoils a row, and ignores the gaps", F32, span(8, 6), [
        filled("a", "f32", 24, [6, 9]), filled("d", "f32", 24),
        f"lt.softmax %d, %a shape(3, 6) pitch(8) : {F32}, {F32}"]),
    ("matmul takes a row, a column and a bias", F32, span(5, 5) | span(2, 3, 5) | span(4, 3, 5), [
        filled("a", "f16", 3 * 4, [1 * 4 + 3]), filled("b", "f16", 4 * 5, [3 * 5 + 2]),
        filled("bias", "f32", 5, [4]), empty("d", "f32", 15),
        f"lt.matmul %d, %a, %b, %bias shape(3, 5, 4) : {F32}, {F16}, {F16}, {F32}"]),
    ("matmul accumulates element by element", F32, {7}, [
        filled("a", "f32", 20), filled("d", "f32", 15, [7]),
        f"lt.matmul %d, %a, %a shape(3, 5, 4) mode(accumulate) : {F32}, {F32}, {F32}"]),
    ("padding with no fill becomes undefined", F32, {0, 6, 7, 16, 22, 23}, [
        filled("d", "f32", 24),
        f"lt.data_copy_pad %d, %x blocks(2, 20, 0, 1) pad(1, 0) : {F32}, memref<64xf32>"]),
    ("a fill without pad is not used", F32, {5, 6, 7}, [
        filled("d", "f32", 8),
        f"lt.data_copy_pad %d, %x, %d_value blocks(1, 20, 0, 0) : {F32}, memref<64xf32>, f32"]),
    ("a fill with pad defines the whole slot", F32, {8}, [
        filled("a", "f32", 1), empty("d", "f32", 9),
        "lt.data_copy_pad %d, %x, %a_value blocks(1, 20, 0, 0) pad(0, 1)",
        f": {F32}, memref<64xf32>, f32"]),
    ("a strided copy skips its gaps", F32, {9}, [
        filled("a", "f32", 24, [9, 17]), empty("d", "f32", 16),
        f"lt.data_copy %d, %a blocks(2, 1, 1, 0) : {F32}, {F32}"]),
]
# fmt: on


def run(tensor, pieces, last, flags):
    """Dumps %d, reads the elements that are not skipped, and then reads element `last`."""
    body = "\n".join(pieces)
    element = re.search(r"x[u]?(\w+),", tensor)[1]
    source = f"""
      func.func @main(%x: memref<64xf32>, %skipped: memref<?xi32>, %last: index) {{
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        {body}
        lt.dump_tensor %d : {tensor}
        %size = lt.get_size %d : {tensor} -> index
        scf.for %i = %c0 to %size step %c1 {{
          %flag = lt.get_value %skipped at(%i) : memref<?xi32> -> i32
          %skips = arith.trunci %flag : i32 to i1
          scf.if %skips {{}} else {{
            %value = lt.get_value %d at(%i) : {tensor} -> {element}
          }}
        }}
        lt.printf "no false alarm\\n"
        %value = lt.get_value %d at(%last) : {tensor} -> {element}
        return
      }}
    """
    command = ["piton-run", "-", "--check", "--input=64xf32=1", *flags, f"--input=index={last}"]
    return subprocess.run(command, input=source, capture_output=True, text=True, check=False)


def problem_with(tensor, undefined, pieces):
    skipped = ",".join(str(int(position in undefined)) for position in range(256))
    done = run(tensor, pieces, min(undefined), [f"--input=256xi32={skipped}"])
    elements = " ".join(re.findall(r"\] +\d+:(.*)", done.stdout)).split()
    shown = {position for position, text in enumerate(elements) if text == "?"}
    if shown != undefined:
        return f"{sorted(shown)} are undefined, not {sorted(undefined)}\n{done.stderr}"
    if "no false alarm" not in done.stdout:
        return f"a false alarm\n{done.stderr}"
    if done.returncode != 1 or "[uninitialised fault" not in done.stderr:
        return f"no fault at element {min(undefined)}\n{done.stderr}"
    return None


problems = [f"{name}: {problem}" for name, *case in CASES if (problem := problem_with(*case))]
sys.exit("\n".join(problems) or 0)

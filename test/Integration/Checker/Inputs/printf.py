"""Compares lt.printf with the C library's snprintf, and checks its lines on several threads."""

import ctypes
import itertools
import struct
import subprocess
import unittest


def printed(body, *flags):
    source = f"func.func @main() {{\n{body}\nreturn\n}}"
    command = ["piton-run", "-", *flags]
    done = subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=True)
    return done.stdout.splitlines()


def c_format(conversion, value):
    text = ctypes.create_string_buffer(512)
    ctypes.CDLL(None).snprintf(text, len(text), conversion.encode(), value)
    return text.value.decode()


class Printf(unittest.TestCase):
    maxDiff = None

    def compare_with_c(self, conversions, literals, element, c_values):
        body = [f"%v{n} = arith.constant {text} : {element}" for n, text in enumerate(literals)]
        operands = ", ".join(f"%v{n}" for n in range(len(literals)))
        types = ", ".join([element] * len(literals))
        wrong = {}
        for conversion in conversions:
            body.append(f'lt.printf "{f"<{conversion}>" * len(literals)}\\n", {operands} : {types}')
        for conversion, line in zip(conversions, printed("\n".join(body), "-O0"), strict=True):
            expected = "".join(f"<{c_format(conversion, value)}>" for value in c_values)
            if line != f"[block 0] {expected}":
                wrong[conversion] = (line, expected)
        self.assertEqual(wrong, {})

    def test_integers(self):
        shapes = ["", "6", "-6", "06", "+", " ", "+06", ".3", "06.3", ".0"]
        values = [0, 42, -42, -(2**31)]
        conversions = [f"%{shape}{kind}" for shape, kind in itertools.product(shapes, "dux")]
        self.compare_with_c([*conversions, "%i"], values, "i32", list(map(ctypes.c_int, values)))

    def test_64_bit_integers(self):
        values = [2**63 - 1, -(2**63), -1]
        c_values = list(map(ctypes.c_longlong, values))
        self.compare_with_c(["%lld", "%llu", "%llx"], values, "i64", c_values)

    def test_floats(self):
        shapes = ["", "12", "-12", "012", "+", " ", ".0", "+010.2"]
        values = [-0.0, 2.5, -1234567.0, 2.0**-20, 2.0**100, float("inf"), float("nan")]
        literals = ["0x" + struct.pack(">f", value).hex() for value in values]
        conversions = [f"%{shape}{kind}" for shape, kind in itertools.product(shapes, "feg")]
        self.compare_with_c(conversions, literals, "f32", list(map(ctypes.c_double, values)))

    def test_narrow_types_keep_their_width(self):
        body = """
          %byte = arith.constant -1 : i8
          %half = arith.constant 0.375 : f16
          %brain = arith.constant -3.5 : bf16
          lt.printf "%d %u %x %g %g 100%%\\n", %byte, %byte, %byte, %half, %brain
              : i8, i8, i8, f16, bf16
        """
        self.assertEqual(printed(body), ["[block 0] -1 255 ff 0.375 -3.5 100%"])

    def test_lines_made_in_pieces_stay_whole_and_in_order(self):
        body = """
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          %rounds = arith.constant 200 : index
          %block = lt.get_block_idx : index
          scf.for %round = %c0 to %rounds step %c1 {
            lt.printf "round %d", %round : index
            lt.sync_all
            lt.printf " of %d\\n", %block : index
          }
          lt.printf "no newline"
        """
        lines = printed(body, "--blocks=8", "--threads=4")
        self.assertEqual(len(lines), 8 * 201)
        for block in range(8):
            prefix = f"[block {block}] "
            own = [line.removeprefix(prefix) for line in lines if line.startswith(prefix)]
            self.assertEqual(own, [*(f"round {n} of {block}" for n in range(200)), "no newline"])


unittest.main()

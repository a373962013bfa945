"""Prints a program that looks up an element of each of several large constants.

    weights.py FACTOR

Element `i` of the floats is `FACTOR * i`, of the bytes `i % 251`, and of the flags `i % 3 == 0`.
"""

import sys

import numpy as np

COUNT = 70_000
places = np.arange(COUNT)
floats = (places * int(sys.argv[1])).astype("<f4").tobytes().hex()
small = (places % 251).astype("u1").tobytes().hex()
flags = (places % 3 == 0).tobytes().hex()

# A resource starts with its alignment. The two shapes of `floats` share one.
print(f"""\
func.func @lookup(%i: index) -> (f32, f32, f32, i8, i1) {{
  %one = arith.constant 1 : index
  %resource = arith.constant dense_resource<floats> : tensor<{COUNT}xf32>
  %pairs = arith.constant dense_resource<floats> : tensor<{COUNT // 2}x2xf32>
  %dense = arith.constant dense<"0x{floats}"> : tensor<{COUNT}xf32>
  %bytes = arith.constant dense_resource<small> : tensor<{COUNT}xui8>
  %flags = arith.constant dense_resource<flags> : tensor<{COUNT}xi1>
  %a = tensor.extract %resource[%i] : tensor<{COUNT}xf32>
  %half = arith.shrui %i, %one : index
  %b = tensor.extract %pairs[%half, %one] : tensor<{COUNT // 2}x2xf32>
  %sums = arith.addf %dense, %resource : tensor<{COUNT}xf32>
  %c = tensor.extract %sums[%i] : tensor<{COUNT}xf32>
  %signless = tensor.bitcast %bytes : tensor<{COUNT}xui8> to tensor<{COUNT}xi8>
  %d = tensor.extract %signless[%i] : tensor<{COUNT}xi8>
  %e = tensor.extract %flags[%i] : tensor<{COUNT}xi1>
  return %a, %b, %c, %d, %e : f32, f32, f32, i8, i1
}}

{{-# dialect_resources: {{builtin: {{
  floats: "0x04000000{floats}",
  small: "0x01000000{small}",
  flags: "0x01000000{flags}"
}}}} #-}}""")

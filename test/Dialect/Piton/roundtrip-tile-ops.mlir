// The ops on tiles survive the custom, generic and bytecode forms.
//
// RUN: piton-opt %s --mlir-print-op-generic -o %t.generic
// RUN: piton-opt %s | piton-opt --mlir-print-op-generic | diff %t.generic -
// RUN: piton-opt %t.generic --mlir-print-op-generic | diff %t.generic -
// RUN: piton-opt %s --emit-bytecode | piton-opt --mlir-print-op-generic | diff %t.generic -

func.func @tiles(%a: !piton.buffer, %b: !piton.buffer, %c: !piton.buffer, %m: i64, %n: i64, %p: i1) {
  piton.matmul_tile 6 by 16 of f32 left(%a, %m, %n, %m) panel(%b, %n) sums(%c, %n, %p) ahead(%b, %m)
  piton.transpose_tile %m by %n of i16 from(%a, %n) to(%b, %m) side 8
  piton.interleave %n of i8 from(%a, %b) to %c
  piton.scan_row %n of f64 from %a to %b
  piton.scan_row %n of i32 from %a to %b reverse
  %bits = piton.mask_bits %a
  return
}

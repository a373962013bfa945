// RUN: piton-run %s --input=3xi32=-1,0,7 --check | FileCheck %s --check-prefixes=CHECK,CHECKED --match-full-lines
// RUN: piton-run %s --input=3xi32=-1,0,7 | FileCheck %s --match-full-lines --implicit-check-not='?'

!halves = !lt.tensor<20xf16, vecin>
!bytes = !lt.tensor<4xui8, vecin>

func.func @main(%x: memref<3xi32>) {
  %tenth = arith.constant 0.1 : f16
  %t = lt.alloc : !halves
  lt.duplicate %t, %tenth mask_bits(0x2FFFE, 0) repeat(1) : !halves, f16
  // CHECK:        [block 0] 100%s at line [[@LINE+3]]: 20xf16
  // CHECKED-NEXT: [block 0] 0: ?{{( 0.1){15} *}}
  // CHECKED-NEXT: [block 0] 16: ? 0.1 ? ?
  lt.dump_tensor "100%s", %t : !halves

  // 0.1 in f16 is 0x2E66.
  %slice = lt.slice %t offset(15) : !halves -> !lt.tensor<2xf16, vecin>
  %bytes = lt.reinterpret_cast %slice : !lt.tensor<2xf16, vecin> -> !bytes
  // CHECK:        [block 0] tensor at line [[@LINE+2]]: 3xui8
  // CHECKED-NEXT: [block 0] 0: 102 46 ?
  lt.dump_tensor %bytes count(3) : !bytes

  // CHECK:      [block 0] tensor at line [[@LINE+2]]: 3xi32
  // CHECK-NEXT: [block 0] 0: -1 0 7
  lt.dump_tensor %x : memref<3xi32>
  return
}

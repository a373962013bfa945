// A subview is folded into the accesses to it, which stay within it.
//
// RUN: %both_levels %s --entry=window --input=3x4xi32=0,1,2,3,4,5,6,7,8,9,10,11 --input=i64=1 \
// RUN:   --expect=3x4xi32=0,1,2,3,4,5,6,7,5,7,10,11
// RUN: not piton-run %s --entry=window --input=3x4xi32=0 --input=i64=2 2>&1 | FileCheck %s --check-prefix=WINDOW
// RUN: not piton-run %s --entry=past --input=4xi32=0 2>&1 | FileCheck %s --check-prefix=PAST

!grid = memref<3x4xi32>
!rows = memref<2x4xi32, strided<[4, 1], offset: 4>>
!odd = memref<2xi32, strided<[2], offset: ?>>
!corner = memref<2xi32, strided<[1], offset: 8>>
func.func @window(%x: !grid {piton.out}, %column: index) {
  %rows = memref.subview %x[1, 0] [2, 4] [1, 1] : !grid to !rows
  // WINDOW: :[[@LINE+1]]:{{[0-9]+}}: error: 'memref.subview' op has 2 elements from 2 in steps of 2 in dimension 1
  %odd = memref.subview %rows[0, %column] [1, 2] [1, 2] : !rows to !odd
  %corner = memref.subview %x[2, 0] [1, 2] [1, 1] : !grid to !corner
  memref.copy %odd, %corner : !odd to !corner
  return
}

func.func @past(%x: memref<4xi32>) -> i32 {
  %two = arith.constant 2 : index
  %half = memref.subview %x[0] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1]>>
  // PAST: :[[@LINE+1]]:{{[0-9]+}}: error: 'memref.load' op has the index 2 in dimension 0, whose size is 2
  %y = memref.load %half[%two] : memref<2xi32, strided<[1]>>
  return %y : i32
}

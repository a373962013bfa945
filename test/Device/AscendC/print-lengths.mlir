// RUN: piton-compile %s --emit=ascendc | FileCheck %s
// Only a memref whose length is asked for, and is not static, gets a parameter for it.

// CHECK: void lengths(GM_ADDR a, GM_ADDR b, GM_ADDR c, int64_t n,
// CHECK-NEXT: uint64_t bLength) {
// CHECK: printf("%ld %ld", static_cast<int64_t>(bLength) - n, static_cast<int64_t>(12));
func.func @lengths(%a: memref<?xf32>, %b: memref<?xf32>, %c: memref<12xf32>, %n: index) {
  %rest = lt.slice %b offset(%n) : memref<?xf32> -> memref<?xf32>
  %0 = lt.get_size %rest : memref<?xf32> -> index
  %1 = lt.get_size %c : memref<12xf32> -> index
  lt.printf "%d %d", %0, %1 : index, index
  return
}

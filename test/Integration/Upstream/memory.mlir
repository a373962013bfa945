// The memref and vector ops.
//
// RUN: piton-run %s -O0 | FileCheck %s --match-full-lines
// RUN: piton-run %s | FileCheck %s --match-full-lines

memref.global constant @matrix : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]>
memref.global @cell : memref<i32> = uninitialized

func.func private @copy_of(%source: memref<?x3xi32>) -> memref<?x3xi32> {
  %zero = arith.constant 0 : index
  %rows = memref.dim %source, %zero : memref<?x3xi32>
  %copy = memref.alloc(%rows) : memref<?x3xi32>
  memref.copy %source, %copy : memref<?x3xi32> to memref<?x3xi32>
  return %copy : memref<?x3xi32>
}

func.func @main() {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %pad = arith.constant -1 : i32
  %matrix = memref.get_global @matrix : memref<2x3xi32>
  %any = memref.cast %matrix : memref<2x3xi32> to memref<?x3xi32>

  // Two copies outlive their calls, and share nothing.
  // CHECK:      ( 4, -1, 6 )
  // CHECK-NEXT: ( 4, 5, 6 )
  %first = call @copy_of(%any) : (memref<?x3xi32>) -> memref<?x3xi32>
  memref.store %pad, %first[%one, %one] : memref<?x3xi32>
  %second = call @copy_of(%any) : (memref<?x3xi32>) -> memref<?x3xi32>
  %changed = vector.load %first[%one, %zero] : memref<?x3xi32>, vector<3xi32>
  %row = vector.load %second[%one, %zero] : memref<?x3xi32>, vector<3xi32>
  vector.print %changed : vector<3xi32>
  vector.print %row : vector<3xi32>
  memref.dealloc %first : memref<?x3xi32>

  // A read stops at the end of its row.
  // CHECK-NEXT: ( 2, 3, -1, -1 )
  %padded = vector.transfer_read %matrix[%zero, %one], %pad : memref<2x3xi32>, vector<4xi32>
  vector.print %padded : vector<4xi32>

  // CHECK-NEXT: ( 5, 4, 5, 6, 5 )
  %five = vector.extract %row[%one] : i32 from vector<3xi32>
  %fives = vector.broadcast %five : i32 to vector<5xi32>
  %scratch = memref.alloca() : memref<5xi32>
  vector.store %fives, %scratch[%zero] : memref<5xi32>, vector<5xi32>
  vector.store %row, %scratch[%one] : memref<5xi32>, vector<3xi32>
  %all = vector.load %scratch[%zero] : memref<5xi32>, vector<5xi32>
  vector.print %all : vector<5xi32>

  // CHECK-NEXT: 5
  %cell = memref.get_global @cell : memref<i32>
  memref.store %five, %cell[] : memref<i32>
  %kept = memref.load %cell[] : memref<i32>
  vector.print %kept : i32
  return
}

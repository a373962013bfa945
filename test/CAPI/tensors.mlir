// Calls take tensors in any layout, change only outputs, and give tensors that the caller owns.
//
// UNSUPPORTED: sanitizers
// RUN: %link_piton %S/Inputs/tensors.c && %t %s

!matrix = tensor<?x?xf32>
func.func @negated(%x: !matrix) -> !matrix {
  %y = nd.negative %x : (!matrix) -> !matrix
  return %y : !matrix
}

// This goes wrong if it is run in place. It also spoils its input.
func.func @reverse(%x: memref<4xf32>, %y: memref<4xf32> {piton.out}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %spoilt = arith.constant -1.0 : f32
  scf.for %to = %c0 to %c4 step %c1 {
    %from = arith.subi %c3, %to : index
    %value = memref.load %x[%from] : memref<4xf32>
    memref.store %value, %y[%to] : memref<4xf32>
  }
  memref.store %spoilt, %x[%c0] : memref<4xf32>
  return
}

// This one only reads its input.
func.func @swap(%y: memref<2xf32> {piton.out}, %x: memref<2xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = memref.load %x[%c0] : memref<2xf32>
  memref.store %first, %y[%c1] : memref<2xf32>
  %second = memref.load %x[%c1] : memref<2xf32>
  memref.store %second, %y[%c0] : memref<2xf32>
  return
}

func.func @constant() -> tensor<2xf32> {
  %pair = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  return %pair : tensor<2xf32>
}

func.func @spelled(%x: tensor<i32>) -> tensor<!nd.string> {
  %word = nd.as_string %x : (tensor<i32>) -> tensor<!nd.string>
  return %word : tensor<!nd.string>
}

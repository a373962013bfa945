// Upstream's range for `ceildivsi` leaves out the quotient of -128, which would prove this index safe.
//
// RUN: piton-run %s --input=1xi8=-127 --input=192xf32=1 --expect=1xf32=1
// RUN: not piton-run %s --input=1xi8=-128 --input=192xf32=1 2>&1 | FileCheck %s
// CHECK: error: {{.*}}[bounds fault

func.func @look_up(%keys: tensor<1xi8>, %table: tensor<192xf32>) -> tensor<1xf32> {
  %empty = tensor.empty() : tensor<1xf32>
  %found = linalg.map ins(%keys : tensor<1xi8>) outs(%empty : tensor<1xf32>) (%key: i8, %old: f32) {
    %two = arith.constant 2 : i8
    %offset = arith.constant 63 : index
    %half = arith.ceildivsi %key, %two : i8
    %wide = arith.index_cast %half : i8 to index
    %at = arith.addi %wide, %offset : index
    %value = tensor.extract %table[%at] : tensor<192xf32>
    linalg.yield %value : f32
  }
  return %found : tensor<1xf32>
}

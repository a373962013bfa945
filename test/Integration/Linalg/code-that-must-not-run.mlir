// What an op does not reach cannot fault, and what it does reach is checked.
//
// RUN: %both_levels %s --entry=edge --input=4xf32=1 --input=2xf32=7,8 --expect=6xf32=7,8,1,1,1,1
// RUN: piton-run %s --entry=no_filters --guard-pages --input=1x4x8xf32=1 --input=0x4x3xf32=1 \
// RUN:   --input=1x0x10000000xf32=0 | FileCheck %s --check-prefix=EMPTY
// RUN: piton-run %s --entry=only_asserts --input=4xi1=1
// RUN: not piton-run %s --entry=only_asserts --input=4xi1=1,1,0,1 2>&1 | FileCheck %s --check-prefix=ASSERT

func.func @edge(%x: tensor<4xf32>, %edge: tensor<2xf32>) -> tensor<6xf32> {
  %y = tensor.pad %x low[2] high[0] {
  ^bb0(%i: index):
    %padding = tensor.extract %edge[%i] : tensor<2xf32>
    tensor.yield %padding : f32
  } : tensor<4xf32> to tensor<6xf32>
  return %y : tensor<6xf32>
}

// EMPTY: output 0: 1x0x10000000xf32
!result = tensor<1x?x?xf32>
func.func @no_filters(%x: tensor<1x4x?xf32>, %filters: tensor<?x4x3xf32>, %start: !result) -> !result {
  %y = linalg.conv_1d_ncw_fcw ins(%x, %filters : tensor<1x4x?xf32>, tensor<?x4x3xf32>) outs(%start : !result) -> !result
  return %y : !result
}

func.func @only_asserts(%flags: tensor<4xi1>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%flags : tensor<4xi1>) {
  ^bb0(%flag: i1):
    // ASSERT: :[[@LINE+1]]:{{[0-9]+}}: error: 'cf.assert' op failed: a flag is off
    cf.assert %flag, "a flag is off"
    linalg.yield
  }
  return
}

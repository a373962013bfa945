// The ops on tensors survive the custom, generic and bytecode forms.
//
// RUN: piton-opt %s --mlir-print-op-generic -o %t.generic
// RUN: piton-opt %s | piton-opt --mlir-print-op-generic | diff %t.generic -
// RUN: piton-opt %t.generic --mlir-print-op-generic | diff %t.generic -
// RUN: piton-opt %s --emit-bytecode | piton-opt --mlir-print-op-generic | diff %t.generic -

!m = tensor<4x6xf32>
!open = tensor<?x6xf32>
!ids = tensor<4xi32>
!mask = tensor<100xi1>
!stack = !piton.stack<tensor<4x6xf32>>

func.func @shapes(%x: !m, %any: !open, %n: i64) {
  %flat = piton.reshape %x : !m -> tensor<24xf32>
  %regrouped = piton.reshape %any sizes(%n, %n) : !open -> tensor<?x?xf32>
  %added = piton.add_slice %x to %any[%n, %n] [%n, %n] : !m to !open
  return
}

func.func @in_order(%x: !m, %any: !open, %ids: !ids, %mask: !mask, %n: i64) {
  %sums = piton.scan %x axis 1 : !m -> !m
  %backwards = piton.scan %any axis 0 exclusive reverse sizes(%n) : !open -> !open
  %scattered = piton.scatter %x at %ids axis 0 batch_axes 0 : !m, !ids -> tensor<9x6xf32>
  %updated = piton.scatter %x at %ids into %any : !open axis 0 batch_axes 0 sizes(%n)
      : !m, !ids -> !open
  %counts = piton.count_true %mask piece 64 : !mask -> tensor<3xi64>
  %places = piton.nonzero %mask, %counts piece 64 sizes(%n) : !mask, tensor<3xi64> -> tensor<?xi64>
  return
}

func.func @pooling(%x: tensor<3x8x8xf32>) {
  %peaks:2 = piton.max_pool %x window [2, 4] stride [2, 4] padding [0, 0]
      : tensor<3x8x8xf32> -> tensor<3x4x2xf32>, tensor<3x4x2xi64>
  return
}

func.func @stacks_and_variables(%x: !m) {
  %none = piton.empty_stack : !stack
  %one = piton.push %none, %x : !stack
  %rest, %top = piton.pop %one : !stack
  %old = piton.read_variable 3 : !m
  piton.assign_variable 3, %top : !m
  return
}

func.func private @block(memref<4x6xf32>, memref<4x6xf32>)

func.func @calls(%x: !m, %n: i64) {
  %order = piton.compute "order_rows" [](%x) numbers(%n, %n) sizes(%n) : (!m) -> tensor<?xi64>
  piton.invoke "print_tensors" ["x is"](%x, %x) : (!m, !m) -> ()
  %y = piton.run_blocks @block[8](%x, %x) outputs [1] written [0] : (!m, !m) -> !m
  return
}

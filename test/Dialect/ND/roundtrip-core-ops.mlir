// The core ops survive the custom, generic and bytecode forms.
//
// RUN: piton-opt %s --mlir-print-op-generic -o %t.generic
// RUN: piton-opt %s | piton-opt --mlir-print-op-generic | diff %t.generic -
// RUN: piton-opt %t.generic --mlir-print-op-generic | diff %t.generic -
// RUN: piton-opt %s --emit-bytecode | piton-opt --mlir-print-op-generic | diff %t.generic -

!m = tensor<4x6xf32>
!t = tensor<6x4xf32>
!open = tensor<?x6xf32>
!ids = tensor<3xi32>

func.func @core(%x: !m, %row: tensor<1x6xf32>, %ids: !ids, %n: i64) {
  %alias = nd.core.alias %x : !m -> !m
  %route = nd.core.route %x to(%alias : !m) zero : !m -> !m
  %wide = nd.core.broadcast %row stretched [0] sizes(%n) : tensor<1x6xf32> -> !open
  %turned = nd.core.transpose %x order [1, 0] : !m -> !t
  %part = nd.core.slice %x[%n, %n] [%n, %n] sizes(%n) : !m -> !open
  %iota = nd.core.iota axis 0 sizes(%n) : tensor<?xi32>
  %fresh = nd.core.update %part at [%n, %n] [%n, %n] : !open -> !m
  %added = nd.core.update adds %part into %x : !m at [%n, %n] [%n, %n] : !open -> !m
  %picked = nd.core.gather %x at %ids axis 1 batch_axes 0 : !m, !ids -> tensor<4x3xf32>
  %peaks = nd.core.reduce <maximumf> %x axes [1] : !m -> tensor<4xf32>
  %product = nd.core.matmul %x, %turned : !m, !t -> tensor<4x4xf32>
  return
}

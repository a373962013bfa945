// A read keeps its value through later assignments, even as a view, or as what is assigned.
//
// RUN: %both_levels %s --input=2x2xf32=10,20,30,40 --expect=4xf32=1,2,3,4 \
// RUN:   --expect=2x2xf32=11,22,33,44 --expect=2x2xf32=0,-11,11,0 --expect=2x2xf32=20,40,60,80 \
// RUN:   --expect=2x2xf32=10,20,30,40 --expect=1xstring=old --expect=1xstring=4

!m = tensor<2x2xf32>
!word = tensor<1x!nd.string>
nd.variable @w = dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
nd.variable @word = dense<["old"]> : tensor<1x!nd.string>

func.func @main(%x: !m) -> (tensor<4xf32>, !m, !m, !m, !m, !word, !word) {
  %flat = arith.constant dense<4> : tensor<1xi32>
  %first = nd.read {variable = @w} : () -> !m
  %view = nd.reshape %first, %flat : (!m, tensor<1xi32>) -> tensor<4xf32>
  nd.assign_add %x {variable = @w} : (!m) -> ()
  %second = nd.read {variable = @w} : () -> !m
  %own = nd.read {variable = @w} : () -> !m
  %transposed = nd.transpose %own : (!m) -> !m
  nd.assign_sub %transposed {variable = @w} : (!m) -> ()
  %third = nd.read {variable = @w} : () -> !m
  nd.assign %x {variable = @w} : (!m) -> ()
  nd.assign_add %x {variable = @w} : (!m) -> ()
  %fourth = nd.read {variable = @w} : () -> !m

  %old = nd.read {variable = @word} : () -> !word
  %four = nd.as_string %flat : (tensor<1xi32>) -> !word
  nd.assign %four {variable = @word} : (!word) -> ()
  %new = nd.read {variable = @word} : () -> !word
  return %view, %second, %third, %fourth, %x, %old, %new : tensor<4xf32>, !m, !m, !m, !m, !word, !word
}

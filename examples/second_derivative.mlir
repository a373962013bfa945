// The first and second derivatives of sin(x^2), from one tape inside another.
//
// RUN: %python -m example_answers second_derivative %t
// RUN: piton-run %s --input=%t/x.npy --expect=%t/first.npy --expect=%t/second.npy --atol=1e-12

!vector = tensor<?xf64>

// nd.gradient differentiates the sum of its target. Each element of y depends only on the same
// element of x, so that gives every element's own derivative.
func.func @main(%x: !vector) -> (!vector, !vector) {
  %outer, %first = nd.tape ({
    nd.watch %x : (!vector) -> ()
    %inner, %y = nd.tape ({
      // Each tape watches for itself.
      nd.watch %x : (!vector) -> ()
      %square = nd.square %x : (!vector) -> !vector
      %y = nd.sin %square : (!vector) -> !vector
      nd.yield %y : !vector
    }) : () -> (!nd.tape, !vector)
    %first = nd.gradient %inner, %y, %x : (!nd.tape, !vector, !vector) -> !vector
    nd.yield %first : !vector
  }) : () -> (!nd.tape, !vector)
  %second = nd.gradient %outer, %first, %x : (!nd.tape, !vector, !vector) -> !vector
  return %first, %second : !vector, !vector
}

// RUN: piton-run %s --input=0x2xf32=0 --input=2xf32=3 --expect=0x2xf32=0 --expect=2xf32=0
// Nothing times a factor: the factor gets the sum of no terms.

func.func @main(%x: tensor<?x2xf32>, %factor: tensor<?xf32>) -> (tensor<?x2xf32>, tensor<?xf32>) {
  %tape, %y = nd.tape ({
    nd.watch %x, %factor : (tensor<?x2xf32>, tensor<?xf32>) -> ()
    %r = nd.multiply %x, %factor : (tensor<?x2xf32>, tensor<?xf32>) -> tensor<?x2xf32>
    nd.yield %r : tensor<?x2xf32>
  }) : () -> (!nd.tape, tensor<?x2xf32>)
  %dx, %dfactor = nd.gradient %tape, %y, %x, %factor
      : (!nd.tape, tensor<?x2xf32>, tensor<?x2xf32>, tensor<?xf32>)
      -> (tensor<?x2xf32>, tensor<?xf32>)
  return %dx, %dfactor : tensor<?x2xf32>, tensor<?xf32>
}

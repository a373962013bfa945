// UNSUPPORTED: sanitizers
// RUN: %python %S/Inputs/linear_memory.py %s --static slice scan
// RUN: %python %S/Inputs/linear_memory.py %s loop gather scan
// Each function takes a step for each row of x, and its gradient needs every step's value. Where x
// is all ones, the gradient adds up to the size of x.

func.func @loop(%x: tensor<?x64xf64>) -> tensor<f64> {
  %start = arith.constant dense<1.0> : tensor<64xf64>
  %zero = arith.constant dense<0> : tensor<i64>
  %one = arith.constant dense<1> : tensor<i64>
  %shape = nd.shape %x : (tensor<?x64xf64>) -> tensor<2xi64>
  %steps = nd.gather %shape, %zero : (tensor<2xi64>, tensor<i64>) -> tensor<i64>
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<?x64xf64>) -> ()
    %row = nd.gather %x, %zero : (tensor<?x64xf64>, tensor<i64>) -> tensor<64xf64>
    %count, %r = nd.while_loop %zero, %start ({
    ^bb0(%i: tensor<i64>, %s: tensor<64xf64>):
      %more = nd.less %i, %steps : (tensor<i64>, tensor<i64>) -> tensor<i1>
      nd.yield %more : tensor<i1>
    }, {
    ^bb0(%i: tensor<i64>, %s: tensor<64xf64>):
      %product = nd.multiply %s, %row : (tensor<64xf64>, tensor<64xf64>) -> tensor<64xf64>
      %next = nd.add %i, %one : (tensor<i64>, tensor<i64>) -> tensor<i64>
      nd.yield %next, %product : tensor<i64>, tensor<64xf64>
    }) : (tensor<i64>, tensor<64xf64>) -> (tensor<i64>, tensor<64xf64>)
    nd.yield %r : tensor<64xf64>
  }) : () -> (!nd.tape, tensor<64xf64>)
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<64xf64>, tensor<?x64xf64>) -> tensor<?x64xf64>
  %total = nd.reduce_sum %dx : (tensor<?x64xf64>) -> tensor<f64>
  return %total : tensor<f64>
}

func.func @gather(%x: tensor<?x64xf64>) -> tensor<f64> {
  %start = arith.constant dense<1.0> : tensor<64xf64>
  %zero = arith.constant dense<0> : tensor<i64>
  %one = arith.constant dense<1> : tensor<i64>
  %shape = nd.shape %x : (tensor<?x64xf64>) -> tensor<2xi64>
  %steps = nd.gather %shape, %zero : (tensor<2xi64>, tensor<i64>) -> tensor<i64>
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<?x64xf64>) -> ()
    %count, %r = nd.while_loop %zero, %start ({
    ^bb0(%i: tensor<i64>, %s: tensor<64xf64>):
      %more = nd.less %i, %steps : (tensor<i64>, tensor<i64>) -> tensor<i1>
      nd.yield %more : tensor<i1>
    }, {
    ^bb0(%i: tensor<i64>, %s: tensor<64xf64>):
      %row = nd.gather %x, %i : (tensor<?x64xf64>, tensor<i64>) -> tensor<64xf64>
      %product = nd.multiply %s, %row : (tensor<64xf64>, tensor<64xf64>) -> tensor<64xf64>
      %next = nd.add %i, %one : (tensor<i64>, tensor<i64>) -> tensor<i64>
      nd.yield %next, %product : tensor<i64>, tensor<64xf64>
    }) : (tensor<i64>, tensor<64xf64>) -> (tensor<i64>, tensor<64xf64>)
    nd.yield %r : tensor<64xf64>
  }) : () -> (!nd.tape, tensor<64xf64>)
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<64xf64>, tensor<?x64xf64>) -> tensor<?x64xf64>
  %total = nd.reduce_sum %dx : (tensor<?x64xf64>) -> tensor<f64>
  return %total : tensor<f64>
}

func.func @slice(%x: tensor<?x64xf64>) -> tensor<f64> {
  %start = arith.constant dense<1.0> : tensor<64xf64>
  %zero = arith.constant dense<0> : tensor<i64>
  %one = arith.constant dense<1> : tensor<i64>
  %shape = nd.shape %x : (tensor<?x64xf64>) -> tensor<2xi64>
  %steps = nd.gather %shape, %zero : (tensor<2xi64>, tensor<i64>) -> tensor<i64>
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<?x64xf64>) -> ()
    %count, %r = nd.while_loop %zero, %start ({
    ^bb0(%i: tensor<i64>, %s: tensor<64xf64>):
      %more = nd.less %i, %steps : (tensor<i64>, tensor<i64>) -> tensor<i1>
      nd.yield %more : tensor<i1>
    }, {
    ^bb0(%i: tensor<i64>, %s: tensor<64xf64>):
      %row = nd.strided_slice %x, %i {index = "?"}
          : (tensor<?x64xf64>, tensor<i64>) -> tensor<64xf64>
      %product = nd.multiply %s, %row : (tensor<64xf64>, tensor<64xf64>) -> tensor<64xf64>
      %next = nd.add %i, %one : (tensor<i64>, tensor<i64>) -> tensor<i64>
      nd.yield %next, %product : tensor<i64>, tensor<64xf64>
    }) : (tensor<i64>, tensor<64xf64>) -> (tensor<i64>, tensor<64xf64>)
    nd.yield %r : tensor<64xf64>
  }) : () -> (!nd.tape, tensor<64xf64>)
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<64xf64>, tensor<?x64xf64>) -> tensor<?x64xf64>
  %total = nd.reduce_sum %dx : (tensor<?x64xf64>) -> tensor<f64>
  return %total : tensor<f64>
}

func.func @scan(%x: tensor<?x64xf64>) -> tensor<f64> {
  %start = arith.constant dense<1.0> : tensor<64xf64>
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<?x64xf64>) -> ()
    %all = nd.scan %x, %start ({
    ^bb0(%s: tensor<64xf64>, %row: tensor<64xf64>):
      %product = nd.multiply %s, %row : (tensor<64xf64>, tensor<64xf64>) -> tensor<64xf64>
      nd.yield %product : tensor<64xf64>
    }) : (tensor<?x64xf64>, tensor<64xf64>) -> tensor<?x64xf64>
    %r = nd.strided_slice %all {index = "-1"} : (tensor<?x64xf64>) -> tensor<64xf64>
    nd.yield %r : tensor<64xf64>
  }) : () -> (!nd.tape, tensor<64xf64>)
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<64xf64>, tensor<?x64xf64>) -> tensor<?x64xf64>
  %total = nd.reduce_sum %dx : (tensor<?x64xf64>) -> tensor<f64>
  return %total : tensor<f64>
}

// Fits y = x @ w + b by gradient descent. The noise in y has a variance of 0.01, and 200 steps
// bring the mean squared error below 0.011, at the weights that least squares gives.
//
// RUN: %python -m example_answers linear_regression %t
// RUN: piton-run %s --input=%t/x.npy --input=%t/y.npy --atol=1e-5 \
// RUN:   --expect=%t/w.npy --expect=%t/b.npy --expect=%t/loss.npy

!scalar = tensor<f32>
!samples = tensor<?x3xf32>
!column = tensor<?x1xf32>
!weights = tensor<3x1xf32>

nd.variable @w = dense<0.0> : !weights
nd.variable @b = dense<0.0> : !scalar

func.func private @loss(%x: !samples, %y: !column) -> !scalar {
  %w = nd.read {variable = @w} : () -> !weights
  %b = nd.read {variable = @b} : () -> !scalar
  %product = nd.matmul %x, %w : (!samples, !weights) -> !column
  %guess = nd.add %product, %b : (!column, !scalar) -> !column
  %error = nd.subtract %guess, %y : (!column, !column) -> !column
  %squares = nd.square %error : (!column) -> !column
  %loss = nd.reduce_mean %squares : (!column) -> !scalar
  return %loss : !scalar
}

func.func private @step(%x: !samples, %y: !column) {
  // The tape watches the variables that are read in it, through the call too.
  %tape, %loss = nd.tape ({
    %loss = func.call @loss(%x, %y) : (!samples, !column) -> !scalar
    nd.yield %loss : !scalar
  }) : () -> (!nd.tape, !scalar)
  // A gradient is linear in its seed, so a seed of the learning rate gives the updates themselves.
  %rate = arith.constant dense<0.1> : !scalar
  %dw, %db = nd.gradient %tape, %loss, %rate {variables = [@w, @b], output_gradient = true}
      : (!nd.tape, !scalar, !scalar) -> (!weights, !scalar)
  nd.assign_sub %dw {variable = @w} : (!weights) -> ()
  nd.assign_sub %db {variable = @b} : (!scalar) -> ()
  return
}

func.func @main(%x: !samples, %y: !column) -> (!weights, !scalar, !scalar) {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %steps = arith.constant 200 : index
  // The state is in variables, so no tensor crosses the loop's edge, and scf.for will do.
  scf.for %step = %first to %steps step %one {
    func.call @step(%x, %y) : (!samples, !column) -> ()
  }

  %loss = func.call @loss(%x, %y) : (!samples, !column) -> !scalar
  %goal = arith.constant dense<0.011> : !scalar
  nd.assert_less %loss, %goal {message = "the fit is poor"} : (!scalar, !scalar) -> ()
  %w = nd.read {variable = @w} : () -> !weights
  %b = nd.read {variable = @b} : () -> !scalar
  return %w, %b, %loss : !weights, !scalar, !scalar
}

// Trains a network with one hidden layer to tell whether a point's two coordinates have the same
// sign, which no straight line can. It runs until the cross-entropy is below 0.05, and must then
// label all 64 points rightly, after as many steps as the same descent takes in NumPy.
//
// RUN: %python -m example_answers two_layer_network %t
// RUN: piton-run %s --input=%t/x.npy --input=%t/labels.npy --input=%t/w1.npy --input=%t/w2.npy \
// RUN:   --expect=%t/steps.npy --expect=%t/loss.npy --expect=%t/labels.npy --rtol=1e-4

!scalar = tensor<f32>
!count = tensor<i32>
!pairs = tensor<?x2xf32>
!hidden = tensor<?x8xf32>
!each = tensor<?xf32>
!labels = tensor<?xi32>
!w1 = tensor<2x8xf32>
!b1 = tensor<8xf32>
!w2 = tensor<8x2xf32>

nd.variable @w1 = dense<0.0> : !w1
nd.variable @b1 = dense<0.0> : !b1
nd.variable @w2 = dense<0.0> : !w2

func.func private @logits(%x: !pairs) -> !pairs {
  %w1 = nd.read {variable = @w1} : () -> !w1
  %b1 = nd.read {variable = @b1} : () -> !b1
  %w2 = nd.read {variable = @w2} : () -> !w2
  %product = nd.matmul %x, %w1 : (!pairs, !w1) -> !hidden
  %sum = nd.add %product, %b1 : (!hidden, !b1) -> !hidden
  %hidden = nd.tanh %sum : (!hidden) -> !hidden
  %logits = nd.matmul %hidden, %w2 : (!hidden, !w2) -> !pairs
  return %logits : !pairs
}

func.func private @cross_entropy(%x: !pairs, %labels: !labels) -> !scalar {
  %logits = func.call @logits(%x) : (!pairs) -> !pairs
  %all = nd.reduce_logsumexp %logits {axis = array<i64: 1>} : (!pairs) -> !each
  %right = nd.gather %logits, %labels {batch_dims = 1} : (!pairs, !labels) -> !each
  %losses = nd.subtract %all, %right : (!each, !each) -> !each
  %loss = nd.reduce_mean %losses : (!each) -> !scalar
  return %loss : !scalar
}

// One step of descent, at a learning rate of 1. It gives the loss from before the step.
func.func private @step(%x: !pairs, %labels: !labels) -> !scalar {
  %tape, %loss = nd.tape ({
    %loss = func.call @cross_entropy(%x, %labels) : (!pairs, !labels) -> !scalar
    nd.yield %loss : !scalar
  }) : () -> (!nd.tape, !scalar)
  %dw1, %db1, %dw2 = nd.gradient %tape, %loss {all_variables = "trainable"}
      : (!nd.tape, !scalar) -> (!w1, !b1, !w2)
  nd.assign_sub %dw1 {variable = @w1} : (!w1) -> ()
  nd.assign_sub %db1 {variable = @b1} : (!b1) -> ()
  nd.assign_sub %dw2 {variable = @w2} : (!w2) -> ()
  return %loss : !scalar
}

func.func @main(%x: !pairs, %labels: !labels, %w1: !w1, %w2: !w2) -> (!count, !scalar, !labels) {
  %zero = arith.constant dense<0> : !count
  %one = arith.constant dense<1> : !count
  %goal = arith.constant dense<0.05> : !scalar
  nd.assign %w1 {variable = @w1} : (!w1) -> ()
  nd.assign %w2 {variable = @w2} : (!w2) -> ()

  %steps, %last = nd.while_loop %zero, %goal ({
  ^bb0(%done: !count, %loss: !scalar):
    %more = nd.greater_equal %loss, %goal : (!scalar, !scalar) -> tensor<i1>
    nd.yield %more : tensor<i1>
  }, {
  ^bb0(%done: !count, %loss: !scalar):
    %next = nd.add %done, %one : (!count, !count) -> !count
    %now = func.call @step(%x, %labels) : (!pairs, !labels) -> !scalar
    nd.yield %next, %now : !count, !scalar
  }) {maximum_iterations = 1000} : (!count, !scalar) -> (!count, !scalar)

  %logits = func.call @logits(%x) : (!pairs) -> !pairs
  %guesses = nd.argmax %logits {axis = 1} : (!pairs) -> !labels
  return %steps, %last, %guesses : !count, !scalar, !labels
}

// RUN: piton-run %s --expect=2xstring=b,a --expect=f32=15 --expect=f32=10
// The trainable variables that a callee reads are watched, and come in the module's order. Asking
// for their names does not use the tape up.

nd.variable @b = dense<2.0> : tensor<f32>
nd.variable @unread = dense<1.0> : tensor<f32>
nd.variable @count = dense<1> : tensor<i32>
nd.variable @frozen = dense<5.0> : tensor<f32> {trainable = false}
nd.variable @a = dense<3.0> : tensor<f32>

func.func private @product() -> tensor<f32> {
  %a = nd.read {variable = @a} : () -> tensor<f32>
  %b = nd.read {variable = @b} : () -> tensor<f32>
  %frozen = nd.read {variable = @frozen} : () -> tensor<f32>
  %count = nd.read {variable = @count} : () -> tensor<i32>
  %ab = nd.multiply %a, %b : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %r = nd.multiply %ab, %frozen : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}

func.func @main() -> (tensor<?x!nd.string>, tensor<f32>, tensor<f32>) {
  %tape, %y = nd.tape ({
    %r = func.call @product() : () -> tensor<f32>
    nd.yield %r : tensor<f32>
  }) : () -> (!nd.tape, tensor<f32>)
  %names = nd.watched_variables %tape : (!nd.tape) -> tensor<?x!nd.string>
  %db, %da = nd.gradient %tape, %y {all_variables = "watched"}
      : (!nd.tape, tensor<f32>) -> (tensor<f32>, tensor<f32>)
  return %names, %db, %da : tensor<?x!nd.string>, tensor<f32>, tensor<f32>
}

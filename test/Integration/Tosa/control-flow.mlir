// `tosa` may branch and loop on tensors.
//
// DEFINE: %{run} = %both_levels %s --input=2xi32=3,5 --entry
// RUN: %{run}=branch --input=i1=1 --expect=2xi32=6,10
// RUN: %{run}=branch --input=i1=0 --expect=2xi32=3,5
// RUN: %{run}=doubles --input=i32=4 --expect=2xi32=48,80
// RUN: %{run}=doubles --input=i32=0 --expect=2xi32=3,5

!v = tensor<2xi32>
!one = tensor<i32>

func.func @branch(%x: !v, %doubles: tensor<i1>) -> !v {
  %y = tosa.cond_if %doubles (%a = %x) : tensor<i1> (!v) -> !v {
  ^bb0(%a: !v):
    %twice = tosa.add %a, %a : (!v, !v) -> !v
    tosa.yield %twice : !v
  } else {
  ^bb0(%a: !v):
    tosa.yield %a : !v
  }
  return %y : !v
}

func.func @doubles(%x: !v, %times: !one) -> !v {
  %y:2 = tosa.while_loop (%held = %x, %left = %times) : (!v, !one) -> (!v, !one) {
    %zero = "tosa.const"() {values = dense<0> : !one} : () -> !one
    %goes_on = tosa.greater %left, %zero : (!one, !one) -> tensor<i1>
    tosa.yield %goes_on : tensor<i1>
  } do {
  ^bb0(%held: !v, %left: !one):
    %step = "tosa.const"() {values = dense<1> : !one} : () -> !one
    %twice = tosa.add %held, %held : (!v, !v) -> !v
    %fewer = tosa.sub %left, %step : (!one, !one) -> !one
    tosa.yield %twice, %fewer : !v, !one
  }
  return %y#0 : !v
}

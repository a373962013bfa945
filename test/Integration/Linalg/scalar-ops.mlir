// The rarer `math` ops, and the ops that saturate in a body where they would fault outside one.
//
// DEFINE: %{run} = %both_levels %s --entry
// RUN: %{run}=float_power --input=4xf32=2,-2,3,0.5 --input=4xi32=10,3,0,-2 \
// RUN:   --expect=4xf32=1024,-8,1,4 --expect=4xf32=8,-8,27,0.125
// RUN: %{run}=integer_power --input=4xi32=3,-1,2,0 --input=4xi32=5,-3,-1,0 \
// RUN:   --expect=4xi32=243,-1,0,1
// RUN: %{run}=expm1 --input=4xf32=1e-10,0.5,-20,0 --rtol=1e-6 --expect=4xf32=1e-10,0.64872127,-1,0
// RUN: %{run}=classes --input=4xf32=1,inf,nan,-inf \
// RUN:   --expect=4xi1=0,0,1,0 --expect=4xi1=0,1,0,1 --expect=4xi1=1,0,0,0
// RUN: %{run}=shifts --input=4xi32=-8 --input=4xi32=1,31,32,-1 \
// RUN:   --expect=4xi32=-16,0,0,0 --expect=4xi32=-4,-1,-1,-1 --expect=4xi32=2147483644,1,0,0
// RUN: %{run}=to_integers --input=4xf32=-1e9,300,nan,-1.5 \
// RUN:   --expect=4xi8=-128,127,0,-1 --expect=4xi8=0,-1,0,0
// RUN: %{run}=division --input=4xi32=-2147483648,7,-7,0 --input=4xi32=-1,-1,2,5 \
// RUN:   --expect=4xi32=-2147483648,-7,-3,0

!f = tensor<4xf32>
!i = tensor<4xi32>
!b = tensor<4xi1>

func.func @float_power(%x: !f, %n: !i) -> (!f, !f) {
  %three = arith.constant 3 : i32
  %y = math.fpowi %x, %n : !f, !i
  %cubes = linalg.map ins(%x : !f) outs(%x : !f) (%a: f32, %old: f32) {
    %r = math.fpowi %a, %three : f32, i32
    linalg.yield %r : f32
  }
  return %y, %cubes : !f, !f
}

func.func @integer_power(%x: !i, %n: !i) -> !i {
  %y = math.ipowi %x, %n : !i
  return %y : !i
}

func.func @expm1(%x: !f) -> !f {
  %y = math.expm1 %x : !f
  return %y : !f
}

func.func @classes(%x: !f) -> (!b, !b, !b) {
  %nan = math.isnan %x : !f
  %infinite = math.isinf %x : !f
  %finite = math.isfinite %x : !f
  return %nan, %infinite, %finite : !b, !b, !b
}

func.func @shifts(%x: !i, %n: !i) -> (!i, !i, !i) {
  %left = arith.shli %x, %n : !i
  %signed = arith.shrsi %x, %n : !i
  %unsigned = arith.shrui %x, %n : !i
  return %left, %signed, %unsigned : !i, !i, !i
}

func.func @to_integers(%x: !f) -> (tensor<4xi8>, tensor<4xi8>) {
  %signed = arith.fptosi %x : !f to tensor<4xi8>
  %unsigned = arith.fptoui %x : !f to tensor<4xi8>
  return %signed, %unsigned : tensor<4xi8>, tensor<4xi8>
}

func.func @division(%x: !i, %n: !i) -> !i {
  %y = arith.divsi %x, %n : !i
  return %y : !i
}

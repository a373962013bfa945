// Tensors may hold `index`, which is `i64` from outside, unsigned integers, and `bf16`.
//
// DEFINE: %{run} = %both_levels %s --guard-pages --entry
// RUN: %{run}=indices --input=3xi64=2,0,1 --expect=3xi64=31,12,23 --expect=index=12
// RUN: %{run}=filled_with_an_index --input=index=7 --expect=3xi64=7,14,7
// RUN: %{run}=unsigned_sum --input=2xui8=200,255 --expect=2xi32=400,510
// RUN: %{run}=unsigned_moves --input=2xui8=200,255 --expect=5xui8=200,200,255,200,255
// RUN: %{run}=unsigned_product --input=1x2xi8=-56,1 --input=2x1xi8=-1,2 --expect=1x1xi32=51002
// RUN: %{run}=bfloat --input=2xbf16=1.5,256 --expect=f32=65538.25

#line = affine_map<(i) -> (i)>
#vector = {indexing_maps = [#line, #line], iterator_types = ["parallel"]}
!places = tensor<3xindex>

func.func @indices(%places: !places) -> (!places, index) {
  %one = arith.constant 1 : index
  %table = arith.constant dense<[10, 20, 30]> : !places
  %found = linalg.generic #vector ins(%places : !places) outs(%places : !places) {
  ^bb0(%place: index, %old: index):
    %entry = tensor.extract %table[%place] : !places
    %i = linalg.index 0 : index
    %r = affine.apply affine_map<(a, b) -> (a + b + 1)>(%entry, %i)
    linalg.yield %r : index
  } -> !places
  %second = tensor.extract %found[%one] : !places
  return %found, %second : !places, index
}

func.func @filled_with_an_index(%n: index) -> tensor<3xi64> {
  %zero = arith.constant 0 : index
  %empty = tensor.empty() : !places
  %filled = linalg.fill ins(%n : index) outs(%empty : !places) -> !places
  %listed = tensor.from_elements %zero, %n, %zero : !places
  %sum = arith.addi %filled, %listed : !places
  %y = arith.index_cast %sum : !places to tensor<3xi64>
  return %y : tensor<3xi64>
}

func.func @unsigned_sum(%x: tensor<2xui8>) -> tensor<2xi32> {
  %empty = tensor.empty() : tensor<2xi32>
  %y = linalg.generic #vector ins(%x : tensor<2xui8>) outs(%empty : tensor<2xi32>) {
  ^bb0(%a: ui8, %old: i32):
    %bits = builtin.unrealized_conversion_cast %a : ui8 to i8
    %wide = arith.extui %bits : i8 to i32
    %r = arith.addi %wide, %wide : i32
    linalg.yield %r : i32
  } -> tensor<2xi32>
  return %y : tensor<2xi32>
}

func.func @unsigned_moves(%x: tensor<2xui8>) -> tensor<5xui8> {
  %zero = arith.constant 0 : index
  %first = tensor.extract %x[%zero] : tensor<2xui8>
  %padded = tensor.pad %x low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %first : ui8
  } : tensor<2xui8> to tensor<3xui8>
  %y = tensor.concat dim(0) %padded, %x : (tensor<3xui8>, tensor<2xui8>) -> tensor<5xui8>
  return %y : tensor<5xui8>
}

func.func @unsigned_product(%a: tensor<1x2xi8>, %b: tensor<2x1xi8>) -> tensor<1x1xi32> {
  %zeros = arith.constant dense<0> : tensor<1x1xi32>
  %y = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>}
      ins(%a, %b : tensor<1x2xi8>, tensor<2x1xi8>) outs(%zeros : tensor<1x1xi32>) -> tensor<1x1xi32>
  return %y : tensor<1x1xi32>
}

func.func @bfloat(%x: tensor<2xbf16>) -> tensor<f32> {
  %zero = arith.constant dense<0.0> : tensor<f32>
  %y = linalg.dot ins(%x, %x : tensor<2xbf16>, tensor<2xbf16>) outs(%zero : tensor<f32>)
      -> tensor<f32>
  return %y : tensor<f32>
}

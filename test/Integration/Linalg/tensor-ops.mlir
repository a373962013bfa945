// The `tensor` ops that generated programs do not have.
//
// DEFINE: %{run} = %both_levels %s --guard-pages --input=2x3xf32=1,2,3,4,5,6 --entry
// RUN: %{run}=gather --input=3x1xi32=2,0,2 --expect=3x2xf32=3,6,1,4,3,6
// RUN: %{run}=gather_points --input=2x2xi64=1,2,0,1 --expect=2x1x1xf32=6,2
// RUN: %{run}=scatter --input=2x1xi32=2,0 --input=2x2xf32=-1,-2,-3,-4 \
// RUN:   --expect=2x3xf32=-3,2,-1,-4,5,-2
// RUN: %{run}=insert --input=index=1 --expect=2x3xf32=1,2,3,4,9,6 --expect=2x3xf32=1,2,3,4,5,6
// RUN: %{run}=bitcast \
// RUN:   --expect=2x3xi32=1065353216,1073741824,1077936128,1082130432,1084227584,1086324736
// RUN: %{run}=reshape --input=3xi32=3,1,2 --expect=3x1x2xf32=1,2,3,4,5,6
// RUN: %{run}=generate --expect=3xf32=4,5,6 --expect=3xf32=7
// RUN: %{run}=sizes --input=index=1 --expect=index=3 --expect=index=2
// RUN: %{run}=pad_by_position --expect=2x5xf32=0,1,2,3,4,1,4,5,6,5
// RUN: %{run}=slice_backwards --input=index=-1 --expect=3xf32=6,5,4
// RUN: %{run}=slice_backwards --input=index=0 --expect=3xf32=6
// RUN: %{run}=empty_is_zeros --expect=2x3xf32=1,2,3,4,5,6
// RUN: %{run}=choose --input=i1=0 --expect=2x3xf32=-1,-2,-3,-4,-5,-6
// RUN: %{run}=forall --expect=3x2xf32=1,4,2,5,3,6
// RUN: %{run}=pack --input=index=2 --input=2x2x2xf32=0 --expect=2x2x2xf32=1,2,3,9,4,5,6,9 \
// RUN:   --expect=2x3xf32=1,2,3,4,5,6

!m = tensor<?x?xf32>

func.func @gather(%x: !m, %columns: tensor<3x1xi32>) -> tensor<3x?xf32> {
  %y = tensor.gather %x[%columns] gather_dims([1]) : (!m, tensor<3x1xi32>) -> tensor<3x?xf32>
  return %y : tensor<3x?xf32>
}

func.func @gather_points(%x: !m, %points: tensor<?x2xi64>) -> tensor<?x1x1xf32> {
  %y = tensor.gather %x[%points] gather_dims([0, 1]) : (!m, tensor<?x2xi64>) -> tensor<?x1x1xf32>
  return %y : tensor<?x1x1xf32>
}

func.func @scatter(%x: !m, %columns: tensor<2x1xi32>, %new: tensor<2x?xf32>) -> !m {
  %y = tensor.scatter %new into %x[%columns] scatter_dims([1]) unique
      : (tensor<2x?xf32>, !m, tensor<2x1xi32>) -> !m
  return %y : !m
}

func.func @insert(%x: !m, %i: index) -> (!m, !m) {
  %nine = arith.constant 9.0 : f32
  %y = tensor.insert %nine into %x[%i, %i] : !m
  return %y, %x : !m, !m
}

func.func @bitcast(%x: !m) -> tensor<?x?xi32> {
  %y = tensor.bitcast %x : !m to tensor<?x?xi32>
  return %y : tensor<?x?xi32>
}

func.func @reshape(%x: !m, %shape: tensor<3xi32>) -> tensor<?x1x?xf32> {
  %y = tensor.reshape %x(%shape) : (!m, tensor<3xi32>) -> tensor<?x1x?xf32>
  return %y : tensor<?x1x?xf32>
}

func.func @generate(%x: !m) -> (tensor<?xf32>, tensor<?xf32>) {
  %one = arith.constant 1 : index
  %seven = arith.constant 7.0 : f32
  %n = tensor.dim %x, %one : !m
  %row = tensor.generate %n {
  ^bb0(%j: index):
    %element = tensor.extract %x[%one, %j] : !m
    tensor.yield %element : f32
  } : tensor<?xf32>
  %sevens = tensor.splat %seven[%n] : tensor<?xf32>
  return %row, %sevens : tensor<?xf32>, tensor<?xf32>
}

func.func @sizes(%x: !m, %axis: index) -> (index, index) {
  %size = tensor.dim %x, %axis : !m
  %rank = tensor.rank %x : !m
  return %size, %rank : index, index
}

func.func @pad_by_position(%x: !m) -> tensor<2x5xf32> {
  %y = tensor.pad %x low[0, 1] high[0, 1] {
  ^bb0(%i: index, %j: index):
    %sum = index.add %i, %j
    %integer = index.casts %sum : index to i32
    %float = arith.sitofp %integer : i32 to f32
    tensor.yield %float : f32
  } : !m to tensor<2x5xf32>
  return %y : tensor<2x5xf32>
}

func.func @slice_backwards(%x: !m, %step: index) -> tensor<3xf32> {
  %y = tensor.extract_slice %x[1, 2] [1, 3] [1, %step] : !m to tensor<3xf32>
  return %y : tensor<3xf32>
}

func.func @empty_is_zeros(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %empty = tensor.empty() : tensor<2x3xf32>
  %y = arith.addf %x, %empty : tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}

func.func @choose(%x: !m, %keeps: i1) -> !m {
  %negated = arith.negf %x : !m
  %y = arith.select %keeps, %x, %negated : !m
  return %y : !m
}

func.func @forall(%x: !m) -> tensor<3x2xf32> {
  %empty = tensor.empty() : tensor<3x2xf32>
  %y = scf.forall (%j) in (3) shared_outs(%out = %empty) -> tensor<3x2xf32> {
    %column = tensor.extract_slice %x[0, %j] [2, 1] [1, 1] : !m to tensor<2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %column into %out[%j, 0] [1, 2] [1, 1]
          : tensor<2xf32> into tensor<3x2xf32>
    }
  }
  return %y : tensor<3x2xf32>
}

!packed = tensor<?x?x?xf32>
func.func @pack(%x: !m, %tile: index, %out: !packed) -> (!packed, !m) {
  %nine = arith.constant 9.0 : f32
  %y = linalg.pack %x padding_value(%nine : f32) inner_dims_pos = [1] inner_tiles = [%tile]
      into %out : !m -> !packed
  %z = linalg.unpack %y inner_dims_pos = [1] inner_tiles = [%tile] into %x : !packed -> !m
  return %y, %z : !packed, !m
}

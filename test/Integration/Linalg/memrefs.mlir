// `linalg` works on memrefs in place, and a tensor that is made from one is a copy.
//
// DEFINE: %{run} = %both_levels %s --guard-pages --input=2x2xf32=1,2,3,4 --entry
// RUN: %{run}=matmul --input=2x2xf32=100 --expect=2x2xf32=107,110,115,122
// RUN: %{run}=fill_and_reduce --input=2xf32=0 --expect=2xf32=13,17
// RUN: %{run}=running_sum --expect=2x2xf32=1,3,6,10
// RUN: %{run}=softmax --input=2x2xf32=0 --atol=1e-6 \
// RUN:   --expect=2x2xf32=0.11920292,0.11920292,0.88079708,0.88079708
// RUN: %{run}=to_tensor --expect=2x2xf32=1,2,3,4 --expect=2x2xf32=0
// RUN: %{run}=to_buffer --expect=2x2xf32=2,4,6,8 --expect=2x2xf32=1,2,3,4
// RUN: %{run}=materialize --input=2x2xf32=0 --expect=2x2xf32=1,4,9,16
// RUN: %{run}=alloc_tensor --expect=2x2xf32=1,2,3,4 --expect=3xf32=0

!m = memref<?x?xf32>
!t = tensor<?x?xf32>

func.func @matmul(%x: !m, %y: !m {piton.out}) {
  linalg.matmul ins(%x, %x : !m, !m) outs(%y : !m)
  return
}

func.func @fill_and_reduce(%x: !m, %y: memref<?xf32> {piton.out}) {
  %ten = arith.constant 10.0 : f32
  linalg.fill ins(%ten : f32) outs(%y : memref<?xf32>)
  linalg.reduce { arith.addf } ins(%x : !m) outs(%y : memref<?xf32>) dimensions = [1]
  return
}

#id = affine_map<(i, j) -> (i, j)>
func.func @running_sum(%x: !m {piton.out}) {
  %zero = arith.constant 0.0 : f32
  %sum = memref.alloca() : memref<f32>
  memref.store %zero, %sum[] : memref<f32>
  linalg.generic {indexing_maps = [#id, affine_map<(i, j) -> ()>],
                  iterator_types = ["reduction", "reduction"]} outs(%x, %sum : !m, memref<f32>) {
  ^bb0(%a: f32, %acc: f32):
    %r = arith.addf %a, %acc : f32
    linalg.yield %r, %r : f32, f32
  }
  return
}

func.func @softmax(%x: !m, %y: !m {piton.out}) {
  linalg.softmax dimension(0) ins(%x : !m) outs(%y : !m)
  return
}

func.func @to_tensor(%x: !m {piton.out}) -> !t {
  %zero = arith.constant 0.0 : f32
  %before = bufferization.to_tensor %x restrict : !m to !t
  linalg.fill ins(%zero : f32) outs(%x : !m)
  return %before : !t
}

func.func @to_buffer(%x: !t) -> (!t, !t) {
  %buffer = bufferization.to_buffer %x : !t to !m
  linalg.add ins(%buffer, %buffer : !m, !m) outs(%buffer : !m)
  %y = bufferization.to_tensor %buffer restrict : !m to !t
  return %y, %x : !t, !t
}

func.func @materialize(%x: !t, %y: !m {piton.out}) {
  %squares = arith.mulf %x, %x : !t
  bufferization.materialize_in_destination %squares in writable %y : (!t, !m) -> ()
  return
}

func.func @alloc_tensor(%x: !t) -> (!t, tensor<3xf32>) {
  %copy = bufferization.alloc_tensor() copy(%x) : !t
  %fresh = bufferization.alloc_tensor() : tensor<3xf32>
  return %copy, %fresh : !t, tensor<3xf32>
}

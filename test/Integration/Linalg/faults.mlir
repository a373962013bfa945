// Each fault names the op that the program has, at its line.
//
// DEFINE: %{case} =
// DEFINE: %{inputs} =
// DEFINE: %{run} = not piton-run %s --guard-pages --input=4xi32=1,0,5,2 %{inputs} --entry=%{case}
// DEFINE: %{check} = FileCheck %s --check-prefix=%{case}
// DEFINE: %{fails} = %{run} -O0 2>&1 | %{check} && %{run} -O2 2>&1 | %{check}

#line = affine_map<(i) -> (i)>
#vector = {indexing_maps = [#line, #line], iterator_types = ["parallel"]}
!v = tensor<?xi32>
!m = tensor<?x?xi32>

// REDEFINE: %{case} = sizes
// REDEFINE: %{inputs} = --input=1xi32=1
// RUN: %{fails}
func.func @sizes(%x: !v, %z: !v) -> !v {
  // sizes: :[[@LINE+2]]:{{[0-9]+}}: error: 'linalg.add' op
  // sizes-SAME: has the size 1 in dimension 0 of its operand 1, where 4 is needed
  %y = linalg.add ins(%x, %z : !v, !v) outs(%x : !v) -> !v
  return %y : !v
}

// REDEFINE: %{case} = arith
// REDEFINE: %{inputs} = --input=3xi32=1
// RUN: %{fails}
func.func @arith(%x: !v, %z: !v) -> !v {
  // arith: :[[@LINE+1]]:{{[0-9]+}}: error: 'arith.addi' op has the size 3 in dimension 0
  %y = arith.addi %x, %z : !v
  return %y : !v
}

// REDEFINE: %{case} = memrefs
// REDEFINE: %{inputs} = --input=2xi32=1 --input=3xi32=1
// RUN: %{fails}
func.func @memrefs(%x: !v, %y: memref<?xi32>, %z: memref<?xi32>) {
  // memrefs: :[[@LINE+2]]:{{[0-9]+}}: error: 'linalg.copy' op
  // memrefs-SAME: has the size 3 in dimension 0 of its operand 1, where 2 is needed
  linalg.copy ins(%y : memref<?xi32>) outs(%z : memref<?xi32>)
  return
}

// REDEFINE: %{case} = window
// REDEFINE: %{inputs} = --input=2xi32=1 --input=4xi32=0
// RUN: %{fails}
func.func @window(%x: !v, %w: !v, %z: !v) -> !v {
  // window: :[[@LINE+2]]:{{[0-9]+}}: error: 'linalg.conv_1d' op
  // window-SAME: reaches the indices 0 to 4 in dimension 0 of its operand 0
  %y = linalg.conv_1d ins(%x, %w : !v, !v) outs(%z : !v) -> !v
  return %y : !v
}

// REDEFINE: %{case} = odd_read
// REDEFINE: %{inputs} = --input=9xi32=0
// RUN: %{fails}
func.func @odd_read(%x: !v, %z: !v) -> !v {
  // odd_read: :[[@LINE+2]]:{{[0-9]+}}: error: 'linalg.generic' op
  // odd_read-SAME: has the index 4 in dimension 0, whose size is 4
  %y = linalg.generic {indexing_maps = [affine_map<(i) -> (i floordiv 2)>, #line],
                       iterator_types = ["parallel"]} ins(%x : !v) outs(%z : !v) {
  ^bb0(%a: i32, %old: i32):
    linalg.yield %a : i32
  } -> !v
  return %y : !v
}

// REDEFINE: %{case} = odd_write
// REDEFINE: %{inputs} = --input=2xi32=0
// RUN: %{fails}
func.func @odd_write(%x: !v, %z: !v) -> !v {
  // odd_write: :[[@LINE+2]]:{{[0-9]+}}: error: 'linalg.generic' op
  // odd_write-SAME: has the index 2 in dimension 0 of its operand 1
  %y = linalg.generic {indexing_maps = [#line, affine_map<(i) -> (i mod 3)>],
                       iterator_types = ["parallel"]} ins(%x : !v) outs(%z : !v) {
  ^bb0(%a: i32, %old: i32):
    linalg.yield %a : i32
  } -> !v
  return %y : !v
}

// REDEFINE: %{case} = lookup
// REDEFINE: %{inputs} = --input=4xi32=0
// RUN: %{fails}
func.func @lookup(%x: !v, %z: !v) -> !v {
  %y = linalg.generic #vector ins(%x : !v) outs(%z : !v) {
  ^bb0(%a: i32, %old: i32):
    %at = arith.index_cast %a : i32 to index
    // lookup: :[[@LINE+2]]:{{[0-9]+}}: error: 'tensor.extract' op
    // lookup-SAME: has the index 5 in dimension 0, whose size is 4
    %r = tensor.extract %x[%at] : !v
    linalg.yield %r : i32
  } -> !v
  return %y : !v
}

// REDEFINE: %{case} = lookup_in_order
// REDEFINE: %{inputs} = --input=4xi32=-3
// RUN: %{fails}
func.func @lookup_in_order(%x: !v, %z: !v) -> !v {
  %y = linalg.generic #vector ins(%x : !v) outs(%z : !v) {
  ^bb0(%a: i32, %old: i32):
    %at = arith.index_cast %old : i32 to index
    // lookup_in_order: :[[@LINE+2]]:{{[0-9]+}}: error: 'tensor.extract' op
    // lookup_in_order-SAME: has the index -3 in dimension 0, whose size is 4
    %r = tensor.extract %x[%at] : !v
    linalg.yield %r : i32
  } -> !v
  return %y : !v
}

// REDEFINE: %{case} = assertion
// REDEFINE: %{inputs} = --input=4xi32=0
// RUN: %{fails}
func.func @assertion(%x: !v, %z: !v) -> !v {
  %y = linalg.generic #vector ins(%x : !v) outs(%z : !v) {
  ^bb0(%a: i32, %old: i32):
    %five = arith.constant 5 : i32
    %is_small = arith.cmpi slt, %a, %five : i32
    // assertion: :[[@LINE+1]]:{{[0-9]+}}: error: 'cf.assert' op failed: too large
    cf.assert %is_small, "too large"
    linalg.yield %a : i32
  } -> !v
  return %y : !v
}

// REDEFINE: %{case} = division
// REDEFINE: %{inputs} = --input=4xi32=1
// RUN: %{fails}
func.func @division(%x: !v, %z: !v) -> !v {
  %y = linalg.generic #vector ins(%x : !v) outs(%z : !v) {
  ^bb0(%a: i32, %old: i32):
    // division: :[[@LINE+1]]:{{[0-9]+}}: error: 'arith.remsi' op divides by zero
    %r = arith.remsi %old, %a : i32
    linalg.yield %r : i32
  } -> !v
  return %y : !v
}

// REDEFINE: %{case} = power
// REDEFINE: %{inputs} = --input=4xi32=-1
// RUN: %{fails}
func.func @power(%x: !v, %z: !v) -> !v {
  // power: :[[@LINE+1]]:{{[0-9]+}}: error: 'math.ipowi' op raises 0 to a negative power
  %y = math.ipowi %x, %z : !v
  return %y : !v
}

// REDEFINE: %{case} = extract
// REDEFINE: %{inputs} = --input=index=4
// RUN: %{fails}
func.func @extract(%x: !v, %n: index) -> i32 {
  // extract: :[[@LINE+2]]:{{[0-9]+}}: error: 'tensor.extract' op
  // extract-SAME: has the index 4 in dimension 0, whose size is 4
  %y = tensor.extract %x[%n] : !v
  return %y : i32
}

// REDEFINE: %{case} = insert
// REDEFINE: %{inputs} = --input=index=-1
// RUN: %{fails}
func.func @insert(%x: !v, %n: index) -> !v {
  %one = arith.constant 1 : i32
  // insert: :[[@LINE+2]]:{{[0-9]+}}: error: 'tensor.insert' op
  // insert-SAME: has the index -1 in dimension 0, whose size is 4
  %y = tensor.insert %one into %x[%n] : !v
  return %y : !v
}

// REDEFINE: %{case} = slice
// REDEFINE: %{inputs} = --input=index=3
// RUN: %{fails}
func.func @slice(%x: !v, %n: index) -> !v {
  // slice: :[[@LINE+2]]:{{[0-9]+}}: error: 'tensor.extract_slice' op
  // slice-SAME: has 3 elements from 0 in steps of 2 in dimension 0
  %y = tensor.extract_slice %x[0] [%n] [2] : !v to !v
  return %y : !v
}

// REDEFINE: %{case} = insert_outside
// REDEFINE: %{inputs} = --input=index=4
// RUN: %{fails}
func.func @insert_outside(%x: !v, %n: index) -> !v {
  // insert_outside: :[[@LINE+2]]:{{[0-9]+}}: error: 'tensor.insert_slice' op
  // insert_outside-SAME: has 4 elements from 1 in steps of 1 in dimension 0
  %y = tensor.insert_slice %x into %x[1] [%n] [1] : !v into !v
  return %y : !v
}

// REDEFINE: %{case} = insert_other_size
// REDEFINE: %{inputs} = --input=index=2
// RUN: %{fails}
func.func @insert_other_size(%x: !v, %n: index) -> !v {
  // insert_other_size: :[[@LINE+2]]:{{[0-9]+}}: error: 'tensor.insert_slice' op
  // insert_other_size-SAME: has the size 4 in dimension 0, where 2 is needed
  %y = tensor.insert_slice %x into %x[1] [%n] [1] : !v into !v
  return %y : !v
}

// REDEFINE: %{case} = empty
// REDEFINE: %{inputs} = --input=index=-2
// RUN: %{fails}
func.func @empty(%x: !v, %n: index) -> !v {
  // empty: :[[@LINE+1]]:{{[0-9]+}}: error: 'tensor.empty' op has a size of -2
  %y = tensor.empty(%n) : !v
  return %y : !v
}

// REDEFINE: %{case} = cast
// REDEFINE: %{inputs} =
// RUN: %{fails}
func.func @cast(%x: !v) -> tensor<3xi32> {
  // cast: :[[@LINE+2]]:{{[0-9]+}}: error: 'tensor.cast' op
  // cast-SAME: has the size 4 in dimension 0, where 3 is needed
  %y = tensor.cast %x : !v to tensor<3xi32>
  return %y : tensor<3xi32>
}

// REDEFINE: %{case} = dim
// REDEFINE: %{inputs} = --input=index=1
// RUN: %{fails}
func.func @dim(%x: !v, %n: index) -> index {
  // dim: :[[@LINE+1]]:{{[0-9]+}}: error: 'tensor.dim' op asks for dimension 1 of a tensor of rank 1
  %y = tensor.dim %x, %n : !v
  return %y : index
}

// REDEFINE: %{case} = expand
// REDEFINE: %{inputs} = --input=index=3
// RUN: %{fails}
func.func @expand(%x: !v, %n: index) -> !m {
  // expand: :[[@LINE+1]]:{{[0-9]+}}: error: 'tensor.expand_shape' op would make 9 elements of 4
  %y = tensor.expand_shape %x [[0, 1]] output_shape [%n, %n] : !v into !m
  return %y : !m
}

// REDEFINE: %{case} = reshape
// REDEFINE: %{inputs} = --input=2xi64=1,3
// RUN: %{fails}
func.func @reshape(%x: !v, %shape: tensor<2xi64>) -> !m {
  // reshape: :[[@LINE+1]]:{{[0-9]+}}: error: 'tensor.reshape' op would make 3 elements of 4
  %y = tensor.reshape %x(%shape) : (!v, tensor<2xi64>) -> !m
  return %y : !m
}

// REDEFINE: %{case} = pad
// REDEFINE: %{inputs} = --input=index=-1
// RUN: %{fails}
func.func @pad(%x: !v, %n: index) -> !v {
  %zero = arith.constant 0 : i32
  // pad: :[[@LINE+1]]:{{[0-9]+}}: error: 'tensor.pad' op pads an axis by -1 and 2
  %y = tensor.pad %x low[%n] high[2] {
  ^bb0(%i: index):
    tensor.yield %zero : i32
  } : !v to !v
  return %y : !v
}

// REDEFINE: %{case} = concat
// REDEFINE: %{inputs} = --input=1x2xi32=0 --input=1x3xi32=0
// RUN: %{fails}
func.func @concat(%x: !v, %a: !m, %b: !m) -> !m {
  // concat: :[[@LINE+1]]:{{[0-9]+}}: error: 'tensor.concat' op
  %y = tensor.concat dim(0) %a, %b : (!m, !m) -> !m
  return %y : !m
}

// REDEFINE: %{case} = gather
// REDEFINE: %{inputs} = --input=2x1xi32=0,7
// RUN: %{fails}
func.func @gather(%x: !v, %at: tensor<2x1xi32>) -> tensor<2xi32> {
  // gather: :[[@LINE+2]]:{{[0-9]+}}: error: 'tensor.gather' op
  // gather-SAME: has the index 7 in dimension 0, whose size is 4
  %y = tensor.gather %x[%at] gather_dims([0]) : (!v, tensor<2x1xi32>) -> tensor<2xi32>
  return %y : tensor<2xi32>
}

// REDEFINE: %{case} = scatter
// REDEFINE: %{inputs} = --input=4x1xi32=0,1,2,4
// RUN: %{fails}
func.func @scatter(%x: !v, %at: tensor<?x1xi32>) -> !v {
  // scatter: :[[@LINE+2]]:{{[0-9]+}}: error: 'tensor.scatter' op
  // scatter-SAME: has the index 4 in dimension 0, whose size is 4
  %y = tensor.scatter %x into %x[%at] scatter_dims([0]) unique : (!v, !v, tensor<?x1xi32>) -> !v
  return %y : !v
}

// REDEFINE: %{case} = pack_without_padding
// REDEFINE: %{inputs} = --input=index=3 --input=2x3xi32=0
// RUN: %{fails}
func.func @pack_without_padding(%x: !v, %n: index, %z: !m) -> !m {
  // pack_without_padding: :[[@LINE+2]]:{{[0-9]+}}: error: 'linalg.pack' op
  // pack_without_padding-SAME: cuts a size of 4 into tiles of 3
  %y = linalg.pack %x inner_dims_pos = [0] inner_tiles = [%n] into %z : !v -> !m
  return %y : !m
}

// REDEFINE: %{case} = no_tile
// REDEFINE: %{inputs} = --input=index=0 --input=2x2xi32=0
// RUN: %{fails}
func.func @no_tile(%x: !v, %n: index, %z: !m) -> !v {
  // no_tile: :[[@LINE+1]]:{{[0-9]+}}: error: 'linalg.unpack' op has a tile of 0
  %y = linalg.unpack %z inner_dims_pos = [0] inner_tiles = [%n] into %x : !m -> !v
  return %y : !v
}

// REDEFINE: %{case} = materialize
// REDEFINE: %{inputs} = --input=3xi32=0
// RUN: %{fails}
func.func @materialize(%x: !v, %y: memref<?xi32>) {
  // materialize: :[[@LINE+2]]:{{[0-9]+}}: error: 'bufferization.materialize_in_destination' op
  // materialize-SAME: has the size 4 in dimension 0
  bufferization.materialize_in_destination %x in writable %y : (!v, memref<?xi32>) -> ()
  return
}

// REDEFINE: %{case} = tosa
// REDEFINE: %{inputs} = --input=3xi32=0
// RUN: %{fails}
func.func @tosa(%x: !v, %z: !v) -> !v {
  // tosa: :[[@LINE+1]]:{{[0-9]+}}: error: 'tosa.add' op has the size
  %y = tosa.add %x, %z : (!v, !v) -> !v
  return %y : !v
}

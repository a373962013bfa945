// Every op that users write survives the custom, generic and bytecode forms. The generic form shows
// all that an op holds, so each trip must leave it as it was.
//
// RUN: piton-opt %s --mlir-print-op-generic -o %t.generic
// RUN: piton-opt %s | piton-opt --mlir-print-op-generic | diff %t.generic -
// RUN: piton-opt %t.generic --mlir-print-op-generic | diff %t.generic -
// RUN: piton-opt %s --emit-bytecode | piton-opt --mlir-print-op-generic | diff %t.generic -
// RUN: piton-opt %s | FileCheck %s
//
// The ops here are those that the build made of the .td files, less the compiler's own.
//
// RUN: cat %tools/../include/piton/Dialect/ND/IR/*Ops.h.inc \
// RUN:   | grep -o '"nd\.[a-z0-9_]*"' | sort -u > %t.defined
// RUN: grep -o '"nd\.[a-z0-9_]*"' %t.generic | sort -u | diff %t.defined -

!f = tensor<f32>
!v = tensor<4xf32>
!m = tensor<4x4xf32>
!i = tensor<i32>
!ids = tensor<4xi32>
!shape = tensor<2xi32>
!b = tensor<i1>
!mask = tensor<4xi1>
!z = tensor<4xcomplex<f32>>
!pairs = tensor<4x2xi32>
!image = tensor<1x4x4xf32>
!places = tensor<1x4x4xi32>
!ragged = !nd.ragged<f32>
!sparse = !nd.sparse<4x?xf32>
!words = !nd.sparse<4x?x!nd.string>
!list = tensor<?xf32>
!table = tensor<?x?xf32>
!margins = tensor<2x2xi32>

// CHECK: nd.variable @w = dense<1.000000e+00> : tensor<4xf32> {trainable = false}
nd.variable @w = dense<1.0> : !v {trainable = false}

func.func private @kernel(%x: memref<4xf32> {piton.out}) { return }

func.func @arrays(%f: !f, %v: !v, %m: !m, %i: !i, %ids: !ids, %shape: !shape, %mask: !mask,
                  %pairs: !pairs, %image: !image, %margins: !margins) {
  %zeros = nd.zeros %shape : (!shape) -> !table
  %ones = nd.ones %shape : (!shape) -> !table
  %zeros_like = nd.zeros_like %v : (!v) -> !v
  %ones_like = nd.ones_like %v : (!v) -> !v
  %identity = nd.identity %v : (!v) -> !v
  %fill = nd.fill %shape, %f : (!shape, !f) -> !table
  %eye = nd.eye %i, %i : (!i, !i) -> !table
  %range = nd.range %f, %f, %f : (!f, !f, !f) -> !list
  %linspace = nd.linspace %f, %f, %i {axis = -1} : (!f, !f, !i) -> !list
  %one_hot = nd.one_hot %ids, %i, %f, %f {axis = 0} : (!ids, !i, !f, !f) -> !table
  %sequence_mask = nd.sequence_mask %ids, %i : (!ids, !i) -> !table
  %meshgrid:2 = nd.meshgrid %v, %v {indexing = "ij"} : (!v, !v) -> (!m, !m)
  %shape_of = nd.shape %m : (!m) -> !shape
  %size = nd.size %m : (!m) -> !i
  %rank = nd.rank %m : (!m) -> !i
  %reshape = nd.reshape %v, %shape : (!v, !shape) -> !table
  %expand_dims = nd.expand_dims %v {axis = 0} : (!v) -> !table
  %squeeze = nd.squeeze %image {axis = array<i64: 0>} : (!image) -> !m
  %transpose = nd.transpose %m {perm = array<i64: 1, 0>} : (!m) -> !m
  %broadcast_to = nd.broadcast_to %v, %shape : (!v, !shape) -> !table
  %concat = nd.concat %v, %v {axis = 0} : (!v, !v) -> !list
  %stack = nd.stack %v, %v {axis = 1} : (!v, !v) -> !table
  %split:2 = nd.split %v, %shape {axis = 0} : (!v, !shape) -> (!list, !list)
  %tile = nd.tile %m, %shape : (!m, !shape) -> !table
  %repeat = nd.repeat %v, %ids {axis = 0} : (!v, !ids) -> !list
  %pad = nd.pad %m, %margins {mode = "REFLECT"} : (!m, !margins) -> !table
  %slice = nd.slice %m, %shape, %shape : (!m, !shape, !shape) -> !table
  %strided_slice = nd.strided_slice %m, %i {index = "?, ::-1"} : (!m, !i) -> !v
  %gather = nd.gather %m, %ids {axis = 1, batch_dims = 1} : (!m, !ids) -> !v
  %gather_nd = nd.gather_nd %m, %pairs : (!m, !pairs) -> !v
  %scatter_nd = nd.scatter_nd %pairs, %v, %shape : (!pairs, !v, !shape) -> !table
  %boolean_mask = nd.boolean_mask %m, %mask {axis = 1} : (!m, !mask) -> !table
  %where = nd.where %mask : (!mask) -> tensor<?x1xi64>
  %select = nd.select %mask, %v, %f : (!mask, !v, !f) -> !v
  %unique:2 = nd.unique %v : (!v) -> (!list, !ids)
  %sort = nd.sort %v {direction = "DESCENDING"} : (!v) -> !v
  %argsort = nd.argsort %v {axis = 0} : (!v) -> !ids
  %top_k:2 = nd.top_k %v, %i : (!v, !i) -> (!list, tensor<?xi64>)
  return
}

func.func @elementwise(%f: !f, %v: !v, %b: !b, %mask: !mask, %z: !z) {
  %add = nd.add %v, %v : (!v, !v) -> !v
  %subtract = nd.subtract %v, %v : (!v, !v) -> !v
  %multiply = nd.multiply %v, %v : (!v, !v) -> !v
  %add_n = nd.add_n %v, %v : (!v, !v) -> !v
  %divide = nd.divide %v, %v : (!v, !v) -> !v
  %truediv = nd.truediv %v, %v : (!v, !v) -> !v
  %realdiv = nd.realdiv %v, %v : (!v, !v) -> !v
  %floordiv = nd.floordiv %v, %v : (!v, !v) -> !v
  %truncatediv = nd.truncatediv %v, %v : (!v, !v) -> !v
  %floormod = nd.floormod %v, %v : (!v, !v) -> !v
  %truncatemod = nd.truncatemod %v, %v : (!v, !v) -> !v
  %pow = nd.pow %v, %v : (!v, !v) -> !v
  %maximum = nd.maximum %v, %v : (!v, !v) -> !v
  %minimum = nd.minimum %v, %v : (!v, !v) -> !v
  %negative = nd.negative %v : (!v) -> !v
  %square = nd.square %v : (!v) -> !v
  %abs = nd.abs %v : (!v) -> !v
  %sign = nd.sign %v : (!v) -> !v
  %floor = nd.floor %v : (!v) -> !v
  %ceil = nd.ceil %v : (!v) -> !v
  %round = nd.round %v : (!v) -> !v
  %exp = nd.exp %v : (!v) -> !v
  %log = nd.log %v : (!v) -> !v
  %log1p = nd.log1p %v : (!v) -> !v
  %sqrt = nd.sqrt %v : (!v) -> !v
  %rsqrt = nd.rsqrt %v : (!v) -> !v
  %erf = nd.erf %v : (!v) -> !v
  %sigmoid = nd.sigmoid %v : (!v) -> !v
  %sin = nd.sin %v : (!v) -> !v
  %cos = nd.cos %v : (!v) -> !v
  %tan = nd.tan %v : (!v) -> !v
  %asin = nd.asin %v : (!v) -> !v
  %acos = nd.acos %v : (!v) -> !v
  %atan = nd.atan %v : (!v) -> !v
  %sinh = nd.sinh %v : (!v) -> !v
  %cosh = nd.cosh %v : (!v) -> !v
  %tanh = nd.tanh %v : (!v) -> !v
  %asinh = nd.asinh %v : (!v) -> !v
  %acosh = nd.acosh %v : (!v) -> !v
  %atanh = nd.atanh %v : (!v) -> !v
  %relu = nd.relu %v : (!v) -> !v
  %equal = nd.equal %v, %f : (!v, !f) -> !mask
  %not_equal = nd.not_equal %v, %f : (!v, !f) -> !mask
  %less = nd.less %v, %f : (!v, !f) -> !mask
  %less_equal = nd.less_equal %v, %f : (!v, !f) -> !mask
  %greater = nd.greater %v, %f : (!v, !f) -> !mask
  %greater_equal = nd.greater_equal %v, %f : (!v, !f) -> !mask
  %logical_and = nd.logical_and %mask, %b : (!mask, !b) -> !mask
  %logical_or = nd.logical_or %mask, %b : (!mask, !b) -> !mask
  %logical_not = nd.logical_not %mask : (!mask) -> !mask
  %scalar_mul = nd.scalar_mul %f, %v : (!f, !v) -> !v
  %leaky_relu = nd.leaky_relu %v {alpha = 2.500000e-01 : f32} : (!v) -> !v
  %clip_by_value = nd.clip_by_value %v, %f, %f : (!v, !f, !f) -> !v
  %cast = nd.cast %v : (!v) -> !ids
  %complex = nd.complex %v, %v : (!v, !v) -> !z
  %real = nd.real %z : (!z) -> !v
  %imag = nd.imag %z : (!z) -> !v
  return
}

func.func @reductions(%f: !f, %v: !v, %m: !m, %mask: !mask, %image: !image, %places: !places) {
  %reduce_sum = nd.reduce_sum %m {axis = array<i64: -1>} : (!m) -> !v
  %reduce_prod = nd.reduce_prod %m {axis = array<i64: -1>} : (!m) -> !v
  %reduce_mean = nd.reduce_mean %m {axis = array<i64: -1>} : (!m) -> !v
  %reduce_max = nd.reduce_max %m {axis = array<i64: -1>} : (!m) -> !v
  %reduce_min = nd.reduce_min %m {axis = array<i64: -1>} : (!m) -> !v
  %reduce_logsumexp = nd.reduce_logsumexp %m {axis = array<i64: -1>} : (!m) -> !v
  %reduce_all = nd.reduce_all %mask : (!mask) -> !b
  %reduce_any = nd.reduce_any %mask : (!mask) -> !b
  %argmax = nd.argmax %m {axis = 1} : (!m) -> !ids
  %argmin = nd.argmin %m {axis = 1} : (!m) -> !ids
  %cumsum = nd.cumsum %v {exclusive = true, reverse = true} : (!v) -> !v
  %softmax = nd.softmax %m {axis = 0} : (!m) -> !m
  %norm = nd.norm %m {keepdims = true, ord = "2.5"} : (!m) -> !table
  %clip_by_norm = nd.clip_by_norm %m, %f {axes = array<i64>} : (!m, !f) -> !m
  %clip_by_global_norm:3 = nd.clip_by_global_norm %v, %m, %f : (!v, !m, !f) -> (!v, !m, !f)
  %matmul = nd.matmul %m, %m {transpose_b = true} : (!m, !m) -> !m
  %tensordot = nd.tensordot %m, %v {axes = 1} : (!m, !v) -> !v
  %einsum = nd.einsum %m, %v {equation = "...i,i->..."} : (!m, !v) -> !v
  %eig:2 = nd.eig %m : (!m) -> (!z, tensor<4x4xcomplex<f32>>)
  %eigvals = nd.eigvals %m : (!m) -> !z
  %max_pool2d:2 = nd.max_pool2d %image {ceil_mode = true, kernel_size = array<i64: 1>}
      : (!image) -> (!image, !places)
  %max_unpool2d = nd.max_unpool2d %image, %places {kernel_size = array<i64: 1, 1>}
      : (!image, !places) -> !image
  return
}

func.func @host(%f: !f, %v: !v, %i: !i, %b: !b) {
  nd.assert %b, %v {message = "a \22quoted\22 word"} : (!b, !v) -> ()
  nd.assert_equal %v, %f : (!v, !f) -> ()
  nd.assert_less %v, %f : (!v, !f) -> ()
  nd.assert_greater %v, %f : (!v, !f) -> ()
  nd.assert_rank %v {rank = 1} : (!v) -> ()
  %as_string = nd.as_string %v {fill = "0", width = 8} : (!v) -> tensor<4x!nd.string>
  nd.print %v, %i {summarize = -1} : (!v, !i) -> ()
  %timestamp = nd.timestamp : () -> tensor<f64>
  %py_function:2 = nd.py_function %v {callback = "first"} : (!v) -> (!list, !i)
  nd.numpy_function {callback = "second"} : () -> ()
  %launch = nd.launch %v {blocks = 2, kernel = @kernel} : (!v) -> !v
  nd.group %v, %i : (!v, !i) -> ()
  %tuple:2 = nd.tuple %v, %i : (!v, !i) -> (!v, !i)
  %read = nd.read {variable = @w} : () -> !v
  nd.assign %v {variable = @w} : (!v) -> ()
  nd.assign_add %v {variable = @w} : (!v) -> ()
  nd.assign_sub %v {variable = @w} : (!v) -> ()
  return
}

func.func @ragged_and_sparse(%f: !f, %v: !v, %m: !m, %i: !i, %ids: !ids, %shape: !shape,
                             %pairs: !pairs, %ragged: !ragged, %sparse: !sparse, %words: !words) {
  %ragged_from_row_splits = nd.ragged_from_row_splits %v, %ids : (!v, !ids) -> !ragged
  %ragged_from_row_lengths = nd.ragged_from_row_lengths %v, %ids : (!v, !ids) -> !ragged
  %ragged_row_splits = nd.ragged_row_splits %ragged : (!ragged) -> tensor<?xi64>
  %ragged_row_lengths = nd.ragged_row_lengths %ragged : (!ragged) -> tensor<?xi64>
  %ragged_from_tensor = nd.ragged_from_tensor %m, %ids : (!m, !ids) -> !ragged
  %ragged_to_tensor = nd.ragged_to_tensor %ragged, %f : (!ragged, !f) -> !table
  %ragged_values = nd.ragged_values %ragged : (!ragged) -> !list
  %ragged_row = nd.ragged_row %ragged, %i : (!ragged, !i) -> !list
  %ragged_reduce = nd.ragged_reduce %ragged {kind = "mean"} : (!ragged) -> !list
  %sparse_from_parts = nd.sparse_from_parts %pairs, %v, %shape : (!pairs, !v, !shape) -> !sparse
  %sparse_from_dense = nd.sparse_from_dense %m : (!m) -> !sparse
  %sparse_to_dense = nd.sparse_to_dense %sparse, %f : (!sparse, !f) -> !table
  %sparse_indices = nd.sparse_indices %sparse : (!sparse) -> tensor<?x2xi64>
  %sparse_values = nd.sparse_values %sparse : (!sparse) -> !list
  %sparse_shape = nd.sparse_shape %sparse : (!sparse) -> tensor<2xi64>
  %sparse_add = nd.sparse_add %sparse, %m : (!sparse, !m) -> !m
  %sparse_reduce_sum = nd.sparse_reduce_sum %sparse {axis = array<i64: 1>} : (!sparse) -> !v
  %sparse_dense_matmul = nd.sparse_dense_matmul %sparse, %m {adjoint_b = true} : (!sparse, !m) -> !m
  %edit_distance = nd.edit_distance %words, %words {normalize = false} : (!words, !words) -> !v
  return
}

// CHECK-LABEL: func @regions(
// CHECK-SAME: !nd.ragged<f32>, %{{.*}}: !nd.sparse<4x?xf32>)
func.func @regions(%b: !b, %i: !i, %v: !v, %m: !m, %ragged: !ragged, %sparse: !sparse) {
  // CHECK-NEXT: nd.case %arg0 ({
  // CHECK-NEXT:   nd.yield{{$}}
  // CHECK-NEXT: }, {
  // CHECK-NEXT:   nd.yield{{$}}
  // CHECK-NEXT: }) {exclusive = true} : (tensor<i1>) -> ()
  nd.case %b ({ nd.yield }, { nd.yield }) {exclusive = true} : (!b) -> ()
  %cond = nd.cond %b ({ nd.yield %v : !v }, { nd.yield %v : !v }) : (!b) -> !v
  %switch_case = nd.switch_case %i ({ nd.yield %ragged : !ragged }) : (!i) -> !ragged
  %while_loop = nd.while_loop %v ({
  ^bb0(%x: !v):
    nd.yield %b : !b
  }, {
  ^bb0(%x: !v):
    nd.yield %x : !v
  }) {maximum_iterations = 3} : (!v) -> !v
  %foldl = nd.foldl %m ({
  ^bb0(%so_far: !v, %row: !v):
    nd.yield %row : !v
  }) : (!m) -> !v
  %foldr = nd.foldr %m, %v ({
  ^bb0(%so_far: !v, %row: !v):
    nd.yield %row : !v
  }) {num_elems = 1} : (!m, !v) -> !v
  %scan = nd.scan %m ({
  ^bb0(%so_far: !v, %row: !v):
    nd.yield %row : !v
  }) {reverse = true} : (!m) -> !m
  %map_fn = nd.map_fn %m ({
  ^bb0(%row: !v):
    nd.yield %row : !v
  }) : (!m) -> !m
  %ragged_map = nd.ragged_map %ragged ({
  ^bb0(%values: !list):
    nd.yield %values : !list
  }) : (!ragged) -> !ragged
  %sparse_map = nd.sparse_map %sparse ({
  ^bb0(%values: !list):
    nd.yield %values : !list
  }) : (!sparse) -> !sparse
  return
}

func.func @gradients(%v: !v) {
  %tape, %y = nd.tape ({
    nd.watch %v {variables = [@w]} : (!v) -> ()
    %straight_through = nd.straight_through %v, %v : (!v, !v) -> !v
    %stop_gradient = nd.stop_gradient %v : (!v) -> !v
    %distinct = nd.distinct %v : (!v) -> !v
    nd.yield %v : !v
  }) {persistent = true} : () -> (!nd.tape, !v)
  %gradient = nd.gradient %tape, %y, %v {unconnected_gradients = "zero"} : (!nd.tape, !v, !v) -> !v
  %watched_variables = nd.watched_variables %tape : (!nd.tape) -> tensor<1x!nd.string>
  return
}

func.func @random(%shape: tensor<1xi32>, %seed: tensor<2xi64>) {
  %random_uniform = nd.random_uniform %shape, %seed : (tensor<1xi32>, tensor<2xi64>) -> !v
  %random_normal = nd.random_normal %shape, %seed : (tensor<1xi32>, tensor<2xi64>) -> !v
  return
}

!images = tensor<1x4x4x2xf32>
!filters = tensor<1x1x2x2xf32>
func.func @networks(%x: !images, %w: !filters, %rows: tensor<1x2x2xf32>, %shape: tensor<4xi32>) {
  %conv1d = nd.conv1d %rows, %rows : (tensor<1x2x2xf32>, tensor<1x2x2xf32>) -> tensor<1x2x2xf32>
  %conv2d = nd.conv2d %x, %w {padding = "SAME", dilations = array<i64: 2>} : (!images, !filters) -> !images
  %depthwise_conv2d = nd.depthwise_conv2d %x, %w : (!images, !filters) -> tensor<1x4x4x4xf32>
  %conv2d_transpose = nd.conv2d_transpose %x, %w, %shape : (!images, !filters, tensor<4xi32>) -> !images
  %avg_pool = nd.avg_pool %x {ksize = array<i64: 3>, padding = "SAME"} : (!images) -> !images
  %batch_normalization = nd.batch_normalization %x, %x, %x, %x, %x, %x
      : (!images, !images, !images, !images, !images, !images) -> !images
  return
}

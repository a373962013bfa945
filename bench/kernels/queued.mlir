// relu(0.5 * a + b) through double-buffered queues. The length and the tile size arrive at run
// time, and the last tile is as short as it needs to be.
!data = memref<?xf32>
!in = !lt.tensor<?xf32, vecin>
!out = !lt.tensor<?xf32, vecout>
!in_queue = !lt.queue<?xf32, vecin>
!out_queue = !lt.queue<?xf32, vecout>

func.func private @copy_in(%queue: !in_queue, %data: !data, %start: index, %bytes: index) {
  %source = lt.slice %data offset(%start) : !data -> !data
  %tile = lt.alloc_tensor %queue : !in_queue -> !in
  lt.data_copy_pad %tile, %source blocks(1, %bytes, 0, 0) : !in, !data
  lt.enque %queue, %tile : !in_queue, !in
  return
}

func.func private @compute(%ys: !out_queue, %as: !in_queue, %bs: !in_queue, %count: index) {
  %half = arith.constant 0.5 : f32
  %a = lt.deque %as : !in_queue -> !in
  %b = lt.deque %bs : !in_queue -> !in
  %y = lt.alloc_tensor %ys : !out_queue -> !out
  lt.muls %y, %a, %half count(%count) : !out, !in, f32
  lt.add_relu %y, %y, %b count(%count) : !out, !out, !in
  lt.enque %ys, %y : !out_queue, !out
  lt.free_tensor %as, %a : !in_queue, !in
  lt.free_tensor %bs, %b : !in_queue, !in
  return
}

func.func private @copy_out(%queue: !out_queue, %data: !data, %start: index, %bytes: index) {
  %target = lt.slice %data offset(%start) : !data -> !data
  %tile = lt.deque %queue : !out_queue -> !out
  lt.data_copy_pad %target, %tile blocks(1, %bytes, 0, 0) : !data, !out
  lt.free_tensor %queue, %tile : !out_queue, !out
  return
}

func.func @queued(%a: !data, %b: !data, %step: index, %output: !data {piton.out}) {
  %first = arith.constant 0 : index
  %width = arith.constant 4 : index
  %end = lt.get_size %output : !data -> index
  %as = lt.queue buffers(2) size(%step) : !in_queue
  %bs = lt.queue buffers(2) size(%step) : !in_queue
  %ys = lt.queue buffers(2) size(%step) : !out_queue
  scf.for %start = %first to %end step %step {
    %left = arith.subi %end, %start : index
    %count = arith.minsi %left, %step : index
    %bytes = arith.muli %count, %width : index
    func.call @copy_in(%as, %a, %start, %bytes) : (!in_queue, !data, index, index) -> ()
    func.call @copy_in(%bs, %b, %start, %bytes) : (!in_queue, !data, index, index) -> ()
    func.call @compute(%ys, %as, %bs, %count) : (!out_queue, !in_queue, !in_queue, index) -> ()
    func.call @copy_out(%ys, %output, %start, %bytes) : (!out_queue, !data, index, index) -> ()
  }
  return
}

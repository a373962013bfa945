// RUN: piton-compile %s --emit=ascendc | FileCheck %s
!t = !lt.tensor<64xf16, vecin>
!q = !lt.queue<64xf16, vecin>

// CHECK: TQue<TPosition::VECIN, 2> inQueue;
// CHECK-NEXT: pipe.InitBuffer(inQueue, 2, 64 * sizeof(half));
// CHECK-NEXT: TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> through;
// CHECK: LocalTensor<half> tile = inQueue.AllocTensor<half>();
// CHECK-NEXT: DataCopy(tile, xGm, 64);
// CHECK-NEXT: inQueue.EnQue(tile);
// CHECK-NEXT: tile = inQueue.DeQue<half>();
// CHECK-NEXT: Abs(tile, tile, 64);
// CHECK-NEXT: inQueue.FreeTensor(tile);
func.func @queues(%x: memref<64xf16>) {
  %in_queue = lt.queue buffers(2) : !q
  %through = lt.queue buffers(2) depth(1) pipes(mte2, mte3) : !q
  %tile = lt.alloc_tensor %in_queue : !q -> !t
  lt.data_copy %tile, %x count(64) : !t, memref<64xf16>
  lt.enque %in_queue, %tile : !q, !t
  %full = lt.deque %in_queue : !q -> !t
  lt.abs %full, %full count(64) : !t, !t
  lt.free_tensor %in_queue, %full : !q, !t
  return
}

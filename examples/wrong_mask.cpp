// A leaky ReLU with a bug. Its mask of 64 lanes would suit float, but a repeat of half has 128.
// Nothing fails on a device: half of the results are whatever the buffer held before.
//
// RUN: not piton-run %s --input=65536xf16=-4 --input=65536xf16=0 --check 2>&1 | FileCheck %s
// RUN: piton-run %s --input=65536xf16=-4 --input=65536xf16=0 --check -DMASK=128 \
// RUN:   --expect=65536xf16=-1
// CHECK: error: 'DataCopy' copies to global memory an undefined value: element 64
// CHECK: note: it comes from an element that this 'LeakyRelu' skips

#include "kernel_operator.h"

using namespace AscendC;

#ifndef MASK
#define MASK 64
#endif

constexpr uint32_t kLength = 65536, kTile = 4096;

extern "C" __global__ __aicore__ void leaky(__gm__ half *x, __gm__ half *y) {
  GlobalTensor<half> xs, ys;
  xs.SetGlobalBuffer(x);
  ys.SetGlobalBuffer(y);
  TPipe pipe;
  TBuf<> tiles;
  pipe.InitBuffer(tiles, 2 * kTile * sizeof(half));
  LocalTensor<half> src = tiles.Get<half>(), dst = src[kTile];
  for (uint32_t start = 0; start < kLength; start += kTile) {
    DataCopy(src, xs[start], kTile);
    PipeBarrier<PIPE_ALL>();
    LeakyRelu(dst, src, half(0.25), MASK, /*repeatTime=*/kTile / 128, {1, 1, 8, 8});
    PipeBarrier<PIPE_ALL>();
    DataCopy(ys[start], dst, kTile);
  }
}

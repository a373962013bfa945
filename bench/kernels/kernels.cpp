// The kernels of this folder's .mlir files, op for op, in Ascend C.

#include "tiled.h"

extern "C" __global__ __aicore__ void leaky_relu_f32(GM_ADDR input, GM_ADDR output) {
  Tiled<float, float, 4096>(input, output).run(4096, [](auto &y, auto &x, uint32_t) {
    LeakyRelu(y, x, 0.1F, 64, 64, {1, 1, 8, 8});
  });
}

extern "C" __global__ __aicore__ void leaky_relu_f16(GM_ADDR input, GM_ADDR output) {
  Tiled<half, half, 2048>(input, output).run(131072, [](auto &y, auto &x, uint32_t) {
    LeakyRelu(y, x, static_cast<half>(0.1), 128, 16, {1, 1, 8, 8});
  });
}

extern "C" __global__ __aicore__ void masked_strided(__gm__ half *input, __gm__ half *output) {
  GlobalTensor<half> inputs, outputs;
  inputs.SetGlobalBuffer(input);
  outputs.SetGlobalBuffer(output);
  TPipe pipe;
  TBuf<TPosition::VECIN> wide;
  TBuf<TPosition::VECOUT> narrow;
  pipe.InitBuffer(wide, 4096 * sizeof(half));
  pipe.InitBuffer(narrow, 2048 * sizeof(half));
  LocalTensor<half> x = wide.Get<half>(), y = narrow.Get<half>();
  uint64_t evenLanes[2] = {0x5555555555555555, 0x5555555555555555};
  for (uint32_t start = 0; start < 65536; start += 2048) {
    DataCopy(x, inputs[2 * start], 4096);
    DataCopy(y, outputs[start], 2048);
    PipeBarrier<PIPE_ALL>();
    LeakyRelu(y, x, static_cast<half>(0.1), evenLanes, 16, {1, 2, 8, 16});
    PipeBarrier<PIPE_ALL>();
    DataCopy(outputs[start], y, 2048);
    PipeBarrier<PIPE_ALL>();
  }
}

extern "C" __global__ __aicore__ void gelu(GM_ADDR input, GM_ADDR output) {
  constexpr uint32_t kTile = 2048;
  Tiled<float, float, kTile>(input, output).run(65536, [](auto &y, auto &x, uint32_t) {
    Mul(y, x, x, kTile);
    Mul(y, y, x, kTile);
    Muls(y, y, 0.044715F, kTile);
    Add(y, y, x, kTile);
    Muls(y, y, -1.5957691F, kTile);
    Exp(y, y, kTile);
    Adds(y, y, 1.0F, kTile);
    Div(y, x, y, kTile);
  });
}

extern "C" __global__ __aicore__ void softmax(GM_ADDR input, GM_ADDR output) {
  Tiled<float, float, 4096>(input, output).run(65536, [](auto &y, auto &x, uint32_t) {
    SoftMax(y, x, SoftMaxTiling{}, {4, 1024, 4, 1024});
  });
}

extern "C" __global__ __aicore__ void layer_norm(GM_ADDR input, __gm__ float *gammas,
                                                 __gm__ float *betas, GM_ADDR output) {
  constexpr uint32_t kRow = 1024;
  Tiled<float, float, kRow> rows(input, output);
  auto load = [&](__gm__ float *from) {
    GlobalTensor<float> global;
    global.SetGlobalBuffer(from);
    LocalTensor<float> local = rows.scratch<float>(kRow);
    DataCopy(local, global, kRow);
    return local;
  };
  LocalTensor<float> gamma = load(gammas), beta = load(betas), cell = rows.scratch<float>(8);
  LocalTensor<float> squares = rows.scratch<float>(kRow), work = rows.scratch<float>(kRow);
  PipeBarrier<PIPE_ALL>();
  rows.run(65536, [&](auto &y, auto &x, uint32_t) {
    ReduceSum(cell, x, work, kRow);
    Adds(y, x, -(cell.GetValue(0) / kRow), kRow);
    Mul(squares, y, y, kRow);
    ReduceSum(cell, squares, work, kRow);
    cell.SetValue(0, cell.GetValue(0) / kRow + 1e-5F);
    Rsqrt(cell, cell, 1);
    Muls(y, y, cell.GetValue(0), kRow);
    Mul(y, y, gamma, kRow);
    Add(y, y, beta, kRow);
  });
}

extern "C" __global__ __aicore__ void cast(GM_ADDR input, GM_ADDR output) {
  Tiled<float, half, 2048>(input, output).run(65536, [](auto &y, auto &x, uint32_t) {
    Cast(y, x, RoundMode::CAST_RINT, 2048);
  });
}

class Queued {
public:
  __aicore__ Queued(GM_ADDR a, GM_ADDR b, GM_ADDR output, uint32_t step) {
    as.SetGlobalBuffer(reinterpret_cast<__gm__ float *>(a));
    bs.SetGlobalBuffer(reinterpret_cast<__gm__ float *>(b));
    ys.SetGlobalBuffer(reinterpret_cast<__gm__ float *>(output));
    pipe.InitBuffer(aQueue, 2, step * sizeof(float));
    pipe.InitBuffer(bQueue, 2, step * sizeof(float));
    pipe.InitBuffer(yQueue, 2, step * sizeof(float));
  }

  __aicore__ void process(uint32_t start, uint32_t count) {
    DataCopyExtParams row(1, count * sizeof(float), 0, 0, 0);
    copyIn(aQueue, as[start], row);
    copyIn(bQueue, bs[start], row);

    LocalTensor<float> a = aQueue.DeQue<float>(), b = bQueue.DeQue<float>();
    LocalTensor<float> y = yQueue.AllocTensor<float>();
    Muls(y, a, 0.5F, count);
    AddRelu(y, y, b, count);
    yQueue.EnQue(y);
    aQueue.FreeTensor(a);
    bQueue.FreeTensor(b);

    y = yQueue.DeQue<float>();
    DataCopyPad(ys[start], y, row);
    yQueue.FreeTensor(y);
  }

private:
  __aicore__ static void copyIn(TQue<TPosition::VECIN, 2> &queue, const GlobalTensor<float> &from,
                                const DataCopyExtParams &row) {
    LocalTensor<float> tile = queue.AllocTensor<float>();
    DataCopyPad(tile, from, row, {});
    queue.EnQue(tile);
  }

  TPipe pipe;
  GlobalTensor<float> as, bs, ys;
  TQue<TPosition::VECIN, 2> aQueue, bQueue;
  TQue<TPosition::VECOUT, 2> yQueue;
};

extern "C" __global__ __aicore__ void queued(GM_ADDR a, GM_ADDR b, int64_t tile, GM_ADDR output,
                                             uint32_t length) {
  auto step = static_cast<uint32_t>(tile);
  Queued kernel(a, b, output, step);
  for (uint32_t start = 0; start < length; start += step)
    kernel.process(start, min(length - start, step));
}

extern "C" __global__ __aicore__ void rotary(GM_ADDR input, __gm__ half *table, GM_ADDR output,
                                             uint32_t length) {
  Tiled<half, half, 128> heads(input, output);
  GlobalTensor<half> rows;
  rows.SetGlobalBuffer(table);
  TQue<TPosition::VECIN, 2> angleQueue;
  heads.pipe.InitBuffer(angleQueue, 2, 128 * sizeof(half));
  LocalTensor<float> low = heads.scratch<float>(128), cos = heads.scratch<float>(128);
  LocalTensor<float> turned = heads.scratch<float>(128), product = heads.scratch<float>(64);
  LocalTensor<float> high = low[64], sin = cos[64];
  heads.run(length, [&](auto &y, auto &x, uint32_t start) {
    LocalTensor<half> angles = angleQueue.AllocTensor<half>();
    DataCopy(angles, rows[start], 128);
    angleQueue.EnQue(angles);
    angles = angleQueue.DeQue<half>();
    Cast(low, x, RoundMode::CAST_NONE, 128);
    Cast(cos, angles, RoundMode::CAST_NONE, 128);
    angleQueue.FreeTensor(angles);
    Mul(turned, low, cos, 64);
    Mul(product, high, sin, 64);
    Sub(turned, turned, product, 64);
    Mul(turned[64], high, cos, 64);
    Mul(product, low, sin, 64);
    Add(turned[64], turned[64], product, 64);
    Cast(y, turned, RoundMode::CAST_RINT, 128);
  });
}

extern "C" __global__ __aicore__ void quantise(GM_ADDR input, GM_ADDR output, uint32_t length) {
  Tiled<float, int8_t, 64> groups(input, output);
  LocalTensor<float> scaled = groups.scratch<float>(64), largest = groups.scratch<float>(64);
  LocalTensor<float> work = groups.scratch<float>(64);
  LocalTensor<half> narrow = groups.scratch<half>(64);
  groups.run(length, [&](auto &y, auto &x, uint32_t) {
    Abs(scaled, x, 64);
    ReduceMax(largest, scaled, work, 64);
    Muls(scaled, x, 127 / largest.GetValue(0), 64);
    Cast(narrow, scaled, RoundMode::CAST_RINT, 64);
    Cast(y, narrow, RoundMode::CAST_RINT, 64);
  });
}

"""The methods of tensors and buffers, and pointers to their elements."""

from calls import case, floats, halves, numbers, run

for to, source in ("dst", "gm"), ("gm", "a"):
    for dtype in "f2", "i1", "u4", "i8":
        dst, src = case(
            f"""{to}.SetValue(1, {source}.GetValue(7));
            {to}[2](1) = {source}[3](2);
            {to}(4) += {source}[9].GetValue(1);""",
            **{to: numbers(dtype, 32), source: numbers(dtype, 32)},
        )
        dst[1], dst[3], dst[4] = src[7], src[5], dst[4] + src[10]

dst, gm = case(
    """dst.ReinterpretCast<uint8_t>()[5].SetValue(1, 200);
    gm[2].ReinterpretCast<uint16_t>().SetValue(1, 77);""",
    dst=numbers("i4", 8),
    gm=numbers("i4", 8),
)
dst.view("u1")[6], gm.view("u2")[5] = 200, 77

dst, a, gm = case(
    """auto *to = reinterpret_cast<__ubuf__ float *>(dst.GetPhyAddr(2));
    auto *from = reinterpret_cast<__ubuf__ float *>(a[8].GetPhyAddr());
    for (int i = 0; i < 5; ++i) *to++ = from[-i];
    __gm__ float *raw = gm[1].GetPhyAddr(3);
    raw[1] = *gm.GetPhyAddr();""",
    dst=floats(8),
    a=floats(16),
    gm=floats(8),
)
dst[2:7], gm[5] = a[8:3:-1], gm[0]

SETUP = """TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, 100);
    GlobalTensor<float> sized;
    sized.SetGlobalBuffer(reinterpret_cast<__gm__ float *>(io), 10);
    sized.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
    LocalTensor<half> cut = a, shorter;
    cut.SetSize(20);
    shorter = cut;
    shorter.SetBufferLen(12);"""
SIZES = {
    "a.GetSize()": 48,
    "a.GetLength()": 96,
    "a[16].GetSize()": 32,
    "a[16].ReinterpretCast<float>().GetSize()": 16,
    "a.ReinterpretCast<int4b_t>().GetSize()": 192,
    "a.GetPhyAddr(5) - a.GetPhyAddr()": 10,
    "a.GetPhyAddr() % 32": 0,
    "cut.GetSize()": 20,
    "cut.GetLength()": 40,
    "shorter.GetSize()": 6,
    "sized.GetSize()": 10,
    "sized[3].GetSize()": 7,
    "sized.ReinterpretCast<half>().GetSize()": 20,
    "sized.ReinterpretCast<int4b_t>().GetSize()": 80,
    "sized.ReinterpretCast<int4b_t>().ReinterpretCast<half>().GetSize()": 20,
    "gm[3].GetSize()": 0,
    "gm.GetPhyAddr(5) - gm.GetPhyAddr()": 5,
    "buffer.Get<float>().GetSize()": 32,
    "buffer.Get<float>(9).GetSize()": 9,
    "buffer.GetWithOffset<half>(7, 64).GetSize()": 7,
    "buffer.GetWithOffset<half>(7, 64).GetPhyAddr() - buffer.Get<float>().GetPhyAddr()": 64,
    "buffer.AllocTensor<half>().GetSize()": 64,
}
code = "\n".join([SETUP, *(f"gm({at}) = {size};" for at, size in enumerate(SIZES))])
gm, _ = case(code, gm=numbers("i8", len(SIZES)), a=halves(48))
gm[:] = [*SIZES.values()]

dst, a = case(
    """TBuf<TPosition::VECIN> buffer;
    GetTPipePtr()->InitBuffer(buffer, 128);
    Duplicate(buffer.AllocTensor<float>(), 1, 32);
    Muls(buffer.GetWithOffset<float>(8, 64), a, 2, 8);
    buffer.EnQue(buffer.Get<float>());
    Adds(dst, buffer.DeQue<float>(), 0.5F, 32);
    buffer.FreeTensor(buffer.Get<float>());""",
    dst=floats(32),
    a=floats(8),
)
dst[:], dst[16:24] = 1.5, 2 * a + 0.5

run()

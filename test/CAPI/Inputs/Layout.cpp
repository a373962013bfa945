#include <cstddef>
#include <cstdint>
#include <dlpack/dlpack.h>

namespace ours {
#include "CAPI/DLPack.h"
} // namespace ours

using Ours = ours::DLManagedTensor;

#define SAME_FIELD(mine, theirs)                                                                   \
  static_assert(offsetof(Ours, mine) == offsetof(DLManagedTensor, theirs) &&                       \
                sizeof(Ours{}.mine) == sizeof(DLManagedTensor{}.theirs))

static_assert(sizeof(Ours) == sizeof(DLManagedTensor));
SAME_FIELD(data, dl_tensor.data);
SAME_FIELD(device, dl_tensor.device.device_type);
SAME_FIELD(deviceNumber, dl_tensor.device.device_id);
SAME_FIELD(rank, dl_tensor.ndim);
SAME_FIELD(element.code, dl_tensor.dtype.code);
SAME_FIELD(element.bits, dl_tensor.dtype.bits);
SAME_FIELD(element.lanes, dl_tensor.dtype.lanes);
SAME_FIELD(shape, dl_tensor.shape);
SAME_FIELD(strides, dl_tensor.strides);
SAME_FIELD(byteOffset, dl_tensor.byte_offset);
SAME_FIELD(owner, manager_ctx);
SAME_FIELD(deleter, deleter);

static_assert(Ours::kCpu == kDLCPU);
static_assert(Ours::Signed == +kDLInt && Ours::Unsigned == +kDLUInt && Ours::Float == +kDLFloat);
static_assert(Ours::Handle == +kDLOpaqueHandle && Ours::BFloat == +kDLBfloat);
static_assert(Ours::Complex == +kDLComplex);

// Hands a running program's callbacks to the functions that the host registered.
#pragma once

#include "Lease.h"

namespace piton::capi {

class HostCallbacks : public runtime::Callbacks {
public:
  HostCallbacks(PitonModule &module, Lease &lease) : module(module), lease(lease) {}

  std::string call(std::string_view name, std::span<const runtime::HostTensor> inputs,
                   std::span<const runtime::HostTensor> written,
                   std::vector<runtime::HostTensor> &results) override;

private:
  PitonModule &module;
  Lease &lease;
  SmallVector<Array, 0> kept;
};

} // namespace piton::capi

// The table of runtime functions, on its own so that a static link takes only those that it uses.

#include "Block.h"

namespace piton::runtime {

std::span<const Symbol> runtimeSymbols() {
  static constexpr std::array kSymbols = {
#define PITON_FUNCTION(name, ...) Symbol{"piton_" #name, piton_##name},
#include "piton/Runtime/Functions.def"
  };
  return kSymbols;
}

} // namespace piton::runtime

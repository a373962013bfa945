// Packs a constant matrix into panels.

#include "piton/Codegen/Panels.h"

#include <cstring>

using namespace piton;

PanelLayout PanelLayout::from(DenseI64ArrayAttr numbers) {
  return {numbers[0], numbers[1], numbers[2], numbers[3], numbers[4], numbers[5], numbers[6]};
}

DenseI64ArrayAttr PanelLayout::toAttribute(MLIRContext *context) const {
  return DenseI64ArrayAttr::get(context,
                                {start, rows, rowStep, columns, columnStep, width, elementBytes});
}

int64_t PanelLayout::packedBytes() const {
  return llvm::divideCeilSigned(columns, width) * width * rows * elementBytes;
}

template <int64_t kBytes>
static void packElements(PanelLayout layout, const char *constant, char *to) {
  for (int64_t first = 0; first < layout.columns; first += layout.width) {
    int64_t used = std::min(layout.width, layout.columns - first);
    for (int64_t row = 0; row < layout.rows; ++row, to += layout.width * kBytes) {
      const char *from =
          constant + (layout.start + row * layout.rowStep + first * layout.columnStep) * kBytes;
      for (int64_t column = 0; column < used; ++column)
        std::memcpy(to + column * kBytes, from + column * layout.columnStep * kBytes, kBytes);
      std::fill(to + used * kBytes, to + layout.width * kBytes, 0);
    }
  }
}

void PanelLayout::pack(const char *constant, char *panels) const {
  constexpr std::array kBySize = {packElements<1>, packElements<2>, packElements<4>,
                                  packElements<8>};
  kBySize.at(llvm::Log2_64(elementBytes))(*this, constant, panels);
}

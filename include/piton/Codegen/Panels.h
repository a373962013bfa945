// A constant matrix is packed into panels once, as its bytes are loaded, and not at each call.
//
// Until then the panels are a global without contents, and a record on the module.
#pragma once

#include "piton/Dialect/Piton/IR/TileOps.h"

namespace piton {

/// Where a matrix lies in a constant, in elements, and how it is cut.
struct PanelLayout {
  static PanelLayout from(DenseI64ArrayAttr numbers);
  DenseI64ArrayAttr toAttribute(MLIRContext *context) const;

  int64_t packedBytes() const;
  /// Writes each panel's rows one after the other. The last panel is filled up with zeros.
  void pack(const char *constant, char *panels) const;

  int64_t start, rows, rowStep, columns, columnStep;
  /// The columns in a panel.
  int64_t width;
  int64_t elementBytes;
};

} // namespace piton

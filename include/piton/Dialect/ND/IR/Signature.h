// The operands and attributes that an op takes, read from the text in its definition.
#pragma once

#include "piton/Dialect/ND/IR/NDDialect.h"

namespace piton::nd {

class Graph;

/// The dialect's description in NDBase.td explains the notation.
struct Signature {
  struct Parameter {
    StringRef name, description, initial;
    bool isOptional = false, isVariadic = false;
  };

  Signature(StringRef operands, StringRef attributes, bool hasComplexGradient);

  bool verify(Operation *op, Graph &graph) const;
  /// An attribute's default, as text.
  StringRef defaultOf(StringRef attribute) const;

  SmallVector<Parameter> operands, attributes;
  bool hasComplexGradient;
};

/// Whether an element type is among classes such as "F I C". An empty list has them all.
bool isInClasses(Type element, StringRef classes);
/// Their members, such as "f16, bf16, f32 or f64".
std::string describeClasses(StringRef classes);
/// Of a tensor, or of a ragged or sparse one.
Type elementOf(Type type);

} // namespace piton::nd

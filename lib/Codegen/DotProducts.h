// The dot product of two words, on the CPU's own instruction or without it.
#pragma once

#include "piton/Codegen/Target.h"
#include "piton/Dialect/Piton/IR/LayerOps.h"

namespace piton {

/// `sum` plus the `piton.dot` of `a` and `b`, which all have one type.
Expr addDot(Emitter &e, const Target &target, DotKind kind, const Expr &a, const Expr &b,
            const Expr &sum);

} // namespace piton

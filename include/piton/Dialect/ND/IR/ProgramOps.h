// The ops of ProgramOps.td.
#pragma once

#include "piton/Dialect/ND/IR/Expansion.h"

#define GET_OP_CLASSES
#include "piton/Dialect/ND/IR/ProgramOps.h.inc"

namespace piton::nd {

/// The variables that an attribute of `op` names, whether it is one symbol or a list.
SmallVector<VariableOp> variablesNamed(Operation *op, StringRef attribute);
/// Those that a gradient is asked for.
SmallVector<VariableOp> variablesOf(GradientOp op);
/// Sets a variable to a tensor of its type.
void assignVariable(VariableOp variable, const Tensor &contents);

} // namespace piton::nd

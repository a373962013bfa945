// What the syntax tree says of kernels that their LLVM IR does not.
#pragma once

#include "../ParsedSource.h"

#include "clang/AST/ASTContext.h"

namespace piton::ascendc {

struct Signatures {
  /// Each instance of a `__global__` function.
  std::vector<std::pair<const clang::FunctionDecl *, Kernel>> kernels;
  /// The names of those that are templates.
  std::vector<std::string> templates;
  BufferNames bufferNames;
};

/// A parameter that no host can pass is reported through clang.
Signatures findSignatures(clang::ASTContext &ast, MLIRContext *context);

} // namespace piton::ascendc

// The verifiers of LocalOps.td.

#include "piton/Dialect/Piton/IR/LocalOps.h"

using namespace piton;

#define GET_OP_CLASSES
#include "piton/Dialect/Piton/IR/LocalOps.cpp.inc"

SmallVector<Role> piton::rolesOf(LocalMapOp op) {
  return llvm::map_to_vector(op.getRoles().getAsValueRange<StringAttr>(), [](StringRef name) {
    return static_cast<Role>(llvm::find(kRoleNames, name) - kRoleNames.begin());
  });
}

LogicalResult LocalMapOp::verify() {
  size_t count = getSources().size();
  if (getRoles().size() != count || getBody().getNumArguments() != count ||
      llvm::any_of(rolesOf(*this), [](Role role) { return role > Role::One; }))
    return emitOpError("needs an argument of its body for each source, and one of the roles ")
           << llvm::join(kRoleNames, ", ");
  Block &body = getBody().front();
  if (body.empty() || !isa<LocalYieldOp>(body.back()))
    return emitOpError("needs a body that ends in piton.local_yield");
  return success();
}

LogicalResult LocalFoldOp::verify() {
  using enum vector::CombiningKind;
  if (getIndex() && (getAxis() != 1 || (getKind() != MAXIMUMF && getKind() != MINIMUMF)))
    return emitOpError("finds an index only along axis 1, with maximumf or minimumf");
  return getAxis() > 1 ? emitOpError("needs an axis of 0 or 1") : success();
}

// What can be proved about the bytes that accesses touch.
#pragma once

#include "IntegerFacts.h"
#include "piton/Dialect/Piton/IR/PitonOps.h"

namespace piton {

/// An access, with bounds on its bytes.
struct Touch {
  MemoryAccess access;
  /// The allocation, memref or unknown buffer that it goes through.
  Value root;
  Linear begin;
  std::optional<Linear> size;
  /// Whether it touches every byte within those bounds.
  bool isSolid = false;
  bool isWrite = false;
};

using Touches = SmallVector<Touch, 4>;

class MemoryFacts : public IntegerFacts {
public:
  explicit MemoryFacts(ModuleOp module);

  Touch touchOf(MemoryAccess access);
  /// All accesses in an op, or nothing if it may touch memory in other ways.
  std::optional<Touches> touchesOf(Operation *op);
  /// The number of lanes, in a form that agrees between a count of bytes and one of elements.
  Linear countOf(LanesOp loop);

  bool mayOverlap(const Touch &a, const Touch &b);
  bool conflict(const Touch &a, const Touch &b) {
    return (a.isWrite || b.isWrite) && mayOverlap(a, b);
  }
  /// Whether `outer` is known to touch every byte that `inner` does.
  bool covers(const Touch &outer, const Touch &inner);
  bool coversWholeBuffer(const Touch &touch);
  /// Whether each lane has one address in both, which no other lane has.
  bool isSameLanes(const Touch &a, const Touch &b);

  /// Whether a buffer may be reached other than by naming it in an access.
  bool escapes(AllocOp buffer);

private:
  bool mayAlias(Value a, Value b);

  DenseSet<StringRef> calledFunctions;
  DenseMap<Operation *, bool> escaping;
};

/// The loop that an access is a lane of, or else the access.
Operation *anchorOf(MemoryAccess access);

} // namespace piton

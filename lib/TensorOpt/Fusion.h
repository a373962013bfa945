// Decides which ops of a block make up each kernel.
#pragma once

#include "Constants.h"
#include "piton/TensorOpt/LoopNest.h"

namespace piton::kernel {

/// The ops of one kernel. An op that is cheap to compute again may be in several groups.
struct Group {
  /// From last to first. The first entry is the root, in whose place the kernel runs.
  SmallVector<Operation *> ops;
  /// The root's result comes first.
  SmallVector<Value, 1> stored;
  /// The origins of the tensors that it needs in memory.
  DenseSet<Value> loaded;
  /// The `tensor.extract` ops among its ops whose indices depend on data.
  DenseSet<Operation *> gathers;
  /// Whether its results are the same in every call, and are worth keeping.
  bool runsOnce = false;
  /// Only if its ops are dispatches.
  ScheduleAttr schedule;
};

struct FusionOptions {
  bool plain = false, remarks = false;
  /// The longest row that stays in cache from one sweep to the next.
  int64_t cachedElements = 0;
};

/// Gives the groups in the order in which they run, or fails at an op whose form is not known.
FailureOr<std::vector<Group>> findGroups(Block &block, Symbols &symbols, const Constants &constants,
                                         FusionOptions options);

/// A kernel, which is in no module yet, and the operands to dispatch it with.
struct Outlined {
  OwningOpRef<FusedKernelOp> kernel;
  SmallVector<Value> inputs, outputs;
};

/// Copies a group's ops into a kernel. What its operands need is built ahead of the root.
Outlined outline(const Group &group, Symbols &symbols);

} // namespace piton::kernel

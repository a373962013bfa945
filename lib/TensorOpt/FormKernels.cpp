// Fuses `linalg` ops into kernels, and shares the kernels that are equal.
//
//   %e = linalg.generic exp ins(%x)         piton.kernel @kernel(%x, %out) {
//   %y = linalg.generic neg ins(%e)   =>      %e = linalg.generic exp ins(%x)
//                                             %y = linalg.generic neg ins(%e) outs(%out)
//                                             piton.kernel_yield %y
//                                           }
//                                           %y = piton.dispatch @kernel ins(%x) outs(%empty)
//
// Fusion.cpp picks each kernel's ops, and OutlineKernel.cpp copies them.

#include "KernelTable.h"
#include "NestBuilder.h"
#include "piton/Codegen/Target.h"
#include "piton/Dialect/Piton/IR/Stages.h"
#include "piton/TensorOpt/Passes.h"

namespace piton {
#define GEN_PASS_DEF_FORMKERNELSPASS
#include "piton/TensorOpt/Passes.h.inc"
} // namespace piton

namespace piton::kernel {

namespace {

struct FormKernels : piton::impl::FormKernelsPassBase<FormKernels> {
  using Base::Base;

  void runOnOperation() override {
    KernelTable kernels(getOperation(), "kernel_");
    for (func::FuncOp function : llvm::to_vector(getOperation().getOps<func::FuncOp>()))
      if (failed(formKernels(function, kernels)))
        return signalPassFailure();
  }

  LogicalResult formKernels(func::FuncOp function, KernelTable &kernels) {
    auto isUnprepared = [](Operation *op) {
      return isa<tensor::CollapseShapeOp, tensor::ExpandShapeOp, tensor::CastOp,
                 tensor::ExtractSliceOp>(op);
    };
    if (failed(requireEarlierPass(function, "convert-nd-to-linalg", isOfNd)) ||
        failed(requireEarlierPass(function, "piton-prepare-linalg", isUnprepared)))
      return failure();
    SetVector<Block *> blocks;
    function.walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (goesIntoKernel(op))
        blocks.insert(op->getBlock());
    });
    if (blocks.empty())
      return success();
    Symbols symbols;
    FailureOr<std::vector<Group>> groups =
        findAllGroups(blocks.getArrayRef(), symbols, Constants(function));
    if (failed(groups))
      return failure();
    kernels.replaceByDispatches(function, *groups, symbols);
    return success();
  }

  FailureOr<std::vector<Group>> findAllGroups(ArrayRef<Block *> blocks, Symbols &symbols,
                                              const Constants &constants) {
    std::vector<Group> all;
    // A row is read, and another of its size may be written.
    FusionOptions options{plain, remarks, Target::of(getOperation()).l2Bytes / 8};
    for (Block *block : blocks) {
      FailureOr<std::vector<Group>> groups = findGroups(*block, symbols, constants, options);
      if (failed(groups))
        return failure();
      llvm::move(*groups, std::back_inserter(all));
    }
    return all;
  }
};

} // namespace
} // namespace piton::kernel

// Writes convolutions and other sums of products as products of matrices.
//
// UnfoldProducts.cpp, Winograd.cpp and DotProducts.cpp have the rewrites, each with an example.

#include "Products.h"
#include "piton/Dialect/Piton/IR/Walks.h"
#include "piton/TensorOpt/Passes.h"

namespace piton {
#define GEN_PASS_DEF_FORMPRODUCTSPASS
#include "piton/TensorOpt/Passes.h.inc"
} // namespace piton

namespace piton::kernel {
namespace {

struct FormProducts : piton::impl::FormProductsPassBase<FormProducts> {
  using Base::Base;

  void runOnOperation() override {
    for (auto function : getOperation().getOps<func::FuncOp>()) {
      if (reductionsIn(function).empty())
        continue;
      rewriteEach(function, "is a sum of products, so it becomes a product of matrices",
                  unfoldProduct);
      Constants constants(function);
      rewriteEach(function, "has constant 3x3 filters, so it takes Winograd's way",
                  [&](linalg::GenericOp op) { return useWinograd(op, constants); });
      Target target = Target::of(getOperation());
      rewriteEach(function, "has narrow factors, so it multiplies several of them at once",
                  [&](linalg::GenericOp op) { return useDotProducts(op, target); });
      eraseDeadOps(function);
    }
  }

  static SmallVector<linalg::GenericOp> reductionsIn(func::FuncOp function) {
    return llvm::filter_to_vector(opsIn<linalg::GenericOp>(function), [](linalg::GenericOp op) {
      return op.getNumReductionLoops() != 0 && isRegular(op);
    });
  }

  void rewriteEach(func::FuncOp function, StringRef reason,
                   function_ref<bool(linalg::GenericOp)> rewrite) {
    for (linalg::GenericOp op : reductionsIn(function))
      if (Location location = op.getLoc(); rewrite(op) && remarks)
        emitRemark(sourceLine(location)) << "'" << sourceOpName(location) << "' " << reason;
  }
};

} // namespace
} // namespace piton::kernel

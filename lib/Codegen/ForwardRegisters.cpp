// Replaces reads of the block's registers by their known values.
//
//   piton.set_register "mask_low", %a         piton.set_register "mask_low", %a
//   %b = piton.get_register "mask_low"   =>
//   uses %b                                   uses %a
//
// These registers are words of the block's state, not the CPU's vector registers.

#include "piton/Codegen/Passes.h"
#include "piton/Dialect/Piton/IR/PitonOps.h"

namespace piton {
#define GEN_PASS_DEF_FORWARDREGISTERSPASS
#include "piton/Codegen/Passes.h.inc"
} // namespace piton

using namespace piton;

/// What each register holds, or null where that is not known.
using Contents = std::array<OpFoldResult, abi::kRegisterNames.size()>;

static size_t indexOf(StringRef name) { return symbolizeRegister(name).value_or(abi::BlockCount); }

static void forward(Block &block, Contents &contents);

/// Regions may run any number of times, so only what they leave as they found it stays known.
static void forwardThroughRegions(Operation &op, Contents &contents) {
  if (isa<LoopLikeOpInterface>(op)) {
    op.walk([&](Operation *nested) {
      if (isa<func::CallOp>(nested))
        contents = {};
      if (auto set = dyn_cast<SetRegisterOp>(nested))
        if (OpFoldResult &held = contents[indexOf(set.getWhich())];
            held != getAsOpFoldResult(set.getValue()))
          held = nullptr;
    });
  }
  Contents before = contents;
  for (Region &region : op.getRegions()) {
    for (Block &block : region) {
      Contents inside = before;
      forward(block, inside);
      for (auto [after, left] : llvm::zip_equal(contents, inside))
        after = after == left ? after : nullptr;
    }
  }
}

static void forward(Block &block, Contents &contents) {
  for (Operation &op : llvm::make_early_inc_range(block)) {
    if (auto set = dyn_cast<SetRegisterOp>(op)) {
      contents[indexOf(set.getWhich())] = getAsOpFoldResult(set.getValue());
    } else if (auto get = dyn_cast<GetRegisterOp>(op)) {
      OpFoldResult &held = contents[indexOf(get.getWhich())];
      // The host may ask for a stop at any time.
      if (!held || symbolizeRegister(get.getWhich()) == abi::StopRequest) {
        held = get.getValue();
        continue;
      }
      OpBuilder builder(get);
      auto value = dyn_cast<Value>(held);
      get.replaceAllUsesWith(
          value ? value
                : arith::ConstantOp::create(builder, get.getLoc(),
                                            cast<TypedAttr>(cast<Attribute>(held))));
      get.erase();
    } else if (isa<func::CallOp>(op)) {
      contents = {};
    } else if (op.getNumRegions() != 0 && !isa<LanesOp>(op)) {
      forwardThroughRegions(op, contents);
    }
  }
}

namespace {

struct ForwardRegisters : piton::impl::ForwardRegistersPassBase<ForwardRegisters> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    DenseSet<StringRef> called;
    module.walk([&](func::CallOp call) { called.insert(call.getCallee()); });
    for (auto function : module.getOps<func::FuncOp>()) {
      Contents contents;
      if (!called.contains(function.getName()))
        for (auto [held, initial] : llvm::zip(contents, abi::kInitialRegisters))
          held = Builder(module).getI64IntegerAttr(initial);
      if (function.getBody().hasOneBlock())
        forward(function.front(), contents);
    }

    DenseSet<StringRef> read;
    module.walk([&](GetRegisterOp get) { read.insert(get.getWhich()); });
    module.walk([&](SetRegisterOp set) {
      if (!read.contains(set.getWhich()))
        set.erase();
    });
  }
};

} // namespace

// How the host reaches a program's variables.

#include "Variables.h"
#include "piton/Dialect/ND/IR/ProgramOps.h"

using namespace piton;

std::string capi::addAccessor(Operation *variable, bool writes, SymbolTable &symbols) {
  ImplicitLocOpBuilder builder(variable->getLoc(), variable->getContext());
  auto global = dyn_cast<memref::GlobalOp>(variable);
  SmallVector<Type> none,
      type = {global ? Type(global.getType()) : Type(cast<nd::VariableOp>(variable).getType())};
  auto function =
      func::FuncOp::create(builder.getLoc(), "piton.variable",
                           builder.getFunctionType(writes ? type : none, writes ? none : type));
  builder.setInsertionPointToStart(function.addEntryBlock());
  Operation *access = nullptr;
  if (global) {
    access = memref::GetGlobalOp::create(builder, global.getType(), global.getSymName());
    if (writes)
      access = memref::CopyOp::create(builder, function.getArgument(0), access->getResult(0));
  } else {
    access = builder.OpBuilder::create(
        builder.getLoc(), builder.getStringAttr(writes ? "nd.assign" : "nd.read"),
        function.getArguments(), function.getResultTypes(),
        builder.getNamedAttr("variable", FlatSymbolRefAttr::get(variable)));
  }
  func::ReturnOp::create(builder, access->getResults());
  return symbols.insert(function).str();
}

SmallVector<Operation *> capi::findVariables(ModuleOp module) {
  DenseSet<StringRef> written;
  module.walk([&](memref::GetGlobalOp use) {
    if (!written.contains(use.getName()) && mayBeWritten(use))
      written.insert(use.getName());
  });
  SmallVector<Operation *> found;
  llvm::append_range(found, module.getOps<nd::VariableOp>());
  // Once a program is guarded, only the compiler's own globals are still constant.
  for (auto global : module.getOps<memref::GlobalOp>())
    if (written.contains(global.getSymName()) &&
        !(global.getConstant() && module->hasAttr(kGuardedAttr)))
      found.push_back(global);
  return found;
}

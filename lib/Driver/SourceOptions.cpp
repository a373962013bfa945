// How to read a source, as users spell it on a command line or to the C API.

#include "piton/Driver/SourceOptions.h"
#include "piton/Dialect/Piton/IR/PitonOps.h"
#include "piton/Host/Errors.h"

#include "llvm/ADT/StringExtras.h"

using namespace piton;

llvm::Expected<bool> SourceOptions::setFlag(StringRef flag) {
  if (flag.consume_front("-I"))
    cpp.includeFolders.push_back(flag.str());
  else if (flag.consume_front("-D"))
    cpp.macros.push_back(flag.str());
  else if (flag.consume_front("--entry="))
    cpp.kernels.push_back(flag.str());
  else if (flag.consume_front("--out="))
    outputs.push_back(flag.str());
  else if (flag.consume_front("--tiling="))
    cpp.tilingHeader = flag;
  else if (!flag.consume_front("--tiling-key="))
    return false;
  else if (flag.getAsInteger(10, cpp.tilingKey))
    return makeError("the tiling key is a whole number from 0 to 2^64 - 1, not '{0}'", flag);
  return true;
}

llvm::Error SourceOptions::checkFor(StringRef fileName) const {
  if (ascendc::isSourceName(fileName) || cpp == ascendc::Options())
    return llvm::Error::success();
  return makeError("'{0}' is read as MLIR, but options for C++ are given; the name of a C++ file "
                   "ends in .cpp, .cc or .asc",
                   fileName);
}

static bool isNamedBy(BlockArgument argument, StringRef name) {
  unsigned position = 0;
  if (!name.getAsInteger(10, position))
    return position == argument.getArgNumber();
  return !name.empty() && sourceName(argument.getLoc()).ltrim('%') == name.ltrim('%');
}

llvm::Error SourceOptions::markOutputs(ModuleOp module) const {
  if (outputs.empty())
    return llvm::Error::success();
  if (module->hasAttr(kGuardedAttr))
    return makeError(
        "this program has been lowered, so its outputs are fixed; give --out its source");
  SmallVector<BlockArgument> arrays;
  for (auto function : module.getOps<func::FuncOp>())
    if (function.isPublic() && !function.isExternal())
      llvm::copy_if(function.getArguments(), std::back_inserter(arrays),
                    [](Value argument) { return isa<MemRefType>(argument.getType()); });
  for (StringRef name : outputs) {
    if (llvm::any_of(arrays, [&](BlockArgument array) { return isNamedBy(array, name); }))
      continue;
    SmallVector<std::string> choices;
    for (BlockArgument array : arrays) {
      StringRef own = sourceName(array.getLoc()).ltrim('%');
      std::string choice = own.empty() ? std::to_string(array.getArgNumber()) : own.str();
      if (!llvm::is_contained(choices, choice))
        choices.push_back(choice);
    }
    return makeError("--out names '{0}', but the parameters that take arrays are: {1}", name,
                     choices.empty() ? "none" : llvm::join(choices, ", "));
  }
  for (BlockArgument array : arrays) {
    auto function = cast<func::FuncOp>(array.getOwner()->getParentOp());
    function.removeArgAttr(array.getArgNumber(), kOutAttr);
    function.removeArgAttr(array.getArgNumber(), kInferredAttr);
    if (llvm::any_of(outputs, [&](StringRef name) { return isNamedBy(array, name); }))
      function.setArgAttr(array.getArgNumber(), kOutAttr, UnitAttr::get(module.getContext()));
  }
  return llvm::Error::success();
}

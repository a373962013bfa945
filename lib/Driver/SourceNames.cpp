// Keeps the names that MLIR's parser forgets, for reports.

#include "SourceNames.h"
#include "piton/Dialect/LT/IR/ControlOps.h"
#include "piton/Dialect/LT/IR/MemoryOps.h"
#include "piton/Dialect/Piton/IR/TensorOps.h"

#include "mlir/Bytecode/BytecodeReader.h"

using namespace piton;

static bool isNameLetter(char letter) {
  return llvm::isAlnum(letter) || StringRef("$._-").contains(letter);
}

/// An argument's location is that of its name; an op's is that of what follows `%name =`.
static Location withName(Location location, llvm::SourceMgr &sources) {
  const llvm::MemoryBuffer &source = *sources.getMemoryBuffer(sources.getMainFileID());
  auto line = dyn_cast<FileLineColLoc>(location);
  if (!line || line.getFilename() != source.getBufferIdentifier())
    return location;
  SMLoc at =
      sources.FindLocForLineAndColumn(sources.getMainFileID(), line.getLine(), line.getColumn());
  if (!at.isValid())
    return location;
  StringRef text = source.getBuffer();
  size_t start = at.getPointer() - text.data();
  if (StringRef before = text.take_front(start).rtrim(); before.ends_with('='))
    start = before.rfind('%');
  if (!text.substr(start).starts_with('%'))
    return location;
  StringRef name = text.substr(start, 1 + text.substr(start + 1).take_while(isNameLetter).size());
  return NameLoc::get(StringAttr::get(location.getContext(), name), location);
}

void piton::nameValuesAsInSource(ModuleOp module, llvm::SourceMgr &sources, bool namesAll) {
  if (isBytecode(*sources.getMemoryBuffer(sources.getMainFileID())))
    return;
  module.walk([&](Operation *op) {
    bool isInKernel = namesAll && !hasTensors(op);
    if (isa<lt::AllocOp, lt::QueueOp, lt::AllocTensorOp>(op) ||
        (isInKernel && op->getNumResults() != 0))
      op->setLoc(withName(op->getLoc(), sources));
    if (isa<func::FuncOp>(op) || isInKernel)
      for (Region &region : op->getRegions())
        for (BlockArgument argument : region.getArguments())
          argument.setLoc(withName(argument.getLoc(), sources));
  });
}

// The functions that a host can call, and how their signatures survive lowering.
#pragma once

#include "piton/Support/MLIR.h"

#include "mlir/IR/BuiltinOps.h"

namespace piton {

/// What the source says of an argument beyond its type.
struct EntryArgument {
  /// Empty where it is not known.
  std::string name;
  FileLineColLoc location;
  /// As `kInferredAttr`, `kBytesAttr` and `kStructAttr` say.
  bool isInferredOutput = false, takesBytes = false;
  DictionaryAttr layout = {};
};

struct EntryPoint {
  std::string name;
  FunctionType type;
  /// The positions of the `piton.out` arguments.
  SmallVector<int64_t> outputs;
  FileLineColLoc location;
  std::vector<EntryArgument> arguments = {};
  /// These three are known once the module is lowered: the other arguments that it may write, the
  /// symbol of its `abi::Entry`, and whether a block may wait for others.
  SmallVector<int64_t> written = {};
  std::string symbol = {};
  bool synchronizes = false;

  bool isOutput(int64_t position) const { return llvm::is_contained(outputs, position); }
};

/// Whether a host can pass or receive a value of this type: a scalar, a memref or a
/// tensor.
bool isHostType(Type type);

/// A scalar's is empty.
inline ArrayRef<int64_t> shapeOf(Type type) {
  return isa<ShapedType>(type) ? cast<ShapedType>(type).getShape() : ArrayRef<int64_t>();
}

/// The public functions of a module, at any stage of lowering.
SmallVector<EntryPoint> findEntryPoints(ModuleOp module);

/// Adds an `abi::Entry` for each public function that has only host types.
void wrapEntryPoints(ModuleOp module);

} // namespace piton

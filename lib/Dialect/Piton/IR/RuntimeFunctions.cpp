// Checks calls of the runtime against the signatures in Runtime/Functions.def.

#include "piton/Dialect/Piton/IR/RuntimeFunctions.h"
#include "piton/Dialect/Piton/IR/PitonOps.h"

using namespace piton;

namespace {

enum WordType : uint8_t { None, Int, Buffer, More };
constexpr size_t kAny = SIZE_MAX;

struct TensorCounts {
  size_t inputs, results, numbers;
};

} // namespace

static WordType wordTypeOf(Type type) { return isa<BufferType>(type) ? Buffer : Int; }

static StringRef nameOf(WordType type) {
  constexpr std::array kNames = {"()", "i64", "!piton.buffer", "..."};
  return kNames[type];
}

LogicalResult piton::verifyRuntimeCall(Operation *op, StringRef callee) {
  static const llvm::StringMap<SmallVector<WordType, 8>> signatures = {
#define PITON_FUNCTION(name, ...) {#name, {__VA_ARGS__}},
#include "piton/Runtime/Functions.def"
  };
  auto signature = signatures.find(callee);
  if (signature == signatures.end())
    return op->emitOpError("calls '") << callee << "', which the runtime does not have";

  WordType result = signature->second.front();
  ArrayRef<WordType> parameters = ArrayRef(signature->second).drop_front();
  auto given = llvm::map_to_vector(op->getOperandTypes(), wordTypeOf);
  if (!parameters.empty() && parameters.back() == More && given.size() + 1 >= parameters.size()) {
    given.resize(parameters.size());
    given.back() = More;
  }
  if (ArrayRef(given) == parameters &&
      (op->getNumResults() == 0 || wordTypeOf(op->getResult(0).getType()) == result))
    return success();
  return op->emitOpError("calls '")
         << callee << "', whose type is (" << llvm::join(llvm::map_range(parameters, nameOf), ", ")
         << ") -> " << nameOf(result);
}

LogicalResult piton::verifyTensorCall(Operation *op, StringRef callee, size_t inputs,
                                      size_t numbers) {
  static const llvm::StringMap<TensorCounts> signatures = {
#define PITON_FUNCTION(name, ...)
#define PITON_TENSOR_FUNCTION(name, ...) {#name, {__VA_ARGS__}},
#include "piton/Runtime/Functions.def"
  };
  auto signature = signatures.find(callee);
  if (signature == signatures.end())
    return op->emitOpError("calls '")
           << callee << "', which is no function of tensors in the runtime";
  const TensorCounts &wanted = signature->second;
  for (auto [what, given, count] : {std::tuple("input", inputs, wanted.inputs),
                                    {"result", op->getNumResults(), wanted.results},
                                    {"number", numbers, wanted.numbers}})
    if (count != kAny && given != count)
      return op->emitOpError("has ")
             << given << " " << what << "(s), but '" << callee << "' has " << count;
  return success();
}

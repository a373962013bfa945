// Where the tensors of a function lie, and who frees them.

#include "BufferTable.h"
#include "piton/Dialect/Piton/IR/KernelOps.h"
#include "piton/TensorOpt/Globals.h"

#include "mlir/IR/DialectResourceBlobManager.h"

namespace piton::kernel {

Exprs BufferTable::sizesOf(Value tensor) {
  auto type = dyn_cast<RankedTensorType>(tensor.getType());
  if (!type || type.hasStaticShape())
    return type ? Exprs(type.getShape().begin(), type.getShape().end()) : Exprs();
  if (auto known = stored.find(tensor); known != stored.end() && !known->second.sizes.empty())
    return known->second.sizes;
  if (Value destination = destinationOf(tensor))
    return sizesOf(destination);
  auto stated = statedSizesOf(tensor).begin();
  return llvm::map_to_vector<4>(type.getShape(), [&](int64_t size) {
    return ShapedType::isDynamic(size) ? e(scalars.lookup(*stated++)) : size;
  });
}

Expr BufferTable::bytesIn(Value tensor) {
  return countOf(sizesOf(tensor)) * bytesOf(getElementTypeOrSelf(tensor));
}

Value BufferTable::callForBuffer(StringRef function, ArrayRef<Expr> arguments) {
  return e.call(function, arguments, {}, e.bufferType()).getResult();
}

//===--- Finding tensors ---===//

static ElementsAttr flatten(ElementsAttr contents) {
  Type element = contents.getElementType();
  auto flat = RankedTensorType::get(contents.getNumElements(), element);
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(contents))
    return DenseResourceElementsAttr::get(flat.clone(memoryType(element)), resource.getRawHandle());
  DenseElementsAttr dense = llvm::cast<DenseElementsAttr>(contents).reshape(flat);
  if (!element.isInteger(1))
    return dense;
  return dense.mapValues(memoryType(element), [](const APInt &bit) { return bit.zext(8); });
}

Value BufferTable::bufferOfConstant(ElementsAttr contents) {
  memref::GlobalOp &global = globals[contents];
  if (!global)
    global = createConstant(e, symbols, flatten(contents));
  return addressOf(e, global);
}

Value BufferTable::bufferOf(Value tensor) {
  Value origin = originOf(tensor);
  if (auto constant = origin.getDefiningOp<arith::ConstantOp>())
    return bufferOfConstant(llvm::cast<ElementsAttr>(constant.getValue()));
  const Stored &known = stored.at(origin);
  if (known.buffer)
    return known.buffer;
  Address spilled = e.temporary(8);
  e.store(toMemory(e(known.scalar)), spilled);
  return spilled.buffer;
}

Expr BufferTable::scalarOf(Value tensor) {
  Value origin = originOf(tensor);
  Type element = getElementTypeOrSelf(tensor.getType());
  if (DenseElementsAttr contents; matchPattern(origin, m_Constant(&contents)))
    return e.make<arith::ConstantOp>(*contents.value_begin<TypedAttr>());
  if (Value scalar = stored.lookup(origin).scalar)
    return e(scalar);
  return fromMemory(e.load(memoryType(element), {bufferOf(tensor)}), element);
}

//===--- Making tensors ---===//

static bool isDestination(OpOperand &use) {
  auto dispatch = dyn_cast<DispatchOp>(use.getOwner());
  return dispatch && use.getOperandNumber() >= dispatch.getInputs().size();
}

bool isFreshDestination(OpOperand &use) {
  auto launch = dyn_cast<RunBlocksOp>(use.getOwner());
  if (launch && llvm::is_contained(launch.getOutputs(), use.getOperandNumber()))
    return originOf(use.get()).getDefiningOp<tensor::EmptyOp>();
  return isDestination(use) && use.get().getDefiningOp<tensor::EmptyOp>();
}

/// Whether its memory may be needed beyond the uses that its block shows.
static bool escapes(Value tensor) {
  if (tensor.getDefiningOp<RunBlocksOp>())
    return true;
  return llvm::any_of(tensor.getUses(), [&](OpOperand &use) {
    Operation *user = use.getOwner();
    if (isa<TensorReshapeOp>(user))
      return escapes(user->getResult(0));
    if (isFreshDestination(use))
      return false;
    // A result takes over the memory of its destination.
    if (isDestination(use))
      return !tensor.hasOneUse() || tensor.getDefiningOp<TensorReshapeOp>() ||
             user->getBlock() != tensor.getParentBlock() ||
             escapes(user->getResult(use.getOperandNumber() -
                                     llvm::cast<DispatchOp>(user).getInputs().size()));
    if (isa<AssignVariableOp, RunBlocksOp, func::CallOp, func::ReturnOp>(user))
      return true;
    return rankOf(tensor) != 0 && (isa<scf::SCFDialect>(user->getDialect()) || isa<PushOp>(user));
  });
}

/// The runtime multiplies the sizes, so that it can tell if they overflow.
Value BufferTable::newTensor(Value tensor) {
  Exprs sizes = sizesOf(tensor), arguments = {0, bytesOf(getElementTypeOrSelf(tensor.getType()))};
  arguments.append(sizes);
  arguments[0] = sizes.size() + 1;
  return callForBuffer("new_tensor", arguments);
}

StringRef BufferTable::whyCounted(Value tensor) {
  // The frame is taken even if a branch never runs, and is limited like all of a block's memory.
  int64_t most = isa<func::FuncOp>(tensor.getParentBlock()->getParentOp()) ? 256 << 20 : 4 << 20;
  Exprs sizes = sizesOf(tensor);
  if (!llvm::all_of(sizes, [](const Expr &size) { return size.constant() >= 0; }))
    return "its size is known only at run time";
  uint64_t bytes = bytesOf(getElementTypeOrSelf(tensor));
  for (const Expr &size : sizes)
    bytes = llvm::SaturatingMultiply<uint64_t>(bytes, *size.constant());
  if (std::cmp_greater(bytes, std::min(most, abi::kMaxBufferBytes - plannedBytes)))
    return "it is too large for its function's frame";
  return escapes(tensor) ? "its memory is needed outside its block" : "";
}

Value BufferTable::allocate(Value tensor) {
  if (!whyCounted(tensor).empty()) {
    define(tensor, newTensor(tensor), true, sizesOf(tensor));
    return bufferOf(tensor);
  }
  int64_t bytes = *bytesIn(tensor).constant();
  define(tensor, e.temporary(bytes).buffer, true, sizesOf(tensor));
  stored[tensor].plannedBytes = bytes;
  plannedBytes += bytes;
  return bufferOf(tensor);
}

Value BufferTable::allocateForGood(Value tensor) {
  define(tensor, addressOf(e, createRoom(e, symbols, "folded", *bytesIn(tensor).constant())),
         false);
  return bufferOf(tensor);
}

void BufferTable::define(Value tensor, Value buffer, bool isOwned, ArrayRef<Expr> sizes) {
  stored[tensor].buffer = buffer;
  if (!sizes.empty())
    stored[tensor].sizes = Exprs(sizes);
  if (isOwned)
    scope->owned.push_back(tensor);
}

void BufferTable::defineScalar(Value tensor, const Expr &element) {
  stored[tensor].scalar = e.value(element, getElementTypeOrSelf(tensor.getType()));
}

//===--- Ownership ---===//

bool BufferTable::diesHere(Value origin) const {
  return scope->lastUses.lookup(origin) == scope->current &&
         llvm::is_contained(scope->owned, origin);
}

Value BufferTable::retain(Value buffer) {
  e.call("retain_tensor", {e(buffer)});
  return buffer;
}

Value BufferTable::share(Value tensor) {
  Value origin = originOf(tensor);
  if (origin.getDefiningOp<arith::ConstantOp>())
    return bufferOf(tensor);
  if (Value scalar = stored.at(origin).scalar) {
    Value buffer = newTensor(origin);
    e.store(toMemory(e(scalar)), {buffer});
    return buffer;
  }
  if (!diesHere(origin) || scope->borrowed.contains(origin))
    return retain(stored.at(origin).buffer);
  llvm::erase(scope->owned, origin);
  return stored.at(origin).buffer;
}

Value BufferTable::takeOver(Value result, Value base) {
  if (int64_t planned = stored.lookup(base).plannedBytes; planned >= 0) {
    llvm::erase(scope->owned, base);
    define(result, stored.at(base).buffer, true, sizesOf(result));
    stored[result].plannedBytes = planned;
  } else {
    define(result, callForBuffer("own_tensor", {e(share(base)), bytesIn(base)}), true,
           sizesOf(result));
  }
  return bufferOf(result);
}

void BufferTable::releaseDead() {
  llvm::erase_if(scope->owned, [&](Value tensor) {
    if (scope->lastUses.lookup_or(tensor, scope->current) != scope->current)
      return false;
    const Stored &known = stored.at(tensor);
    if (known.plannedBytes < 0)
      e.call("release_tensor", {e(known.buffer)});
    plannedBytes -= std::max<int64_t>(known.plannedBytes, 0);
    return true;
  });
}

//===--- The edges of regions ---===//

static bool goesAsScalar(Type type) {
  return isa<TensorType>(type) && llvm::cast<TensorType>(type).getRank() == 0;
}

static ArrayRef<int64_t> shapeOf(Type type) {
  return isa<TensorType>(type) ? llvm::cast<TensorType>(type).getShape() : ArrayRef<int64_t>();
}

SmallVector<Type> BufferTable::partTypes(TypeRange types) {
  SmallVector<Type> parts;
  for (Type type : types) {
    if (goesAsScalar(type))
      parts.push_back(getElementTypeOrSelf(type));
    else
      parts.push_back(isTensorOrStack(type) ? e.bufferType() : type);
    parts.append(llvm::count(shapeOf(type), ShapedType::kDynamic), e.getI64Type());
  }
  return parts;
}

SmallVector<Value> BufferTable::send(ValueRange values) {
  SmallVector<Value> parts;
  for (Value value : values) {
    if (goesAsScalar(value.getType()))
      parts.push_back(e.value(scalarOf(value), getElementTypeOrSelf(value.getType())));
    else
      parts.push_back(isTensorOrStack(value.getType()) ? share(value) : scalars.lookup(value));
    for (auto [size, fixed] : llvm::zip_equal(sizesOf(value), shapeOf(value.getType())))
      if (ShapedType::isDynamic(fixed))
        parts.push_back(e.value(size));
  }
  return parts;
}

void BufferTable::receive(ValueRange values, ValueRange parts) {
  auto next = parts.begin();
  for (Value value : values) {
    Value first = *next++;
    Exprs sizes = llvm::map_to_vector<4>(shapeOf(value.getType()), [&](int64_t fixed) {
      return ShapedType::isDynamic(fixed) ? e(*next++) : fixed;
    });
    if (goesAsScalar(value.getType()))
      defineScalar(value, e(first));
    else if (isTensorOrStack(value.getType()))
      define(value, first, true, sizes);
    else
      scalars.map(value, first);
  }
}

} // namespace piton::kernel

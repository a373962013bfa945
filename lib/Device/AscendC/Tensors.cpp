// Buffers, queues and views, and their elements.

#include "Printer.h"

namespace piton::device {

static StringRef nameOf(lt::Position position) {
  return std::array{"TPosition::VECIN", "TPosition::VECOUT", "TPosition::VECCALC",
                    "TPosition::A1"}[llvm::to_underlying(position)];
}

//===--- Views ---===//

Code Printer::lengthOf(Value view) {
  auto memref = dyn_cast<MemRefType>(view.getType());
  if (memref ? memref.hasStaticShape() : ShapedType::isStatic(lt::staticLengthOf(view)))
    return integerLiteral(memref ? memref.getNumElements() : lt::staticLengthOf(view));
  if (auto name = lengthNames.find(view); name != lengthNames.end()) {
    measured.insert(view);
    return castTo("int64_t", Code(name->second));
  }
  Operation *op = view.getDefiningOp();
  if (isa_and_present<lt::KernelOp>(op) &&
      !lt::clauseArguments(cast<lt::KernelOp>(op), "size").empty())
    return number(op, "size");
  if (isa_and_present<lt::SliceOp>(op))
    return infix(lengthOf(op->getOperand(0)), "-", number(op, "offset"));
  if (!isa_and_present<lt::ReinterpretCastOp, lt::AllocTensorOp, lt::DequeOp, memref::CastOp>(op))
    return castTo("int64_t", Code(codeOf(view).within(Code::Atom) + ".GetSize()"));
  int64_t from = lt::elementBytesOf(op->getOperand(0)), to = lt::elementBytesOf(view);
  Code length = lengthOf(op->getOperand(0));
  return from == to
             ? length
             : infix(length, from > to ? "*" : "/", integerLiteral(std::max(from / to, to / from)));
}

/// As a value goes into a variable of control flow.
Code Printer::passed(Value value) {
  if (!tracksLengths || !lt::isView(value.getType()))
    return codeOf(value);
  return Code(callOf("WithLength", {textOf(value), lengthOf(value).text}));
}

std::string Printer::viewAs(Value view, StringRef element) {
  if (elementOf(view) == element)
    return textOf(view);
  if (isa<MemRefType>(view.getType()))
    return callOf("GlobalAs<" + element + ">", textOf(view));
  return (codeOf(view).within(Code::Atom) + ".ReinterpretCast<" + element + ">()").str();
}

Code Printer::positionIn(Value memref, ValueRange indices) {
  Code position("0");
  for (auto [axis, size, index] :
       llvm::enumerate(cast<MemRefType>(memref.getType()).getShape(), indices)) {
    if (axis != 0 && ShapedType::isDynamic(size))
      refuse(current, "needs a size that a kernel is not told",
             "give its memref static sizes, but for the first");
    position = axis == 0 ? codeOf(index)
                         : infix(infix(position, "*", integerLiteral(size)), "+", codeOf(index));
  }
  return position;
}

//===--- Buffers ---===//

static std::string bytesOf(const Code &length, StringRef element) {
  return element == "uint8_t" ? length.text
                              : infix(length, "*", Code("sizeof(" + element + ")")).text;
}

void Printer::printBuffer(lt::AllocOp op) {
  std::string element = elementOf(op), name = nameFor(op, "local"),
              buffer = names.take(name + "Buf", "");
  line("TBuf<" + nameOf(lt::positionOf(op)) + "> " + buffer + ";");
  line(callOf(pipe + ".InitBuffer", {buffer, bytesOf(lengthOf(op), element)}) + ";");
  line(typeOf(op.getType()) + " " + name + " = " + buffer + ".Get<" + element + ">();");
  codes[op] = Code(name);
}

void Printer::printQueue(lt::QueueOp op) {
  StringRef from = lt::clauseKeyword(op, "pipes", 0), to = lt::clauseKeyword(op, "pipes", 1);
  std::string type = ("TQue<" + nameOf(lt::positionOf(op))).str();
  if (from == "mte2" && to == "mte3")
    type = "TQueBind<TPosition::VECIN, TPosition::VECOUT";
  else if ((from == "mte2" && to == "v") || (from == "v" && to == "mte3"))
    type = from == "v" ? "TQue<TPosition::VECOUT" : "TQue<TPosition::VECIN";
  else if (!from.empty())
    refuse(op, "has pipes that no queue of the device orders",
           "use (mte2, v), (v, mte3) or (mte2, mte3)");
  SmallVector<OpFoldResult> depth = lt::clauseArguments(op, "depth");
  int64_t most =
      getConstantIntValue(depth.empty() ? lt::clauseArguments(op, "buffers")[0] : depth[0])
          .value_or(abi::kMaxQueueBuffers);
  std::string name = nameFor(op, "queue");
  line(type + ", " + Twine(most) + "> " + name + ";");
  line(callOf(pipe + ".InitBuffer",
              {name, number(op, "buffers").text, bytesOf(lengthOf(op), elementOf(op))}) +
       ";");
  codes[op] = Code(name);
}

static bool isUsedAfter(Value view, Operation *op) {
  return llvm::any_of(view.getUsers(), [&](Operation *user) {
    Operation *sibling = op->getBlock()->findAncestorOpInBlock(*user);
    return !sibling || op->isBeforeInBlock(sibling) ||
           llvm::any_of(user->getResults(), [&](Value result) {
             return isa<lt::SliceOp, lt::ReinterpretCastOp, lt::GetSizeOp, lt::GetPhyAddrOp,
                        arith::SelectOp>(user) &&
                    isUsedAfter(result, op);
           });
  });
}

void Printer::printTake(Operation *op) {
  Value tensor = op->getResult(0);
  Code taken(codeOf(op->getOperand(0)).within(Code::Atom) +
             (isa<lt::DequeOp>(op) ? ".DeQue<" : ".AllocTensor<") + elementOf(tensor) + ">()");
  // A tensor that has just been queued gives up its variable.
  auto queued = dyn_cast_if_present<lt::EnqueOp>(op->getPrevNode());
  Value old = queued && isa<lt::DequeOp>(op) ? queued.getTensor() : Value();
  if (!old || !old.getDefiningOp<lt::AllocTensorOp>() || old.getParentBlock() != op->getBlock() ||
      old.getType() != tensor.getType() || queued.getQueue() != op->getOperand(0) ||
      isUsedAfter(old, op))
    return define(tensor, taken, "tensor");
  line(textOf(old) + " = " + taken.text + ";");
  codes[tensor] = Code(codeOf(old));
}

bool Printer::printTensorOp(Operation *op) {
  auto member = [&](StringRef name, ArrayRef<std::string> arguments, unsigned object = 0) {
    return callOf(codeOf(op->getOperand(object)).within(Code::Atom) + "." + name, arguments);
  };
  auto read = [&](const Code &position) {
    Code element(member("GetValue", position.text));
    bool isUnsigned = lt::elementOf(op->getOperand(0)).isUnsignedInteger();
    define(op->getResult(0),
           isUnsigned ? castTo(typeOf(op->getResult(0).getType()), element) : element, "element");
  };
  auto gives = [&](const Code &code) { defineOrInline(op->getResult(0), code); };
  bool isKnown = true;
  TypeSwitch<Operation *>(op)
      .Case([&](lt::AllocOp buffer) { printBuffer(buffer); })
      .Case([&](lt::QueueOp queue) { printQueue(queue); })
      .Case<lt::AllocTensorOp, lt::DequeOp>([&](auto) { printTake(op); })
      .Case([&](lt::EnqueOp give) { line(member("EnQue", textOf(give.getTensor())) + ";"); })
      .Case([&](lt::FreeTensorOp give) {
        line(member("FreeTensor", textOf(give.getTensor())) + ";");
      })
      .Case([&](lt::EnqueBetweenOp give) {
        std::string from = lt::clauseKeyword(give, "pipes", 0) == "v" ? "VECOUT" : "GM";
        std::string to = lt::clauseKeyword(give, "pipes", 1) == "v" ? "VECIN" : "GM";
        line(member("EnQue<TPosition::" + from + ", TPosition::" + to + ">",
                    textOf(give.getTensor())) +
             ";");
      })
      .Case([&](lt::ResetPipeOp) { line(pipe + ".Reset();"); })
      .Case([&](lt::SliceOp slice) {
        Code source = codeOf(slice.getSource()), offset = number(op, "offset");
        gives(offset.text == "0" ? source
                                 : Code(source.within(Code::Atom) + "[" + offset.text + "]"));
      })
      .Case([&](lt::ReinterpretCastOp cast) {
        gives(Code(viewAs(cast.getSource(), elementOf(cast))));
      })
      .Case([&](memref::CastOp cast) { gives(Code(codeOf(cast.getSource()))); })
      .Case([&](lt::GetSizeOp size) { gives(lengthOf(size.getSource())); })
      .Case([&](memref::DimOp size) {
        auto type = dyn_cast<MemRefType>(size.getSource().getType());
        int64_t axis = size.getConstantIndex().value_or(-1);
        bool isStatic = type && axis >= 0 && axis < type.getRank() && !type.isDynamicDim(axis);
        isKnown = isStatic || lt::isGlobalView(size.getSource().getType());
        if (isKnown)
          gives(isStatic ? integerLiteral(type.getDimSize(axis)) : lengthOf(size.getSource()));
      })
      .Case([&](lt::GetPhyAddrOp) { gives(castTo("int64_t", Code(member("GetPhyAddr", {})))); })
      .Case([&](lt::GetValueOp) { read(number(op, "at")); })
      .Case([&](memref::LoadOp load) { read(positionIn(load.getMemref(), load.getIndices())); })
      .Case([&](lt::SetValueOp set) {
        line(member("SetValue", {number(op, "at").text, operand(set.getValue(), set.getDst())}) +
             ";");
      })
      .Case([&](memref::StoreOp store) {
        line(member(
                 "SetValue",
                 {positionIn(store.getMemref(), store.getIndices()).text, textOf(store.getValue())},
                 1) +
             ";");
      })
      .Default([&](Operation *) { isKnown = false; });
  return isKnown;
}

} // namespace piton::device

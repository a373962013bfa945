// Prints one kernel as a C++ function.
//
// MLIR's `emitc` gives each value a numbered variable, and has no member calls, so it is not used.
#pragma once

#include "../LtBuilder.h"
#include "Names.h"

namespace piton::device {

/// A C++ expression without effects.
struct Code {
  /// From the operator that binds most tightly.
  enum Binding : uint8_t { Atom, Unary, Product, Sum, Shift, Comparison, Bits, Logic, Choice };

  Code() = default;
  Code(const Twine &text, Binding binding = Atom) : text(text.str()), binding(binding) {}
  /// With brackets, unless it binds at least as tightly as this.
  std::string within(Binding loosest) const { return binding <= loosest ? text : "(" + text + ")"; }

  std::string text;
  Binding binding = Atom;
  /// Whether C++ takes it for an `int`, though its value has 64 bits.
  bool isNarrow = false;
};

using Texts = SmallVector<std::string, 8>;

inline std::string callOf(const Twine &function, ArrayRef<std::string> arguments) {
  return (function + "(" + llvm::join(arguments, ", ") + ")").str();
}
inline Code castTo(const Twine &type, const Code &x) {
  return Code("static_cast<" + type + ">(" + x.text + ")");
}
Code infix(const Code &a, StringRef symbol, const Code &b);
Code integerLiteral(int64_t number);

class Printer {
public:
  Printer(func::FuncOp kernel, Names &names) : kernel(kernel), names(names) {}
  FailureOr<std::string> print(StringRef name);

private:
  // Statements.cpp: variables and control flow.
  void line(const Twine &text) { body += (text + "\n").str(); }
  void refuse(Operation *op, const Twine &message, const Twine &hint = "");
  std::string typeOf(Type type);
  std::string elementOf(Value view) { return typeOf(lt::elementOf(view)); }
  const Code &codeOf(Value value) { return codes[value]; }
  std::string textOf(Value value) { return codeOf(value).text; }
  std::string nameFor(Value value, StringRef otherwise);
  void define(Value value, const Code &code, StringRef otherwise = "value");
  void defineOrInline(Value value, const Code &code);
  void printBlock(Block &block);
  void print(Operation *op);
  void declare(Value variable, Value initial);
  void assign(ValueRange variables, ValueRange values);
  void print(scf::ForOp loop);
  void print(scf::IfOp choice);
  void print(scf::WhileOp loop);
  void print(scf::IndexSwitchOp choice);
  void printTrap(Value holds, StringRef message);

  // Scalars.cpp.
  std::optional<Code> scalarCode(Operation *op);
  Code constantCode(TypedAttr constant);
  std::optional<Code> floatCode(Operation *op);
  std::optional<Code> integerCode(Operation *op);
  std::optional<Code> conversionCode(Operation *op);
  Code asFloat(Value x);
  Code fromFloat(const Code &x, Type type);
  Code asSigned(Value x);
  Code asUnsigned(Value x);
  Code wrapped(const Code &x, Type type);

  // Tensors.cpp: buffers, queues and views.
  bool printTensorOp(Operation *op);
  void printBuffer(lt::AllocOp op);
  void printQueue(lt::QueueOp op);
  void printTake(Operation *op);
  Code lengthOf(Value view);
  Code passed(Value value);
  Code positionIn(Value memref, ValueRange indices);
  std::string viewAs(Value view, StringRef element);

  // Calls.cpp: the other `lt` ops.
  Code number(Operation *op, StringRef clause, unsigned position = 0, int64_t otherwise = 0);
  Texts numbers(Operation *op, StringRef clause, ArrayRef<int64_t> otherwise = {});
  std::string operand(Value value, Value tensor);
  std::string maskOf(Operation *op);
  std::string arrayOf(StringRef type, StringRef name, ArrayRef<std::string> elements);
  void call(Operation *op, ArrayRef<std::string> arguments, StringRef templateArguments = "");
  bool printLanewise(Operation *op);
  bool printReduction(Operation *op);
  bool printMove(Operation *op);
  bool printSort(Operation *op);
  bool printControl(Operation *op);
  void printPrintf(lt::PrintfOp op);

  func::FuncOp kernel;
  Names &names;
  std::string body, pipe;
  /// The op that is being printed, for errors.
  Operation *current = nullptr;
  bool hasFailed = false;
  /// Whether views that pass through control flow must know their lengths.
  bool tracksLengths = false;
  DenseMap<Value, Code> codes;
  /// The names of the parameters that memrefs' lengths may have, and those that are used.
  DenseMap<Value, std::string> lengthNames;
  DenseSet<Value> measured;
};

} // namespace piton::device

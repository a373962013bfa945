// The ops that reach outside: assertions, text, the clock and callbacks.

#include "Program.h"

#include "mlir/Support/DebugStringHelper.h"

namespace piton::nd {

/// Calls a runtime function that takes tensors of any type. After the given texts come the
/// element types, and after the given numbers each tensor's rank and sizes.
static Tensors callWithTensors(Expansion &op, StringRef function, ArrayRef<Tensor> tensors,
                               SmallVector<std::string> texts, Exprs numbers,
                               ArrayRef<Tensor> described = {}, ArrayRef<Tensor> results = {}) {
  for (const Tensor &x : llvm::concat<const Tensor>(tensors, described)) {
    texts.push_back(debugString(x.element));
    numbers.push_back(x.rank());
    for (const Expr &size : x.shape)
      numbers.push_back(size.isUnknown() ? -1 : size);
  }
  return op.graph.invoke(function, llvm::map_to_vector<2>(tensors, interleave), numbers, results,
                         texts);
}

Items AssertOp::expand(Expansion &op) {
  op.graph.when(!any(op[0]), [&] {
    callWithTensors(op, "fail_assertion", ArrayRef(op.tensors()).drop_front(),
                    {op.text("message").str()}, {});
  });
  return {};
}

Items assertAll(Expansion &op, const Tensor &holds, StringRef symbol) {
  op.graph.when(any(~holds), [&] {
    Tensor first = sliceAt(nonzero(~holds), 0, 0);
    auto failing = [&](const Tensor &x) {
      return gather(flatten(broadcast(x, holds.shape)), first);
    };
    Tensors shown = {failing(op[0]), failing(op[1])};
    if (holds.rank() > 0)
      shown.push_back(flatten(coordinates(keepAxes(first, 0), holds.shape)));
    callWithTensors(op, "fail_comparison", shown, {op.text("message").str(), symbol.str()}, {});
  });
  return {};
}

Items AssertRankOp::expand(Expansion &op) {
  op.graph.check(op[0].rank() == op.integer("rank"),
                 {op.has("message") ? "failed: {3} (the shape {0} has rank {1}, not {2})"
                                    : "failed: the shape {0} has rank {1}, not {2}",
                  "",
                  {op[0].shape, op[0].rank(), op.integer("rank"), op.text("message")}});
  return {};
}

Items PrintOp::expand(Expansion &op) {
  int64_t edge = op.integer("summarize");
  op.graph.check(edge >= -1, {"has summarize = {0}", "use 0 or more, or -1 for all", {edge}});
  callWithTensors(op, "print_tensors", op.tensors(), {op.text("message").str()}, {edge});
  return {};
}

Items TimestampOp::expand(Expansion &op) {
  return {
      op.graph.invoke("timestamp", {}, {}, op.graph.blank(op.graph.types().getF64Type(), {}))[0]};
}

Items AsStringOp::expand(Expansion &op) {
  constexpr int64_t kMostDigits = 128, kWidest = 4096;
  Graph &graph = op.graph;
  const Tensor &x = op[0];
  int64_t precision = op.integer("precision"), width = op.integer("width");
  bool isScientific = op.flag("scientific"), isShortest = op.flag("shortest"),
       isInteger = x.element.isInteger();
  StringRef fill = op.text("fill");
  graph.check(precision >= -1 && precision <= kMostDigits,
              {"has precision = {0}", "use -1 to {1}", {precision, kMostDigits}});
  graph.check(width >= -1 && width <= kWidest,
              {"has width = {0}", "use -1 to {1}", {width, kWidest}});
  graph.check(llvm::is_contained({"", " ", "0", "+", "-"}, fill),
              {"has the fill '{0}'", R"(use "", " ", "0", "+" or "-")", {fill}});
  graph.check(!isScientific || !isShortest,
              {"is both scientific and shortest", "keep one of them"});
  graph.check(!isInteger || (precision == -1 && !isScientific && !isShortest),
              {"formats {0} with a precision, or as scientific or shortest",
               "those are for floats",
               {x.element}});
  std::string kind = isScientific ? "e" : (isShortest ? "g" : "f");
  if (isInteger)
    kind = x.element.isInteger(1) ? "b" : "d";
  Tensor wide = isInteger ? asI64(x) : cast(interleave(x), graph.types().getF64Type());
  return {graph.compute("as_string", wide, {x.count(), int64_t{x.isComplex()}, precision, width},
                        graph.blank(StringType::get(op.op->getContext()), x.shape),
                        {kind, fill.str()})[0]};
}

/// The first call gives the results' sizes, and one more for each result fetches its elements.
Items callHost(Expansion &op) {
  Graph &graph = op.graph;
  if (!graph.check(llvm::all_of(op.op->getResultTypes(), isTensorType),
                   {"must give dense tensors", ""}))
    return {};
  Tensors written;
  int64_t axes = 0;
  for (Type type : op.op->getResultTypes())
    axes += written.emplace_back(graph.blank(type)).rank();
  Exprs sizes = elementsOf(callWithTensors(op, "callback", op.tensors(),
                                           {op.text("callback").str()}, {written.size()}, written,
                                           graph.blank(graph.types().getI64Type(), {axes}))[0]);
  const Expr *next = sizes.begin();
  Items results;
  for (auto [position, result] : llvm::enumerate(written)) {
    for (Expr &size : result.shape)
      size = size.isLiteral() ? (++next, size) : *next++;
    Tensor stored =
        graph.invoke("callback_result", {}, Expr(position), interleavedBlank(result))[0];
    results.push_back(refuseGradient(deinterleave(stored, result.element), op.tensors()));
  }
  return results;
}

} // namespace piton::nd

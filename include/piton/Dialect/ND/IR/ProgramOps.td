#ifndef PITON_ND_PROGRAM_OPS_TD
#define PITON_ND_PROGRAM_OPS_TD

include "mlir/IR/SymbolInterfaces.td"
include "piton/Dialect/ND/IR/NDBase.td"

//===--- Checks and the host ---===//

def Nd_AssertOp : Nd_EffectOp<"assert", "condition: B scalar own, [data...: own]", "[message: str]",
    "Fails unless a condition holds", "The error shows the message, and the start of each data tensor.">;

class Nd_AssertionOp<string mnemonic, string operands, string symbol>
    : Nd_EffectOp<"assert_" # mnemonic, operands, "[message: str]",
                  "Fails unless `x " # symbol # " y` everywhere",
                  "The operands broadcast, and NaN fails. The error shows the first pair that fails.">,
      Nd_As<"assertAll(op, op[0] " # symbol # " op[1], \"" # symbol # "\")">;
def Nd_AssertEqualOp : Nd_AssertionOp<"equal", "x, y", "==">;
def Nd_AssertLessOp : Nd_AssertionOp<"less", "x: F I, y", "<">;
def Nd_AssertGreaterOp : Nd_AssertionOp<"greater", "x: F I, y", ">">;
def Nd_AssertRankOp : Nd_EffectOp<"assert_rank", "x", "rank: int, [message: str]",
    "Fails at compile time unless x has a rank">;

def Nd_AsStringOp : Nd_Op<"as_string", "x: F I C B",
    "precision: int = -1, width: int = -1, [fill: str], scientific: bool = false, shortest: bool = false",
    "Formats each element, giving S", [{
  The format is C's `%<fill><width>.<precision>` with `d` or `f`; `scientific` picks `e` instead, and
  `shortest` `g`. `fill` is `""`, `" "`, `"0"`, `"+"` or `"-"`, and -1 leaves a number out. The
  precision is at most 128, and the width 4096. The
  precision and the two flags are for F and C. C is shown as `(re,im)`, and B as `true` or `false`.
}]>;
def Nd_PrintOp : Nd_EffectOp<"print", "[xs...: own]", "[message: str], summarize: int = 3",
    "Writes one line to standard error",
    "It shows `summarize` entries at each end of an axis, or with -1 all of them.">;
def Nd_TimestampOp : Nd_EffectOp<"timestamp", "", "",
    "Gives the seconds since the Unix epoch, as an `f64` scalar">;

class Nd_CallbackOp<string mnemonic> : Nd_EffectOp<mnemonic, "[xs...: own]", "callback: str",
    "Calls the function that the host registered under a name",
    "It gives any tensors, and has no gradient. `piton-run` registers none, so there it is an error.">,
    Nd_As<"callHost(op)">;
def Nd_PyFunctionOp : Nd_CallbackOp<"py_function">;
def Nd_NumpyFunctionOp : Nd_CallbackOp<"numpy_function">;

def Nd_LaunchOp : Nd_EffectOp<"launch", "[xs...: any]", "kernel: sym, blocks: int = 1, blank: bool = false",
    "Runs an `lt` kernel, and gives its `piton.out` arguments", [{
  The operands match the kernel's arguments. A rank-1 memref takes a tensor of any shape that has as
  many elements, and a scalar takes a rank-0 tensor. An output starts as a copy of its operand;
  trailing ones with static results may be left out, and start as zeros. For a kernel that writes
  every element, `blank` saves that work: the outputs then start with unspecified contents. No operand
  is changed. It has no gradient.
}]>;

//===--- Control flow ---===//

def Nd_YieldOp : Op<Nd_Dialect, "yield", [Pure, Terminator]> {
  let summary = "Ends a region, and gives its values";
  let description = "`nd.yield values : types`\n\nThe types are exactly those of what receives them.";
  let arguments = (ins Variadic<AnyType>:$values);
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
  let hasVerifier = 1;
}

def Nd_CondOp : Nd_RegionOp<"cond", "predicate: B scalar", "",
    "Runs its first region if the predicate holds, and otherwise its second">;
def Nd_CaseOp : Nd_RegionOp<"case", "predicates...: B scalar", "exclusive: bool = false",
    "Runs the region of the first predicate that holds", [{
  One more region, if there is one, is the default. It is an error if no region runs, or with
  `exclusive` if two predicates hold.
}]>;
def Nd_SwitchCaseOp : Nd_RegionOp<"switch_case", "index: ix scalar", "",
    "Runs the region with that index, or else the last">;
def Nd_WhileLoopOp : Nd_RegionOp<"while_loop", "values...: any", "[maximum_iterations: int]",
    "Runs its second region while its first yields true",
    "Both regions take the values, and the second yields the next ones. A `?` may change on the way.">;

class Nd_FoldOp<string mnemonic, string text, string attributes, string note, string call>
    : Nd_RegionOp<mnemonic, "values...: own", "num_elems: int = 1" # attributes, text, [{
  The first `num_elems` operands are sequences along axis 0, and any others are the initial
  accumulators. Without those, the first slices are. The region takes the accumulators and then one
  slice of each sequence, and yields the next accumulators.
}] # note>, Nd_As<call>;
def Nd_FoldlOp : Nd_FoldOp<"foldl", "Accumulates slices from first to last", "", "",
    "accumulate(op, false, false)">;
def Nd_FoldrOp : Nd_FoldOp<"foldr", "Accumulates slices from last to first", "", "",
    "accumulate(op, true, false)">;
def Nd_ScanOp : Nd_FoldOp<"scan", "Accumulates slices, and stacks the steps", ", reverse: bool = false",
    "Entry i is the value after slice i. All steps must yield one shape.",
    [{accumulate(op, op.flag("reverse"), true)}]>;
def Nd_MapFnOp : Nd_RegionOp<"map_fn", "elems...: own rank>=1", "",
    "Runs its region on one slice of each operand at a time, and stacks what it yields",
    "All steps must yield one shape. With no steps, a `?` is 0.">;
def Nd_GroupOp : Nd_EffectOp<"group", "[xs...: own]", "",
    "Has the run-time checks of its operands made before what follows">, Nd_As<"Items()">;
def Nd_TupleOp : Nd_Op<"tuple", "xs...: own", "", "Gives its operands, once all are checked">,
    Nd_As<"op.operands">;

//===--- Variables ---===//

def Nd_VariableOp : Op<Nd_Dialect, "variable", [Symbol, HasParent<"::mlir::ModuleOp">]> {
  let summary = "Declares a tensor that keeps its contents from call to call";
  let description = [{
    `nd.variable @name = dense<...> : type {trainable: bool = true}`

    It stands at the top of the file, and has a static shape. Only F is ever trainable.
  }];
  let arguments = (ins SymbolNameAttr:$sym_name, ElementsAttr:$initial,
                       DefaultValuedAttr<BoolAttr, "true">:$trainable);
  let assemblyFormat = "$sym_name `=` $initial attr-dict";
  let extraClassDeclaration = [{
    ShapedType getType() { return getInitial().getShapedType(); }
    bool isTrainable() { return getTrainable() && isa<FloatType>(getType().getElementType()); }
    /// Its place among the module's variables.
    int64_t getNumber();
  }];
  let hasVerifier = 1;
}

def Nd_ReadOp : Nd_EffectOp<"read", "", "variable: sym", "Gives a variable's contents",
    "Later assignments do not change the result.">;

class Nd_AssignmentOp<string mnemonic, string operands, string text, string value>
    : Nd_EffectOp<mnemonic, operands, "variable: sym", text, "x has the variable's shape.">,
      Nd_As<"assign(op, [&](const Tensor &x) { return " # value # "; })">;
def Nd_AssignOp : Nd_AssignmentOp<"assign", "x", "Sets a variable", "x">;
def Nd_AssignAddOp : Nd_AssignmentOp<"assign_add", "x: F I C", "Adds to a variable", "contents(op) + x">;
def Nd_AssignSubOp : Nd_AssignmentOp<"assign_sub", "x: F I C", "Subtracts from a variable",
    "contents(op) - x">;

//===--- Gradients ---===//

def Nd_TapeOp : Nd_RegionOp<"tape", "",
    "persistent: bool = false, watch_accessed_variables: bool = true",
    "Runs its region, and records it for `nd.gradient`", [{
  It gives a `!nd.tape` for use in the same block, and then what the region yields. Only a
  `persistent` tape serves more than one gradient. With `watch_accessed_variables`, it watches every
  trainable variable that is read in it.
}], /*traits=*/[]>;
def Nd_WatchOp : Nd_EffectOp<"watch", "[xs...: F own]", "[variables: syms]",
    "Has a tape record what depends on tensors or variables, from here on",
    "It stands directly in that tape's block.">;
def Nd_GradientOp : Nd_EffectOp<"gradient", "tape: tape, target: F own, [sources...: F own]",
    "[variables: syms], [all_variables: trainable|watched], output_gradient: bool = false, unconnected_gradients: none|zero = none",
    "Gives the gradient of the target's sum for each source, and then for each variable", [{
  The target is a result of the tape, and a source is another one or a watched value. With
  `output_gradient`, the last operand weights the target's elements. A source that the target does
  not depend on is an error, unless `unconnected_gradients` is `"zero"`.
}]>;
def Nd_WatchedVariablesOp : Nd_Op<"watched_variables", "tape: tape", "",
    "Gives the names of the variables that a tape watches, as an S vector">;
def Nd_DistinctOp : Nd_EffectOp<"distinct", "x: F", "",
    "Gives x as a value of its own, which no pass merges with an equal one", [{
  A tape tells equal values apart, which passes such as `--cse` do not. So before `piton-opt` runs any
  pass, it gives one of these to each value that is watched or is a source. You need not write it.
}]>, Nd_As<"alias(op[0])">;

def Nd_StopGradientOp : Nd_Op<"stop_gradient", "x", "", "Gives x, and lets no gradient through">,
    Nd_As<"stopGradient(op[0])">;
def Nd_StraightThroughOp : Nd_Op<"straight_through", "x: F, source", "",
    "Gives x, and sends its gradient to `source` instead", "The two have one shape.">;

#endif // PITON_ND_PROGRAM_OPS_TD

#ifndef PITON_ND_ELEMENTWISE_OPS_TD
#define PITON_ND_ELEMENTWISE_OPS_TD

include "piton/Dialect/ND/IR/NDBase.td"

/// An op that is its own core form. `formula` computes one element from `x`, `y` and `z`. Each of
/// `slopes` is the gradient of one operand, given the result `r` and its gradient `g`.
class Nd_ElementwiseOp<string mnemonic, string operands, string text, string formula,
                       list<string> slopes = [], string note = "">
    : Nd_Op<mnemonic, operands, "", text, note,
            [NoMemoryEffect, DeclareOpInterfaceMethods<Nd_Elementwise>] #
            !if(!empty(slopes), []<Trait>, [DeclareOpInterfaceMethods<Nd_Differentiable>])> {
  let expansion = "apply(getOperationName(), op.tensors())";
  let hasComplexGradient = 0;
  let definitions = !strconcat([{
    Expr $cppClass::compute(ArrayRef<Expr> in, Type type) {
      [[maybe_unused]] const Expr &x = in[0], &y = in[in.size() / 2], &z = in.back();
      return }], formula, ";\n}\n",
    !if(!empty(slopes), "", !strconcat([{
      void $cppClass::differentiate(Backward &op) {
        [[maybe_unused]] const Tensor &x = op[0], &y = op[op.size() / 2], &z = op[op.size() - 1];
        [[maybe_unused]] const Tensor &g = op.gradients[0], &r = op.results[0];
    }], !interleave(!foreach(i, !range(slopes),
                             "if (op.wants(" # i # ")) op.send(" # i # ", " # slopes[i] # ");"), "\n"),
    "\n}\n")));
}

class Nd_FunctionOp<string mnemonic, string text, string slope>
    : Nd_ElementwiseOp<mnemonic, "x: F", text, mnemonic # "(x)", [slope]>;

class Nd_ComparisonOp<string mnemonic, string operands, string symbol>
    : Nd_ElementwiseOp<mnemonic, operands, "Tests `x " # symbol # " y`", "x " # symbol # " y", [],
                       "Gives B.">,
      Nd_As<"op[0] " # symbol # " op[1]">;

//===--- Arithmetic ---===//

let hasComplexGradient = 1 in {
def Nd_AddOp : Nd_ElementwiseOp<"add", "x: F I C, y", "Adds", "x + y", ["g", "g"]>,
    Nd_As<"op[0] + op[1]">;
def Nd_SubtractOp : Nd_ElementwiseOp<"subtract", "x: F I C, y", "Subtracts", "x - y", ["g", "-g"]>,
    Nd_As<"op[0] - op[1]">;
def Nd_MultiplyOp : Nd_ElementwiseOp<"multiply", "x: F I C, y", "Multiplies", "x * y",
    ["g * y", "g * x"]>, Nd_As<"op[0] * op[1]">;
def Nd_AbsOp : Nd_ElementwiseOp<"abs", "x: F I C", "Gives the magnitude",
    "x.isUnsigned() ? x : abs(x)", ["g * sign(x)"],
    "Of C it gives the part type, and does not overflow on the way.">, Nd_As<"abs(op[0])">;
def Nd_CastOp : Nd_ElementwiseOp<"cast", "x: F I C B", "Converts to the result's element type",
    "convert(x, type)", ["cast(g, x.element)"], [{
  The result is F, I, C or B. Integers wrap, and floats round to nearest even. From F to I it
  truncates and saturates, and NaN becomes 0. To B it tests `x != 0`. From C it takes the real part.
}]>, Nd_As<"cast(op[0], op.resultElement(0, \"F I C B\"))">;
}

def Nd_NegativeOp : Nd_ElementwiseOp<"negative", "x: F I C", "Changes the sign", "-x", ["-g"]>,
    Nd_As<"-op[0]">;
def Nd_SquareOp : Nd_ElementwiseOp<"square", "x: F I C", "Gives `x * x`", "x * x", ["g * (x + x)"]>,
    Nd_As<"square(op[0])">;
def Nd_RealdivOp : Nd_ElementwiseOp<"realdiv", "x: F C, y", "Divides", "x / y",
    ["g / y", "-g * (r / y)"]>, Nd_As<"op[0] / op[1]">;

class Nd_DivisionOp<string mnemonic, string text, list<string> slopes, string formula, string note>
    : Nd_ElementwiseOp<mnemonic, "x: F I, y", text, formula, slopes,
                       note # " An integer y of 0 is an error.">,
      Nd_As<"divideChecked(op)">;

def Nd_FloordivOp : Nd_DivisionOp<"floordiv", "Divides, and rounds down", [],
    "x.isFloat() ? floor(x / y) : floorQuotient(x, y)", "The lowest integer over -1 wraps.">;
def Nd_TruncatedivOp : Nd_DivisionOp<"truncatediv", "Divides, and rounds towards zero", [],
    "x.isFloat() ? trunc(x / y) : quotient(x, y)", "The lowest integer over -1 wraps.">;
def Nd_FloormodOp : Nd_DivisionOp<"floormod", "Gives the remainder that has y's sign",
    ["g", "-g * floor(x / y)"], "floorRemainder(x, y)", "It is exact.">;
def Nd_TruncatemodOp : Nd_DivisionOp<"truncatemod", "Gives the remainder that has x's sign", [],
    "remainder(x, y)", "It is exact, and has no gradient."> {
  let expansion = "refuseGradient(divideChecked(op), op.tensors())";
}

def Nd_PowOp : Nd_ElementwiseOp<"pow", "x: F I, y", "Raises x to the power y",
    "x.isFloat() ? floatPower(x, y) : integerPower(x, y)",
    ["g * y * pow(select((y == 0) & ~isFinite(1 / x), 1, x), y - 1)",
     "g * select(x > 0, r, 0) * log(select(x > 0, x, 1))"],
    "Floats have C's special cases. A negative integer y is an error.">, Nd_As<"powerChecked(op)">;

def Nd_MaximumOp : Nd_ElementwiseOp<"maximum", "x: F I, y", "Gives the greater", "greater(x, y)",
    ["select(x >= y, g, 0)", "select(x >= y, 0, g)"], "NaN wins. On a tie the gradient goes to x.">;
def Nd_MinimumOp : Nd_ElementwiseOp<"minimum", "x: F I, y", "Gives the lesser", "lesser(x, y)",
    ["select(x <= y, g, 0)", "select(x <= y, 0, g)"], "NaN wins. On a tie the gradient goes to x.">;
def Nd_SignOp : Nd_ElementwiseOp<"sign", "x: F I", "Gives -1, 0 or 1",
    "select(x > 0, 1, select(x < 0, -1, x))", ["zerosLike(x)"], "NaN stays NaN.">;
def Nd_ReluOp : Nd_ElementwiseOp<"relu", "x: F I", "Replaces negative numbers by 0",
    "select(x < 0, 0, x)", ["select(x > 0, g, 0)"], "NaN stays NaN.">;

def Nd_FloorOp : Nd_ElementwiseOp<"floor", "x: F", "Rounds down", "floor(x)">;
def Nd_CeilOp : Nd_ElementwiseOp<"ceil", "x: F", "Rounds up", "ceil(x)">;
def Nd_RoundOp : Nd_ElementwiseOp<"round", "x: F I", "Rounds to nearest, and halves to even",
    "x.isFloat() ? roundEven(x) : x">;

//===--- Functions ---===//

def Nd_ExpOp : Nd_ElementwiseOp<"exp", "x: F C", "Gives e to the power x", "exp(x)", ["g * r"]>,
    Nd_As<"exp(op[0])">;
def Nd_LogOp : Nd_FunctionOp<"log", "Gives the natural logarithm", "g / x">;
def Nd_Log1pOp : Nd_FunctionOp<"log1p", "Gives `log(1 + x)`, accurately near 0", "g / (1 + x)">;
def Nd_SqrtOp : Nd_FunctionOp<"sqrt", "Gives the square root", "g * 0.5 / r">;
def Nd_RsqrtOp : Nd_FunctionOp<"rsqrt", "Gives `1 / sqrt(x)`", "g * -0.5 * r / x">;
def Nd_ErfOp : Nd_FunctionOp<"erf", "Gives the error function",
    "g * (2 * std::numbers::inv_sqrtpi) * exp(-square(x))">;
def Nd_SigmoidOp : Nd_FunctionOp<"sigmoid", "Gives `1 / (1 + exp(-x))`", "g * r * (1 - r)">;
def Nd_SinOp : Nd_FunctionOp<"sin", "Gives the sine", "g * cos(x)">;
def Nd_CosOp : Nd_FunctionOp<"cos", "Gives the cosine", "-g * sin(x)">;
def Nd_TanOp : Nd_FunctionOp<"tan", "Gives the tangent", "g * (1 + square(r))">;
def Nd_AsinOp : Nd_FunctionOp<"asin", "Gives the inverse sine", "g / sqrt((1 - x) * (1 + x))">;
def Nd_AcosOp : Nd_FunctionOp<"acos", "Gives the inverse cosine", "-g / sqrt((1 - x) * (1 + x))">;
def Nd_AtanOp : Nd_FunctionOp<"atan", "Gives the inverse tangent", "g / (1 + square(x))">;
def Nd_SinhOp : Nd_FunctionOp<"sinh", "Gives the hyperbolic sine", "g * cosh(x)">;
def Nd_CoshOp : Nd_FunctionOp<"cosh", "Gives the hyperbolic cosine", "g * sinh(x)">;
def Nd_TanhOp : Nd_FunctionOp<"tanh", "Gives the hyperbolic tangent", "g * (1 - square(r))">;
def Nd_AsinhOp : Nd_FunctionOp<"asinh", "Gives the inverse hyperbolic sine", "g / cosh(r)">;
def Nd_AcoshOp : Nd_FunctionOp<"acosh", "Gives the inverse hyperbolic cosine", "g / sinh(r)">;
def Nd_AtanhOp : Nd_FunctionOp<"atanh", "Gives the inverse hyperbolic tangent",
    "g / ((1 - x) * (1 + x))">;
def Nd_HypotOp : Nd_ElementwiseOp<"core.hypot", "x: F, y", "Gives the magnitude of `x + iy`",
    "hypot(x, y)", ["g * x / select(r == 0, 1, r)", "g * y / select(r == 0, 1, r)"]>;

//===--- Random numbers ---===//

def Nd_ThreefryOp : Nd_ElementwiseOp<"core.threefry", "x: I, y",
    "Gives 64 random bits for the key x and the counter y", "threefry(x, y)">;
def Nd_BitsToUniformOp : Nd_ElementwiseOp<"core.bits_to_uniform", "x: I",
    "Turns 64 random bits into F from 0 to below 1", "bitsToUniform(x, type)">,
    Nd_As<"apply(getOperationName(), op[0], op.resultElement(0, \"F\"))">;
def Nd_BitsToNormalOp : Nd_ElementwiseOp<"core.bits_to_normal", "x: I",
    "Turns 64 random bits into F with the standard normal distribution", "bitsToNormal(x, type)">,
    Nd_As<"apply(getOperationName(), op[0], op.resultElement(0, \"F\"))">;
def Nd_BitsBelowOp : Nd_ElementwiseOp<"core.bits_below", "x: I, y",
    "Turns 64 random bits into an integer below y, which has no sign", "bitsBelow(x, y)">;

//===--- Tests and choices ---===//

def Nd_EqualOp : Nd_ComparisonOp<"equal", "x, y", "==">;
def Nd_NotEqualOp : Nd_ComparisonOp<"not_equal", "x, y", "!=">;
def Nd_LessOp : Nd_ComparisonOp<"less", "x: F I, y", "<">;
def Nd_LessEqualOp : Nd_ComparisonOp<"less_equal", "x: F I, y", "<=">;
def Nd_GreaterOp : Nd_ComparisonOp<"greater", "x: F I, y", ">">;
def Nd_GreaterEqualOp : Nd_ComparisonOp<"greater_equal", "x: F I, y", ">=">;
def Nd_LogicalAndOp : Nd_ElementwiseOp<"logical_and", "x: B, y", "Tests that both hold", "x & y">;
def Nd_LogicalOrOp : Nd_ElementwiseOp<"logical_or", "x: B, y", "Tests that either holds", "x | y">;
def Nd_LogicalNotOp : Nd_ElementwiseOp<"logical_not", "x: B", "Tests that x does not hold", "!x">;

let hasComplexGradient = 1 in
def Nd_SelectOp : Nd_ElementwiseOp<"select", "condition: B own, x, y",
    "Gives x where the condition holds, and y elsewhere", "select(x, y, z)",
    ["g", "select(x, g, 0)", "select(x, 0, g)"], "This is `tf.where` with three arguments.">,
    Nd_As<"select(op[0], op[1], op[2])">;

#endif // PITON_ND_ELEMENTWISE_OPS_TD

#ifndef PITON_ND_MATH_OPS_TD
#define PITON_ND_MATH_OPS_TD

include "piton/Dialect/ND/IR/NDBase.td"

def Nd_ComplexOp : Nd_Op<"complex", "real: f32 f64, imag", "", "Joins two parts into C">,
    Nd_As<"makeComplex(op[0], op[1])">;
def Nd_RealOp : Nd_Op<"real", "x: C", "", "Gives the real part">, Nd_As<"op[0].real()">;
def Nd_ImagOp : Nd_Op<"imag", "x: C", "", "Gives the imaginary part">, Nd_As<"op[0].imag()">;

let hasComplexGradient = 0 in {

//===--- Made of element-wise ops ---===//

def Nd_AddNOp : Nd_Op<"add_n", "xs...: F I C", "", "Adds tensors of one shape">;
def Nd_ScalarMulOp : Nd_Op<"scalar_mul", "factor: F I C scalar, x", "", "Multiplies by a scalar">,
    Nd_As<"op[0] * op[1]">;

class Nd_TrueDivisionOp<string mnemonic> : Nd_Op<mnemonic, "x: F I C, y", "", "Divides, in floats",
    "Integers of up to 16 bits give `f32`, and wider ones `f64`.">,
    Nd_As<"asFraction(op[0]) / asFraction(op[1])">;
def Nd_DivideOp : Nd_TrueDivisionOp<"divide">;
def Nd_TruedivOp : Nd_TrueDivisionOp<"truediv">;

def Nd_LeakyReluOp : Nd_Op<"leaky_relu", "x: F", "alpha: f32 = 0.2", "Scales what is not positive",
    "Gives `x > 0 ? x : x * alpha`, with alpha rounded to x's type.">,
    Nd_As<"select(op[0] > 0, op[0], op[0] * op.real(\"alpha\"))">;

def Nd_ClipByValueOp : Nd_Op<"clip_by_value", "x: F I, low, high", "",
    "Gives `maximum(minimum(x, high), low)`", "The bounds broadcast to x.">;
def Nd_ClipByNormOp : Nd_Op<"clip_by_norm", "x: F, limit: scalar", "[axes: ints]",
    "Scales x down until its 2-norm over the axes is at most the limit">;
def Nd_ClipByGlobalNormOp : Nd_Op<"clip_by_global_norm", "xs...: F, limit: scalar", "",
    "Scales all xs down until their joint 2-norm is at most the limit",
    "Gives each x, and then the norm. If that is not finite, every element is NaN.">;

//===--- Reductions ---===//

class Nd_ReductionOp<string mnemonic, string classes, string text, string call, string note = "">
    : Nd_Op<"reduce_" # mnemonic, "x: " # classes, "[axis: ints], keepdims: bool = false", text,
            "Without `axis` it reduces all axes, and with an empty list none. " # note>,
      Nd_As<"reduction(op, [](const Tensor &x, ArrayRef<int64_t> axes) { return " # call # "; })">;

def Nd_ReduceSumOp : Nd_ReductionOp<"sum", "F I C", "Adds along axes", "sum(x, axes)">;
def Nd_ReduceProdOp : Nd_ReductionOp<"prod", "F I C", "Multiplies along axes", "product(x, axes)">;
def Nd_ReduceMeanOp : Nd_ReductionOp<"mean", "F I C", "Averages along axes", "mean(x, axes)",
    "Integers add in 64 bits, and the quotient is truncated. No elements give NaN, or 0 for I.">;
def Nd_ReduceMaxOp : Nd_ReductionOp<"max", "F I", "Gives the greatest along axes",
    "reduce(x, axes, Combiner::Max)", "NaN wins. No elements give -inf, or the lowest integer.">;
def Nd_ReduceMinOp : Nd_ReductionOp<"min", "F I", "Gives the least along axes",
    "reduce(x, axes, Combiner::Min)", "NaN wins. No elements give inf, or the highest integer.">;
def Nd_ReduceAllOp : Nd_ReductionOp<"all", "B", "Tests that all hold along axes",
    "reduce(x, axes, Combiner::Min)">;
def Nd_ReduceAnyOp : Nd_ReductionOp<"any", "B", "Tests that one holds along axes",
    "reduce(x, axes, Combiner::Max)">;
def Nd_ReduceLogsumexpOp : Nd_ReductionOp<"logsumexp", "F", "Gives `log(sum(exp(x)))` along axes",
    "logSumExp(x, axes)", "It shifts x by its maximum, so that nothing overflows.">;

class Nd_ArgOp<string mnemonic, string text, string kind>
    : Nd_Op<mnemonic, "x: F I rank>=1", "axis: int = 0", text,
            "Gives ix. The first NaN wins, or else the first of ties. An empty axis is an error.">,
      Nd_As<"firstWinner(op, Combiner::" # kind # ")">;
def Nd_ArgmaxOp : Nd_ArgOp<"argmax", "Gives the index of the greatest along an axis", "Max">;
def Nd_ArgminOp : Nd_ArgOp<"argmin", "Gives the index of the least along an axis", "Min">;

def Nd_CumsumOp : Nd_Op<"cumsum", "x: F I C rank>=1",
    "axis: int = 0, exclusive: bool = false, reverse: bool = false", "Gives the running sums",
    "With `exclusive`, a sum leaves its own element out.">,
    Nd_As<[{cumsum(op[0], op.axis(op[0].rank()), op.flag("exclusive"), op.flag("reverse"))}]>;
def Nd_SoftmaxOp : Nd_Op<"softmax", "x: F rank>=1", "axis: int = -1",
    "Gives `exp(x) / sum(exp(x))` along an axis",
    "It shifts x by its maximum. A row with inf or NaN, or with only -inf, is all NaN.">;
def Nd_NormOp : Nd_Op<"norm", "x: F", "ord: str = euclidean, [axis: ints], keepdims: bool = false",
    "Gives a vector or matrix norm", [{
  Over one axis or all, `ord` is `"euclidean"`, `"inf"` or a positive number such as `"2.5"`. Over
  two axes it is `"euclidean"` or `"fro"`, `"1"`, `"inf"`, or `"2"`, which needs LAPACK and has no
  gradient.
}]>;

//===--- Linear algebra ---===//

def Nd_MatmulOp : Nd_Op<"matmul", "a: F I C rank>=2, b: rank>=2",
    "transpose_a: bool = false, transpose_b: bool = false, adjoint_a: bool = false, adjoint_b: bool = false",
    "Multiplies matrices", "The leading axes broadcast. An operand takes at most one flag.">;
def Nd_TensordotOp : Nd_Op<"tensordot", "a: F I C, b", "[axes: int], [a_axes: ints], [b_axes: ints]",
    "Sums products over pairs of axes",
    "Give both lists, or `axes = n` to pair the last n axes of a with the first n of b.">;
def Nd_EinsumOp : Nd_Op<"einsum", "xs...: F I C", "equation: str",
    "Sums products, in Einstein's notation", [{
  Only the axes that `...` stands for broadcast. A label may repeat in an input. Without `->`, the
  result has the labels that occur once, in alphabetical order.
}]>;

class Nd_EigenOp<string mnemonic, string text, string note>
    : Nd_Op<mnemonic, "x: f32 f64 C rank>=2", "", text, note # [{ The matrices are square and
  finite, and the results are C, in any order. It needs LAPACK, and has no gradient.}]>,
      Nd_As<"eigen(op, " # !if(!eq(mnemonic, "eig"), "true", "false") # ")">;
def Nd_EigOp : Nd_EigenOp<"eig", "Gives eigenvalues and eigenvectors",
    "The vectors are columns of 2-norm 1.">;
def Nd_EigvalsOp : Nd_EigenOp<"eigvals", "Gives eigenvalues", "">;

}

//===--- Pooling ---===//

defvar windowAttributes = "kernel_size: ints, [stride: ints], [padding: ints]";
defvar windowNote = [{
  x is `NxCxHxW` or `CxHxW`. Each attribute holds one number for both axes, or two; `stride` defaults
  to `kernel_size`, and `padding` to 0. An index is `row * width + column` in one plane of the larger
  tensor.
}];

def Nd_MaxPool2dOp : Nd_Op<"max_pool2d", "x: F I",
    !strconcat(windowAttributes, ", ceil_mode: bool = false"),
    "Gives the greatest element of each window, and its ix index", !strconcat(windowNote, [{
  There are `(H + 2 * padding - kernel_size) / stride + 1` rows, rounded down; `ceil_mode` rounds up,
  unless the last window would start beyond x. Padding is at most half the window, and never wins.
  The last NaN of a window wins, or else the first of its greatest.
}])>;

def Nd_MaxUnpool2dOp : Nd_Op<"max_unpool2d", "x: F I, indices: ix, [output_size: shape]",
    windowAttributes, "Writes each element at its index in a plane of zeros",
    !strconcat(windowNote, [{
  A plane has `(H - 1) * stride - 2 * padding + kernel_size` rows. `output_size` may move that by up to
  `stride` either way; it is `(H, W)`, `(C, H, W)`, `(N, C, H, W)` or empty. Of repeated indices the
  last wins, and one outside the plane is an error.
}])>;

#endif // PITON_ND_MATH_OPS_TD

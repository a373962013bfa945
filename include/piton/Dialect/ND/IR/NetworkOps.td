#ifndef PITON_ND_NETWORK_OPS_TD
#define PITON_ND_NETWORK_OPS_TD

include "piton/Dialect/ND/IR/NDBase.td"

defvar slidingAttributes =
    "[strides: ints], padding: VALID|SAME = VALID, [explicit_paddings: ints], [dilations: ints]";
defvar slidingNote = [{
  The channels come last. `strides` and `dilations` have one number for all spatial axes, or one for
  each, and are 1 by default. `SAME` pads with zeros so that a size becomes `ceil(size / stride)`, and
  puts an odd zero at the end. `explicit_paddings` has the zeros before and after each spatial axis.
}];

def Nd_Conv1dOp : Nd_Op<"conv1d", "x: F, filters: F", slidingAttributes,
    "Correlates `N x W x C` with filters of `KW x C x O`",
    !strconcat(slidingNote, "Groups are as for `conv2d`.")>;

def Nd_Conv2dOp : Nd_Op<"conv2d", "x: F, filters: F", slidingAttributes,
    "Correlates `N x H x W x C` with filters of `KH x KW x C x O`", !strconcat(slidingNote, [{
  If x has G times as many channels as the filters take, it and the outputs are split into G groups.
}])>;

def Nd_DepthwiseConv2dOp : Nd_Op<"depthwise_conv2d", "x: F, filters: F", slidingAttributes,
    "Correlates each channel with its own filters, of `KH x KW x C x M`",
    !strconcat(slidingNote, "The result has `C * M` channels.")>;

def Nd_Conv2dTransposeOp : Nd_Op<"conv2d_transpose", "x: F, filters: F, output_shape: shape",
    slidingAttributes, "Gives the gradient of `conv2d` for its input", !strconcat(slidingNote, [{
  A `conv2d` of the result, with these filters and attributes, has the shape of x.
}])>;

def Nd_AvgPoolOp : Nd_Op<"avg_pool", "x: F", "ksize: ints, [strides: ints], padding: VALID|SAME = VALID",
    "Gives the mean of each window", [{
  x has a batch axis, one to three spatial axes, and its channels. `ksize` is written as `strides` is,
  and the attributes are as for `conv2d`. Padding does not count towards a mean.
}]>;

def Nd_BatchNormalizationOp : Nd_Op<"batch_normalization",
    "x: F, mean: F, variance: F, offset: F, scale: F, epsilon: F", "",
    "Gives `(x - mean) / sqrt(variance + epsilon) * scale + offset`", [{
  The operands broadcast. As in TensorFlow, it is computed as `x * factor + (offset - mean * factor)`.
}]>;

#endif // PITON_ND_NETWORK_OPS_TD

#ifndef PITON_ND_BASE_TD
#define PITON_ND_BASE_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Nd_Dialect : Dialect {
  let name = "nd";
  let cppNamespace = "::piton::nd";
  let summary = "Whole-tensor operators, with TensorFlow's names and meaning";
  let description = [{
    An op is written `nd.NAME operands (regions) {attributes} : (types) -> types`. Each entry below
    starts with its operands and its attributes. `-> types` may be left out wherever the operands'
    types and the attributes decide it; a size that depends on an operand's value is then `?`.

    - `[x]` may be left out, and `xs...` is one or more.
    - `F` is `f16`, `bf16`, `f32` or `f64`. `I` is `i8`, `i16`, `i32`, `i64` or `ui8`. `C` is
      `complex<f32>` or `complex<f64>`. `B` is `i1`, `S` is `!nd.string`, and `ix` is `i32` or `i64`.
      An operand without any of these takes them all.
    - An op's operands share one element type, but for those marked `ix`, `shape` or `own`. The
      result has it too, unless the entry says otherwise.
    - A `scalar` has rank 0, a `vector` rank 1, and a `matrix` rank 2. A `shape` is an `ix` vector
      of static length.
    - An operand is a dense tensor unless it is marked `ragged`, `sparse` or `tape`. One marked
      `sparse tensor` may be sparse or dense, and one marked `any` may be of any of these kinds.
    - Attributes are spelled `axis = -1` (`int`), `array<i64: 0, 2>` (`ints`), `true` (`bool`),
      `0.1 : f32` (`f32`), `"text"` (`str`, or one of the choices `a|b`), `@name` (`sym`) and
      `[@a, @b]` (`syms`). A negative axis counts from the end. An attribute with a dot in its name,
      such as `my.note`, means nothing to Piton, and is kept until its op is decomposed.

    The `nd.core` ops are the compiler's own. They are trusted, and may change between releases.
  }];
  let dependentDialects = ["::mlir::tensor::TensorDialect", "::piton::PitonDialect"];
  let useDefaultTypePrinterParser = 1;
}

class Nd_Type<string name, string keyword, string text> : TypeDef<Nd_Dialect, name> {
  let mnemonic = keyword;
  let summary = text;
}

def Nd_String : Nd_Type<"String", "string", "A string of bytes, as the element of a tensor">;
def Nd_Tape : Nd_Type<"Tape", "tape", "What `nd.tape` recorded; it exists only at compile time">;

def Nd_Ragged : Nd_Type<"Ragged", "ragged", "Rows of differing lengths"> {
  let description = [{
    It holds a vector of values, and `i64` row splits that rise from 0 to the number of values.
  }];
  let parameters = (ins "::mlir::Type":$elementType);
  let assemblyFormat = "`<` $elementType `>`";
  let genVerifyDecl = 1;
}

def Nd_Sparse : Nd_Type<"Sparse", "sparse", "The stored entries of a tensor"> {
  let description = [{
    It is written as `!nd.sparse<3x?xf32>`, and holds distinct `i64` coordinates in row-major order,
    a value for each, and a shape.
  }];
  let parameters = (ins ArrayRefParameter<"int64_t">:$shape, "::mlir::Type":$elementType);
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
}

class Nd_Interface<string name, string text> : OpInterface<name> {
  let cppNamespace = "::piton::nd";
  let description = text;
}

def Nd_Operator : Nd_Interface<"Operator", "An op that users write."> {
  let methods = [
    StaticInterfaceMethod<"", "const ::piton::nd::Signature &", "getSignature">,
    StaticInterfaceMethod<"States the op's rules, and computes its results from simpler ops.",
                          "::piton::nd::Items", "expand", (ins "::piton::nd::Expansion &":$op)>,
  ];
}

def Nd_Elementwise : Nd_Interface<"Elementwise", "Computes each element from its operands'."> {
  let methods = [
    StaticInterfaceMethod<"`type` is the result's element type.", "::piton::Expr", "compute",
                          (ins "::llvm::ArrayRef<::piton::Expr>":$in, "::mlir::Type":$type)>,
  ];
}

def Nd_Differentiable : Nd_Interface<"Differentiable", "Sends gradients to its operands."> {
  let methods = [
    InterfaceMethod<"", "void", "differentiate", (ins "::piton::nd::Backward &":$op)>,
  ];
}

/// `operands` and `attributes` are read by the verifier and shown in the reference. `expansion` is
/// an expression of the operands `op[0]`, `op[1]`..., or is left out for a function in C++.
class Nd_Op<string mnemonic, string operands, string attributes, string text, string note = "",
            list<Trait> traits = [NoMemoryEffect]>
    : Op<Nd_Dialect, mnemonic, traits # [DeclareOpInterfaceMethods<Nd_Operator>]> {
  string expansion = "";
  string definitions = "";
  /// Whether a gradient may pass through it on complex operands.
  bit hasComplexGradient = 1;

  let summary = text;
  let description = !strconcat(
      "`nd.", mnemonic, !if(!empty(operands), "", " " # operands),
      !if(!empty(attributes), "", " {" # attributes # "}"), "`\n\n", note);
  let arguments = (ins Variadic<AnyType>:$inputs);
  let results = (outs Variadic<AnyType>:$outputs);
  let skipDefaultBuilders = 1;
  let builders = [OpBuilder<(ins), "(void)$_state;">];
  let extraClassDeclaration = [{
    static ParseResult parse(OpAsmParser &parser, OperationState &state) {
      return parseOperator(parser, state);
    }
    void print(OpAsmPrinter &printer) { printOperator(*this, printer); }
    LogicalResult verifyRegions() { return verifyOperator(*this); }
  }];
  let extraClassDefinition = !strconcat([{
    const Signature &$cppClass::getSignature() {
      static const Signature signature(R"(}], operands, [{)", R"(}], attributes, [{)", }],
                                       !if(hasComplexGradient, "true", "false"), [{);
      return signature;
    }
  }], !if(!empty(expansion), "",
          "Items $cppClass::expand(Expansion &op) { return {" # expansion # "}; }\n"), definitions);
}

class Nd_EffectOp<string mnemonic, string operands, string attributes, string text, string note = "">
    : Nd_Op<mnemonic, operands, attributes, text, note, []>;

class Nd_RegionOp<string mnemonic, string operands, string attributes, string text, string note = "",
                  list<Trait> traits = [RecursiveMemoryEffects]>
    : Nd_Op<mnemonic, operands, attributes, text, note, traits> {
  let regions = (region VariadicRegion<AnyRegion>:$bodies);
}

class Nd_As<string text> { string expansion = text; }

#endif // PITON_ND_BASE_TD

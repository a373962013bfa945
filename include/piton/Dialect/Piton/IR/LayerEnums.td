#ifndef PITON_LAYER_ENUMS_TD
#define PITON_LAYER_ENUMS_TD

include "mlir/IR/EnumAttr.td"

def Piton_WinogradPart : I32EnumAttr<"WinogradPart", "what a Winograd transform works on", [
  I32EnumAttrCase<"Input", 0, "input">,
  I32EnumAttrCase<"Filter", 1, "filter">,
  I32EnumAttrCase<"Output", 2, "output">,
]> {
  let cppNamespace = "::piton";
}

def Piton_DotKind : I32EnumAttr<"DotKind", "what the words of a dot product hold", [
  I32EnumAttrCase<"Shorts", 0, "i16x2">,
  I32EnumAttrCase<"Bytes", 1, "u8x4_i8x4">,
  I32EnumAttrCase<"Bf16", 2, "bf16x2">,
]> {
  let cppNamespace = "::piton";
}

#endif // PITON_LAYER_ENUMS_TD

// Turns C's `printf` into `lt.printf`.

#include "../Recorded.h"
#include "Translator.h"
#include "piton/Dialect/LT/IR/ControlOps.h"

#include "llvm/ADT/StringExtras.h"

using namespace piton;
using namespace piton::ascendc;

void Translator::translatePrintf(llvm::CallInst &call) {
  std::optional<StringRef> rest = textOf(call.getArgOperand(1));
  if (!rest) {
    refuse("the format of printf must be a string literal");
    return;
  }
  std::string format;
  SmallVector<Value> printed;
  const llvm::Use *next = call.arg_begin() + 2;
  for (size_t percent = 0; (percent = rest->find('%')) != StringRef::npos;) {
    format += rest->take_front(percent);
    // A value's type says how wide it is, so the letters for that are dropped.
    StringRef flags = rest->substr(percent).take_front(
        rest->find_first_not_of("-+ .0123456789", percent + 1) - percent);
    rest = rest->substr(percent + flags.size()).ltrim("hljzt");
    StringRef kind = rest->take_front();
    rest = rest->substr(1);
    if (kind == "%" || next == call.arg_end()) {
      format += (flags + kind).str();
      continue;
    }
    llvm::Value *value = *next++;
    if (kind != "s") {
      format += kind == "p" ? "0x%x" : (flags + kind).str();
      printed.push_back(value->getType()->isPointerTy() ? addressOf(value) : valueOf(value));
    } else if (std::optional<StringRef> text = textOf(value); text && flags == "%") {
      format += llvm::join(llvm::split(*text, '%'), "%%");
    } else {
      refuse("printf takes %s only by itself, and with a string literal");
    }
  }
  lt::PrintfOp::create(b, printed, format + rest->str());
}

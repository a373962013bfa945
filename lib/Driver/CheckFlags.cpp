// The checker's options as users spell them, on a command line or to the C API.

#include "piton/Driver/CheckFlags.h"
#include "piton/Host/Errors.h"

#include "llvm/ADT/StringExtras.h"

using namespace piton;
using llvm::StringRef;
using runtime::Severity;

/// The last two are only ever warnings.
static constexpr std::array<StringRef, 14> kLowerableClasses = {
    "bounds",   "uninitialised", "use-after-free", "double-free", "queue-misuse",
    "leak",     "hazard",        "unpaired-flag",  "overlap",     "race",
    "capacity", "mode",          "device",         "unwritten"};

static llvm::Error lower(runtime::CheckOptions &options, StringRef flag, StringRef classes,
                         Severity severity) {
  for (StringRef given : llvm::split(classes, ',')) {
    std::string name = llvm::join(llvm::split(given.trim(), ' '), "-");
    if (!llvm::is_contained(kLowerableClasses, name))
      return makeError("{0} does not take '{1}'; the classes that a run can go on after are {2}",
                       flag, given, llvm::join(kLowerableClasses, ", "));
    std::ranges::replace(name, '-', ' ');
    if (options.lowered.try_emplace(name, severity).first->second != severity)
      return makeError("'{0}' is given to both warn and allow; keep one", given);
  }
  options.checks |= severity == Severity::Warning;
  return llvm::Error::success();
}

llvm::Error piton::setCheckFlag(runtime::CheckOptions &options, StringRef name, StringRef value) {
  if (name == "warn" || name == "allow")
    return lower(options, name, value, name == "warn" ? Severity::Warning : Severity::Allowed);
  if (name == "keep-going" && value.empty()) {
    options.checks = options.keepsGoing = true;
  } else if (name == "auto-sync") {
    if (value != "on" && value != "off")
      return makeError("auto-sync takes on or off, not '{0}'", value);
    options.autoSync = value == "on";
  } else if (name == "local-bytes") {
    if (value.getAsInteger(10, options.localBytes) || options.localBytes < 1 ||
        options.localBytes > abi::kMaxBufferBytes)
      return makeError("local-bytes takes 1 to {0}, not '{1}'", abi::kMaxBufferBytes, value);
  } else {
    return makeError("{0} is not one of the flags warn=CLASS, allow=CLASS, keep-going, "
                     "auto-sync=on|off and local-bytes=N, nor one for sources such as -DNAME",
                     name);
  }
  return llvm::Error::success();
}

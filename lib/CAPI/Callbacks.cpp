// Hands a running program's callbacks to the functions that the host registered.

#include "Callbacks.h"
#include "Module.h"

#include "llvm/ADT/ScopeExit.h"

using namespace piton;

void PitonModule::setCallback(const std::string &name, Callback callback) {
  std::scoped_lock lock(launchers.mutex());
  callbacks[name] = callback;
}

PitonModule::Callback PitonModule::callbackNamed(const std::string &name) {
  std::scoped_lock lock(launchers.mutex());
  return callbacks[name];
}

std::string capi::HostCallbacks::call(std::string_view name,
                                      std::span<const runtime::HostTensor> inputs,
                                      std::span<const runtime::HostTensor> written,
                                      std::vector<runtime::HostTensor> &results) {
  // The callback may wait for the thread that forks, as Python's does for the GIL.
  lease.admitForks();
  llvm::scope_exit resume([&] { lease.holdOffForks(); });
  const TensorConverter &converter = module.getConverter();
  PitonModule::Callback callback = module.callbackNamed(std::string(name));
  if (!callback.function)
    return "is not registered";
  SmallVector<DLManagedTensor *> given, received(written.size());
  llvm::scope_exit release([&] {
    // A result may be an input, or another result.
    DenseSet<DLManagedTensor *> seen;
    for (DLManagedTensor *tensor : llvm::concat<DLManagedTensor *>(given, received))
      if (tensor && seen.insert(tensor).second && tensor->deleter)
        tensor->deleter(tensor);
  });
  for (const runtime::HostTensor &input : inputs)
    given.push_back(converter.toTensor(
        Array::viewOf(converter.elementNamed(input.element), input.shape,
                      static_cast<std::byte *>(const_cast<void *>(input.data)))));
  auto elements = llvm::map_to_vector(
      written, [](const runtime::HostTensor &one) { return one.element.c_str(); });
  if (const char *problem = callback.function(callback.user, given.data(), given.size(),
                                              received.data(), elements.data(), received.size()))
    return std::string("failed: ") + problem;

  kept.clear();
  for (auto [position, tensor, wanted] : llvm::enumerate(received, written)) {
    llvm::Expected<Array> array = converter.toArray(tensor);
    if (array)
      array = wanted.element == "bf16" && array->element.isF32() ? array->roundedToBf16()
                                                                 : array->clone();
    if (!array)
      return llvm::formatv("gave a result {0} that {1}", position,
                           llvm::toString(array.takeError()));
    const Array &result = kept.emplace_back(*array);
    results.push_back(
        {result.elementName(), {result.shape.begin(), result.shape.end()}, result.at(0)});
  }
  return "";
}

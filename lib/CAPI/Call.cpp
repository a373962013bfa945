// Calls a compiled module: on which launcher, with which copies, and with its callbacks.

#include "Module.h"
#include "piton/Runtime/Watcher.h"

#include "llvm/ADT/ScopeExit.h"

using namespace piton;

std::mutex &PitonModule::mutex() {
  if (unsigned depth = runtime::forkDepth(); forkDepth.exchange(depth) != depth)
    std::ignore = std::exchange(locks, std::make_unique<Locks>()).release();
  return locks->state;
}

void PitonModule::setCallback(const std::string &name, Callback callback) {
  std::scoped_lock lock(mutex());
  callbacks[name] = callback;
}

PitonModule::Callback PitonModule::callbackNamed(const std::string &name) {
  std::scoped_lock lock(mutex());
  return callbacks[name];
}

/// A launcher for the length of one call.
class PitonModule::Lease {
public:
  explicit Lease(PitonModule &module) : module(module) {
    std::unique_lock lock(module.mutex());
    if (!module.variables.empty()) {
      lock.unlock();
      if (module.locks->holder == std::this_thread::get_id())
        return;
      turn = std::unique_lock(module.locks->turn);
      module.locks->holder = std::this_thread::get_id();
    } else if (module.idle.empty()) {
      own = std::make_unique<runtime::Launcher>();
    } else {
      own = std::move(module.idle.back());
      module.idle.pop_back();
    }
  }

  ~Lease() {
    std::scoped_lock lock(module.mutex());
    if (own)
      module.idle.push_back(std::move(own));
    else if (turn)
      module.locks->holder = std::thread::id();
  }

  /// Null if this thread is already in a call that holds the variables.
  runtime::Launcher *get() { return turn ? &module.shared : own.get(); }

private:
  PitonModule &module;
  std::unique_ptr<runtime::Launcher> own;
  std::unique_lock<std::mutex> turn;
};

namespace {

class HostCallbacks : public runtime::Callbacks {
public:
  HostCallbacks(PitonModule &module, const capi::TensorConverter &converter)
      : module(module), converter(converter) {}

  std::string call(std::string_view name, std::span<const runtime::HostTensor> inputs,
                   std::span<const runtime::HostTensor> written,
                   std::vector<runtime::HostTensor> &results) override {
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
    for (const runtime::HostTensor &input : inputs) {
      std::shared_ptr<std::byte> view(std::shared_ptr<void>(),
                                      static_cast<std::byte *>(const_cast<void *>(input.data)));
      given.push_back(converter.toTensor(
          Array::adopt(converter.elementNamed(input.element), input.shape, view)));
    }
    auto elements = llvm::map_to_vector(
        written, [](const runtime::HostTensor &one) { return one.element.c_str(); });
    if (const char *problem = callback.function(callback.user, given.data(), given.size(),
                                                received.data(), elements.data(), received.size()))
      return std::string("failed: ") + problem;

    kept.clear();
    for (auto [position, tensor, wanted] : llvm::enumerate(received, written)) {
      llvm::Expected<Array> array = converter.toArray(tensor);
      if (array)
        array = wanted.element == "bf16" && array->element.isF32()
                    ? array->roundedToBf16()
                    : Array::copyOf(array->element, array->shape, array->at(0));
      if (!array)
        return llvm::formatv("gave a result {0} that {1}", position,
                             llvm::toString(array.takeError()));
      const Array &result = kept.emplace_back(*array);
      results.push_back(
          {result.elementName(), {result.shape.begin(), result.shape.end()}, result.at(0)});
    }
    return "";
  }

private:
  PitonModule &module;
  const capi::TensorConverter &converter;
  SmallVector<Array, 0> kept;
};

} // namespace

static bool overlap(const Array &a, const Array &b) {
  return a.at(0) < b.at(b.size()) && b.at(0) < a.at(a.size());
}

/// Compiled code takes its arguments to be apart, and the caller its inputs to stay as they are.
static llvm::Error copyWhatIsShared(const EntryPoint &entry, MutableArrayRef<Array> arrays) {
  for (auto [position, array] : llvm::enumerate(arrays)) {
    auto place = static_cast<int64_t>(position);
    bool isOutput = llvm::is_contained(entry.outputs, place);
    auto collides = [&](int64_t other) {
      return other != place && other < std::ssize(arrays) && overlap(array, arrays[other]);
    };
    if ((!isOutput && llvm::is_contained(entry.written, place)) ||
        llvm::any_of(entry.outputs, collides))
      if (llvm::Error error =
              Array::copyOf(array.element, array.shape, array.at(0)).moveInto(array))
        return error;
  }
  return llvm::Error::success();
}

std::string PitonModule::render(const runtime::Report &report, DiagnosticSeverity severity,
                                bool namesBlock) {
  if (!report.site)
    return "error: " + report.message + "\n";
  std::scoped_lock lock(mutex());
  emitReport(compilation.getContext(), report, severity, namesBlock);
  return std::exchange(rendered, "");
}

llvm::Error PitonModule::run(const PitonFunction &function, ArrayRef<DLManagedTensor *> inputs,
                             DLManagedTensor **outputs, const PitonCallOptions &options,
                             std::string &messages) {
  const EntryPoint &entry = function.entry;
  if (options.blocks < 0 || options.blocks > abi::kMaxBlocks)
    return makeError("cannot run on {0} blocks; use 1 to {1}", options.blocks, abi::kMaxBlocks);
  SmallVector<Array, 4> arrays;
  for (const DLManagedTensor *input : inputs) {
    llvm::Expected<Array> array = converter.toArray(input);
    if (!array)
      return makeError("input {0} of '{1}' {2}", arrays.size(), entry.name,
                       llvm::toString(array.takeError()));
    arrays.push_back(std::move(*array));
  }
  Lease lease(*this);
  if (!lease.get())
    return makeError("a callback cannot call its own module, since that has variables");
  if (llvm::Error error = copyWhatIsShared(entry, arrays))
    return error;
  llvm::Expected<Invocation> invocation = Invocation::bind(entry, arrays, *lease.get());
  if (!invocation)
    return invocation.takeError();

  HostCallbacks host(*this, converter);
  std::optional<runtime::Watcher> watcher;
  if (isWatched)
    invocation->nameArguments(watcher.emplace(true, nullptr));
  const runtime::Report *fault =
      invocation->run(function.code, {.blocks = std::max<int64_t>(options.blocks, 1),
                                      .threads = threads,
                                      .synchronizes = entry.synchronizes,
                                      .observer = watcher ? &*watcher : nullptr,
                                      .callbacks = &host,
                                      .stop = options.stop});
  for (const runtime::Report &warning :
       watcher ? ArrayRef(watcher->warnings()) : ArrayRef<runtime::Report>())
    messages += render(warning, DiagnosticSeverity::Warning, false);
  if (fault) {
    messages += render(*fault, DiagnosticSeverity::Error, isWatched || options.blocks > 1);
    return llvm::createStringError("");
  }

  llvm::Expected<SmallVector<Array, 0>> results = invocation->outputs();
  if (!results)
    return results.takeError();
  for (int64_t position : entry.outputs) {
    const Array &array = invocation->getArguments()[position];
    if (position < std::ssize(inputs) &&
        array.at(0) !=
            static_cast<std::byte *>(inputs[position]->data) + inputs[position]->byteOffset)
      capi::copyBack(array, *inputs[position]);
  }
  llvm::transform(*results, outputs,
                  [&](const Array &result) { return converter.toTensor(result); });
  return llvm::Error::success();
}

bool PitonModule::call(const PitonFunction &function, ArrayRef<DLManagedTensor *> inputs,
                       DLManagedTensor **outputs, const PitonCallOptions &options,
                       std::string &messages) {
  std::fill_n(outputs, pitonOutputCount(&function), nullptr);
  // A callback may make calls of its own, so the messages are replaced only at the end.
  std::string own;
  llvm::Error error = run(function, inputs, outputs, options, own);
  bool hasSucceeded = !error;
  if (std::string problem = llvm::toString(std::move(error)); !problem.empty())
    own += "error: " + problem + "\n";
  messages = std::move(own);
  return hasSucceeded;
}

// Calls a compiled module: on which launcher, with which copies, and with its callbacks.

#include "Module.h"
#include "piton/Runtime/Watcher.h"

#include "llvm/ADT/ScopeExit.h"

using namespace piton;

PitonModule::Locks &PitonModule::locks() {
  Locks *current = currentLocks;
  if (current->bornAtDepth != runtime::forkDepth())
    if (auto fresh = std::make_unique<Locks>();
        currentLocks.compare_exchange_strong(current, fresh.get()))
      current = fresh.release();
  return *current;
}

void PitonModule::setCallback(const std::string &name, Callback callback) {
  std::scoped_lock lock(locks().state);
  callbacks[name] = callback;
}

PitonModule::Callback PitonModule::callbackNamed(const std::string &name) {
  std::scoped_lock lock(locks().state);
  return callbacks[name];
}

/// A launcher for the length of one call.
class PitonModule::Lease {
public:
  explicit Lease(PitonModule &module) : module(module) {}

  ~Lease() {
    std::scoped_lock lock(module.locks().state);
    if (own)
      module.idle.push_back(std::move(own));
    else if (turn)
      module.locks().holder = std::thread::id();
  }

  llvm::Error acquire(const volatile int *stop) {
    Locks &locks = module.locks();
    if (module.variables.empty()) {
      std::scoped_lock lock(locks.state);
      own =
          module.idle.empty() ? std::make_unique<runtime::Launcher>() : module.idle.pop_back_val();
      return llvm::Error::success();
    }
    if (locks.holder == std::this_thread::get_id())
      return makeError("a callback cannot call its own module, since that has variables");
    turn = std::unique_lock(locks.turn, std::try_to_lock);
    while (!turn && !turn.try_lock_for(std::chrono::milliseconds(20)))
      if (stop && *stop != 0)
        return makeError("the host asked to stop while another call held the module's variables");
    locks.holder = std::this_thread::get_id();
    return llvm::Error::success();
  }

  runtime::Launcher &get() { return own ? *own : module.shared; }

private:
  PitonModule &module;
  std::unique_ptr<runtime::Launcher> own;
  std::unique_lock<std::timed_mutex> turn;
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
  std::scoped_lock lock(locks().state);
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
  if (llvm::Error error = lease.acquire(options.stop))
    return error;
  if (llvm::Error error = copyWhatIsShared(entry, arrays))
    return error;
  llvm::Expected<Invocation> invocation = Invocation::bind(entry, arrays, lease.get());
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

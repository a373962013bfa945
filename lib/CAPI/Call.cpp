// Calls a compiled module on the host's tensors, with the copies that takes.

#include "Callbacks.h"
#include "Module.h"
#include "SharedOutputs.h"
#include "piton/Driver/Reports.h"
#include "piton/Runtime/Watcher.h"

#include "llvm/ADT/ScopeExit.h"

using namespace piton;

static bool overlap(const Array &a, const Array &b) {
  return a.at(0) < b.at(b.size()) && b.at(0) < a.at(a.size());
}

/// Compiled code takes its arguments to be apart, and the caller its inputs to stay as they are.
static llvm::Error copyWhatIsShared(const EntryPoint &entry, MutableArrayRef<Array> arrays) {
  for (auto [position, array] : llvm::enumerate(arrays)) {
    auto place = static_cast<int64_t>(position);
    bool isOutput = entry.isOutput(place);
    auto collides = [&](int64_t other) {
      return other < std::ssize(arrays) && overlap(array, arrays[other]);
    };
    if (!isOutput &&
        (llvm::is_contained(entry.written, place) || llvm::any_of(entry.outputs, collides)))
      if (llvm::Error error = array.clone().moveInto(array))
        return error;
  }
  return llvm::Error::success();
}

LogicalResult PitonModule::report(const Invocation &invocation, const runtime::Watcher *watcher,
                                  const runtime::Report *fault, bool namesBlock,
                                  std::string &messages) {
  std::scoped_lock lock(launchers.mutex());
  LogicalResult result =
      emitReports(invocation, watcher, fault, namesBlock,
                  [&](StringRef message) { renderer << "error: " << message << '\n'; });
  messages += std::exchange(rendered, "");
  return result;
}

llvm::Expected<Invocation> PitonModule::bind(const Request &request, runtime::Launcher &launcher) {
  const EntryPoint &entry = request.function.entry;
  SmallVector<Array, 4> arrays;
  for (const DLManagedTensor *input : request.inputs) {
    llvm::Expected<Array> array = converter.toArray(input);
    if (!array)
      return makeError("input {0} of '{1}' {2}", arrays.size(), entry.name,
                       llvm::toString(array.takeError()));
    arrays.push_back(std::move(*array));
  }
  if (llvm::Error error = capi::refuseSharedOutputs(entry, request.inputs))
    return error;
  if (llvm::Error error = copyWhatIsShared(entry, arrays))
    return error;
  return Invocation::bind(entry, arrays, launcher);
}

llvm::Error PitonModule::run(const Request &request, Invocation &invocation, capi::Lease &lease,
                             const PitonCallOptions &options, std::string &messages) {
  const auto &[function, inputs, outputs, page] = request;
  const EntryPoint &entry = function.entry;
  llvm::scope_exit drop([&] { lease.get().dropResults(); });
  capi::HostCallbacks host(*this, lease);
  std::optional<runtime::Watcher> watcher;
  runtime::Explanation explanation;
  if (page && !isWatched)
    return makeError("this module cannot be explained; compile it with the flag --explain");
  if (page)
    prepareExplanation(explanation, entry, compilation.getSource().getBufferIdentifier());
  if (isWatched)
    describeArguments(invocation,
                      watcher.emplace(compilation.checkOptions(), page ? &explanation : nullptr));
  const runtime::Report *fault =
      invocation.run(function.code, {.blocks = std::max<int64_t>(options.blocks, 1),
                                     .threads = threads,
                                     .synchronizes = entry.synchronizes,
                                     .observer = watcher ? &*watcher : nullptr,
                                     .callbacks = &host,
                                     .stop = options.stop});
  if (page && (!fault || fault->site))
    page->html =
        explanationPage(explanation, *watcher, fault, compilation.getSource(), page->sources);
  if ((watcher || fault) && failed(report(invocation, watcher ? &*watcher : nullptr, fault,
                                          isWatched || options.blocks > 1, messages)))
    return reportedError();

  llvm::Expected<SmallVector<Array, 0>> results =
      outputs ? invocation.outputs() : SmallVector<Array, 0>();
  if (!results)
    return results.takeError();
  for (int64_t position : entry.outputs) {
    const Array &array = invocation.getArguments()[position];
    // A struct that was given as JSON has no memory to update.
    if (position < std::ssize(inputs) &&
        inputs[position]->dl_tensor.dtype.code != kDLOpaqueHandle &&
        array.at(0) != capi::firstElementOf(inputs[position]->dl_tensor))
      capi::copyBack(array, inputs[position]->dl_tensor);
  }
  llvm::transform(*results, outputs,
                  [&](const Array &result) { return converter.toTensor(result); });
  return llvm::Error::success();
}

llvm::Error PitonModule::runAll(ArrayRef<Request> requests, const PitonCallOptions &options,
                                std::string &messages) {
  if (options.blocks < 0 || options.blocks > abi::kMaxBlocks)
    return makeError("cannot run on {0} blocks; use 1 to {1}", options.blocks, abi::kMaxBlocks);
  capi::Lease lease(launchers);
  if (llvm::Error error = lease.acquire(options.stop))
    return error;
  SmallVector<Invocation, 1> invocations;
  for (const Request &request : requests)
    if (llvm::Error error = bind(request, lease.get()).moveInto(invocations.emplace_back())) {
      std::scoped_lock lock(launchers.mutex());
      error = ParameterError::emit(std::move(error));
      messages += std::exchange(rendered, "");
      return error;
    }
  // Once the first has run, the others run too.
  PitonCallOptions current = options;
  for (auto [request, invocation] : llvm::zip_equal(requests, invocations)) {
    if (llvm::Error error = run(request, invocation, lease, current, messages))
      return error;
    current.stop = nullptr;
  }
  return llvm::Error::success();
}

bool PitonModule::call(ArrayRef<Request> requests, const PitonCallOptions &options,
                       std::string &messages) {
  auto outputsOf = [](const Request &request) {
    return MutableArrayRef(request.outputs,
                           request.outputs ? pitonOutputCount(&request.function) : 0);
  };
  for (const Request &request : requests)
    llvm::fill(outputsOf(request), nullptr);
  // A callback may make calls of its own, so the messages are replaced only at the end.
  std::string own;
  llvm::Error error = runAll(requests, options, own);
  bool hasSucceeded = !error;
  for (const Request &request : hasSucceeded ? ArrayRef<Request>() : requests)
    for (DLManagedTensor *&output : outputsOf(request))
      if (DLManagedTensor *made = std::exchange(output, nullptr))
        made->deleter(made);
  if (std::string problem = llvm::toString(std::move(error)); !problem.empty())
    own += "error: " + problem + "\n";
  messages = std::move(own);
  return hasSucceeded;
}

// The functions of piton-c/Piton.h.

#include "Infer.h"
#include "Module.h"

#include "piton/Driver/CheckFlags.h"

using namespace piton;

static thread_local std::string messages;

static PitonStatus statusOf(bool hasSucceeded) {
  return hasSucceeded ? PitonSucceeded : PitonFailed;
}

const char *pitonVersion() { return PITON_VERSION; }
const char *pitonDiagnostics() { return messages.c_str(); }

PitonModule *pitonCompile(const char *source, size_t size, const PitonOptions *options) {
  return pitonCompileWithFlags(source, size, options, nullptr, 0);
}

PitonModule *pitonCompileWithFlags(const char *source, size_t size, const PitonOptions *given,
                                   const char *const *flags, size_t flagCount) {
  PitonOptions options = given ? *given : PitonOptions{};
  piton::runtime::CheckOptions checker{.checks = options.check != 0};
  SourceOptions how;
  bool explains = false;
  for (llvm::StringRef flag : llvm::ArrayRef(flags, flagCount)) {
    explains |= flag == "--explain";
    auto [name, value] = flag.ltrim('-').split('=');
    llvm::Expected<bool> isSet = flag == "--explain" ? true : how.setFlag(flag);
    if (llvm::Error error =
            isSet && !*isSet ? setCheckFlag(checker, name, value) : isSet.takeError()) {
      messages = "error: " + llvm::toString(std::move(error)) + "\n";
      return nullptr;
    }
  }
  auto module = std::make_unique<PitonModule>(options, checker, explains);
  return module->compile({source, size}, options.fileName ? options.fileName : "<source>", how,
                         messages)
             ? module.release()
             : nullptr;
}

void pitonDestroy(PitonModule *module) { delete module; }

const char *pitonInferResults(const char *source, size_t size) {
  static thread_local std::optional<std::string> answer;
  answer = capi::inferResults({source, size}, messages);
  return answer ? answer->c_str() : nullptr;
}

const char *pitonGenerate(const char *source, size_t size, int asAscendC, int64_t blocks,
                          int64_t localBytes) {
  static thread_local std::optional<std::string> answer;
  DeviceOptions device;
  device = {blocks != 0 ? blocks : device.blocks, localBytes != 0 ? localBytes : device.localBytes};
  answer = capi::generate({source, size}, asAscendC != 0, device, messages);
  return answer ? answer->c_str() : nullptr;
}

size_t pitonFunctionCount(const PitonModule *module) { return module->functions.size(); }

const PitonFunction *pitonFunctionAt(const PitonModule *module, size_t position) {
  return position < module->functions.size() ? &module->functions[position] : nullptr;
}

const PitonFunction *pitonFindFunction(const PitonModule *module, const char *name) {
  if (!module || !name)
    return nullptr;
  auto found = llvm::find_if(module->functions,
                             [&](const PitonFunction &one) { return one.entry.name == name; });
  return pitonFunctionAt(module, found - module->functions.begin());
}

const char *pitonFunctionName(const PitonFunction *function) {
  return function->entry.name.c_str();
}
const char *pitonFunctionType(const PitonFunction *function) { return function->type.c_str(); }
size_t pitonArgumentCount(const PitonFunction *function) { return function->elements.size(); }

const char *pitonArgumentElement(const PitonFunction *function, size_t position) {
  return position < function->elements.size() ? function->elements[position].c_str() : nullptr;
}

int pitonArgumentIsOutput(const PitonFunction *function, size_t position) {
  return function->entry.isOutput(position) ? 1 : 0;
}

size_t pitonOutputCount(const PitonFunction *function) {
  return function->entry.type.getNumResults() + function->entry.outputs.size();
}

static bool call(const PitonFunction *function, ArrayRef<DLManagedTensor *> inputs,
                 DLManagedTensor **outputs, PitonModule::Page *page,
                 const PitonCallOptions *options) {
  if (!function)
    messages = "error: the function is null; pitonFindFunction gives that for a name that it does "
               "not know\n";
  return function && function->module->call(PitonModule::Request{*function, inputs, outputs, page},
                                            options ? *options : PitonCallOptions{}, messages);
}

PitonStatus pitonCall(const PitonFunction *function, DLManagedTensor *const *inputs,
                      size_t inputCount, DLManagedTensor **outputs,
                      const PitonCallOptions *options) {
  return statusOf(call(function, {inputs, inputCount}, outputs, nullptr, options));
}

const char *pitonExplain(const PitonFunction *function, DLManagedTensor *const *inputs,
                         size_t inputCount, const PitonSource *sources, size_t sourceCount,
                         const PitonCallOptions *options) {
  static thread_local std::string latest;
  PitonModule::Page page;
  for (const PitonSource &source : ArrayRef(sources, sourceCount))
    page.sources.push_back({source.name, source.text});
  call(function, {inputs, inputCount}, nullptr, &page, options);
  latest = std::move(page.html);
  return latest.empty() ? nullptr : latest.c_str();
}

size_t pitonVariableCount(const PitonModule *module) { return module->variables.size(); }

const char *pitonVariableName(const PitonModule *module, size_t position) {
  return position < module->variables.size() ? module->variables[position].name.c_str() : nullptr;
}

const char *pitonVariableElement(const PitonModule *module, size_t position) {
  return position < module->variables.size()
             ? pitonArgumentElement(&module->variables[position].write, 0)
             : nullptr;
}

static const PitonModule::Variable *findVariable(const PitonModule *module, const char *name) {
  auto found = llvm::find_if(module->variables,
                             [&](const PitonModule::Variable &one) { return one.name == name; });
  if (found != module->variables.end())
    return &*found;
  messages = llvm::formatv("error: the program has no variable '@{0}'\n", name);
  return nullptr;
}

static PitonCallOptions onOneBlock(const PitonCallOptions *options) {
  return {1, options ? options->stop : nullptr};
}

DLManagedTensor *pitonReadVariable(PitonModule *module, const char *name,
                                   const PitonCallOptions *options) {
  DLManagedTensor *contents = nullptr;
  PitonCallOptions once = onOneBlock(options);
  if (const PitonModule::Variable *variable = findVariable(module, name))
    pitonCall(&variable->read, nullptr, 0, &contents, &once);
  return contents;
}

PitonStatus pitonWriteVariable(PitonModule *module, const char *name, DLManagedTensor *contents,
                               const PitonCallOptions *options) {
  const PitonModule::Variable *variable = findVariable(module, name);
  PitonCallOptions once = onOneBlock(options);
  return variable ? pitonCall(&variable->write, &contents, 1, nullptr, &once) : PitonFailed;
}

PitonStatus pitonReadVariables(PitonModule *module, DLManagedTensor **contents,
                               const PitonCallOptions *options) {
  std::vector<PitonModule::Request> requests;
  for (auto [position, variable] : llvm::enumerate(module->variables))
    requests.push_back({variable.read, {}, contents + position});
  return statusOf(module->call(requests, onOneBlock(options), messages));
}

PitonStatus pitonWriteVariables(PitonModule *module, DLManagedTensor *const *contents,
                                const PitonCallOptions *options) {
  std::vector<PitonModule::Request> requests;
  for (auto [position, variable] : llvm::enumerate(module->variables))
    if (contents[position])
      requests.push_back({variable.write, contents[position], nullptr});
  return statusOf(module->call(requests, onOneBlock(options), messages));
}

void pitonRegisterCallback(PitonModule *module, const char *name, PitonCallback callback,
                           void *user) {
  module->setCallback(name, {callback, user});
}

// A compiled entry point, bound to arrays.

#include "piton/Driver/Invocation.h"
#include "piton/Dialect/ND/IR/NDDialect.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"

#include <bit>

#include "piton/Host/Structs.h"

using namespace piton;

llvm::Expected<EntryPoint> piton::chooseEntryPoint(ModuleOp module, StringRef name,
                                                   StringRef except) {
  SmallVector<EntryPoint> entries = findEntryPoints(module);
  llvm::erase_if(entries,
                 [&](const EntryPoint &entry) { return name.empty() && entry.name == except; });
  name.consume_front("@");
  StringRef wanted =
      name.empty() ? (entries.size() == 1 ? StringRef(entries[0].name) : "main") : name;
  auto *found =
      llvm::find_if(entries, [&](const EntryPoint &entry) { return entry.name == wanted; });
  std::string names = llvm::join(
      llvm::map_range(entries, [](const EntryPoint &entry) { return "'" + entry.name + "'"; }),
      ", ");
  if (found == entries.end() && module.lookupSymbol<FunctionOpInterface>(wanted))
    return makeError("the function '{0}' is private; remove 'private' to run it", wanted);
  if (entries.empty())
    return makeError("the program has no public function to run");
  if (found == entries.end() && name.empty())
    return makeError(
        "the program has several public functions and no 'main'; choose one of {0} with --entry",
        names);
  if (found == entries.end())
    return makeError("the program has no function '{0}'; its public functions are {1}", name,
                     names);
  for (Type type : llvm::concat<const Type>(found->type.getInputs(), found->type.getResults()))
    if (!isHostType(type))
      return makeError("cannot run '{0}': it takes or returns {1}, but an entry function has only "
                       "dense tensors, memrefs and scalars",
                       wanted, type);
  return *found;
}

llvm::Error ParameterError::emit(llvm::Error error) {
  return llvm::handleErrors(std::move(error), [](const ParameterError &found) {
    emitError(found.location, found.text);
    return reportedError();
  });
}

static llvm::Expected<Array> asBytes(const Array &input, DictionaryAttr layout) {
  if (llvm::Error error = layout && !input.holdsStrings() ? checkHoldsStruct(input, layout)
                                                          : llvm::Error::success())
    return error;
  if (!input.holdsStrings())
    return input;
  if (layout && input.shape.empty())
    return structFromJson(input.stringAt(0), layout);
  return makeError(
      "is text, but takes an array; only a parameter that is read as a struct takes JSON");
}

static llvm::Expected<Array> bindArgument(const EntryPoint &entry, size_t position,
                                          ArrayRef<Array> inputs) {
  Type type = entry.type.getInput(position);
  const EntryArgument &argument = entry.arguments[position];
  if (argument.takesBytes) {
    llvm::Expected<Array> bytes =
        position < inputs.size()
            ? asBytes(inputs[position], argument.layout)
            : makeError("is missing; give one for each parameter, even for an output");
    if (bytes)
      return bytes;
    return llvm::make_error<ParameterError>(
        argument.location, llvm::formatv("input {0}, for '{1}', {2}", position, argument.name,
                                         llvm::toString(bytes.takeError())));
  }
  if (position < inputs.size()) {
    llvm::Expected<Array> adapted = inputs[position].adaptedTo(type);
    return adapted ? std::move(adapted)
                   : makeError("input {0} of '{1}' {2}", position, entry.name,
                               llvm::toString(adapted.takeError()));
  }
  auto memref = dyn_cast<MemRefType>(type);
  if (!memref || !memref.hasStaticShape() || !entry.isOutput(position))
    return makeError("input {0} of '{1}' is missing: give a value of type {2}; only trailing "
                     "piton.out arguments of "
                     "static shape may be left out",
                     position, entry.name, type);
  return Array::zeros(memref.getElementType(), memref.getShape());
}

llvm::Expected<Invocation> Invocation::bind(const EntryPoint &entry, ArrayRef<Array> inputs,
                                            runtime::Launcher &launcher) {
  if (inputs.size() > entry.type.getNumInputs())
    return makeError("'{0}' has {1} argument(s), but {2} input(s) are given", entry.name,
                     entry.type.getNumInputs(), inputs.size());
  Invocation invocation;
  invocation.entry = &entry;
  invocation.launcher = &launcher;
  for (size_t position : llvm::seq(entry.type.getNumInputs())) {
    llvm::Expected<Array> argument = bindArgument(entry, position, inputs);
    if (!argument)
      return argument.takeError();
    invocation.arguments.push_back(std::move(*argument));
  }
  invocation.fillSlots();
  return invocation;
}

llvm::Error Invocation::moveToEndsOfPages() {
  for (Array &argument : arguments)
    if (llvm::Error error = argument.atEndOfPage().moveInto(argument))
      return error;
  fillSlots();
  return llvm::Error::success();
}

static size_t slotCount(Type type) { return 1 + std::ssize(shapeOf(type)); }

void Invocation::fillSlots() {
  slots.clear();
  for (auto [argument, type, described] :
       llvm::zip_equal(arguments, entry->type.getInputs(), entry->arguments)) {
    if (isa<ShapedType>(type))
      slots.push_back(std::bit_cast<int64_t>(argument.at(0)));
    else
      std::memcpy(&slots.emplace_back(0), argument.at(0), argument.bytes());
    if (described.takesBytes)
      slots.push_back(argument.bytes());
    else
      slots.append(argument.shape);
  }
  firstResultSlot = slots.size();
  for (Type type : entry->type.getResults())
    slots.append(slotCount(type), 0);
}

SmallVector<Type> Invocation::outputTypes() const {
  SmallVector<Type> types(entry->type.getResults());
  for (int64_t position : entry->outputs)
    types.push_back(entry->arguments[position].takesBytes
                        ? MemRefType::get(arguments[position].shape, arguments[position].element)
                        : entry->type.getInput(position));
  return types;
}

llvm::Expected<SmallVector<Array, 0>> Invocation::outputs() const {
  SmallVector<Array, 0> arrays;
  const int64_t *slot = slots.begin() + firstResultSlot;
  for (Type type : entry->type.getResults()) {
    Type element = getElementTypeOrSelf(type);
    ArrayRef<int64_t> shape(slot + 1, slotCount(type) - 1);
    auto *data =
        std::bit_cast<void *>(isa<ShapedType>(type) ? *slot : std::bit_cast<int64_t>(slot));
    // Strings belong to the launch, which will reuse them.
    std::shared_ptr<std::byte> taken =
        isa<nd::StringType>(element) ? nullptr : launcher->takeResult(data);
    llvm::Expected<Array> result = taken ? Array::adopt(element, shape, std::move(taken))
                                         : Array::copyOf(element, shape, data);
    if (!result)
      return result.takeError();
    arrays.push_back(std::move(*result));
    slot += slotCount(type);
  }
  for (int64_t position : entry->outputs)
    arrays.push_back(arguments[position]);
  return arrays;
}

SmallVector<Array, 0> piton::inputsForReference(const Invocation &call, ArrayRef<Array> given,
                                                const EntryPoint &reference) {
  const EntryPoint &entry = call.getEntry();
  ArrayRef<Array> all = call.getArguments();
  if (reference.type.getNumInputs() == all.size() &&
      (reference.outputs.empty() || reference.outputs == entry.outputs))
    return llvm::to_vector<0>(all);
  bool isCpp = llvm::any_of(entry.arguments, std::mem_fn(&EntryArgument::takesBytes));
  auto suits = [&](const Array &input, size_t position) {
    return position < reference.type.getNumInputs() &&
           !llvm::errorToBool(input.adaptedTo(reference.type.getInput(position)).takeError());
  };
  auto choose = [&](bool withOutputs, bool skipsUnsuited) {
    SmallVector<Array, 0> chosen;
    for (auto [position, input] : llvm::enumerate(given))
      if ((withOutputs || !entry.isOutput(position)) &&
          (!skipsUnsuited || suits(input, chosen.size())))
        chosen.push_back(input);
    return chosen;
  };
  if (!isCpp)
    return choose(false, false);
  for (bool withOutputs : {false, true})
    if (auto chosen = choose(withOutputs, true); chosen.size() == reference.type.getNumInputs())
      return chosen;
  // Binding these then says what is wrong.
  SmallVector<Array, 0> leading = choose(false, false);
  leading.truncate(std::min<size_t>(leading.size(), reference.type.getNumInputs()));
  return leading;
}

// `piton._native`: the C API, for the Python package to wrap.

#include "Arrays.h"
#include "Interrupts.h"

#include <nanobind/stl/string.h>

#include <algorithm>
#include <deque>
#include <memory>
#include <optional>
#include <string>

namespace piton::python {

static nb::str diagnostics() {
  std::string_view text = pitonDiagnostics();
  return nb::steal<nb::str>(
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

/// Raises `piton.Error` on failure, and otherwise passes any warnings on.
static void report(bool hasSucceeded) {
  if (!hasSucceeded || *pitonDiagnostics() != '\0')
    convert("report", diagnostics(), hasSucceeded);
}

namespace {

/// What the callbacks of a running call need. The module holds no Python object, so it is in no
/// cycle.
struct Running {
  explicit Running(nb::handle callbacks)
      : callbacks(callbacks), outer(std::exchange(current, this)) {}
  ~Running() { current = outer; }

  static inline thread_local Running *current = nullptr;
  nb::handle callbacks;
  Running *outer;
  std::optional<nb::python_error> exception;
};

const char *runCallback(void *name, DLManagedTensor *const *inputs, size_t inputCount,
                        DLManagedTensor **results, const char *const *elements,
                        size_t resultCount) {
  static thread_local std::string problem;
  WithGil lock;
  try {
    nb::list arguments;
    for (size_t position = 0; position < inputCount; ++position)
      arguments.append(copyOf(inputs[position]->dl_tensor));
    nb::object callback = Running::current->callbacks[static_cast<const char *>(name)];
    nb::object values = convert("call_back", callback, arguments, resultCount);
    if (nb::len(values) != resultCount)
      return (problem = "it gave " + std::to_string(nb::len(values)) + " result(s), but " +
                        std::to_string(resultCount) + " are written")
          .c_str();
    for (size_t position = 0; position < resultCount; ++position) {
      auto *result = new Borrowed(values[position], elements[position], false);
      result->managed.manager_ctx = result;
      result->managed.deleter = [](DLManagedTensor *self) {
        WithGil again;
        delete static_cast<Borrowed *>(self->manager_ctx);
      };
      results[position] = &result->managed;
    }
    return nullptr;
  } catch (nb::python_error &error) {
    Running::current->exception.emplace(std::move(error));
    return "it raised an exception";
  }
}

struct Arguments {
  Arguments(const PitonFunction *function, const nb::tuple &objects) : borrowed(objects.size()) {
    inputs.reserve(objects.size());
    for (std::unique_ptr<Borrowed> &input : borrowed) {
      const char *element = pitonArgumentElement(function, inputs.size());
      input = std::make_unique<Borrowed>(objects[inputs.size()], element ? element : "",
                                         pitonArgumentIsOutput(function, inputs.size()) != 0);
      inputs.push_back(&input->managed);
    }
  }

  std::vector<std::unique_ptr<Borrowed>> borrowed;
  std::vector<DLManagedTensor *> inputs;
};

/// DLPack's code for the elements of an array, and their bits.
nb::tuple elementOf(nb::handle array) {
  Borrowed borrowed(array, "", false);
  return nb::make_tuple(int{borrowed.managed.dl_tensor.dtype.code},
                        int{borrowed.managed.dl_tensor.dtype.bits});
}

nb::str inferResults(const nb::bytes &source) {
  const char *answer = pitonInferResults(source.c_str(), source.size());
  if (!answer)
    report(false);
  return nb::str(answer);
}

nb::str generate(const nb::bytes &source, bool asAscendC, int64_t blocks, int64_t localBytes) {
  const char *text = source.c_str(), *answer = nullptr;
  size_t size = source.size();
  {
    ExitDelay delay;
    WithoutGil unlock;
    answer = pitonGenerate(text, size, asAscendC ? 1 : 0, blocks, localBytes);
    delay.end();
  }
  report(answer != nullptr);
  return nb::str(answer);
}

class Module {
public:
  Module(const nb::bytes &source, const std::string &name, bool plain, bool check, int threads,
         const nb::tuple &flags)
      : module(nullptr, pitonDestroy) {
    PitonOptions options = {name.c_str(), plain ? 1 : 0, check ? 1 : 0, threads};
    const char *text = source.c_str();
    size_t size = source.size();
    std::vector<const char *> spelled;
    for (nb::handle flag : flags)
      spelled.push_back(nb::borrow<nb::bytes>(flag).c_str());
    {
      ExitDelay delay;
      WithoutGil unlock;
      module.reset(pitonCompileWithFlags(text, size, &options, spelled.data(), spelled.size()));
      delay.end();
    }
    report(module != nullptr);
  }

  nb::list functions() const {
    nb::list all;
    for (size_t position = 0;
         const PitonFunction *function = pitonFunctionAt(module.get(), position); ++position) {
      nb::list outputs;
      for (size_t argument = 0; argument < pitonArgumentCount(function); ++argument)
        if (pitonArgumentIsOutput(function, argument) != 0)
          outputs.append(argument);
      all.append(nb::make_tuple(nb::bytes(pitonFunctionName(function)), pitonFunctionType(function),
                                outputs));
    }
    return all;
  }

  nb::list variables() const {
    nb::list all;
    for (size_t position = 0; position < pitonVariableCount(module.get()); ++position)
      all.append(nb::bytes(pitonVariableName(module.get(), position)));
    return all;
  }

  void expectCallback(const std::string &name) {
    pitonRegisterCallback(module.get(), name.c_str(), runCallback,
                          callbackNames.emplace_back(name).data());
  }

  nb::object call(size_t position, const nb::tuple &arguments, int64_t blocks, nb::handle callbacks,
                  bool isMainThread) {
    const PitonFunction *function = pitonFunctionAt(module.get(), position);
    Arguments given(function, arguments);
    auto &[borrowed, inputs] = given;
    std::vector<DLManagedTensor *> outputs(pitonOutputCount(function));
    Running running(callbacks);
    bool hasSucceeded = runInterruptibly(isMainThread, blocks, [&](auto *options) {
      return pitonCall(function, inputs.data(), inputs.size(), outputs.data(), options) ==
             PitonSucceeded;
    });
    if (running.exception)
      throw std::move(*running.exception);

    nb::list results;
    for (DLManagedTensor *output : hasSucceeded ? outputs : std::vector<DLManagedTensor *>()) {
      auto shared = std::ranges::find_if(borrowed, [&](const auto &input) {
        return input && input->managed.dl_tensor.data == output->dl_tensor.data;
      });
      results.append(adopt(output, shared == borrowed.end() ? nullptr : std::move(*shared)));
    }
    report(hasSucceeded);
    if (outputs.size() > 1)
      return nb::tuple(results);
    return outputs.empty() ? nb::object(nb::none()) : nb::object(results[0]);
  }

  /// Runs the first function for its writes alone. Gives the position of an argument that would
  /// lose them, if there is one.
  nb::object launch(const nb::tuple &arguments, int64_t blocks, bool isMainThread) {
    const PitonFunction *function = pitonFunctionAt(module.get(), 0);
    Arguments given(function, arguments);
    if (auto lost = std::ranges::find_if(given.borrowed, &Borrowed::isCopy);
        lost != given.borrowed.end())
      return nb::int_(lost - given.borrowed.begin());
    report(runInterruptibly(isMainThread, blocks, [&](auto *options) {
      return pitonCall(function, given.inputs.data(), given.inputs.size(), nullptr, options) ==
             PitonSucceeded;
    }));
    return nb::none();
  }

  /// `files` has the name and then the text of each source to show.
  nb::str explain(const nb::tuple &arguments, int64_t blocks, const nb::list &files,
                  bool isMainThread) {
    const PitonFunction *function = pitonFunctionAt(module.get(), 0);
    Arguments given(function, arguments);
    std::vector<PitonSource> sources;
    for (nb::handle file : files)
      sources.push_back(
          {nb::borrow<nb::bytes>(file[0]).c_str(), nb::borrow<nb::bytes>(file[1]).c_str()});
    const char *page = nullptr;
    if (!runInterruptibly(isMainThread, blocks, [&](auto *options) {
          page = pitonExplain(function, given.inputs.data(), given.inputs.size(), sources.data(),
                              sources.size(), options);
          return page != nullptr;
        }))
      report(false);
    return nb::str(page);
  }

  nb::object read(size_t position, bool isMainThread) {
    const char *name = pitonVariableName(module.get(), position);
    DLManagedTensor *contents = nullptr;
    report(runInterruptibly(isMainThread, 1, [&](auto *options) {
      contents = pitonReadVariable(module.get(), name, options);
      return contents != nullptr;
    }));
    return adopt(contents);
  }

  nb::list readAll(bool isMainThread) {
    std::vector<DLManagedTensor *> contents(pitonVariableCount(module.get()));
    report(runInterruptibly(isMainThread, 1, [&](auto *options) {
      return pitonReadVariables(module.get(), contents.data(), options) == PitonSucceeded;
    }));
    nb::list arrays;
    for (DLManagedTensor *tensor : contents)
      arrays.append(adopt(tensor));
    return arrays;
  }

  void write(const nb::dict &byPosition, bool isMainThread) {
    std::deque<Borrowed> borrowed;
    std::vector<DLManagedTensor *> contents(pitonVariableCount(module.get()));
    for (auto [key, value] : byPosition) {
      auto position = nb::cast<size_t>(key);
      contents.at(position) =
          &borrowed.emplace_back(value, pitonVariableElement(module.get(), position), false)
               .managed;
    }
    report(runInterruptibly(isMainThread, 1, [&](auto *options) {
      return pitonWriteVariables(module.get(), contents.data(), options) == PitonSucceeded;
    }));
  }

private:
  std::unique_ptr<PitonModule, void (*)(PitonModule *)> module;
  std::deque<std::string> callbackNames;
};

} // namespace
} // namespace piton::python

NB_MODULE(_native, native) { // NOLINT
  using namespace piton::python;
  native.attr("version") = pitonVersion();
  // Importing may let go of the GIL, which must not happen later inside a static's initializer.
  conversions();
  // A module that a daemon thread or a traceback still holds at exit is no leak worth a warning.
  nb::set_leak_warnings(false);
  native.def("element_of", &elementOf);
  native.def("infer_results", &inferResults);
  native.def("generate", &generate);
  // `os.environ` takes as long to find that a name is missing as a small kernel does to run.
  native.def("checks_everything", [] {
    const char *value = std::getenv("PITON_CHECK");
    return value && *value != '\0' && std::string_view(value) != "0";
  });
  nb::class_<Module>(native, "Module")
      .def(nb::init<const nb::bytes &, const std::string &, bool, bool, int, const nb::tuple &>())
      .def("functions", &Module::functions)
      .def("variables", &Module::variables)
      .def("expect_callback", &Module::expectCallback)
      .def("call", &Module::call)
      .def("launch", &Module::launch)
      .def("explain", &Module::explain)
      .def("read", &Module::read)
      .def("read_all", &Module::readAll)
      .def("write", &Module::write);
}

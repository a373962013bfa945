// Strings, text about tensors, the clock and callbacks.

#include "Call.h"
#include "piton/Runtime/Format.h"

#include <algorithm>
#include <chrono>
#include <cstring>

namespace piton::runtime {

using Text = const abi::String *;

/// Number: the count.
PITON_DEFINE(intern) {
  Call call(arguments);
  if (Heap *heap = heapOf(block, site))
    for (int64_t position = 0; position < call.number(0); ++position)
      call.result<Text>(0)[position] = heap->intern(viewOf(call.input<Text>(0)[position]));
  return 0;
}

/// The same, where each string is its length and then its bytes.
PITON_DEFINE(intern_constants) {
  Call call(arguments);
  Heap *heap = heapOf(block, site);
  const char *next = call.input<char>(0);
  for (int64_t position = 0, size = 0; heap && position < call.number(0);
       ++position, next += sizeof size + size) {
    std::memcpy(&size, next, sizeof size);
    call.result<Text>(0)[position] = heap->intern({next + sizeof size, static_cast<size_t>(size)});
  }
  return 0;
}

/// Texts: C's conversion, or `b` for a truth; and the fill. Numbers: the count, whether the words
/// come in complex pairs, the precision and the width.
PITON_DEFINE(as_string) {
  Call call(arguments);
  char kind = site.text(0)[0], fill = *site.text(1).data();
  Conversion conversion{.before = "",
                        .leftAligned = fill == '-',
                        .zeroPadded = fill == '0',
                        .plus = fill == '+' || fill == ' ' ? fill : '\0',
                        .width = static_cast<int>(call.number(3)),
                        .precision = static_cast<int>(call.number(2)),
                        .kind = kind};
  Heap *heap = heapOf(block, site);
  const auto *next = call.input<int64_t>(0);
  for (int64_t position = 0; heap && position < call.number(0); ++position, ++next) {
    std::string text = kind == 'b' ? (*next != 0 ? "true" : "false") : conversion.apply(*next, 64);
    if (call.number(1) != 0)
      text = join("(", text, ",", conversion.apply(*++next, 64), ")");
    call.result<Text>(0)[position] = heap->intern(text);
  }
  return 0;
}

/// Reads the tensors that follow a call's own texts and numbers. Those past its inputs have no
/// data.
static std::vector<HostTensor> describe(Site site, const Call &call, size_t texts, int64_t numbers,
                                        int64_t count) {
  std::vector<HostTensor> tensors;
  const int64_t *next = call.numbers() + numbers;
  for (int64_t position = 0; position < count; ++position, next += 1 + *next)
    tensors.push_back({std::string(site.text(texts + position)),
                       {next + 1, next + 1 + *next},
                       position < call.inputs ? call.input(position) : nullptr});
  return tensors;
}

static void show(std::string &text, const HostTensor &tensor, size_t axis, int64_t first,
                 int64_t edge) {
  if (axis == tensor.shape.size()) {
    text += formatElement(tensor.element, static_cast<const std::byte *>(tensor.data) +
                                              first * elementBytes(tensor.element));
    return;
  }
  int64_t size = tensor.shape[axis];
  text += '[';
  for (int64_t position = 0; position < size; ++position) {
    text += position == 0 ? "" : ", ";
    if (position == edge && size - edge > edge) {
      text += "...";
      position = size - edge - 1;
    } else {
      show(text, tensor, axis + 1, first * size + position, edge);
    }
  }
  text += ']';
}

static std::string shown(const HostTensor &tensor, int64_t edge = 3) {
  std::string text;
  if (std::ranges::count(tensor.shape, 0) != 0)
    return "[]";
  show(text, tensor, 0, 0, edge);
  return text;
}

/// Text: the message. Number: the entries to show at each end.
PITON_DEFINE(print_tensors) {
  Call call(arguments);
  std::string line(site.text(0));
  for (const HostTensor &tensor : describe(site, call, 1, 1, call.inputs))
    line += (line.empty() ? "" : " ") + shown(tensor, call.number(0));
  line += '\n';
  if (block.launch.options.output)
    std::fwrite(line.data(), 1, line.size(), stderr);
  return 0;
}

static std::string failure(Site site) {
  return join("failed", site.text(0).empty() ? "" : ": ", site.text(0));
}

/// Text: the message.
PITON_DEFINE(fail_assertion) {
  Call call(arguments);
  block.fault = {site, "assertion", failure(site)};
  for (const HostTensor &tensor : describe(site, call, 1, 0, call.inputs))
    block.fault->message += "; " + shown(tensor);
  return 0;
}

/// Texts: the message and the comparison. Inputs: the pair that fails, and perhaps where it stands.
PITON_DEFINE(fail_comparison) {
  Call call(arguments);
  std::vector<HostTensor> tensors = describe(site, call, 2, 0, call.inputs);
  block.fault = {site, "assertion",
                 join(failure(site), "; ", shown(tensors[0]), " ", site.text(1), " ",
                      shown(tensors[1]), " is false",
                      tensors.size() > 2 ? " at " + shown(tensors[2], -1) : "")};
  return 0;
}

PITON_DEFINE(timestamp) {
  std::chrono::duration<double> seconds = std::chrono::system_clock::now().time_since_epoch();
  *Call(arguments).result<double>(0) = seconds.count();
  return 0;
}

static std::string typeOf(const HostTensor &tensor) {
  std::string name;
  for (int64_t size : tensor.shape)
    name += size < 0 ? "?x" : join(size, "x");
  return name + tensor.element;
}

/// What is wrong with a callback's results, or nothing.
static std::string mismatch(std::span<const HostTensor> given,
                            std::span<const HostTensor> written) {
  if (given.size() != written.size())
    return join("gave ", std::ssize(given), " result(s), but ", std::ssize(written),
                " are written");
  for (size_t position = 0; position < given.size(); ++position)
    if (given[position].element != written[position].element ||
        !std::ranges::equal(given[position].shape, written[position].shape,
                            [](int64_t size, int64_t fixed) { return fixed < 0 || size == fixed; }))
      return join("gave ", typeOf(given[position]), " as result ", static_cast<int64_t>(position),
                  ", which is written as ", typeOf(written[position]));
  return "";
}

/// Text: the name. Number: how many results are written. Gives all their sizes.
PITON_DEFINE(callback) {
  Call call(arguments);
  Callbacks *callbacks = block.launch.options.callbacks;
  std::vector<HostTensor> tensors = describe(site, call, 1, 1, call.inputs + call.number(0));
  std::span inputs = std::span(tensors).first(call.inputs),
            written = std::span(tensors).last(call.number(0));
  std::vector<HostTensor> &results = block.launch.callbackResults;
  if (!heapOf(block, site))
    return 0;
  results.clear();
  std::string problem =
      callbacks ? callbacks->call(site.text(0), inputs, written, results) : "is not registered";
  problem = problem.empty() ? mismatch(results, written) : problem;
  if (!problem.empty()) {
    block.fault = {site, "callback", join("calls '", site.text(0), "', which ", problem)};
    if (!callbacks)
      block.fault->notes.push_back(
          {{}, "only the C API and the Python package can register callbacks"});
    return 0;
  }
  auto *sizes = call.result<int64_t>(0);
  for (const HostTensor &result : results)
    sizes = std::ranges::copy(result.shape, sizes).out;
  return 0;
}

/// Number: which result.
PITON_DEFINE(callback_result) {
  Call call(arguments);
  const HostTensor &result = block.launch.callbackResults[call.number(0)];
  int64_t count = 1;
  for (int64_t size : result.shape)
    count *= size;
  std::copy_n(static_cast<const std::byte *>(result.data), count * elementBytes(result.element),
              call.result(0));
  for (Text &text : std::span(call.result<Text>(0), result.element == kStringType ? count : 0))
    text = block.launch.heap.intern(viewOf(text));
  return 0;
}

} // namespace piton::runtime

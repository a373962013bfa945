// Text about tensors, for `nd.print` and for failed assertions.

#include "Call.h"
#include "piton/Runtime/Format.h"

#include <algorithm>

namespace piton::runtime {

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
  for (const HostTensor &tensor : call.describe(site, 1, 1, call.inputs))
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
  for (const HostTensor &tensor : call.describe(site, 1, 0, call.inputs))
    block.fault->message += "; " + shown(tensor);
  return 0;
}

/// Texts: the message and the comparison. Inputs: the pair that fails, and perhaps where it stands.
PITON_DEFINE(fail_comparison) {
  Call call(arguments);
  std::vector<HostTensor> tensors = call.describe(site, 2, 0, call.inputs);
  block.fault = {site, "assertion",
                 join(failure(site), "; ", shown(tensors[0]), " ", site.text(1), " ",
                      shown(tensors[1]), " is false",
                      tensors.size() > 2 ? " at " + shown(tensors[2], -1) : "")};
  return 0;
}

} // namespace piton::runtime

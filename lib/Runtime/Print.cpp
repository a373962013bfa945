// Printing from compiled code. Each block collects whole lines, so that they never interleave.

#include "Block.h"
#include "piton/Runtime/Format.h"

#include <utility>

namespace piton::runtime {

static void write(Block &block, const std::string &lines) {
  if (std::FILE *output = block.launch.options.output) {
    std::fwrite(lines.data(), 1, lines.size(), output);
    std::fflush(output);
  }
}

void Block::flushOutput() {
  write(*this, line + '\n');
  line.clear();
}

static int64_t print(Block &block, std::string_view text, bool namesBlock) {
  std::string finished;
  for (char letter : text) {
    if (block.line.empty() && namesBlock)
      block.line = join("[block ", block.index(), "] ");
    block.line += letter;
    if (letter == '\n')
      finished += std::exchange(block.line, {});
  }
  if (!finished.empty())
    write(block, finished);
  return 0;
}

/// Text: the format. Arguments: for each value, its bits and its width.
PITON_DEFINE(printf) {
  Format format = parseFormat(site.text(0));
  std::string text;
  for (const Conversion &conversion : format.conversions) {
    text += conversion.before + conversion.apply(arguments[0], static_cast<int>(arguments[1]));
    arguments += 2;
  }
  return print(block, text + format.after, true);
}

/// Texts: the label and the element type. Arguments: the address, the count, an element's bytes
/// and the tag.
PITON_DEFINE(dump_tensor) {
  int64_t count = arguments[1], width = arguments[2], perLine = abi::kDataBlockBytes / width;
  std::string_view label = site.text(0), type = site.text(1);
  std::string text = join(block.line.empty() ? "" : "\n", label.empty() ? "tensor" : label,
                          " at line ", site.line(), ": ", count, "x", type);
  Observer *checker = block.launch.options.observer;
  for (int64_t position = 0; position < count; ++position) {
    int64_t address = arguments[0] + position * width;
    if (position % perLine == 0)
      text += "\n" + Conversion{.before = "", .width = 6}.apply(position, 64) + ":";
    bool isDefined = !checker || checker->isDefined(block, arguments[3], address, width);
    text += " " + (isDefined ? formatElement(type, asPointer(address)) : "?");
  }
  return print(block, text + "\n", true);
}

PITON_DEFINE(print_text) { return print(block, site.text(0), block.launch.options.blocks > 1); }

/// As upstream's `vector.print` shows them. Text: the element type. Arguments: the address, the
/// count, an element's bytes, and whether it is a vector.
PITON_DEFINE(print_values) {
  std::string_view type = site.text(0);
  std::string text;
  for (int64_t position = 0; position < arguments[1]; ++position) {
    const std::byte *element = asPointer(arguments[0] + position * arguments[2]);
    std::optional<double> real = loadFloat(type, element);
    text += position == 0 ? "" : ", ";
    text += real ? Conversion{.before = "", .kind = 'g'}.apply(std::bit_cast<int64_t>(*real), 64)
                 : formatElement(type, element);
  }
  return print(block, arguments[3] != 0 ? "( " + text + " )" : text,
               block.launch.options.blocks > 1);
}

} // namespace piton::runtime

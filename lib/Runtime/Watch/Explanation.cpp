// The words and the order that the explanation's text and its page share.

#include "State.h"

namespace piton::runtime {

using abi::kDataBlockBytes;

std::vector<std::pair<Site, const OpSummary *>> Explanation::opsByLine() const {
  std::vector<std::pair<Site, const OpSummary *>> sorted;
  sorted.reserve(ops.size());
  for (const auto &[site, summary] : ops)
    sorted.emplace_back(site, &summary);
  std::ranges::sort(sorted, {}, [](auto &op) {
    return std::tuple(op.first.file(), op.first.line(), op.first.column());
  });
  return sorted;
}

std::vector<std::pair<std::string, std::string>> Explanation::totals() const {
  Counts all = countsOfRun();
  return {{"blocks", join(blocks)},
          {"repeats", join(all.repeats)},
          {"active lanes", all.lanes == 0 ? "no vector op ran"
                                          : join(100 * all.activeLanes / all.lanes, "% (",
                                                 all.activeLanes, " of ", all.lanes, ")")},
          {"copied in (mte2)", join(all.copiedIn, " bytes")},
          {"copied out (mte3)", join(all.copiedOut, " bytes")},
          {"vector traffic (v)", join(vectorBytes, " bytes")},
          {"scalar accesses (s)", join(all.scalarAccesses)},
          {"peak local memory", join(all.localPeak, " of ", localBytes, " bytes")}};
}

std::string OpSummary::describe() const {
  int64_t undrawn = runs;
  for (const OpPicture &picture : pictures)
    undrawn -= picture.runs;
  return join(runs, runs == 1 ? " run" : " runs",
              counts.lanes == 0
                  ? ""
                  : join(", ", 100 * counts.activeLanes / counts.lanes, "% of lanes active"),
              undrawn == 0 ? "" : join("; ", undrawn, " of other shapes are not drawn"));
}

std::string OperandPicture::describe() const {
  std::string text =
      join(viewBytes, " bytes of ", buffer, offset == 0 ? "" : join(" from byte ", offset));
  if (blockStride != kDataBlockBytes)
    text += join(", block stride ", blockStride / kDataBlockBytes);
  if (repeatCount > 1 && !repeats.empty())
    text += repeatStride % kDataBlockBytes == 0
                ? join(", repeat stride ", repeatStride / kDataBlockBytes)
                : join(", repeats ", repeatStride, " bytes apart");
  if (undefinedBytes != 0)
    text += join("; ", undefinedBytes, " of the buffer's ", bufferBytes, " are undefined");
  return text;
}

} // namespace piton::runtime

// The kernel checker, which follows code that was compiled to report to it.
#pragma once

#include "piton/Runtime/Explanation.h"
#include "piton/Runtime/Launcher.h"

namespace piton::runtime {

struct WatchedLaunch;

class Watcher final : public Observer {
public:
  /// With `checks`, it looks for faults. An explanation, if given, is filled in.
  Watcher(bool checks, Explanation *explanation);
  ~Watcher() override;

  /// Lets reports say which array of global memory they mean.
  void nameArray(std::string name, const void *start, int64_t elements, int64_t elementBytes);

  /// One for each op that the device would run differently.
  const std::vector<Report> &warnings() const;

  void blockStarts(Block &block) override;
  std::optional<Report> blockReturns(Block &block) override;
  void phaseStarts() override;
  bool isDefined(Block &block, int64_t tag, int64_t address, int64_t bytes) override;

  const std::unique_ptr<WatchedLaunch> launch;
};

} // namespace piton::runtime

#include "support.h"

#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

enum { kBoolCode = 6 };

static volatile int stop;

static void requestStop(int signal) { stop = signal != 0; }

static void stopsAndRecovers(PitonModule *module, const PitonFunction *function, int64_t blocks) {
  char again = 1;
  DLManagedTensor truth = tensorOf(&again, kBoolCode, 8, 0, NULL), *input = &truth, *output;
  PitonCallOptions options = {.blocks = blocks, .stop = &stop};
  stop = 0;
  // This timer counts the time that is spent computing, so it fires inside the loop.
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value = {.tv_usec = 20000}}, NULL);
  CHECK(pitonCall(function, &input, 1, &output, &options) == PitonFailed);
  CHECK(stop && !output && said("program.mlir:") && said("stop"));
  again = 0;
  CHECK(holds(call(module, pitonFunctionName(function), input, NULL), &again, 1));
}

int main(int argc, char **argv) {
  PitonModule *module = compileFile(argv[argc - 1]);
  signal(SIGVTALRM, requestStop);
  // A loop that does not stop must fail the test, rather than hang it.
  alarm(60);
  CHECK(pitonFunctionCount(module) == 3);
  for (size_t position = 0; position < 3; ++position)
    stopsAndRecovers(module, pitonFunctionAt(module, position), 1);
  stopsAndRecovers(module, pitonFindFunction(module, "scalar_loop"), 4);
  pitonDestroy(module);
  return 0;
}

/* Piton's C API: compile a program in memory, and call it on DLPack tensors.
 *
 * Link with libPiton. This file is C99, and compiles as C++ too. Include <dlpack/dlpack.h> as well,
 * in any version from 0.6 on.
 *
 * Tensors are on the CPU. An i1 has the code kDLBool (6) and 8 bits. A string has the code
 * kDLOpaqueHandle and 64 bits: it points to a PitonString, or is null for an empty one. Piton only
 * borrows a tensor that it is given. One that it gives is dense and the caller's, who calls its
 * deleter, before or after destroying the module.
 *
 * Whatever the caller's floating-point mode is, Piton rounds to nearest, keeps subnormals and never
 * traps. It restores the mode before it returns, and for each callback.
 *
 * Any thread may call any function, on one module too. A module has one set of variables, so if it
 * has any, or a memref.global that it may write, its calls take turns, and each sees all that the
 * one before did. Other calls run at the same time.
 *
 * A module keeps working in the child of a fork. A fork waits up to two seconds for calls that have
 * their turn; if one is still running then, its module gives errors in the child. It does not
 * wait for a call that is in a callback: the child gets the variables as they are by then.
 */
#ifndef PITON_C_PITON_H
#define PITON_C_PITON_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PITON_API __attribute__((visibility("default")))

/* NOLINTBEGIN(modernize-use-using) */

struct DLManagedTensor;
typedef struct PitonModule PitonModule;
/* It lives as long as its module. */
typedef struct PitonFunction PitonFunction;

typedef enum PitonStatus { PitonSucceeded = 0, PitonFailed = 1 } PitonStatus;

typedef struct PitonString {
  const char *bytes;
  int64_t size;
} PitonString;

/* Such as "0.2.0". */
PITON_API const char *pitonVersion(void);

/* The errors and warnings of this thread's last compile, call or variable access, as piton-run
 * shows them; "" if there were none. The text lasts until the next of those. */
PITON_API const char *pitonDiagnostics(void);

/* Compiling ------------------------------------------------------------------------------------ */

/* Zeros give the defaults. */
typedef struct PitonOptions {
  /* What messages call the source. If it ends in .cpp, .cc, .cxx or .asc, the source is Ascend C,
   * and its #include lines look beside this path. */
  const char *fileName;
  /* Not 0 for what piton-run's -O0 and --check do. */
  int plain, check;
  /* The most threads that one call uses; by default, the cores available. */
  int threads;
} PitonOptions;

/* The source is MLIR text or bytecode, or C++, and `options` may be null. Gives null on failure. */
PITON_API PitonModule *pitonCompile(const char *source, size_t size, const PitonOptions *options);
/* The same with piton-run's --warn, --allow, --keep-going, --auto-sync, --local-bytes and --out,
 * and for C++ its -I, -D, --tiling, --tiling-key and --entry, which may be given for several
 * kernels; and --explain, for pitonExplain. Each is one string, such as "--warn=hazard". */
PITON_API PitonModule *pitonCompileWithFlags(const char *source, size_t size,
                                             const PitonOptions *options, const char *const *flags,
                                             size_t flagCount);
/* No call of the module may be running. */
PITON_API void pitonDestroy(PitonModule *module);

/* For front ends that record one op at a time. The source is one function, and the op ahead of its
 * return is an nd op, whose written results only give their number and their element types where
 * its operands leave those open. The answer has a line for each result, with as much as the types
 * and the constants show: "tensor<2x?xf32>", or "tensor<2xi32> = 4 ?" with the elements of a small
 * integer tensor. An nd.gradient is written in full, with unconnected_gradients = "zero", and gives
 * "none" for a source that its target does not depend on. The text lasts until this thread's next
 * query. Gives null on failure. */
PITON_API const char *pitonInferResults(const char *source, size_t size);

/* Gives MLIR text in which the source's tensor programs are launches of lt kernels; or, if
 * asAscendC is not 0, all its kernels as Ascend C. A kernel is shared by `blocks` blocks, and tiled
 * to fit localBytes; 0 stands for 8 and for 192 KiB. The text lasts until this thread's next call
 * of this function. Gives null on failure. */
PITON_API const char *pitonGenerate(const char *source, size_t size, int asAscendC, int64_t blocks,
                                    int64_t localBytes);

/* Functions ------------------------------------------------------------------------------------ */

/* The public functions that take and give only tensors, memrefs and scalars. */
PITON_API size_t pitonFunctionCount(const PitonModule *module);
/* These two give null if there is no such function. */
PITON_API const PitonFunction *pitonFunctionAt(const PitonModule *module, size_t position);
PITON_API const PitonFunction *pitonFindFunction(const PitonModule *module, const char *name);

PITON_API const char *pitonFunctionName(const PitonFunction *function);
/* As MLIR spells it, such as "(tensor<?xf32>) -> tensor<f32>". */
PITON_API const char *pitonFunctionType(const PitonFunction *function);
PITON_API size_t pitonArgumentCount(const PitonFunction *function);
/* Such as "f32", "index" or "!nd.string"; null if there is no such argument. It is "bytes" for a
 * C++ kernel's pointer or struct, which takes a tensor of any type; a struct also takes a string of
 * JSON. */
PITON_API const char *pitonArgumentElement(const PitonFunction *function, size_t position);
/* Whether the argument is marked piton.out. */
PITON_API int pitonArgumentIsOutput(const PitonFunction *function, size_t position);
/* The results, and then the piton.out arguments. */
PITON_API size_t pitonOutputCount(const PitonFunction *function);

/* Zeros give the defaults. */
typedef struct PitonCallOptions {
  /* The blocks that a kernel runs on; by default 1. */
  int64_t blocks;
  /* If a signal handler or another thread sets this to 1, the call soon fails. No variable is left
   * half written. */
  const volatile int *stop;
} PitonCallOptions;

/* Takes what piton-run's --input takes, with a scalar as a tensor of rank 0, and fills `outputs`,
 * which has room for pitonOutputCount. On failure they are null. `outputs` and `options` may be
 * null.
 *
 * A dense input is not copied, unless it overlaps a piton.out argument, or the function may write
 * it without marking it so. A piton.out argument that is given is updated in place, and its output
 * may share its memory. After a failure its contents are unspecified. No two elements of the
 * piton.out arguments may share memory, since one of two writes would be lost. */
PITON_API PitonStatus pitonCall(const PitonFunction *function,
                                struct DLManagedTensor *const *inputs, size_t inputCount,
                                struct DLManagedTensor **outputs, const PitonCallOptions *options);

/* A file that the program's locations name. */
typedef struct PitonSource {
  const char *name, *text;
} PitonSource;

/* Makes a call with no `outputs`, and gives the HTML page of piton-run's --explain, which lasts
 * until this thread asks for another. A fault is part of the page; on any other failure it gives
 * null. The page shows `sources`, or without any the program's own. The module needs the flag
 * --explain. */
PITON_API const char *pitonExplain(const PitonFunction *function,
                                   struct DLManagedTensor *const *inputs, size_t inputCount,
                                   const PitonSource *sources, size_t sourceCount,
                                   const PitonCallOptions *options);

/* Variables ------------------------------------------------------------------------------------ */

/* These are the nd.variables, and then each memref.global that the program may write. */
PITON_API size_t pitonVariableCount(const PitonModule *module);
/* These two give null if there is no such variable. */
PITON_API const char *pitonVariableName(const PitonModule *module, size_t position);
PITON_API const char *pitonVariableElement(const PitonModule *module, size_t position);
/* These two take their turn as a call does, and `options`, which may be null, can stop the wait.
 * Reading gives a copy, or null on failure. */
PITON_API struct DLManagedTensor *pitonReadVariable(PitonModule *module, const char *name,
                                                    const PitonCallOptions *options);
PITON_API PitonStatus pitonWriteVariable(PitonModule *module, const char *name,
                                         struct DLManagedTensor *contents,
                                         const PitonCallOptions *options);

/* These two take one turn for all variables, so no call comes between any two of them. `contents`
 * has an entry for each, in order. Reading fills it with copies, or on failure with nulls. Writing
 * skips the null entries, and sets nothing if any other has the wrong type. */
PITON_API PitonStatus pitonReadVariables(PitonModule *module, struct DLManagedTensor **contents,
                                         const PitonCallOptions *options);
PITON_API PitonStatus pitonWriteVariables(PitonModule *module,
                                          struct DLManagedTensor *const *contents,
                                          const PitonCallOptions *options);

/* Callbacks ------------------------------------------------------------------------------------ */

/* What nd.py_function and nd.numpy_function call, on the thread that called the module. The inputs
 * last until it returns, and must not be changed. It fills `results`, which Piton takes over, with
 * tensors of the element types `resultElements`, and gives null; or it gives a message that says
 * what failed, and that lasts until this thread's next callback. It may call the module again only
 * if its calls do not take turns. */
typedef const char *(*PitonCallback)(void *user, struct DLManagedTensor *const *inputs,
                                     size_t inputCount, struct DLManagedTensor **results,
                                     const char *const *resultElements, size_t resultCount);

/* Replaces any callback of that name; null removes it. */
PITON_API void pitonRegisterCallback(PitonModule *module, const char *name, PitonCallback callback,
                                     void *user);

/* NOLINTEND(modernize-use-using) */

#ifdef __cplusplus
}
#endif

#endif

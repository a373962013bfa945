// Starts a tool, whose own code may be in libPiton.

extern "C" int PITON_TOOL_MAIN(int argc, char **argv); // NOLINT(readability-identifier-naming)

int main(int argc, char **argv) { return PITON_TOOL_MAIN(argc, argv); }

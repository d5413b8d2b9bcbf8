"""C, and the preprocessor and the linker that C++ shares."""

"""C, with the preprocessor and the linker that C++ shares."""

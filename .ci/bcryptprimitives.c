// Rust's standard library gets its random numbers from this library, which Wine 8 lacks.
#include <stddef.h>

unsigned char SystemFunction036(void *bytes, unsigned long count);

int ProcessPrng(void *bytes, size_t count) { return SystemFunction036(bytes, (unsigned long)count); }

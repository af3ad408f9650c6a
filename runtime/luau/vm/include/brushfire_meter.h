// Included ahead of each of Luau's own source files; see ../build.rs.
//
// `a < b` and `a + 0` can each read megabytes of text, and Luau has no callback for either. Both end in the C library,
// so its two functions are replaced here by ones that report long texts to src/meter.rs.
#pragma once

#include <cstdlib>
#include <cstring>
#include <stdlib.h>
#include <string.h>

extern "C" int brushfire_compare_long(const void* a, const void* b, size_t length, const char* caller);
extern "C" void brushfire_convert_long(size_t length);

inline int brushfire_memcmp(const void* a, const void* b, size_t length, const char* caller)
{
    return length <= 256 ? memcmp(a, b, length) : brushfire_compare_long(a, b, length, caller);
}

inline double brushfire_strtod(const char* text, char** end)
{
    if (size_t length = strlen(text); length > 32)
        brushfire_convert_long(length);
    return strtod(text, end);
}

// For a standard header that writes `std::memcmp`.
namespace std
{
using ::brushfire_memcmp;
using ::brushfire_strtod;
}

#define memcmp(a, b, length) brushfire_memcmp(a, b, length, __func__)
#define strtod(text, end) brushfire_strtod(text, end)

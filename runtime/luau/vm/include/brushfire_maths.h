// Included ahead of each of Luau's own source files; see ../build.rs.
//
// Each system's C library rounds these functions in its own way, so Luau calls those in src/maths.rs instead.
#pragma once

#include <cmath>
#include <math.h>

extern "C"
{
    double brushfire_acos(double);
    double brushfire_asin(double);
    double brushfire_atan(double);
    double brushfire_cos(double);
    double brushfire_cosh(double);
    double brushfire_exp(double);
    double brushfire_log(double);
    double brushfire_log10(double);
    double brushfire_log2(double);
    double brushfire_sin(double);
    double brushfire_sinh(double);
    double brushfire_tan(double);
    double brushfire_tanh(double);
    double brushfire_atan2(double, double);
    double brushfire_pow(double, double);
}

// Luau spells this one with its namespace.
namespace std
{
using ::brushfire_log2;
}

#define acos(x) brushfire_acos(x)
#define asin(x) brushfire_asin(x)
#define atan(x) brushfire_atan(x)
#define cos(x) brushfire_cos(x)
#define cosh(x) brushfire_cosh(x)
#define exp(x) brushfire_exp(x)
#define log(x) brushfire_log(x)
#define log10(x) brushfire_log10(x)
#define log2(x) brushfire_log2(x)
#define sin(x) brushfire_sin(x)
#define sinh(x) brushfire_sinh(x)
#define tan(x) brushfire_tan(x)
#define tanh(x) brushfire_tanh(x)
#define atan2(x, y) brushfire_atan2(x, y)
#define pow(x, y) brushfire_pow(x, y)

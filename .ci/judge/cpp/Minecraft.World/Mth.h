#pragma once
#include <cmath>

struct Mth
{
    static float sin(float a) { return sinf(a); }
    static float cos(float a) { return cosf(a); }
};

#pragma once
#include <memory>
#include <vector>

using namespace std;

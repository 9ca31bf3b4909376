#pragma once
#include "ModelPart.h"

// The words are five inputs for each pose. Prints a line for each pose.
template <class Mob>
void printPoses(int count, char **words)
{
    Mob model;
    for (char **in = words + 1; in < words + count; in += 5)
    {
        ModelPart::printed() = 0;
        printf("[");
        model.render(make_shared<Entity>(), stof(in[0]), stof(in[1]), stof(in[2]), stof(in[3]), stof(in[4]), 1 / 16.0f, true);
        printf("]\n");
    }
}

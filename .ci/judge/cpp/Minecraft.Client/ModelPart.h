#pragma once
#include "Model.h"
#include <cstdio>
#include <string>

// It prints itself as JSON where the game would draw it, and keeps only where each box is.
class ModelPart
{
public:
    float x = 0, y = 0, z = 0, xRot = 0, yRot = 0, zRot = 0;
    bool bMirror = false, visible = true;

    ModelPart(Model *model, int u, int v) { model->cubes.push_back(this); }
    ModelPart *texOffs(int u, int v) { return this; }
    void addChild(ModelPart *child) { children.push_back(child); }
    void compile(float scale) {}
    void setPos(float toX, float toY, float toZ) { x = toX, y = toY, z = toZ; }

    void addBox(float x0, float y0, float z0, int w, int h, int d, float g)
    {
        boxes += (boxes.empty() ? "" : ", ") + list({x0 - g, y0 - g, z0 - g, x0 + w + g, y0 + h + g, z0 + d + g});
    }

    void render(float scale, bool usecompiled, int parent = -1)
    {
        if (!visible)
            return;
        int own = printed()++;
        string pose = list({x, y, z, xRot, yRot, zRot, 1, 1, 1});
        printf("%s{\"parent\": %d, \"pose\": %s, \"boxes\": [%s]}", own ? ", " : "", parent, pose.c_str(), boxes.c_str());
        for (ModelPart *child : children)
            child->render(scale, usecompiled, own);
    }

    // How many parts the present pose has had.
    static int &printed()
    {
        static int count;
        return count;
    }

private:
    string boxes;
    vector<ModelPart *> children;

    static string list(const vector<float> &numbers)
    {
        string text;
        for (float number : numbers)
            text += (text.empty() ? "[" : ", ") + to_string(number);
        return text + "]";
    }
};

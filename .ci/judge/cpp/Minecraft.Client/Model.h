#pragma once
#include "stdafx.h"

class ModelPart;

class Entity
{
};

class Model
{
public:
    float attackTime = 0;
    bool riding = false, young = false;
    int texWidth = 64, texHeight = 32;
    vector<ModelPart *> cubes;

    virtual ~Model() {}
    virtual void render(shared_ptr<Entity> entity, float time, float r, float bob, float yRot, float xRot, float scale, bool usecompiled) = 0;
};

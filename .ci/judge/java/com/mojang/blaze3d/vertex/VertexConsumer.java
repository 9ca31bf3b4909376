package com.mojang.blaze3d.vertex;

public interface VertexConsumer {}

package net.minecraft.client.model.geom.builders;

import java.util.ArrayList;
import java.util.List;

/** It keeps only where each box is. */
public final class CubeListBuilder {
    final List<List<Float>> boxes = new ArrayList<>();

    public static CubeListBuilder create() {
        return new CubeListBuilder();
    }

    public CubeListBuilder texOffs(int u, int v) {
        return this;
    }

    public CubeListBuilder mirror() {
        return this;
    }

    public CubeListBuilder mirror(boolean mirror) {
        return this;
    }

    public CubeListBuilder addBox(float x, float y, float z, float w, float h, float d) {
        return addBox(x, y, z, w, h, d, new CubeDeformation(0));
    }

    public CubeListBuilder addBox(float x, float y, float z, float w, float h, float d, CubeDeformation grow) {
        boxes.add(List.of(x - grow.x(), y - grow.y(), z - grow.z(), x + w + grow.x(), y + h + grow.y(), z + d + grow.z()));
        return this;
    }
}

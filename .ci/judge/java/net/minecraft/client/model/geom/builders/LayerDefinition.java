package net.minecraft.client.model.geom.builders;

import net.minecraft.client.model.geom.ModelPart;

public record LayerDefinition(ModelPart bakeRoot) {
    public static LayerDefinition create(MeshDefinition mesh, int width, int height) {
        return new LayerDefinition(mesh.getRoot().part());
    }
}

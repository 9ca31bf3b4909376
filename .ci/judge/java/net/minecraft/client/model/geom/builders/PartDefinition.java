package net.minecraft.client.model.geom.builders;

import net.minecraft.client.model.geom.ModelPart;
import net.minecraft.client.model.geom.PartPose;

public record PartDefinition(ModelPart part) {
    public PartDefinition addOrReplaceChild(String name, CubeListBuilder cubes, PartPose pose) {
        part.children.put(name, new ModelPart(cubes.boxes, pose));
        return new PartDefinition(part.getChild(name));
    }
}

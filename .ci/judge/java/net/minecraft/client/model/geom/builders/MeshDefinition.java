package net.minecraft.client.model.geom.builders;

import java.util.List;
import net.minecraft.client.model.geom.ModelPart;
import net.minecraft.client.model.geom.PartPose;

public final class MeshDefinition {
    private final PartDefinition root = new PartDefinition(new ModelPart(List.of(), PartPose.offset(0, 0, 0)));

    public PartDefinition getRoot() {
        return root;
    }
}

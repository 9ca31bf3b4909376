package net.minecraft.client.model.geom;

import com.mojang.blaze3d.vertex.PoseStack;
import com.mojang.blaze3d.vertex.VertexConsumer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

public final class ModelPart {
    public float x, y, z, xRot, yRot, zRot, xScale = 1, yScale = 1, zScale = 1;
    public boolean visible = true, skipDraw;
    public final Map<String, ModelPart> children = new LinkedHashMap<>();
    private final List<List<Float>> boxes;

    public ModelPart(List<List<Float>> boxes, PartPose pose) {
        this.boxes = boxes;
        x = pose.x();
        y = pose.y();
        z = pose.z();
        xRot = pose.xRot();
        yRot = pose.yRot();
        zRot = pose.zRot();
    }

    public ModelPart getChild(String name) {
        return Objects.requireNonNull(children.get(name), name);
    }

    public void render(PoseStack stack, VertexConsumer buffer, int light, int overlay, int color) {
        if (!visible) {
            return;
        }
        int own = stack.parts.size();
        List<Float> pose = List.of(x, y, z, xRot, yRot, zRot, xScale, yScale, zScale);
        stack.parts.add("{\"parent\": %d, \"pose\": %s, \"boxes\": %s}".formatted(stack.parent, pose, skipDraw ? List.of() : boxes));
        for (ModelPart child : children.values()) {
            stack.parent = own;
            child.render(stack, buffer, light, overlay, color);
        }
    }
}

import com.mojang.blaze3d.vertex.PoseStack;
import java.util.Arrays;
import net.minecraft.client.model.EntityModel;
import net.minecraft.client.model.geom.ModelPart;
import net.minecraft.client.model.geom.builders.LayerDefinition;
import net.minecraft.world.entity.LivingEntity;

/** Takes some classes' names with commas between, and then five inputs for each pose. Prints a line for each pose. */
public final class Poses {
    private Poses() {}

    @SuppressWarnings("unchecked")
    public static void main(String[] words) throws ReflectiveOperationException {
        for (String name : words[0].split(",")) {
            Class<?> type = Class.forName(name);
            ModelPart root = ((LayerDefinition) type.getMethod("createBodyLayer").invoke(null)).bakeRoot();
            var model = (EntityModel<LivingEntity>) type.getConstructor(ModelPart.class).newInstance(root);
            for (int at = 1; at < words.length; at += 5) {
                Float[] in = Arrays.stream(words, at, at + 5).map(Float::valueOf).toArray(Float[]::new);
                LivingEntity entity = new LivingEntity();
                entity.health = Float.MAX_VALUE;
                model.setupAnim(entity, in[0], in[1], in[2], in[3], in[4]);
                PoseStack stack = new PoseStack();
                model.renderToBuffer(stack, null, 0, 0, -1);
                System.out.println(stack.parts);
            }
        }
    }
}

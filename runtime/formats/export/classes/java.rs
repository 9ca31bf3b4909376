//! An `EntityModel`, with Mojang's names for 1.21.1.

use super::super::code::Language::Java;
use super::super::formulas::Start;
use super::super::losses::Losses;
use super::super::names::snake_case;
use super::super::shipment::Shipment;
use super::{Class, Draft, block, curve_numbers, numbers};
use glam::Vec3;

/// Java's keywords, and the names that the class uses itself.
const RESERVED: &str = "abstract assert boolean break byte case catch char class const continue default do double else \
    enum extends false final finally float for goto if implements import instanceof int interface long native new null \
    package private protected public record return short static strictfp super switch synchronized this throw throws \
    transient true try var void volatile while yield T Math Mth Map String PartPose ModelPart EntityModel Springs \
    springsByEntity attackTime riding young model mesh top entity limbSwing limbSwingAmount ageInTicks netHeadYaw \
    headPitch seconds started age curve CubeListBuilder LayerDefinition LAYER_LOCATION";

const IMPORTS: [&str; 16] = [
    "com.mojang.blaze3d.vertex.PoseStack",
    "com.mojang.blaze3d.vertex.VertexConsumer",
    "java.util.Map",
    "java.util.WeakHashMap",
    "net.minecraft.client.model.EntityModel",
    "net.minecraft.client.model.geom.ModelLayerLocation",
    "net.minecraft.client.model.geom.ModelPart",
    "net.minecraft.client.model.geom.PartPose",
    "net.minecraft.client.model.geom.builders.CubeDeformation",
    "net.minecraft.client.model.geom.builders.CubeListBuilder",
    "net.minecraft.client.model.geom.builders.LayerDefinition",
    "net.minecraft.client.model.geom.builders.MeshDefinition",
    "net.minecraft.client.model.geom.builders.PartDefinition",
    "net.minecraft.resources.ResourceLocation",
    "net.minecraft.util.Mth",
    "net.minecraft.world.entity.LivingEntity",
];

const CURVE: &str = "/** Straight lines between pairs of a time and a value. */
private static float curve(float[] keys, float time) {
    for (int i = 0; i + 2 < keys.length; i += 2) {
        if (time < keys[i + 2]) {
            return Mth.lerp(Math.max(time - keys[i], 0.0F) / (keys[i + 2] - keys[i]), keys[i + 1], keys[i + 3]);
        }
    }
    return keys[keys.length - 1];
}";

/// `stem` is the file's, which a public class must share.
pub(crate) fn to_java(mob: &Shipment, stem: &str, losses: &mut Losses) -> Class {
    let draft = Draft::new(mob, (stem, Java), RESERVED, |_| true, losses);
    let (name, code) = (&draft.name, &draft.code);
    let location = format!(
        "public static final ModelLayerLocation LAYER_LOCATION =\n        new ModelLayerLocation(ResourceLocation.fromNamespaceAndPath(\"{}\", \"{}\"), \"main\");",
        snake_case(mob.id.namespace()),
        mob.name
    );
    let curves = code
        .curves
        .iter()
        .map(|(name, curve)| format!("private static final float[] {name} = {{{}}};", curve_numbers(Java, curve)));
    let parts = std::iter::once("model")
        .chain(draft.members.iter().map(String::as_str))
        .map(|member| format!("private final ModelPart {member};"));
    let variables = code.variables.iter().map(|variable| {
        let kind = match variable.start {
            Start::Flag(_) => "boolean",
            Start::Number(_) => "float",
            Start::Choice(_) => "String",
        };
        format!("public {kind} {} = {};{}", variable.name, Java.start(&variable.start), variable.choices_comment(Java))
    });
    let note = code.variables.first().map(|_| "// Set these from your entity before it is drawn.".into());
    let render = "@Override
public void renderToBuffer(PoseStack poseStack, VertexConsumer buffer, int packedLight, int packedOverlay, int color) {
    model.render(poseStack, buffer, packedLight, packedOverlay, color);
}";
    let body = block(
        1,
        [
            std::iter::once(location).chain(curves).collect(),
            parts.collect(),
            note.into_iter().chain(variables).collect(),
            springs(&draft),
            vec![constructor(&draft)],
            vec![layer(&draft)],
            vec![setup_anim(&draft)],
            vec![render.into()],
            code.curves.first().map(|_| CURVE.into()).into_iter().collect(),
        ],
    );
    let access = if name == stem { "public " } else { "" };
    let class = format!("{access}class {name}<T extends LivingEntity> extends EntityModel<T> {{\n{body}}}\n");
    let is_used = |import: &&str| class.contains(import.rsplit('.').next().unwrap_or_default());
    let imports: String = IMPORTS.into_iter().filter(is_used).map(|import| format!("import {import};\n")).collect();
    Class {
        source: format!("// Made with mobsmith. Add your package here.\n\n{imports}\n{class}"),
        beside: vec![("png", draft.model.image.to_png())],
    }
}

fn springs(draft: &Draft) -> Vec<String> {
    let fields = ["boolean started;".into(), "float age;".into()]
        .into_iter()
        .chain(draft.code.kept.iter().map(|name| format!("float {name};")));
    let text = format!(
        "/** What one entity's animation keeps from frame to frame. */\nprivate static final class Springs {{\n{}}}\n\n\
         private final Map<T, Springs> springsByEntity = new WeakHashMap<>();",
        block(1, [fields.collect()])
    );
    draft.code.kept.first().map(|_| text).into_iter().collect()
}

fn constructor(draft: &Draft) -> String {
    let find = |(part, member): (&super::boxes::BoxPart, &String)| {
        format!("{member} = {}.getChild(\"{member}\");", part.parent.map_or("model", |parent| &draft.members[parent]))
    };
    let parts =
        std::iter::once("this.model = model;".into()).chain(draft.model.parts.iter().zip(&draft.members).map(find));
    format!(
        "public {}(ModelPart model) {{\n{}}}",
        draft.name,
        block(1, [parts.collect(), draft.assignments(&draft.settled, ".")])
    )
}

fn layer(draft: &Draft) -> String {
    let (parts, members) = (&draft.model.parts, &draft.members);
    let parents: foldhash::HashSet<_> = parts.iter().filter_map(|part| part.parent).collect();
    let define = |(index, part): (usize, &super::boxes::BoxPart)| {
        let (mut boxes, mut is_mirrored) = (String::new(), false);
        for (offset, cube) in &part.boxes {
            let mirror = if std::mem::replace(&mut is_mirrored, cube.mirror) == cube.mirror {
                ""
            } else if cube.mirror {
                ".mirror()"
            } else {
                ".mirror(false)"
            };
            let grow = match cube.grow {
                Vec3::ZERO => String::new(),
                grow if grow == Vec3::splat(grow.x) => format!(", new CubeDeformation({})", numbers(Java, [grow.x])),
                grow => format!(", new CubeDeformation({})", numbers(Java, grow.to_array())),
            };
            let (corner, size) = (numbers(Java, cube.corner.to_array()), numbers(Java, cube.size.to_array()));
            boxes += &format!("\n        .texOffs({}, {}){mirror}.addBox({corner}, {size}{grow})", offset.x, offset.y);
        }
        let (position, rotation) =
            (numbers(Java, part.rest.position.to_array()), numbers(Java, part.rest.rotation.to_array()));
        let pose = if part.rest.rotation == Vec3::ZERO {
            format!("offset({position})")
        } else {
            format!("offsetAndRotation({position}, {rotation})")
        };
        let (member, parent) = (&members[index], part.parent.map_or("top", |parent| &members[parent]));
        let local = if parents.contains(&index) { format!("PartDefinition {member} = ") } else { String::new() };
        format!(
            "{local}{parent}.addOrReplaceChild(\"{member}\", CubeListBuilder.create(){boxes},\n        PartPose.{pose});"
        )
    };
    let start =
        vec!["MeshDefinition mesh = new MeshDefinition();".into(), "PartDefinition top = mesh.getRoot();".into()];
    let end = vec![format!("return LayerDefinition.create(mesh, {}, {});", draft.model.sheet.x, draft.model.sheet.y)];
    format!(
        "public static LayerDefinition createBodyLayer() {{\n{}}}",
        block(1, [start, parts.iter().enumerate().map(define).collect(), end])
    )
}

fn setup_anim(draft: &Draft) -> String {
    let clock = "Springs springs = springsByEntity.computeIfAbsent(entity, key -> new Springs());
float seconds = springs.started ? Math.max(ageInTicks - springs.age, 0.0F) / 20.0F : 0.0F;
springs.age = ageInTicks;";
    let clock = draft.code.kept.first().map(|_| clock.into()).into_iter().collect();
    format!(
        "@Override\npublic void setupAnim(T entity, float limbSwing, float limbSwingAmount, float ageInTicks, float netHeadYaw, float headPitch) {{\n{}}}",
        block(1, [clock, draft.code.lines(["float", "boolean"]).collect(), draft.assignments(&draft.moving, ".")])
    )
}

//! What each version and mapping of the game calls the same thing. Each list is of words with spaces between them.

pub(super) fn is_one_of(words: &str, name: &str) -> bool {
    words.split(' ').any(|word| word == name)
}

/// The first column of the row that lists `name`.
pub(super) fn look_up<T: Copy>(table: &[(T, &str)], name: &str) -> Option<T> {
    table.iter().find(|(_, names)| is_one_of(names, name)).map(|(meaning, _)| *meaning)
}

pub(super) const PARTS: &str =
    "ModelPart ModelRenderer RendererModel AdvancedModelBox AdvancedModelRenderer BasicModelPart";
pub(super) const PART_DEFINITIONS: &str = "PartDefinition ModelPartData";
pub(super) const MESHES: &str = "MeshDefinition ModelData";
pub(super) const LAYERS: &str = "LayerDefinition TexturedModelData";
pub(super) const CUBE_LISTS: &str = "CubeListBuilder ModelPartBuilder";
pub(super) const POSES: &str = "PartPose ModelTransform";
pub(super) const DEFORMATIONS: &str = "CubeDeformation Dilation";
pub(super) const CLIPS: &str = "AnimationDefinition KeyframeAnimation";
pub(super) const STACKS: &str = "PoseStack MatrixStack";
pub(super) const MATHS: &str = "Math Mth MathHelper StrictMath std";

/// Parents that have no boxes and no animation of their own.
const BARE_PARENTS: &str = "Model ModelBase EntityModel SegmentedModel ListModel AgeableModel AgeableListModel \
    AgeableHierarchicalModel HierarchicalModel CompositeEntityModel AnimalModel SinglePartEntityModel AdvancedEntityModel \
    AdvancedModelBase BasicEntityModel";

/// The game's own source may be among the files. What mobsmith stands in for is not taken from there.
pub(super) fn is_built_in(class: &str) -> bool {
    let lists = [PARTS, PART_DEFINITIONS, MESHES, LAYERS, CUBE_LISTS, POSES, DEFORMATIONS, CLIPS, STACKS, MATHS];
    lists.into_iter().chain([BARE_PARENTS, "ModelAnimator"]).any(|list| is_one_of(list, class))
}

/// The class of mobsmith's that stands in for a parent of the game's.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Base {
    Model,
    Humanoid,
    Quadruped,
}

impl Base {
    /// Also whether that is all of it, as it is not for a creature of the game's.
    pub fn of(class: &str) -> (Self, bool) {
        let has = |words: &str| words.split(' ').any(|word| class.contains(word));
        match class {
            "ModelBiped" | "BipedModel" | "HumanoidModel" | "BipedEntityModel" => (Self::Humanoid, true),
            "ModelQuadruped" | "QuadrupedModel" | "QuadrupedEntityModel" => (Self::Quadruped, true),
            _ if has("Zombie Skeleton Player Piglin Enderman Drowned Humanoid") => (Self::Humanoid, false),
            _ if has("Pig Sheep Cow") => (Self::Quadruped, false),
            _ => (Self::Model, is_one_of(BARE_PARENTS, class) || !class.contains("Model")),
        }
    }

    pub fn lua_name(self) -> &'static str {
        match self {
            Self::Model => "Model",
            Self::Humanoid => "Humanoid",
            Self::Quadruped => "Quadruped",
        }
    }

    /// Our name for each part, and the game's. `parent` is the game's class.
    pub fn parts(self, parent: &str) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Model => &[],
            Self::Humanoid => &[
                ("head", "head bipedHead"),
                ("hat", "hat bipedHeadwear hair helmet"),
                ("body", "body bipedBody torso"),
                ("right_arm", "rightArm bipedRightArm arm0"),
                ("left_arm", "leftArm bipedLeftArm arm1"),
                ("right_leg", "rightLeg bipedRightLeg leg0"),
                ("left_leg", "leftLeg bipedLeftLeg leg1"),
            ],
            // The oldest names count legs from 1.
            Self::Quadruped if parent.starts_with("Model") => &[
                ("head", "head"),
                ("body", "body"),
                ("leg0", "leg1"),
                ("leg1", "leg2"),
                ("leg2", "leg3"),
                ("leg3", "leg4"),
            ],
            Self::Quadruped => &[
                ("head", "head headModel"),
                ("body", "body torso"),
                ("leg0", "leg0 legBackRight rightHindLeg backRightLeg"),
                ("leg1", "leg1 legBackLeft leftHindLeg backLeftLeg"),
                ("leg2", "leg2 legFrontRight rightFrontLeg frontRightLeg"),
                ("leg3", "leg3 legFrontLeft leftFrontLeg frontLeftLeg"),
            ],
        }
    }
}

pub(super) const PART_NUMBERS: &[(&str, &str)] = &[
    ("x", "x rotationPointX pivotX originX"),
    ("y", "y rotationPointY pivotY originY"),
    ("z", "z rotationPointZ pivotZ originZ"),
    ("xRot", "xRot rotateAngleX pitch"),
    ("yRot", "yRot rotateAngleY yaw"),
    ("zRot", "zRot rotateAngleZ roll"),
    ("xScale", "xScale scaleX"),
    ("yScale", "yScale scaleY"),
    ("zScale", "zScale scaleZ"),
];
pub(super) const PART_FLAGS: &[(&str, &str)] = &[
    ("visible", "visible showModel"),
    ("skipDraw", "skipDraw hidden"),
    ("bMirror", "mirror bMirror"),
    ("neverRender", "neverRender"),
];

pub(super) const MODEL_NUMBERS: &[(&str, &str)] = &[
    ("texWidth", "texWidth textureWidth"),
    ("texHeight", "texHeight textureHeight"),
    ("attackTime", "attackTime swingProgress handSwingProgress onGround"),
    ("yHeadOffs", "yHeadOffs childYOffset"),
    ("zHeadOffs", "zHeadOffs childZOffset"),
];
pub(super) const MODEL_FLAGS: &[(&str, &str)] =
    &[("young", "young isChild child"), ("riding", "riding isRiding isSitting")];

/// An entity's getters, without `is` or `get`, that mobsmith has a field for.
pub(super) const ENTITY_NUMBERS: &[(&str, &str)] = &[
    ("health", "health"),
    ("maxHealth", "maxHealth"),
    ("hurtTime", "hurtTime"),
    ("id", "id entityId"),
    ("x", "x posX"),
    ("y", "y posY"),
    ("z", "z posZ"),
    ("vx", "motionX deltaMovementX velocityX"),
    ("vy", "motionY deltaMovementY velocityY"),
    ("vz", "motionZ deltaMovementZ velocityZ"),
    ("yaw", "yBodyRot renderYawOffset bodyYaw bodyRot"),
    ("headPitch", "xRot rotationPitch"),
    ("age", "ageInTicks"),
    ("attackTime", "attackTime attackAnim swingProgress handSwingProgress"),
];
pub(super) const ENTITY_FLAGS: &[(&str, &str)] =
    &[("young", "baby child"), ("riding", "passenger riding hasVehicle"), ("onGround", "onGround")];

/// The fields of a render state that stand for the numbers of `setupAnim`, by their place there.
pub(super) const STATE_INPUTS: &[(usize, &str)] = &[
    (0, "walkAnimationPos limbFrequency limbSwingAnimationProgress"),
    (1, "walkAnimationSpeed limbAmplitudeMultiplier limbSwingAmplitude"),
    (2, "ageInTicks age"),
    (3, "yRot yawDegrees relativeHeadYaw"),
    (4, "xRot pitch"),
];

pub(super) const PARTIAL_TICKS: &str =
    "getFrameTime getPartialTick getRenderPartialTicks getTickDelta getGameTimeDeltaPartialTick";

pub(super) const CONSTANTS: &[(&str, &str)] = &[
    ("math.pi", "PI M_PI"),
    ("mth.HALF_PI", "HALF_PI"),
    ("mth.TWO_PI", "TWO_PI TAU"),
    ("mth.DEG_TO_RAD", "DEG_TO_RAD RADIANS_PER_DEGREE"),
    ("mth.RAD_TO_DEG", "RAD_TO_DEG DEGREES_PER_RADIAN"),
];

/// The methods that list what the game's own `render` draws. Each group is one way to do it.
pub(super) const HEAD_LISTS: &str = "headParts getHeadParts";
pub(super) const BODY_LISTS: &str = "bodyParts getBodyParts";
pub(super) const WHOLE_LISTS: &str = "parts getParts root getPart";

/// Calls that mobsmith has no need of, since it resets every pose and keeps no display lists.
pub(super) const NEEDLESS: &str = "resetToDefaultPose resetPose resetTransform compile";

/// Calls that move parts.
pub(super) const POSING: &str = "animate updateAnimation animateWalk animateMovement walk swing flap bob chainWave chainSwing \
    chainFlap progressRotationPrev progressPositionPrev";

//! The names that the runtime itself answers. Each has the same register in every program.

/// Inputs, constants, variables and working values all live in registers, so an operation never loads or pushes.
pub(super) type Register = u16;

/// What the animation system sets as it goes.
#[derive(Clone, Copy)]
pub(crate) enum Scoped {
    This,
    AnimTime,
    DeltaTime,
    KeyFrameLerpTime,
    StateTime,
    AllAnimationsFinished,
    AnyAnimationFinished,
}

/// What comes from an entity's state. Those from [`Input::FIRST_RARE`] on are filled only for programs that read one.
#[derive(Clone, Copy)]
pub(crate) enum Input {
    DistanceMoved = 7,
    MoveSpeed,
    LifeTime,
    HeadPitch,
    HeadYaw,
    AttackTime,
    IsBaby,
    IsRiding,
    IsOnGround,
    IsAlive,
    IsMoving,
    ModelScale,
    Health,
    HurtTime,
    DeathTicks,
    GroundSpeed,
    VerticalSpeed,
    WalkDistance,
    BodyYaw,
    TimeStamp,
    FrameAlpha,
    PositionX,
    PositionY,
    PositionZ,
    DeltaX,
    DeltaY,
    DeltaZ,
    DirectionX,
    DirectionY,
    DirectionZ,
}

impl Input {
    pub(super) const FIRST: Register = Self::DistanceMoved as Register;
    pub(super) const FIRST_RARE: Register = Self::IsRiding as Register;
    pub(super) const END: Register = Self::DirectionZ as Register + 1;
}

const CONTEXT: [(&str, Scoped); 7] = [
    ("this", Scoped::This),
    ("query.anim_time", Scoped::AnimTime),
    ("query.delta_time", Scoped::DeltaTime),
    ("query.key_frame_lerp_time", Scoped::KeyFrameLerpTime),
    ("query.state_time", Scoped::StateTime),
    ("query.all_animations_finished", Scoped::AllAnimationsFinished),
    ("query.any_animation_finished", Scoped::AnyAnimationFinished),
];

const INPUTS: [(&str, Input); 32] = [
    ("query.modified_distance_moved", Input::DistanceMoved),
    ("query.modified_move_speed", Input::MoveSpeed),
    ("query.life_time", Input::LifeTime),
    ("query.target_x_rotation", Input::HeadPitch),
    ("query.head_x_rotation", Input::HeadPitch),
    ("query.target_y_rotation", Input::HeadYaw),
    ("query.head_y_rotation", Input::HeadYaw),
    ("variable.attack_time", Input::AttackTime),
    ("query.is_baby", Input::IsBaby),
    ("query.is_riding", Input::IsRiding),
    ("query.is_on_ground", Input::IsOnGround),
    ("query.is_alive", Input::IsAlive),
    ("query.is_moving", Input::IsMoving),
    ("query.model_scale", Input::ModelScale),
    ("query.health", Input::Health),
    ("query.hurt_time", Input::HurtTime),
    ("query.death_ticks", Input::DeathTicks),
    ("query.ground_speed", Input::GroundSpeed),
    ("query.vertical_speed", Input::VerticalSpeed),
    ("query.walk_distance", Input::WalkDistance),
    ("query.body_y_rotation", Input::BodyYaw),
    ("query.time_stamp", Input::TimeStamp),
    ("query.frame_alpha", Input::FrameAlpha),
    ("query.position(0)", Input::PositionX),
    ("query.position(1)", Input::PositionY),
    ("query.position(2)", Input::PositionZ),
    ("query.position_delta(0)", Input::DeltaX),
    ("query.position_delta(1)", Input::DeltaY),
    ("query.position_delta(2)", Input::DeltaZ),
    ("query.movement_direction(0)", Input::DirectionX),
    ("query.movement_direction(1)", Input::DirectionY),
    ("query.movement_direction(2)", Input::DirectionZ),
];

fn all() -> impl Iterator<Item = (&'static str, Register)> {
    let context = CONTEXT.iter().map(|&(name, context)| (name, context as Register));
    context.chain(INPUTS.iter().map(|&(name, input)| (name, input as Register)))
}

/// A query's name without its arguments.
pub(super) fn bare(name: &str) -> &str {
    name.split_once('(').map_or(name, |(bare, _)| bare)
}

pub(super) fn register_of(name: &str) -> Option<Register> {
    let bare = bare(name);
    all().find(|(known, _)| *known == name || *known == bare).map(|(_, register)| register)
}

/// The built-in query that is one slip of the finger from `name`. A host may answer any query, so nothing else is suspect.
pub(super) fn misspelt(name: &str) -> Option<&'static str> {
    let near = |known: &&str| known.len().abs_diff(name.len()) <= 1 && strsim::osa_distance(known, name) == 1;
    // The game has rotations about more axes than are answered here.
    if name.ends_with("_rotation") || all().any(|(known, _)| bare(known) == name) {
        None
    } else {
        all().map(|(known, _)| bare(known)).find(near)
    }
}

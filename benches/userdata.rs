//! The bird with the usual binding: parts as mlua userdata, and one call for each entity.

use crate::native::{PARTS, place};
use mlua::{AnyUserData, Function, Lua, Table, UserData, UserDataFields};
use mobsmith::EntityState;
use mobsmith::glam::Vec3;

const NAMES: [&str; PARTS] = ["head", "beak", "body", "rightWing", "leftWing", "rightLeg", "leftLeg"];

struct Part(Vec3);

impl UserData for Part {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        for (axis, name) in ["xRot", "yRot", "zRot"].into_iter().enumerate() {
            fields.add_field_method_get(name, move |_, part| Ok(part.0[axis]));
            fields.add_field_method_set(name, move |_, part, angle| {
                part.0[axis] = angle;
                Ok(())
            });
        }
    }
}

pub struct Bound {
    model: Table,
    parts: [AnyUserData; PARTS],
    setup_anim: Function,
    _lua: Lua,
}

impl Bound {
    /// Runs the very `setupAnim` of the pack's script, in Luau with native code.
    pub fn new() -> mlua::Result<Self> {
        let script = include_str!("packs/birds/scripts/birds.lua");
        let body = script.split_once("function Bird:setupAnim(").and_then(|(_, rest)| rest.split_once("\nend"));
        let lua = Lua::new();
        lua.sandbox(true)?;
        let setup_anim =
            lua.load(format!("return function(self, {}\nend", body.expect("the script has it").0)).eval()?;
        let parts = NAMES.map(|_| lua.create_userdata(Part(Vec3::ZERO)).expect("there is memory"));
        Ok(Self { model: lua.create_table_from(NAMES.into_iter().zip(&parts))?, parts, setup_anim, _lua: lua })
    }

    pub fn pose(&self, birds: &[EntityState], out: &mut [[f32; 12]]) -> mlua::Result<()> {
        for (bird, out) in birds.iter().zip(out.chunks_exact_mut(PARTS)) {
            let inputs = (&self.model, bird.limb_swing, bird.limb_amount, bird.age, bird.head_yaw, bird.head_pitch);
            self.setup_anim.call::<()>(inputs)?;
            let mut angles = [Vec3::ZERO; PARTS];
            for (angle, part) in angles.iter_mut().zip(&self.parts) {
                *angle = std::mem::take(&mut part.borrow_mut::<Part>()?.0);
            }
            place(bird, &angles, out);
        }
        Ok(())
    }
}

//! Armour, layers, attachments and materials, as the draw list has them.

use super::fixture::*;
use crate::support::{mob, png};
use mobsmith::glam::Vec3;
use mobsmith::stature::Transition;
use mobsmith::{Blend, DrawList, EntityState, Runtime, Value};

tests![
    a_subclass_chooses_textures_and_armour,
    a_layer_follows_by_path_and_its_other_parts_rest,
    attachments_ride_on_a_part_and_hide_with_it,
    a_humanoid_wears_armour_and_holds_a_block,
    materials_reach_the_batch_and_the_instance,
    a_hurt_mob_flashes_and_a_dead_one_falls_over,
    a_carried_block_with_shade_off_is_not_lit,
    name_tags_and_shadows_follow_the_scale,
    a_higher_pack_replaces_a_renderer_and_additions_stay,
];

fn with_textures(text: &str, names: &[&str]) -> Runtime {
    let pack = demo(&[("scripts/a.lua", text)]);
    names.iter().for_each(|name| _ = pack.write(format!("textures/{name}.png"), png(64, 32, |_, _| [255; 4])));
    let runtime = load(&[&pack]);
    assert_eq!(report(&runtime), "");
    runtime
}

fn one(runtime: &mut Runtime, change: impl FnOnce(&mut EntityState)) -> DrawList {
    let mut entity = spawn(runtime, 1, "demo:a");
    change(&mut entity);
    let list = draw(runtime, &[entity]);
    assert_no_errors(runtime);
    list
}

fn layers(list: &DrawList) -> Vec<(u32, String)> {
    by_entity(list, 1).remove(0).into_iter().map(|(layer, texture, ..)| (layer, texture)).collect()
}

/// The least and greatest corner of a layer, in pixels.
fn bounds(list: &DrawList, layer: u32) -> Option<[[f32; 3]; 2]> {
    let batches = list.batches().filter(|batch| batch.layer() == layer);
    let corners = batches
        .flat_map(|batch| batch.world_quads())
        .flat_map(|(.., corners)| corners)
        .map(|at| (at * 1600.0).round() / 100.0);
    corners
        .map(|at| [at, at])
        .reduce(|[low, high], [at, _]| [low.min(at), high.max(at)])
        .map(|ends| ends.map(Into::into))
}

fn a_subclass_chooses_textures_and_armour() {
    let renderer = "local R = MobRenderer:extend('R')
      function R:getTexture(entity) return entity.young and 'cub' or nil end
      function R:prepareArmor(entity, layer, partialTick) return layer == 2 and partialTick == 0.5 and 'demo:saddle' or nil end
      EntityRenderDispatcher.register('a', R.new(Mob.new(), Mob.new(), 0.5))";
    let mut runtime = with_textures(&(mob("b", "", "") + renderer), &["entity/a", "cub", "saddle"]);
    assert_eq!(layers(&one(&mut runtime, |_| {})), [(0, "demo:entity/a".into())]);
    let list = one(&mut runtime, |entity| (entity.young, entity.age) = (true, 3.5));
    assert_eq!(layers(&list), [(0, "demo:cub".into()), (3, "demo:saddle".into())]);
}

fn a_layer_follows_by_path_and_its_other_parts_rest() {
    let layer = "local Pack = Model:extend('Pack')
      function Pack:init() self.body = ModelPart.new(self):addChild(ModelPart.new(self, 'bag'):addBox(0, 0, 0, 1, 1, 1):setPos(0, -9, 0)) end
      function Pack:setupAnim() error('must not run') end
      EntityRenderDispatcher.get('a'):addLayer { model = Pack.new() }";
    let mut runtime = with_textures(&(mob("a", "", "self.body.x = 16") + layer), &["entity/a"]);
    assert_eq!(bounds(&one(&mut runtime, |_| {}), 5), Some([[16.0, 8.0, -1.0], [17.0, 9.0, 0.0]]));
    let doubled = one(&mut runtime, |entity| {
        entity.stature_mut().set_factor("body", Vec3::splat(2.0), Transition::AT_ONCE).unwrap()
    });
    assert_eq!(bounds(&doubled, 5), Some([[16.0, 16.0, -2.0], [18.0, 18.0, 0.0]]));
}

fn attachments_ride_on_a_part_and_hide_with_it() {
    let attached = "Blocks.define('stone', { textures = { default = 'stone' } })
      EntityRenderDispatcher.get('a'):attach('body', { block = 'stone', offset = { 0, -8, 0 }, scale = 0.5 }):attach('', { model = Mob.new() })";
    let mut runtime = with_textures(
        &(mob("a", "", "self.body.x = 16 self.body.visible = not self.riding self.body.skipDraw = true") + attached),
        &["stone"],
    );
    let list = one(&mut runtime, |_| {});
    assert_eq!([bounds(&list, 0), bounds(&list, 5)], [None, Some([[12.0, 8.0, -4.0], [20.0, 16.0, 4.0]])]);
    assert_eq!(
        bounds(&list, 6),
        Some([[-4.0, -24.0, -4.0], [4.0, -16.0, 4.0]]),
        "a model's origin sits at the root's pivot"
    );
    assert_eq!(bounds(&one(&mut runtime, |entity| entity.riding = true), 5), None);
}

fn a_humanoid_wears_armour_and_holds_a_block() {
    let text = "Blocks.define('stone', { textures = { default = 'stone' } })
      EntityRenderDispatcher.register('a', HumanoidMobRenderer.new(require('std:humanoid').new(0), 0.5))";
    let mut runtime = with_textures(text, &["entity/a", "iron", "stone"]);
    assert_eq!(layers(&one(&mut runtime, |_| {})).len(), 1);
    let list = one(&mut runtime, |entity| {
        entity.data.set("armor", Value::Map([("head".into(), "iron".into()), ("feet".into(), "iron".into())].into()));
        entity.data.set("held", "stone");
    });
    assert_eq!(layers(&list)[1..], [(1, "demo:iron".into()), (4, "demo:iron".into()), (5, "demo:stone".into())]);
    assert_eq!(bounds(&list, 1), Some([[-5.0, 23.0, -5.0], [5.0, 33.0, 5.0]]));
    assert!(bounds(&list, 5).unwrap()[1][0] < 0.0, "the right hand is toward -x");
}

fn materials_reach_the_batch_and_the_instance() {
    let material = "EntityRenderDispatcher.get('a'):setMaterial { tint = '#ff800040', blend = 'translucent' }:setMaterial { cull = true }
      :addLayer { blend = 'additive', emissive = true, overlay = function() return { 0, 1, 0, 0.5 } end, uvOffset = function(_, bob) return { bob, 0.25 } end }";
    let list = one(&mut with_textures(&(mob("a", "", "") + material), &[]), |entity| entity.age = 2.0);
    let [base, glow] = list.batches().map(|batch| (batch.material(), batch.instances()[0])).collect::<Vec<_>>()[..]
    else {
        panic!()
    };
    assert_eq!(
        (base.0.blend, base.0.cull, base.0.emissive, base.1.tint),
        (Blend::Translucent, true, false, [255, 128, 0, 64])
    );
    assert_eq!(
        (glow.0.blend, glow.0.emissive, glow.1.overlay, glow.1.uv_offset),
        (Blend::Additive, true, [0, 255, 0, 128], [2.0, 0.25])
    );
    assert_eq!(glow.1.texture, base.1.texture);
}

fn a_hurt_mob_flashes_and_a_dead_one_falls_over() {
    let mut runtime = script(&mob("a", "", ""));
    let overlay = |list: &DrawList| list.batches().next().unwrap().instances()[0].overlay;
    assert_eq!(overlay(&one(&mut runtime, |_| {})), [0; 4]);
    assert_eq!(overlay(&one(&mut runtime, |entity| entity.hurt_time = 4.0)), [255, 0, 0, 77]);
    assert_eq!(
        bounds(&one(&mut runtime, |entity| entity.death_time = 20.0), 0),
        Some([[-8.0, -4.0, -4.0], [0.0, 4.0, 4.0]])
    );
}

fn name_tags_and_shadows_follow_the_scale() {
    let mut runtime = script(&mob("a", "", ""));
    let mut measure = |scale| {
        let list = one(&mut runtime, |entity| {
            entity.set_name(Some("Pip"));
            entity.stature_mut().set_scale(scale, Transition::AT_ONCE).unwrap();
        });
        (list.name_tags()[0].position.y, list.shadows()[0].radius)
    };
    let (small, large) = (measure(1.0), measure(3.0));
    assert!((large.0 - small.0 - 1.0).abs() < 1e-5 && (large.1 - 3.0 * small.1).abs() < 1e-5 && small.1 == 0.4);
}

fn a_higher_pack_replaces_a_renderer_and_additions_stay() {
    let depends = r#""depends": {"demo": "*"}"#;
    let base = demo(&[("scripts/a.lua", &(mob("a", "", "") + "Entities.define('a', { health = 7 })"))]);
    let hats = files_of("hats", depends, &[("scripts/a.lua", "EntityRenderDispatcher.get('demo:a'):addLayer {}")]);
    let remake = files_of("remake", depends, &[("scripts/a.lua", &mob("demo:a", "", "self.body.x = 9"))]);
    let mut runtime = load(&[&base, &hats, &remake]);
    assert_eq!((body_x(&mut runtime, "demo:a"), spawn(&runtime, 1, "demo:a").health), (9.0, 7.0));
    assert_eq!(layers(&one(&mut runtime, |_| {})).len(), 2);
}

fn a_carried_block_with_shade_off_is_not_lit() {
    for shade in [true, false] {
        let model = format!(
            r#"{{"textures": ["a"], "elements": [{{"min": [0, 0, 0], "max": [8, 8, 8], "shade": {shade}, "faces": {{"north": {{"texture": "a"}}}}}}]}}"#
        );
        let text = mob("a", "", "")
            + "Blocks.define('lamp', { model = 'lamp' }) EntityRenderDispatcher.get('a'):attach('body', { block = 'lamp' })";
        let list = one(&mut load(&[&demo(&[("scripts/a.lua", &text), ("models/block/lamp.json", &model)])]), |_| {});
        assert_eq!(list.batches().last().unwrap().material().emissive, !shade);
    }
}

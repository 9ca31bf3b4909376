//! Runs an entity's render controllers, to find what it draws now.

use super::{ClientDraw, ClientEntity, Draws, RenderPass, Resource};
use crate::molang::{AnimInput, Code, Run};

impl RenderPass {
    fn color(&self, which: usize, usual: [f32; 4], run: &mut Run) -> [f32; 4] {
        std::array::from_fn(|channel| {
            self.colors[which][channel].map_or(usual[channel], |code| {
                run.set(AnimInput::This, usual[channel]);
                run.number(code)
            })
        })
    }

    pub(super) fn evaluate(&self, pass: usize, client: &ClientEntity, run: &mut Run, out: &mut Draws) {
        let resource = |code: Code, run: &mut Run| {
            client.program.text_index(run.value(code)).map_or(Resource::Nothing, |index| client.resources[index])
        };
        if client.figures.is_empty() || self.condition.is_some_and(|condition| !run.is_true(condition)) {
            return;
        }
        let figure = match self.geometry.map(|code| resource(code, run)) {
            Some(Resource::Geometry(figure)) => figure,
            Some(Resource::LostGeometry) => return,
            _ => 0,
        };
        out.surfaces.clear();
        out.surfaces.extend(self.materials.iter().map(|&(_, code)| match resource(code, run) {
            Resource::Material(surface) => surface,
            _ => self.surface,
        }));
        out.surfaces.push(self.surface);
        out.shown.clear();
        out.shown.extend(self.visibility.iter().map(|&(_, code)| run.is_true(code)));
        let [x, y, width, height] = self.uv.map_or([0.0, 0.0, 1.0, 1.0], |codes| codes.map(|code| run.number(code)));
        let mut draw = ClientDraw {
            pass,
            overlay_index: 0,
            figure,
            texture: None,
            surface: self.surface,
            tint: self.color(0, [1.0; 4], run),
            overlay: self.color(1, [0.0; 4], run),
            hurt: self.colors[2].iter().any(Option::is_some).then(|| self.color(2, [1.0, 0.0, 0.0, 0.3], run)),
            uv_offset: [x, y],
            uv_scale: [width, height],
            hidden: 0..0,
        };
        let Draws { list, hidden, surfaces, shown } = out;
        let rules = &client.bound(figure).rules[pass].0;
        let surface_of = |&(_, material, visibility): &(usize, Option<usize>, Option<usize>)| {
            Some(surfaces[material.unwrap_or(self.materials.len())])
                .filter(|_| visibility.is_none_or(|rule| shown[rule]))
        };
        for (index, &surface) in surfaces.iter().enumerate() {
            let is_used = || rules.iter().any(|rule| surface_of(rule) == Some(surface));
            if surface.is_invisible || surfaces[..index].contains(&surface) || !is_used() {
                continue;
            }
            let start = hidden.len();
            hidden.extend(rules.iter().filter(|rule| surface_of(rule) != Some(surface)).map(|rule| rule.0));
            (draw.surface, draw.hidden) = (surface, start..hidden.len());
            draw.surface.material.emissive |= self.ignores_lighting;
            for overlay_index in 0..if surface.has_glint { 1 } else { self.textures.len().max(1) } {
                let texture = match self.textures.get(overlay_index).map(|&code| resource(code, run)) {
                    Some(Resource::Texture(texture)) => Some(texture),
                    _ if overlay_index > 0 => continue,
                    _ => (!client.textures.is_empty()).then_some(0),
                };
                list.push(ClientDraw { overlay_index, texture, ..draw.clone() });
            }
        }
    }
}

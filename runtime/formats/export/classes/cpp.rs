//! A `Model` of the Legacy Console Edition, and its header.

use super::super::code::Language::Cpp;
use super::super::formulas::Start;
use super::super::losses::Losses;
use super::super::shipment::Shipment;
use super::{Class, Draft, block, curve_numbers, numbers};
use crate::model::PartPose;
use glam::Vec3;

/// The keywords and common macros of C++, and the names that the class has or uses itself.
const RESERVED: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl concept const \
    consteval constexpr constinit const_cast continue decltype default delete do double dynamic_cast else enum explicit \
    export extern false float for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr \
    operator or or_eq private protected public register reinterpret_cast requires return short signed sizeof static \
    static_assert static_cast struct switch template this thread_local throw true try typedef typeid typename union \
    unsigned using virtual void volatile wchar_t while xor xor_eq near far small min max pi null errno eof std shared_ptr \
    Mth Model ModelPart Entity Springs springsByEntity attackTime riding young cubes texWidth texHeight yHeadOffs \
    zHeadOffs render setupAnim prepareMobModel entity time r g bob yRot xRot scale usecompiled seconds started age curve \
    acosf asinf atanf atan2f ceilf coshf expf fabsf floorf fmodf logf powf sinhf sqrtf tanhf";

const RENDER: &str = "render(shared_ptr<Entity> entity, float time, float r, float bob, float yRot, float xRot, float scale, bool usecompiled)";
const SETUP_ANIM: &str =
    "setupAnim(float time, float r, float bob, float yRot, float xRot, float scale, unsigned int uiBitmaskOverrideAnim";

const CURVE: &str = "// Straight lines between pairs of a time and a value.
template <int N>
static float curve(const float (&keys)[N], float time)
{
    for (int i = 0; i + 2 < N; i += 2)
    {
        if (time < keys[i + 2])
            return keys[i + 1] + (keys[i + 3] - keys[i + 1]) * (std::max)(time - keys[i], 0.0f) / (keys[i + 2] - keys[i]);
    }
    return keys[N - 1];
}";

/// `stem` is the file's, and the header's.
pub(crate) fn to_cpp(mob: &Shipment, stem: &str, losses: &mut Losses) -> Class {
    let draft =
        Draft::new(mob, (stem, Cpp), RESERVED, |field| field < PartPose::SCALE || field == PartPose::VISIBLE, losses);
    let (name, code) = (&draft.name, &draft.code);
    let includes = [
        "\"stdafx.h\"",
        &format!("\"{stem}.h\""),
        "\"../Minecraft.World/Mth.h\"",
        "\"ModelPart.h\"",
        "<algorithm>",
        "<cmath>",
    ];
    let curves = code
        .curves
        .iter()
        .map(|(name, curve)| format!("static const float {name}[] = {{{}}};", curve_numbers(Cpp, curve)));
    let starts = code.variables.iter().map(|variable| format!("{} = {};", variable.name, Cpp.start(&variable.start)));
    let starts = starts.chain(code.kept.first().map(|_| "springs = Springs();".into()));
    let compile = draft.members.iter().map(|member| format!("{member}->compile(1.0f / 16.0f);"));
    let sheet = vec![format!("texWidth = {};\ntexHeight = {};", draft.model.sheet.x, draft.model.sheet.y)];
    let init = block(
        1,
        [sheet, starts.collect(), parts(&draft, losses), draft.assignments(&draft.settled, "->"), compile.collect()],
    );
    let clock =
        "float seconds = springs.started ? (std::max)(bob - springs.age, 0.0f) / 20.0f : 0.0f;\nsprings.age = bob;";
    let clock = code.kept.first().map(|_| clock.into()).into_iter().collect();
    let setup_anim = block(1, [clock, code.lines(["float", "bool"]).collect(), draft.assignments(&draft.moving, "->")]);
    let source = block(
        0,
        [
            vec!["// Made with mobsmith.".into()],
            includes.map(|file| format!("#include {file}")).into(),
            curves.collect(),
            code.curves.first().map(|_| CURVE.into()).into_iter().collect(),
            vec![format!(
                "{name}::{name}() : Model()\n{{\n    _init(0);\n}}\n\n{name}::{name}(float g) : Model()\n{{\n    _init(g);\n}}"
            )],
            vec![format!("void {name}::_init(float g)\n{{\n{init}}}")],
            vec![format!("void {name}::{RENDER}\n{{\n{}}}", render(&draft))],
            vec![format!("void {name}::{SETUP_ANIM})\n{{\n{setup_anim}}}")],
        ],
    );
    Class { source, beside: vec![("h", header(&draft).into_bytes()), ("png", draft.model.image.to_png())] }
}

fn header(draft: &Draft) -> String {
    let (name, code) = (&draft.name, &draft.code);
    let variables = code.variables.iter().map(|variable| {
        let kind = match variable.start {
            Start::Flag(_) => "bool",
            Start::Number(_) => "float",
            Start::Choice(_) => "std::string",
        };
        format!("{kind} {};{}", variable.name, variable.choices_comment(Cpp))
    });
    let note = code.variables.first().map(|_| "// Set these from your entity before it is drawn.".into());
    let public = block(
        1,
        [
            draft.members.iter().map(|member| format!("ModelPart *{member};")).collect(),
            note.into_iter().chain(variables).collect(),
            vec![format!("{name}();\nexplicit {name}(float g);\nvoid {RENDER};\nvoid {SETUP_ANIM} = 0);")],
        ],
    );
    let fields = ["bool started;".into(), "float age;".into()]
        .into_iter()
        .chain(code.kept.iter().map(|name| format!("float {name};")));
    let springs = format!(
        "// What one entity's animation keeps from frame to frame.\nstruct Springs\n{{\n{}}} springs;\n\
         std::map<std::weak_ptr<Entity>, Springs, std::owner_less<std::weak_ptr<Entity> > > springsByEntity;",
        block(1, [fields.collect()])
    );
    let private =
        block(1, [code.kept.first().map(|_| springs).into_iter().collect(), vec!["void _init(float g);".into()]]);
    let class = format!("class {name} : public Model\n{{\npublic:\n{public}\nprivate:\n{private}}};\n");
    let includes = [("std::map", "map"), ("std::weak_ptr", "memory"), ("std::string", "string")]
        .into_iter()
        .filter(|(used, _)| class.contains(used));
    format!(
        "#pragma once\n#include \"Model.h\"\n{}\n{class}",
        includes.map(|(_, file)| format!("#include <{file}>\n")).collect::<String>()
    )
}

fn parts(draft: &Draft, losses: &mut Losses) -> Vec<String> {
    let mut lines = Vec::new();
    for (part, member) in draft.model.parts.iter().zip(&draft.members) {
        let (mut offset, mut is_mirrored) = (part.boxes.first().map(|first| first.0).unwrap_or_default(), false);
        lines.push(format!(
            "{}{member} = new ModelPart(this, {}, {});",
            if lines.is_empty() { "" } else { "\n" },
            offset.x,
            offset.y
        ));
        for (at, cube) in &part.boxes {
            if std::mem::replace(&mut is_mirrored, cube.mirror) != cube.mirror {
                lines.push(format!("{member}->bMirror = {is_mirrored};"));
            }
            let grow = cube.grow.element_sum() / 3.0;
            if !cube.grow.abs_diff_eq(Vec3::splat(grow), 1e-4) {
                losses.add(
                    "a box's size is in whole pixels and it grows evenly, so some are up to a pixel off in",
                    member,
                );
            }
            let moved = if std::mem::replace(&mut offset, *at) == *at {
                String::new()
            } else {
                format!("texOffs({}, {})->", at.x, at.y)
            };
            let grow = if grow == 0.0 {
                "g".into()
            } else {
                format!("g {} {}", if grow < 0.0 { '-' } else { '+' }, numbers(Cpp, [grow.abs()]))
            };
            let (corner, [w, h, d]) = (numbers(Cpp, cube.corner.to_array()), cube.size.as_ivec3().to_array());
            lines.push(format!("{member}->{moved}addBox({corner}, {w}, {h}, {d}, {grow});"));
        }
        lines.extend(
            (part.rest.position != Vec3::ZERO)
                .then(|| format!("{member}->setPos({});", numbers(Cpp, part.rest.position.to_array()))),
        );
        let turns =
            ["xRot", "yRot", "zRot"].into_iter().zip(part.rest.rotation.to_array()).filter(|turn| turn.1 != 0.0);
        lines.extend(turns.map(|(field, angle)| format!("{member}->{field} = {};", numbers(Cpp, [angle]))));
        lines.extend(part.parent.map(|parent| format!("{}->addChild({member});", draft.members[parent])));
    }
    lines
}

fn render(draft: &Draft) -> String {
    let pose = match draft.code.kept.is_empty() {
        true => "setupAnim(time, r, bob, yRot, xRot, scale);",
        false => {
            "if (springsByEntity.count(entity) == 0)
{
    // A newcomer is a good time to forget those that have gone.
    for (auto known = springsByEntity.begin(); known != springsByEntity.end();)
        known = known->first.expired() ? springsByEntity.erase(known) : std::next(known);
}
springs = springsByEntity[entity];
setupAnim(time, r, bob, yRot, xRot, scale);
springsByEntity[entity] = springs;"
        }
    };
    let tops = draft.model.parts.iter().zip(&draft.members).filter(|(part, _)| part.parent.is_none());
    block(1, [vec![pose.into()], tops.map(|(_, member)| format!("{member}->render(scale, usecompiled);")).collect()])
}

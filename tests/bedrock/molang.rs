//! The Molang language.

use super::stage::*;
use crate::support::seeded;
use mobsmith::molang::Calculator;
use proptest::prelude::*;
use serde_json::json;

tests![
    expressions_give_their_values,
    old_packs_keep_the_old_rules,
    faults_are_explained,
    folded_constants_agree_with_the_machine,
    sine_is_close_to_the_real_one,
    every_easing_runs_from_start_to_end,
    random_functions_cover_their_range,
    a_slip_points_into_its_string_and_the_file_still_loads,
    a_runaway_gives_zero_and_one_warning,
    size_is_bounded_without_deep_recursion,
];

#[track_caller]
fn value_in(source: &str, engine: Option<[u32; 3]>) -> f32 {
    Calculator::new(&[source], engine).unwrap_or_else(|error| panic!("{source}: {error}")).evaluate(0)
}

#[track_caller]
fn value(source: &str) -> f32 {
    value_in(source, None)
}

fn expressions_give_their_values() {
    for (source, wanted) in [
        ("1 + 2 * 3 - -4 / 2", 9.0),
        ("MATH.Cos(60) * 2.0f + .5e1", 6.0),
        ("1 || 0 && 0", 1.0),
        ("3 == 3 < 5", 0.0),
        ("0 ? 1 : 0 ? 2 : 3", 3.0),
        ("0 ? 5", 0.0),
        ("v.a = 0; return 1 / v.a + 5;", 5.0),
        ("v.a = -1; return math.sqrt(v.a) ?? 8;", 8.0),
        ("v.a ?? v.b ?? 7", 7.0),
        ("v.a = -1; v.b = v.a * 0; return v.b ?? 7;", 0.0),
        ("1 + 1;", 0.0),
        ("v.s = 'a'; return (v.s == 'a') + (v.s == 'A') * 2 + (q.name == '') * 4;", 5.0),
        ("'a'", 0.0),
        ("v.a = 1; return v.a + (v.a = 5) * v.a;", 26.0),
        ("v.a = 0; 0 * v.a && (v.a = 1); v.a + 1 || (v.a = 2); return v.a;", 0.0),
        ("v.p.q.x = 2; t.c = v.p; v.d = t.c.q; v.p.q.x = 9; return v.d.x;", 2.0),
        ("t.n = 0; loop(2.5, { loop(9, { t.n = t.n + 1; break; }); continue; t.n = 99; }); return t.n;", 3.0),
        ("t.n = 0; loop(5000, { t.n = t.n + 1; }); return t.n;", 1024.0),
        ("loop(9, { return 4; }); return 5;", 4.0),
        ("c.other->v.x ?? 6", 6.0),
        (
            "v.a = 2; return q.any(v.a, 1, 2) + q.all(v.a, 2, 3) * 2 + q.in_range(v.a, 2, 3) * 4 + q.count(1, 1) * 8;",
            21.0,
        ),
        ("math.round(-2.5) + math.mod(-7, 3) + math.sign(0)", -5.0),
        ("math.lerprotate(350, 30, 0.5) + math.min_angle(180)", 190.0),
        ("math.inverse_lerp(2, 4, 5) + math.atan2(0, -1) + math.copy_sign(3, -1)", 178.5),
        ("math.ease_out_bounce(0, 1, 0.5) + math.ease_in_out_cubic(0, 16, 0.25)", 1.765625),
    ] {
        assert!((value(source) - wanted).abs() < 1e-4, "{source} gave {}", value(source));
    }
}

fn old_packs_keep_the_old_rules() {
    for (source, changed_in, before, after) in [
        ("1 ? 0 : 1 ? 2 : 3", [1, 18, 10], 3.0, 0.0),
        ("1 || 0 && 0", [1, 18, 20], 0.0, 1.0),
        ("3 == 3 < 5", [1, 18, 20], 1.0, 0.0),
        ("v.a = -2; return 4 / v.a;", [1, 19, 60], 2.0, -2.0),
    ] {
        let earlier = [changed_in[0], changed_in[1], changed_in[2] - 1];
        assert_eq!([earlier, changed_in].map(|engine| value_in(source, Some(engine))), [before, after], "{source}");
    }
    assert_eq!(["1 + 2) * 5", "'a' * 2"].map(|source| value_in(source, Some([1, 16, 0]))), [3.0, 0.0]);
}

fn faults_are_explained() {
    for (source, message) in [
        ("1 + 2) * 5", "found `)` at byte 5"),
        ("(1 + ", "the expression ends"),
        ("5 % 2", "unexpected `%`"),
        ("'a' * 2", "can only be compared"),
        ("math.clamp(1, 2)", "takes 3 arguments, not 2"),
        ("q.health = 3;", "read-only"),
        ("break;", "outside any loop"),
        ("v.", "a name after each dot"),
        ("'open", "no closing"),
        ("1e99", "too large"),
    ] {
        let error = Calculator::new(&[source], None).err().unwrap_or_default();
        assert!(error.contains(message), "{source}: {error}");
    }
}

/// The same tree is written with numbers, which fold, and with variables, which run.
fn folded_constants_agree_with_the_machine() {
    let operator = prop::sample::select(vec!["+", "-", "*", "*", "/", "<", ">=", "==", "!=", "&&", "||"]);
    let tree = (0..4).prop_map(|digit| format!("#{digit}")).prop_recursive(5, 40, 3, move |inner| {
        let three = || (inner.clone(), inner.clone(), inner.clone());
        prop_oneof![
            4 => (inner.clone(), operator.clone(), inner.clone()).prop_map(|(a, operator, b)| format!("{a} {operator} {b}")),
            1 => three().prop_map(|(a, b, c)| format!("({a} ? {b} : {c})")),
            1 => three().prop_map(|(a, b, c)| format!("math.lerp({a}, {b}, {c})")),
            1 => inner.clone().prop_map(|a| format!("math.cos({a}) * -({a})")),
            1 => inner.clone().prop_map(|a| format!("!({a})")),
        ]
    });
    let agree = |tree: String| {
        let running = format!("v.n0 = 0; v.n1 = 1; v.n2 = 2; v.n3 = 3; return {};", tree.replace('#', "v.n"));
        prop_assert_eq!(value(&tree.replace('#', "")), value(&running));
        Ok(())
    };
    seeded(500).run(&tree, agree).unwrap();
}

fn sine_is_close_to_the_real_one() {
    let mut calculator = Calculator::new(&["math.sin(v.x)", "math.cos(v.x)"], None).unwrap();
    let slot = calculator.slot("variable.x").unwrap();
    for angle in (-2000..2000).map(|step| step as f32 * 0.37).chain([123_456.7, -9e9, 3e20]) {
        calculator.set(slot, angle);
        let (sin, cos) = (f64::from(angle) % 360.0).to_radians().sin_cos();
        assert!((calculator.evaluate(0) - sin as f32).abs() < 2e-7, "sin {angle}");
        assert!(angle > 1e15 || (calculator.evaluate(1) - cos as f32).abs() < 2e-7, "cos {angle}");
    }
    assert_eq!(["math.cos(90)", "math.sin(-180)", "math.sin(270)"].map(value), [0.0, 0.0, -1.0]);
}

fn every_easing_runs_from_start_to_end() {
    for curve in ["quad", "cubic", "quart", "quint", "sine", "expo", "circ", "back", "elastic", "bounce"] {
        let at = |ends: &str, t: f32| value(&format!("math.ease_{ends}_{curve}(2, 6, {t})"));
        for ends in ["in", "out", "in_out"] {
            assert_near([at(ends, 0.0), at(ends, 1.0), at("in_out", 0.5)], [2.0, 6.0, 4.0]);
        }
        assert!(at("in", 0.3) < 3.2 && at("out", 0.7) > 4.8, "{curve}");
    }
}

fn random_functions_cover_their_range() {
    let mut calculator = Calculator::new(&["math.die_roll_integer(2, 1, 3)", "math.random(5, 6)"], None).unwrap();
    let rolls: std::collections::BTreeSet<_> = (0..200).map(|_| calculator.evaluate(0) as i32).collect();
    assert_eq!(Vec::from_iter(rolls), [2, 3, 4, 5, 6]);
    let mean = (0..400).map(|_| calculator.evaluate(1)).sum::<f32>() / 400.0;
    assert!((mean - 5.5).abs() < 0.05, "{mean}");
}

fn a_slip_points_into_its_string_and_the_file_still_loads() {
    let text = "{ \"animations\": { \"animation.a\": { \"bones\": { \"head\": { \"rotation\": [\n\"\\t\\u0031 + math.cso(1)\", 20,\n\"q.life_tiem\"] } } } } }";
    let mut stage = Stage::new(&[two_bones(), ("animations/a.json", text.into())]);
    let slip = stage.said("unknown function `math.cso`");
    assert_eq!(
        (slip.line(), slip.column(), slip.help(), slip.is_error()),
        (Some(2), Some(13), Some("did you mean `math.cos`?"), false)
    );
    assert_eq!(stage.said("life_tiem").help(), Some("did you mean `query.life_time`?"));
    assert_near(degrees(stage.part(&stage.playing("geometry.mob", "animation.a", 0.0), "head")), [0.0, 20.0, 0.0]);
}

fn a_runaway_gives_zero_and_one_warning() {
    let spin = nod("loop(1024, { loop(1024, { t.a = 1; }); }); return 5;");
    let mut stage = Stage::clean(&client(
        json!({ "spin": spin, "nod": nod(7) }),
        json!({}),
        json!({ "scripts": { "animate": ["spin", "nod"] } }),
    ));
    let mob = stage.spawn("demo:mob");
    assert_eq!([stage.step(&mob, 0.1), stage.step(&mob, 0.1)], [7.0, 7.0]);
    assert_eq!(stage.said("past the limit of 100000 steps").file(), Some("animations/mob.json"));
    assert_eq!(value("math.die_roll(1e9, 1, 2)"), 0.0);
}

fn size_is_bounded_without_deep_recursion() {
    // Half the stack that packs are loaded on, which is a small part of what these would need without the bound.
    std::thread::Builder::new().stack_size(8 << 20).spawn(compile_huge_expressions).unwrap().join().unwrap();
}

fn compile_huge_expressions() {
    for piece in ["(", "-", "v.a ? 1 : ", "v.a ?? ", "math.abs(", "v.a = ", "loop(1, "] {
        let error = Calculator::new(&[&piece.repeat(50_000)], Some([1, 16, 0])).err().unwrap();
        assert!(error.contains("nested past the limit"), "{piece}: {error}");
    }
    // By the old rules each `?:` takes all before it as its condition, so the tree is far deeper than its brackets.
    let wrapped = format!("{}v.a{}", "(".repeat(120), format!("{})", " ? 1 : 2".repeat(120)).repeat(120));
    assert!(Calculator::new(&[&wrapped], Some([1, 16, 0])).err().unwrap().contains("nested past the limit"));
    assert_eq!(value(&format!("{}3", "v.a ? 1 : ".repeat(240))), 3.0);
    assert_eq!(value(&format!("v.a = 1; return {}0;", "v.a + ".repeat(50_000))), 50_000.0);
    assert_eq!(value(&format!("v.a = 1; return {}1{};", "math.abs(v.a * ".repeat(120), ")".repeat(120))), 1.0);
    assert_eq!(value("v.a.x = 3; v.a = v.a.next; v.a = v.a.other; v.a.next = v.a; return v.a.x ?? 4;"), 4.0);
}

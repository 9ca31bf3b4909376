//! Java and C++ model classes: `mobsmith import`, and one file as a pack.

use super::{Report, Watching, assert_says, in_repository};
use crate::support::{Scratch, png};
use std::fs;

tests![
    arithmetic_is_javas,
    control_flow_is_javas,
    overloads_may_differ_only_in_the_entitys_class,
    each_dialect_moves_as_its_source_says,
    parents_constants_and_renderers_come_from_other_files,
    a_blocks_model_moves_by_the_method_that_its_renderer_calls,
    a_header_gives_fields_and_defaults,
    what_is_not_translated_is_a_comment_and_a_warning,
    a_bad_file_gets_its_line_and_the_others_import,
    nothing_is_overwritten,
    text_and_names_stay_what_they_were,
    a_method_may_have_more_locals_than_lua_allows,
    one_file_reloads_and_keeps_its_last_good_version,
    every_cut_of_a_class_is_refused_or_comes_to_lua,
    java_habits_in_lua_get_a_hint,
];

/// A class with one part, `box`. `members` is line 4 and `body` is line 5.
fn class(name: &str, members: &str, body: &str) -> String {
    format!(
        "public class {name} extends ModelBase {{
  ModelRenderer box;
  public {name}() {{ box = new ModelRenderer(this, 0, 0).addBox(0, 0, 0, 1, 1, 1); }}
  {members}
  public void setRotationAngles(float swing, float amount, float age, float yaw, float pitch, float scale, Entity e) {{ {body} }}
}}"
    )
}

/// Imports `paths` as `demo` with no warning, and runs each of `expectations` as a test.
#[track_caller]
fn assert_imports(scratch: &Scratch, paths: &str, expectations: &[impl AsRef<str>]) {
    assert_eq!(scratch.run(&format!("import {paths} -o demo"), 0).stderr, "");
    let test = |(at, body): (usize, &str)| format!("test('{at}', function() {body} end)\n");
    scratch.write(
        "demo/tests/a.test.lua",
        expectations.iter().map(AsRef::as_ref).enumerate().map(test).collect::<String>(),
    );
    scratch.run("test demo", 0);
    scratch.run("test demo --no-compile", 0);
}

/// Each case leaves its result in `box.rotationPointX`, at an age of 7.
#[track_caller]
fn assert_computes(members: &str, cases: &[(&str, f64)]) {
    let scratch = Scratch::new();
    let expectation = |(at, (body, want)): (usize, &(&str, f64))| {
        let body = body.replace("out", "box.rotationPointX");
        scratch.write(&format!("src/Case{at}.java"), class(&format!("Case{at}"), members, &body));
        format!("expect(world.spawn('case{at}'):pose({{ bob = 7 }}).box.x):toBeCloseTo({want})")
    };
    assert_imports(&scratch, "src", &cases.iter().enumerate().map(expectation).collect::<Vec<_>>());
}

fn arithmetic_is_javas() {
    let cases = [
        ("out = (int) -age / 2;", -3.0),
        ("out = -age / 2;", -3.5),
        ("out = (int) -age % 4;", -3.0),
        ("int n = 7; n /= 2; n += 0.9F; out = n;", 3.0),
        ("out = age - (2 - - -1) - -3;", 9.0),
        ("out = age / (2 * 7) * 4;", 2.0),
        ("out = (-8 >> 1) + (5 & 6 | 1) + (1 << 4) + ~2;", 14.0),
        ("out = 0x10 + 010 + 0b11 + 1_000L + 1e1F + .5;", 1037.5),
        ("int i = 1; int[] a = {4, 5, 6}; out = a[i++] * 10 + i;", 52.0),
        ("int a, b; a = b = 3; out = a + ++b;", 7.0),
        ("boolean no = age > 9 ? true : false; out = no == e.isAngry() ? 1 : 2;", 1.0),
        ("out = Math.round(-2.5F) + Mth.floor(-0.5F) / 2 + Math.floor(1.5) / 2;", -1.5),
        ("out = Mth.wrapDegrees(350F) + Mth.lerp(0.25F, 4, 8) + Mth.clamp(age, 0, 2);", -3.0),
        ("out = Mth.rotLerp(0.5F, 350, 20) + Mth.triangleWave(age, 28);", 365.0),
        ("out = age / e.getSize();", 0.0),
        // java.util.Random's documented algorithm gives 0, 3 and 8 for this seed.
        ("Random r = new Random(42L); r.nextInt(10); out = r.nextInt(10) * 10 + r.nextInt(10);", 38.0),
    ];
    assert_computes("", &cases);
}

fn control_flow_is_javas() {
    let cases = [
        ("for (int i = 5; i >= 0; i -= 2) out += i;", 9.0),
        ("for (int i = 0; i < 9; i++) { if (i == 2) { i += 3; continue; } if (i > 7) break; out += i; }", 14.0),
        ("for (float f = 0; f < 1; f += 0.25F) out += f;", 1.5),
        ("int n = 0; do { out += 2; } while (++n < 3);", 6.0),
        (
            "switch ((int) age) { case 6: out += 1; case 7: case 8: out += 2; case 9: out += 4; break; default: out = 99; }",
            6.0,
        ),
        ("switch ((int) age) { case 7: out = 1; if (age > 0) break; out = 2; default: out = 3; }", 1.0),
        ("switch ((int) age) { default -> out = 3; case 1, 2 -> { out = 1; } }", 3.0),
        ("out = switch ((int) age) { case 1 -> 10; case 6, 7 -> 20; default -> 30; };", 20.0),
        ("if (age < 0) out = 1; else if (age < 9) { out = 2; return; } out = 3;", 2.0),
        (
            "List<Integer> all = new ArrayList<>(); all.add(4); all.add(5); all.forEach(n -> out += n * all.size());",
            18.0,
        ),
        ("int[][] grid = new int[2][3]; grid[1][2] = 5; for (int[] row : grid) for (int n : row) out += n + 1;", 11.0),
    ];
    assert_computes("", &cases);
    let members = "int f(int n) { return n < 2 ? 1 : n * f(n - 1); } float f(float x) { return -x; }
        static float sum(float... all) { float s = 0; for (float x : all) s += x; return s; }";
    assert_computes(members, &[("out = f(4) + f(age) + sum(1, 2, 3);", 23.0)]);
}

fn overloads_may_differ_only_in_the_entitys_class() {
    let members = "float lift(Entity e) { return 1 + lift((Bird) e); } float lift(Bird e) { return 10; }";
    assert_computes(members, &[("out = lift(e);", 11.0), ("out = lift((Bird) e) * lift(e);", 110.0)]);
}

fn each_dialect_moves_as_its_source_says() {
    let expectations = [
        "local stag = world.spawn('stag'); local pose = stag:pose({ yRot = 90, r = 1 })
        expect({ pose.head.yRot, pose.leg0.xRot, pose.tines_1.zRot }):toBeCloseTo({ math.pi / 2, 1.4, math.rad(20) })
        expect({ pose.bell.visible, stag:pose({ young = true }).tines_2.visible }):toEqual({ false, false })
        local bell = stag:pose({ ['data.tame'] = true }).bell
        expect({ bell.y, bell.xScale }):toBeCloseTo({ 2, 2 }) expect(bell.visible):toBe(true)",
        // Halfway between 0 and 8, with the neighbours 0 and 4, a Catmull-Rom curve is at 4.25.
        "local moth = world.spawn('moth'); local wing = moth:pose({ time = 5, r = 0.5 }).wing
        expect({ wing.x, wing.y, wing.zRot }):toBeCloseTo({ 0, -4.25 / 2, math.pi / 4 })
        expect(moth:pose({ bob = 80, ['data.startled'] = 10 }).wing.y):toBeCloseTo(-6)
        expect(moth:bounds().size.x):toBeCloseTo(7 / 16)",
        "local eel = world.spawn('eel'); local pose = eel:pose({ r = 0.5, yRot = 90, ['data.curl'] = 5 })
        expect({ pose.head.xRot, pose.head.yRot, pose.tail.yRot }):toBeCloseTo({ -2, 0.5 + math.pi / 4, math.pi / 4 })
        expect({ pose.head.zRot, pose.tail.z, pose.tail.xScale }):toBeCloseTo({ 1.5, 2, 0.5 })
        for tick, z in pairs({ [1] = -3, [4] = -6, [9] = 0 }) do
          expect(eel:pose({ ['data.animation'] = 'BITE', ['data.animationTick'] = tick }).head.z):toBeCloseTo(z)
        end",
        "local pose = world.spawn('tapir'):pose({ bob = 11, r = 1 })
        expect({ pose.tail.xRot, pose.leg1.xRot, pose.leg1.y }):toBeCloseTo({ -2, -1.4, 17 })",
    ];
    let scratch = Scratch::new();
    assert_imports(&scratch, in_repository("tests/fixtures/classes").to_str().unwrap(), &expectations);

    // Five boxes of the parent's, on the old sheet, and three of its own. The old head and the spare are not drawn.
    let quads = scratch.run("dump demo --entity stag", 0).json()["quads"].take();
    assert_eq!(quads.as_array().unwrap().len(), 8 * 6);
    let widest = |part: &str| {
        let own = quads.as_array().unwrap().iter().filter(|quad| quad["part"] == part);
        own.flat_map(|quad| quad["uv"].as_array().unwrap()).map(|uv| uv[0].as_f64().unwrap()).fold(0.0, f64::max)
    };
    assert_eq!([widest("leg0"), widest("head")], [16.0 / 64.0, 90.0 / 128.0]);
}

fn parents_constants_and_renderers_come_from_other_files() {
    let scratch = Scratch::new();
    let java = |name: &str, text: &str| scratch.write(&format!("mod/src/main/java/{name}.java"), text);
    let parent = "float lift() { return 1; } private float own() { return 10; }";
    java(
        "Beast",
        &class("Beast", parent, "box.rotationPointY = lift() + own();").replace("public class", "abstract class"),
    );
    java("Sizes", "class Sizes { static final int TALL = 2 * 50; static int half(int n) { return n / 2; } }");
    java("Ox", "class Ox extends Mob { public int getTimer() { return timer; } }");
    java(
        "OxModel",
        "class OxModel extends Beast { final float more; OxModel(float more) { this.more = more; }
          float lift() { return super.lift() + Sizes.half(Sizes.TALL + 1) + more; } float own() { return 9000; }
          public void setLivingAnimations(Ox ox, float a, float b, float c) { box.rotationPointZ = ox.getTimer() / 2 + own(); } }",
    );
    java(
        "OxRenderer",
        "class OxRenderer extends MobRenderer { static final Id TEXTURE = new Id(\"farm:textures/entity/brown.png\");
          OxRenderer(Context c) { super(c, new OxModel(300F), 0.75F); } void scale(Ox ox, PoseStack s) { s.scale(2F, 2F, 2F); } }",
    );
    let image = png(64, 32, |_, _| [90, 60, 30, 255]);
    scratch.write("mod/src/main/resources/assets/farm/textures/entity/brown.png", &image);
    for folder in ["item", "entity/banner"] {
        scratch
            .write(&format!("mod/src/main/resources/assets/farm/textures/{folder}/ox.png"), png(16, 16, |_, _| [0; 4]));
    }
    let expectation = "local ox = world.spawn('ox'); local box = ox:pose({ ['data.timer'] = 5 }).box
        expect({ box.y, box.z, ox:bounds().size.x }):toBeCloseTo({ 361, 9002, 2 / 16 })";
    assert_imports(&scratch, "mod/src/main/java", &[expectation]);
    assert_eq!(Report::of(&scratch, "demo", 0).entities, ["demo:ox"]);
    assert_eq!(fs::read(scratch.path("demo/textures/entity/ox.png")).unwrap(), image);
    assert_says(fs::read_to_string(scratch.path("demo/scripts/ox.lua")).unwrap(), &["OxModel.new(300), 0.75"]);
}

fn a_blocks_model_moves_by_the_method_that_its_renderer_calls() {
    let scratch = Scratch::new();
    let gate = "void show(Keep keep, GateEntity gate, PoseStack stack, VertexConsumer out, int light) {
        stack.translate(0, -1.5F, 0); swing(keep); box.render(stack, out, light); }
      void swing(Keep keep) { if (Mod.OPTIONS.isSmooth) box.rotationPointX = keep.door().getOpening() * 4; }";
    let mill = "void show(MillEntity mill, PoseStack stack) { box.rotationPointX = 99; }
      void turn(MillEntity mill, Gear gear, boolean hasWind, float partialTick) {
        if (hasWind && gear == Gear.HIGH) box.rotationPointX = mill.TOP_SPEED + partialTick; }";
    scratch.write("src/Gate.java", class("Gate", gate, ""));
    scratch.write("src/Mill.java", class("Mill", mill, "resetToDefaultPose();"));
    scratch.write("src/Mob.java", class("Mob", mill, "box.rotationPointX = 1;"));
    scratch.write("src/Mod.java", "class Mod { static Options OPTIONS; } class Options { boolean isSmooth = true; }");
    let warnings = scratch.run("import src -o demo", 0).stderr;
    assert_says(
        &warnings,
        &["`OPTIONS.isSmooth` is taken to keep", "Gate.java:5", "calls `show`", "calls `show, turn`"],
    );
    let test = "local function x(kind, data) return world.spawn(kind, { data = data }):pose({ bob = 7.25 }).box.x end
      test('gate', function() expect(x('gate', {})):toBe(0); expect(x('gate', { doorOpening = 0.5 })):toBe(2) end)
      local windy = { hasWind = true, gear = 'HIGH', topSpeed = 3 }
      test('mill', function() expect(x('mill', {})):toBe(0); expect(x('mill', windy)):toBe(3.25) end)
      test('mob', function() expect(x('mob', windy)):toBe(1) end)";
    scratch.write("demo/tests/a.test.lua", test);
    scratch.run("test demo", 0);
}

fn a_header_gives_fields_and_defaults() {
    let scratch = Scratch::new();
    scratch.write(
        "MiteModel.h",
        "#pragma once\nclass MiteModel : public Model {\n ModelPart *legs[2], **hairs;\n static const int COUNT = 2;
        public: MiteModel();\n private: void _init(float g, int drop = 5); };",
    );
    scratch.write(
        "MiteModel.cpp",
        "#include \"MiteModel.h\" \r\nMiteModel::MiteModel() : Model() { _init(0); }
        void MiteModel::_init(float g, int drop) { hairs = new ModelPart *[1]; for (unsigned int i = 0; i < COUNT; ++i) {
          legs[i] = new ModelPart(this, 0, 0); legs[i]->addBoxWithMask(0, 0, 0, 1, 1, 1, g, 0b11); legs[i]->setPos(i, drop, 0); } }",
    );
    assert_imports(
        &scratch,
        "MiteModel.cpp",
        &["local leg = world.spawn('mite'):pose().legs_2; expect({ leg.x, leg.y }):toEqual({ 1, 5 })"],
    );
    assert_eq!(scratch.run("dump MiteModel.cpp", 0).json()["quads"].as_array().unwrap().len(), 4);
}

fn what_is_not_translated_is_a_comment_and_a_warning() {
    let scratch = Scratch::new();
    let body = "\nVec3 look = Camera.get();\nfloat far = look.x;\nif (Weather.isWet()) box.rotateAngleY = 9;\n\
        try { risk(); } finally {}\nbox.rotateAngleX = far + age;";
    scratch.write("OwlModel.java", class("OwlModel", "void perch() { box.rotateAngleZ = 1; }", body));
    let report = Report::of(&scratch, "OwlModel.java", 0);
    let wanted = [
        ":6: `Camera.get` is not known",
        ":7: `look` was not",
        ":8: `Weather.isWet`",
        ":9: this kind of statement",
        ":4: nothing that",
    ];
    assert_says(report.warnings.join("\n"), &wanted);
    assert_says(scratch.run("import OwlModel.java -o demo", 0).stderr, &["OwlModel.java:6"]);
    let lua = fs::read_to_string(scratch.path("demo/scripts/owl.lua")).unwrap();
    assert_says(lua, &["-- Vec3 look = Camera.get();", "-- box.rotateAngleY = 9;", "-- try { risk(); }", "perch"]);
    assert_ne!(scratch.run("dump demo --set bob=1", 0).stdout, scratch.run("dump demo", 0).stdout);
}

fn a_bad_file_gets_its_line_and_the_others_import() {
    let scratch = Scratch::new();
    let good = class("Good", "", "");
    scratch.write("src/Cut.java", &good[..good.find("addBox").unwrap()]);
    scratch.write("src/Slip.java", class("Slip", "int n = 1 int m;", ""));
    scratch
        .write("src/Deep.java", class("Deep", "", &format!("int n = {}1{};", "(".repeat(50_000), ")".repeat(50_000))));
    scratch.write("src/Huge.java", class("Huge", &" ".repeat(3 << 20), ""));
    scratch.write("src/Circle.java", "class A extends B { static int n = A.n; } class B extends A {}");
    let said =
        ["Cut.java:3", "ends before its code does", "Slip.java:4", "Deep.java:5", "900 levels", "Huge.java", "2 MiB"];
    assert_says(scratch.run("import src -o demo", 1).stderr, &said);
    assert!(!scratch.path("demo").exists());
    scratch.write("src/Good.java", good);
    assert_says(scratch.run("import src -o demo", 0).stderr, &said);
    assert_eq!(Report::of(&scratch, "demo", 0).entities, ["demo:good"]);
    assert_says(scratch.run("import nowhere -o demo", 2).stderr, &["cannot read nowhere"]);
}

fn nothing_is_overwritten() {
    let scratch = Scratch::new();
    let pack = scratch.pack("demo", &[("scripts/ant.lua", "-- mine")]);
    let manifest = fs::read(pack.join("pack.json")).unwrap();
    scratch.write("src/AntModel.java", class("AntModel", "", ""));
    assert_says(scratch.run("import src -o demo", 1).stderr, &["ant.lua is there already"]);
    scratch.write("src/BeeModel.java", class("BeeModel", "", ""));
    scratch.write("src/old/ModelBee.java", class("ModelBee", "", ""));
    scratch.run("import src -o demo", 0);
    assert_eq!(Report::of(&scratch, "demo", 0).entities, ["demo:bee", "demo:bee__2"]);
    assert_eq!(fs::read_to_string(pack.join("scripts/ant.lua")).unwrap(), "-- mine");
    assert_eq!(fs::read(pack.join("pack.json")).unwrap(), manifest);
}

fn text_and_names_stay_what_they_were() {
    let scratch = Scratch::new();
    let members = r#"/* [[ ]] \n error("x") */ float parts = 1, end = 2, größe$ = 4; float parts() { return parts; }
        ModelRenderer odd = new ModelRenderer(this, "a\") error(\"$1\n").addBox(0, 0, 0, 1, 1, 1);"#;
    let body = "//[[\rerror('x')\n float self = 8, math = 16, nil = 32; box.rotationPointX = parts() + end + größe$ + self + Math.abs(math) + nil;";
    scratch.write("Model_.java", class("Model_", members, body));
    let expectation =
        r#"local pose = world.spawn('model'):pose(); expect(pose.box.x):toBe(63) assert(pose['a") error("$1\n'])"#;
    assert_imports(&scratch, "Model_.java", &[expectation]);
}

fn a_method_may_have_more_locals_than_lua_allows() {
    let locals: String = (1..400).map(|n| format!("float v{n} = v{} + 1;", n - 1)).collect();
    assert_computes("", &[(&format!("float v0 = age; {locals} out = v399;"), 406.0)]);
}

fn one_file_reloads_and_keeps_its_last_good_version() {
    let scratch = Scratch::new();
    scratch.write("OwlModel.java", class("OwlModel", "", ""));
    scratch.write("owl.png", png(64, 32, |_, _| [255; 4]));
    assert_says(scratch.run("dump OwlModel.java", 0).stdout, &["local:entity/owl"]);
    let watching = Watching::start(&scratch, "check OwlModel.java --json");
    watching.until_live(&["local:owl"]);
    scratch.write("OwlModel.java", "class OwlModel {");
    let broken = Report::parse(&watching.line());
    assert_says(&broken.errors[0], &["local/OwlModel.java:1: syntax error"]);
    assert_eq!(broken.entities, ["local:owl"]);
    scratch.write("OwlModel.java", class("WrenModel", "", ""));
    watching.until_live(&["local:wren"]);
}

/// Taking a line out leaves a syntax error, or valid Java that has lost a field, a part or a parent's call.
fn every_cut_of_a_class_is_refused_or_comes_to_lua() {
    let scratch = Scratch::new();
    for entry in in_repository("tests/fixtures/classes").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let (text, copy) = (fs::read_to_string(&path).unwrap(), scratch.path(path.file_name().unwrap()));
        for cut in 0..text.lines().count() {
            let kept: Vec<_> = text.lines().enumerate().filter(|(at, _)| *at != cut).map(|(_, line)| line).collect();
            fs::write(&copy, kept.join("\n")).unwrap();
            let runtime = mobsmith::Runtime::builder().pack(&copy).threads(1).build().unwrap();
            let is_ours =
                |problem: &&mobsmith::Diagnostic| problem.file().is_some_and(|file| file.ends_with("(as Lua)"));
            let broken =
                runtime.diagnostics().filter(is_ours).find(|problem| problem.message().starts_with("syntax error"));
            assert_eq!(broken, None, "without line {} of {}", cut + 1, path.display());
        }
    }
}

fn java_habits_in_lua_get_a_hint() {
    let scratch = Scratch::new();
    scratch
        .pack("demo", &[("scripts/a.lua", "return Mth.cos(1)"), ("scripts/b.lua", "return CubeListBuilder.create()")]);
    assert_says(Report::of(&scratch, "demo", 1).errors.join("\n"), &["require(\"std:mth\")", "there are no builders"]);
}

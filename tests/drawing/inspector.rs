//! The inspector, clicked and dragged with no window or device.

use crate::support::{mob, wait_for};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use mobsmith::app::{Inspector, Screen, Subject};
use mobsmith::glam::Vec3;
use mobsmith::pack::PackSource;
use mobsmith::{Runtime, Watch};

tests![
    clicking_a_face_shows_its_part_texels_and_line,
    the_camera_and_selection_live_through_reloads,
    a_parts_box_hides_it_and_its_children,
    sliders_and_data_reach_the_script,
    toggles_show_the_rest_pose_the_bind_pose_and_a_baby,
    a_babys_box_is_half_the_size,
    the_timeline_scrubs_a_clip,
    the_chooser_finds_other_subjects,
    it_says_why_a_type_stays_in_lua,
    another_texture_can_be_chosen,
];

const NOSE: &str = "self.nose = ModelPart.new(self, 32, 0):addBox(-1, -3, -8, 2, 2, 4) self.body:addChild(self.nose)";
const FRONT: Vec3 = Vec3::new(0.1, 0.4, 0.25);

struct Bench {
    ui: Harness<'static, Inspector>,
    scratch: crate::support::Scratch,
}

impl Bench {
    fn new(files: &[(&str, &str)]) -> Self {
        let scratch = crate::support::Scratch::new();
        let runtime = Runtime::builder()
            .pack(PackSource::path(scratch.pack("demo", files)))
            .watch(Watch::Events)
            .build()
            .unwrap();
        let inspector = Inspector::new(runtime, Some(Subject::Entity("demo:a".into())));
        let frame = |ui: &mut egui::Ui, inspector: &mut Inspector| {
            inspector.poll();
            inspector.frame(ui, 0.05);
        };
        let mut ui = Harness::builder().with_size([1200.0, 800.0]).build_ui_state(frame, inspector);
        ui.run_steps(3);
        Self { ui, scratch }
    }

    fn click(&mut self, label: &str) {
        self.ui.get_by_label(label).click();
        self.ui.run_steps(4);
    }

    fn drag(&mut self, from: egui::Pos2, to: egui::Pos2) {
        self.ui.hover_at(from);
        self.ui.drag_at(from);
        self.ui.hover_at(to);
        self.ui.drop_at(to);
        self.ui.run_steps(3);
    }

    fn click_in_scene(&mut self, point: Vec3) {
        let at = self.ui.state().project(point).unwrap();
        self.drag(at, at);
    }

    fn slide(&mut self, name: &str, value: f64) {
        self.ui.get_by_role_and_label(egui::Role::Slider, name).set_value_accesskit(value);
        self.ui.run_steps(3);
    }

    fn shows(&self, text: &str) -> bool {
        self.ui.query_all_by_label_contains(text).next().is_some()
    }

    fn corners(&self) -> Vec<Vec3> {
        self.ui
            .state()
            .list()
            .batches()
            .flat_map(|batch| batch.world_quads())
            .flat_map(|(.., corners)| corners)
            .collect()
    }

    /// The greatest corner of all that is drawn, in whole pixels.
    fn reach(&self) -> [i32; 3] {
        (self.corners().into_iter().reduce(Vec3::max).unwrap() * 16.0).round().as_ivec3().to_array()
    }

    fn save(&mut self, script: &str, then: impl Fn(&Self) -> bool) {
        self.scratch.write("demo/scripts/a.lua", script);
        wait_for("the reload", || {
            self.ui.run_steps(2);
            then(self).then_some(())
        });
    }
}

fn clicking_a_face_shows_its_part_texels_and_line() {
    let mut bench = Bench::new(&[("scripts/a.lua", &mob("a", NOSE, ""))]);
    bench.click_in_scene(FRONT);
    for text in
        ["Part body", "The front face: texels 8, 8 to 16, 16", "demo/scripts/a.lua:3", "addBox(-4, -8, -4, 8, 8, 8)"]
    {
        assert!(bench.shows(text), "{text}");
    }
    bench.click_in_scene(Vec3::new(0.0, 3.0, 6.0) / 16.0);
    assert!(bench.shows("Part body.nose") && bench.shows("The top face") && bench.shows("a.lua:4"));
    bench.click_in_scene(Vec3::new(0.0, 0.85, 0.0));
    assert!(bench.shows("Click a face"));
}

fn the_camera_and_selection_live_through_reloads() {
    let mut bench = Bench::new(&[("scripts/a.lua", &mob("a", "", ""))]);
    let at_first = bench.ui.state().project(FRONT);
    bench.drag(egui::pos2(500.0, 150.0), egui::pos2(560.0, 160.0));
    let turned = bench.ui.state().project(FRONT);
    assert_ne!(turned, at_first);
    bench.click_in_scene(FRONT);

    bench.save("local = 1", |bench| bench.shows("local = 1"));
    assert_eq!(bench.corners().len(), 24);
    let earlier_part = "function Mob:init() self.hat = ModelPart.new(self, 0, 0):addBox(0, -9, 0, 1, 1, 1)\n";
    bench.save(&mob("a", "", "").replace("function Mob:init()", earlier_part), |bench| bench.corners().len() == 48);
    assert!(bench.shows("Reloaded demo in") && !bench.shows("local = 1"));
    assert!(bench.shows("Part body") && bench.shows("The front face") && bench.shows("a.lua:4"));
    assert_eq!(bench.ui.state().project(FRONT), turned);
}

fn a_parts_box_hides_it_and_its_children() {
    let mut bench = Bench::new(&[("scripts/a.lua", &mob("a", NOSE, ""))]);
    for (label, quads) in [("Show body.nose", 6), ("Show body.nose", 12), ("Show body", 0), ("Show body", 12)] {
        bench.click(label);
        assert_eq!(bench.corners().len(), 4 * quads, "{label}");
    }
    bench.click("nose");
    assert!(bench.shows("Part body.nose"));
}

fn sliders_and_data_reach_the_script() {
    let anim = "self.body.x = yRot self.body.y = entity.data.up and 14 or 24 self.body.z = -(entity.data.ahead or 0)";
    let mut bench =
        Bench::new(&[("scripts/a.lua", &(mob("a", "", anim) + "Entities.define('a', { data = { up = false } })"))]);
    bench.slide("yRot", 30.0);
    assert_eq!(bench.reach(), [34, 8, 4]);
    bench.click("data.up");
    assert_eq!(bench.reach(), [34, 18, 4]);
    for (typed, reach) in [("data.ahead=5", 9), ("data.ahead=far", 9)] {
        bench.click("Set");
        bench.ui.get_by_label("Set").type_text(typed);
        bench.ui.key_press(egui::Key::Enter);
        bench.ui.run_steps(4);
        assert_eq!(bench.reach()[2], reach);
    }
    assert!(bench.shows("`far` is not JSON"));
    bench.click("Reset values");
    assert_eq!(bench.reach(), [34, 8, 4]);
}

fn toggles_show_the_rest_pose_the_bind_pose_and_a_baby() {
    let mut bench =
        Bench::new(&[("scripts/a.lua", &mob("a", "self.body:setBindRot(math.pi / 2, 0, 0)", "self.body.x = 10"))]);
    assert_eq!(bench.reach(), [14, 4, 8]);
    for (label, reach) in [("Rest pose", [4, 4, 8]), ("Bind pose", [4, 8, 4]), ("Baby", [2, 4, 2])] {
        bench.click(label);
        assert_eq!(bench.reach(), reach, "{label}");
    }
}

fn a_babys_box_is_half_the_size() {
    let mut bench = Bench::new(&[("scripts/a.lua", &mob("a", "", ""))]);
    bench.click("Regions");
    let has_corner = |bench: &Bench, corner| {
        let at = bench.ui.state().project(corner).unwrap();
        bench.ui.output().shapes.iter().any(
            |clipped| matches!(clipped.shape, egui::Shape::LineSegment { points, .. } if points[1].distance(at) < 0.5),
        )
    };
    let corners = [Vec3::new(0.25, 0.5, 0.25), Vec3::new(0.125, 0.25, 0.125)];
    assert_eq!(corners.map(|corner| has_corner(&bench, corner)), [true, false]);
    bench.click("Baby");
    assert_eq!(corners.map(|corner| has_corner(&bench, corner)), [false, true]);
}

fn the_timeline_scrubs_a_clip() {
    let clips = r#"{"format_version": "1.8.0", "animations": {
        "animation.a.slide": {"bones": {"body": {"position": {"0": [0, 0, 0], "2": [0, 20, 0]}}}},
        "animation.other.flap": {"bones": {"wing": {"rotation": [9, 0, 0]}}}}}"#;
    let mut bench = Bench::new(&[("scripts/a.lua", &mob("a", "", "")), ("animations/a.json", clips)]);
    bench.ui.get_by_role_and_label(egui::Role::ComboBox, "Clip").click();
    bench.ui.run_steps(3);
    assert!(!bench.shows("animation.other.flap"));
    bench.click("animation.a.slide");
    assert!(bench.reach()[1] > 8);
    bench.slide("seconds", 1.5);
    assert_eq!(bench.reach()[1], 23);
    bench.click("Play");
    assert!(bench.reach()[1] > 23);
}

fn the_chooser_finds_other_subjects() {
    let block = "Blocks.define('crate', { textures = { default = 'demo:block/none' } })";
    let mut bench = Bench::new(&[("scripts/a.lua", &(mob("a", "", "") + block))]);
    bench.ui.get_by_role_and_label(egui::Role::ComboBox, "Subject").click();
    bench.ui.run_steps(3);
    bench.ui.event(egui::Event::Text("CRA".into()));
    bench.ui.run_steps(3);
    assert!(bench.ui.query_by_label("demo:a").is_none());
    bench.click("demo:crate (block)");
    assert_eq!(bench.reach(), [8, 16, 8]);
    let [north, south] = [-0.5, 0.5].map(|z| bench.ui.state().project(Vec3::Z * z).unwrap().y);
    assert!(north > south, "a block's front is nearer, and so lower in the window");
}

fn it_says_why_a_type_stays_in_lua() {
    for (anim, count) in [("self.body.x = r", 0), ("self.last = r", 1)] {
        let bench = Bench::new(&[("scripts/a.lua", &mob("a", "", anim))]);
        assert_eq!(bench.ui.query_all_by_label_contains("stays in Lua: it writes to a table").count(), count);
    }
}

fn another_texture_can_be_chosen() {
    let mut bench = Bench::new(&[("scripts/a.lua", &mob("a", "", ""))]);
    bench.scratch.write("demo/textures/entity/a_red.png", crate::support::png(64, 32, |_, _| [255; 4]));
    bench.ui.get_by_role_and_label(egui::Role::ComboBox, "Texture").click();
    bench.save(&mob("a", "", ""), |bench| bench.shows("demo:entity/a_red"));
    bench.click("demo:entity/a_red");
    let list = bench.ui.state().list();
    let worn = list.batches().next().unwrap().instances()[0].texture;
    assert_eq!(list.textures().get(worn).name().as_str(), "demo:entity/a_red");
}

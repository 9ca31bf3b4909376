//! Arguments, streams and exit statuses.

use super::{assert_says, cube};
use crate::support::{Ran, Scratch, mob};
use serde_json::json;

tests![
    every_command_has_examples_and_completes,
    wrong_usage_is_status_2,
    a_subject_is_found_by_its_short_name_or_by_being_alone,
    dump_takes_its_inputs,
    dump_fails_only_when_its_subject_does,
    a_dependency_shows_no_warnings,
    stand_ins_serve_as_host_modules,
    colour_obeys_the_environment,
    a_closed_pipe_is_quiet,
    list_and_bench_report_json,
];

const COMMANDS: [&str; 11] =
    ["play", "view", "new", "list", "check", "test", "dump", "render", "export", "package", "bench"];

fn with_mobs(mobs: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new();
    mobs.iter().for_each(|(id, anim)| drop(scratch.write(&format!("demo/scripts/{id}.lua"), mob(id, "", anim))));
    scratch
}

fn every_command_has_examples_and_completes() {
    let (scratch, manual) = (Scratch::new(), std::fs::read_to_string(super::in_repository("docs/cli.md")).unwrap());
    for command in COMMANDS {
        assert_says(
            scratch.run(&format!("{command} --help"), 0).stdout,
            &["Examples:", &format!("  mobsmith {command} ")],
        );
        assert_says(&manual, &[&format!("| `{command} ")]);
    }
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert_says(scratch.run(&format!("completions {shell}"), 0).stdout, &["deny-warnings"]);
    }
}

fn wrong_usage_is_status_2() {
    let scratch = with_mobs(&[("crab", ""), ("eel", "")]);
    let cases = [
        ("check", "<PACK>"),
        ("check demo --with absent", "absent"),
        ("check demo --host absent.lua", "absent.lua"),
        ("dump demo", "demo:crab, demo:eel"),
        ("dump demo --entity demo:carb", "did you mean `demo:crab`"),
        ("dump demo --entity crab --block crab", "cannot be used with"),
        ("dump demo --entity crab --set yrot=1", "did you mean `yRot`"),
        ("dump demo --entity crab --set r=fast", "`r` is a number"),
        ("dump demo --entity crab --set r=NaN", "`r` is a number"),
        ("dump demo --entity crab --set data.x=[1,", "not JSON"),
        ("dump demo --entity crab --clip walk", "unknown clip"),
        ("dump demo --entity crab --frame giant", "unknown frame"),
        ("render demo --entity crab -o a.jpg", ".png or .gif"),
        ("render demo --entity crab -o a.png --size 0x5", "from 1 to"),
        ("export demo --entity crab -o a.obj", ".glb"),
        ("export demo --entity crab -o a.lua --clip walk", "holds clips"),
        ("export demo/scripts/eel.lua -o demo/scripts/eel.lua", "is what is being exported"),
        ("export demo/scripts --entity eel -o demo/scripts/eel.lua", "is what is being exported"),
        ("bench demo --entity crab --count 0", "--count"),
        ("bench demo --entity crab --count 1 --threads 65", "1..=64"),
    ];
    for (arguments, message) in cases {
        let ran = scratch.run(arguments, 2);
        assert_says(ran.stderr, &[message]);
        assert_eq!(ran.stdout, "", "{arguments}");
    }
}

fn a_subject_is_found_by_its_short_name_or_by_being_alone() {
    let scratch = with_mobs(&[("crab", "")]);
    scratch.pack("other", &[("scripts/a.lua", &cube("eel"))]);
    assert_eq!(scratch.run("dump demo other --entity eel", 0).json()["id"], "other:eel");
    assert_eq!(scratch.run("dump demo --with other", 0).json()["id"], "demo:crab");
    scratch.pack("stone", &[("scripts/a.lua", "Blocks.define('slab', {})")]);
    let block = scratch.run("dump stone --facing east", 0).json();
    assert_eq!((&block["id"], &block["quads"][5]["part"]), (&json!("stone:slab"), &json!(null)));
}

fn dump_takes_its_inputs() {
    let anim = "self.body.x = time + r + bob + yRot + xRot + self.attackTime + (self.riding and 64 or 0) \
                + (entity.data.mood == 'angry' and entity.data.list[2] or 0)";
    let scratch = with_mobs(&[("a", anim)]);
    let sets = ["time=1", "r=2", "bob=4", "yRot=8", "xRot=-16", "attackTime=.5", "riding=true", "data.mood=angry"];
    let sets = format!("--set {} --set data.list=[0,128]", sets.join(" --set "));
    let pixels = |more: &str| {
        scratch.run(&format!("dump demo {more}"), 0).json()["parts"][0]["pivot"][0].as_f64().unwrap() * 16.0
    };
    assert_eq!([pixels(""), pixels(&sets), pixels(&format!("{sets} --rest"))], [0.0, 191.5, 0.0]);
}

fn dump_fails_only_when_its_subject_does() {
    let scratch = with_mobs(&[("good", "print('hello')"), ("throws", "error('mid-pose')"), ("unparsed", "=")]);
    let ran = scratch.run("dump demo --entity good", 0);
    assert_eq!(ran.json()["quads"].as_array().unwrap().len(), 6);
    assert_says(ran.stderr, &["[demo] hello", "scripts/unparsed.lua"]);
    assert_says(scratch.run("dump demo --entity throws", 1).stderr, &["mid-pose"]);
    scratch.run("dump demo --entity unparsed", 1);
}

fn a_dependency_shows_no_warnings() {
    let scratch = with_mobs(&[("a", "")]);
    scratch.write("noisy/pack.json", r#"{"id": "noisy", "colour": "red"}"#);
    scratch.run("check demo noisy", 0);
    scratch.run("check demo noisy --deny-warnings", 1);
    scratch.run("check demo --with noisy --deny-warnings", 0);
}

fn stand_ins_serve_as_host_modules() {
    let scratch = with_mobs(&[("a", "self.body.x = require('host:weather').wind()")]);
    scratch.write("host.lua", "\u{feff}return { weather = { wind = function() return 16 end } }");
    assert_says(scratch.run("check demo", 1).stderr, &["--host"]);
    assert_eq!(scratch.run("dump demo --host host.lua", 0).json()["parts"][0]["pivot"][0], 1.0);
}

fn colour_obeys_the_environment() {
    let scratch = with_mobs(&[("a", "error('no')")]);
    let is_coloured = |variables: &[&str]| {
        let mut command = scratch.command();
        command.args(["check", "demo"]).env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        let ran = Ran::from(command.envs(variables.iter().map(|name| (name, "1"))).output().unwrap());
        (ran.stdout + &ran.stderr).contains('\x1b')
    };
    assert!(!is_coloured(&[]) && is_coloured(&["CLICOLOR_FORCE"]) && !is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

fn a_closed_pipe_is_quiet() {
    let scratch = with_mobs(&[("a", "")]);
    scratch.write("demo/tests/a.test.lua", "test('fails', function() assert(false) end)");
    for (arguments, status) in
        [("dump demo", 0), ("list demo", 0), ("completions zsh", 0), ("check demo --watch", 0), ("test demo", 1)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = Ran::from(scratch.command().args(arguments.split(' ')).stdout(writer).output().unwrap());
        assert_eq!(ran.status, status, "{arguments}");
        assert!(!ran.stderr.contains("error") && !ran.stderr.contains("panicked"), "{arguments}: {}", ran.stderr);
    }
}

fn list_and_bench_report_json() {
    let scratch = with_mobs(&[("b", "self.body.x = time"), ("a", "assert(r == 0, 'it walks')")]);
    let list = scratch.run("list demo --json", 0).json();
    let keys: Vec<_> = list.as_object().unwrap().keys().collect();
    assert_eq!(keys, ["entities", "geometries", "clips", "blocks", "rigs", "frames"]);
    assert_eq!(list["entities"], json!(["demo:a", "demo:b"]));

    let report = scratch.run("bench demo --entity b --count 50 --frames 4 --threads 2 --json", 0).json();
    let times = ["min", "median", "p99"].map(|name| report["frame_ms"][name].as_f64().unwrap());
    assert!(report["count"] == 50 && report["frames"] == 4 && times[0] > 0.0 && times.is_sorted(), "{report}");
    assert_says(scratch.run("bench demo --entity a --count 5 --frames 1", 1).stderr, &["it walks"]);
}

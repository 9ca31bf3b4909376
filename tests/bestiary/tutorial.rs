//! Follows docs/tutorial.md in an empty folder: each edit as its sentence describes it, then each command.

use super::read;
use crate::support::Scratch;

tests![[gpu] each_step_works];

fn each_step_works() {
    let (scratch, page) = (Scratch::new(), read("docs/tutorial.md"));
    let pieces: Vec<_> = page.split("```").collect();
    let mut script = String::new();
    for [prose, block] in pieces.as_chunks().0 {
        let (info, code) = block.split_once('\n').unwrap();
        if info == "sh" {
            for command in code.lines().map(|line| line.strip_prefix("mobsmith ").unwrap()) {
                // The window has tests of its own.
                scratch.run(if command.starts_with("play") { "check demo" } else { command }, 0);
            }
            continue;
        }
        let says = |words: &str| prose.replace('\n', " ").contains(words);
        let last_line = script.trim_end().rfind('\n').map_or(0, |at| at + 1);
        let init = || script.find("function Moa:init").unwrap()..script.find("\nend\n").unwrap() + "\nend\n".len();
        let place = match () {
            () if says("Make `demo/tests/moa.test.lua`") => {
                scratch.write("demo/tests/moa.test.lua", code);
                continue;
            }
            () if says("Make `demo/scripts/moa.lua`") => 0..0,
            () if says("Replace `init`") => init(),
            () if says("Add this below `init`") => init().end..init().end,
            () if says("Add this above the last line") => last_line..last_line,
            () if says("Replace the last line") => last_line..script.len(),
            () => panic!("this test cannot tell where to put the code after:\n{prose}"),
        };
        script.replace_range(place, code);
        scratch.write("demo/scripts/moa.lua", &script);
        scratch.run("check demo --deny-warnings", 0);
    }
    for made in
        ["moa.png", "walk.gif", "saddled.png", "demo/textures/entity/moa.png", "demo/tests/snapshots/saddled.png"]
    {
        assert!(scratch.path(made).exists(), "the tutorial did not make {made}");
    }
}

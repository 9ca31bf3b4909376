//! The bestiary as a whole. Each creature's own tests are in its pack.

use super::{in_repository, read, run_on};
use std::collections::BTreeSet;

tests![it_has_no_warnings, each_creature_has_a_file_tests_and_a_row, inputs_switch_layers_and_textures];

const PACK: &str = "packs/bestiary";

fn it_has_no_warnings() {
    run_on(PACK, "check --motion --deny-warnings");
}

fn each_creature_has_a_file_tests_and_a_row() {
    let listed = run_on(PACK, "list --json").json();
    let (page, shared_tests) = (read("docs/bestiary.md"), read("packs/bestiary/tests/every_creature.test.lua"));
    let entities = listed["entities"].as_array().unwrap();
    assert_eq!(entities.len(), 20);
    for name in entities.iter().map(|id| id.as_str().unwrap().trim_start_matches("bestiary:")) {
        for file in [format!("scripts/{name}.lua"), format!("tests/{name}.test.lua")] {
            assert!(in_repository(PACK).join(&file).exists(), "no {file}");
        }
        assert!(page.to_lowercase().contains(&format!("\n| {name} |")), "docs/bestiary.md lacks {name}");
        assert!(shared_tests.contains(name), "every_creature.test.lua lacks {name}");
    }
}

fn inputs_switch_layers_and_textures() {
    let cases = [
        ("trufflet", "data.saddled=true", "entity/trufflet_saddle", true),
        ("pomplama", "state=shorn", "entity/pomplama_fleece", false),
        ("drizzler", "state=charged", "entity/drizzler_sparks", true),
        ("sporemonger", "data.rare=true", "entity/sporemonger_blue", true),
        ("birchstrider", "data.carried=false", "block/hive", false),
        ("tatterjack", r#"data.armor={"chest":"entity/tin_armor"}"#, "entity/tin_armor", true),
    ];
    for (creature, input, texture, appears) in cases {
        let shows = |set: &str| {
            let dump = run_on(PACK, &format!("dump --entity bestiary:{creature} {set}")).json();
            let quads = dump["quads"].as_array().unwrap();
            let textures: BTreeSet<_> = quads.iter().map(|quad| quad["texture"].as_str().unwrap()).collect();
            textures.contains(&*format!("bestiary:{texture}"))
        };
        assert_eq!((shows(""), shows(&format!("--set {input}"))), (!appears, appears), "{creature}");
    }
}

//! `require` in its four forms.

use super::fixture::*;
use mobsmith::{HostError, HostModule, Value};

tests![
    each_form_finds_its_file,
    a_dependency_gets_a_private_copy,
    nothing_outside_can_be_required,
    a_cycle_is_named,
    a_host_module_passes_plain_values
];

const NEEDS_BASE: &str = r#""depends": {"base": "^1"}"#;

fn each_form_finds_its_file() {
    let base = files_of(
        "base",
        "",
        &[("lib/gait.lua", "return require('./deep/step')"), ("lib/deep/step.lua", "return 'step'")],
    );
    let main = "print(require('./parts/leg'), require('../lib/own'), require('own'), require('demo:own.lua'), require('base:gait'),
      require('folder'), require('std:quadruped').className ~= nil)";
    let files = [
        ("scripts/a.lua", main),
        ("scripts/parts/leg.lua", "return 'leg'"),
        ("lib/own.lua", "print('once') return 'own'"),
        ("lib/folder/init.lua", "return 'init'"),
    ];
    let mut runtime = load(&[&base, &files_of("demo", NEEDS_BASE, &files)]);
    assert_no_errors(&runtime);
    let printed: Vec<_> = runtime.take_printed().into_iter().map(|line| line.text).collect();
    assert_eq!(printed, ["once", "leg\town\town\town\tstep\tinit\ttrue"]);
}

fn a_dependency_gets_a_private_copy() {
    let base =
        files_of("base", "", &[("lib/state.lua", "return { n = 0 }"), ("scripts/a.lua", "require('state').n = 5")]);
    let user = files_of("demo", NEEDS_BASE, &[("scripts/a.lua", "assert(require('base:state').n == 0)")]);
    assert_no_errors(&load(&[&base, &user]));
}

fn nothing_outside_can_be_required() {
    let base = files_of(
        "base",
        "",
        &[("scripts/secret.lua", "return 1"), ("lib/sly.lua", "return require('../scripts/secret')")],
    );
    let other = files_of("other", "", &[("lib/x.lua", "return 1")]);
    for name in [
        "../../base/scripts/secret",
        "base:../scripts/secret",
        "base:../../other/lib/x",
        "base:sly",
        "other:x",
        "/etc/passwd",
        "std:../core/part",
        "C:\\\\x",
    ] {
        let runtime =
            load(&[&base, &other, &files_of("demo", NEEDS_BASE, &[("scripts/a.lua", &format!("require('{name}')"))])]);
        assert!(
            errors(&runtime).iter().any(|error| error.message().starts_with("cannot require")),
            "{name}: {}",
            report(&runtime)
        );
    }
}

fn a_cycle_is_named() {
    let files =
        [("scripts/a.lua", "require('hen')"), ("lib/hen.lua", "require('egg')"), ("lib/egg.lua", "require('hen')")];
    let said = report(&load(&[&demo(&files)]));
    assert!(said.contains("`lib/hen.lua` requires itself") && said.contains("demo/lib/egg.lua:1"), "{said}");
}

fn a_host_module_passes_plain_values() {
    let module = HostModule::new("weather")
        .constant("season", "winter")
        .function("echo", |values| Ok(Value::List(values.to_vec())))
        .function("fail", |_| Err(HostError::new("no sky here")));
    let main = "local weather = require('host:weather')
      local back = weather.echo(1.5, 'two', { three = { true } })
      assert(weather.season == 'winter' and back[1] == 1.5 and back[2] == 'two' and back[3].three[1] == true)
      assert(not pcall(weather.echo, print))
      weather.fail()";
    let runtime = builder(&[&demo(&[("scripts/a.lua", main)])]).module(module).build().unwrap();
    assert_eq!(
        errors(&runtime).iter().map(|error| (error.line(), error.message())).collect::<Vec<_>>(),
        [(Some(5), "no sky here")]
    );
}

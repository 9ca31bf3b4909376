//! Builds C programs against the library as it is installed. They need a C compiler, pkg-config, CMake, valgrind, Xvfb,
//! and the headers of Lua 5.4, SDL2 and OpenGL.

use std::path::Path;
use std::process::Command;

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

/// Runs a line of shell in a folder that has the library installed in `prefix`, and gives its output.
#[track_caller]
fn shell(folder: &Path, line: &str) -> String {
    let mut command = Command::new("bash");
    command.args(["-euo", "pipefail", "-c", line]).current_dir(folder).env("CRATE", CRATE);
    let output = command.env("PKG_CONFIG_PATH", folder.join("prefix/lib/pkgconfig")).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(output.status.success(), "{line}\n{stdout}{stderr}");
    stdout
}

#[cfg(target_os = "linux")]
fn installed() -> tempfile::TempDir {
    let (folder, test) = (tempfile::tempdir().unwrap(), std::env::current_exe().unwrap());
    shell(folder.path(), &format!("\"$CRATE/install\" prefix '{}'", test.parent().unwrap().display()));
    folder
}

#[test]
fn the_header_is_the_one_that_the_source_gives() {
    let config = cbindgen::Config::from_file(Path::new(CRATE).join("cbindgen.toml")).unwrap();
    let bindings =
        cbindgen::Builder::new().with_config(config).with_src(Path::new(CRATE).join("src/lib.rs")).generate().unwrap();
    let (mut text, path) = (Vec::new(), Path::new(CRATE).join("include/mobsmith.h"));
    bindings.write(&mut text);
    if std::env::var_os("MOBSMITH_UPDATE").is_some() {
        std::fs::write(&path, &text).unwrap();
    }
    assert!(std::fs::read(path).unwrap() == text, "run this with MOBSMITH_UPDATE=1 to write the header again");
}

#[test]
#[cfg(target_os = "linux")]
fn a_game_with_its_own_lua_links_and_runs_clean() {
    let folder = installed();
    let run = |line: &str| shell(folder.path(), line);
    let others = run(
        "{ nm -g --defined-only prefix/lib/*.a; nm -D --defined-only prefix/lib/*.so; } | awk 'NF == 3 && $3 !~ /^mobsmith_/'",
    );
    assert_eq!(others, "", "only the header's names are exported");
    run("c++ -Wall -Wextra -Werror -pedantic -fsyntax-only -x c++ prefix/include/mobsmith.h");

    let compile =
        "cc -std=gnu11 -g -Wall -Wextra -Werror \"$CRATE/tests/host.c\" $(pkg-config --cflags mobsmith lua5.4)";
    run(&format!("{compile} -o shared $(pkg-config --libs mobsmith lua5.4) -lm"));
    run(&format!(
        "{compile} -o static $(pkg-config --static --libs mobsmith lua5.4 | sed -E 's/-l(mobsmith_c|lua5.4)/-l:lib\\1.a/g')"
    ));
    let version = format!("mobsmith {}\n", env!("CARGO_PKG_VERSION"));
    assert_eq!(run("mkdir a && LD_LIBRARY_PATH=prefix/lib ./shared a"), version);
    assert_eq!(
        run(
            "mkdir b && valgrind -q --fair-sched=yes --error-exitcode=1 --leak-check=full --show-leak-kinds=definite --errors-for-leak-kinds=definite ./static b"
        ),
        version
    );
}

#[test]
#[cfg(target_os = "linux")]
fn the_guides_program_prints_what_it_says() {
    let (folder, page) = (installed(), include_str!("../../../../docs/c.md"));
    std::fs::write(
        folder.path().join("game.c"),
        page.split("```").find_map(|block| block.strip_prefix("c\n")).unwrap(),
    )
    .unwrap();
    let line = page.lines().find(|line| line.starts_with("cc ")).unwrap();
    let printed = shell(folder.path(), &format!("cp -r \"$CRATE/../bevy/examples/demo\" . && {line}"));
    assert!(printed.contains("quads") && page.contains(&format!("`{}`", printed.trim())), "{printed}");
}

#[test]
#[cfg(target_os = "linux")]
fn the_example_builds_with_cmake_and_draws() {
    let folder = installed();
    shell(
        folder.path(),
        "cmake -S \"$CRATE/example\" -B build -DCMAKE_PREFIX_PATH=$PWD/prefix -DCMAKE_C_FLAGS='-Wall -Wextra -Werror' && cmake --build build",
    );
    shell(folder.path(), "xvfb-run -a build/parade \"$CRATE/../../../packs\" 3");
}

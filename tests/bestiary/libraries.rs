//! The standard library, whose tests are written in Lua.

tests![the_standard_library];

fn the_standard_library() {
    super::run_on("tests/bestiary/lua", "test");
}

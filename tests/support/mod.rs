//! What tests of every kind share.

pub mod allocations;

use mobsmith::wgpu;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::{Duration, Instant};

pub fn has_gpu() -> bool {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    pollster::block_on(instance.request_adapter(&Default::default())).is_ok()
}

pub fn has_program(name: &str) -> bool {
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(name).is_file())
}

/// The program under test: the one built with these tests, or another system's in `MOBSMITH_TEST_BINARY`.
pub fn binary() -> PathBuf {
    std::env::var_os("MOBSMITH_TEST_BINARY").unwrap_or(env!("CARGO_BIN_EXE_mobsmith").into()).into()
}

/// The words that start one of our programs, with the emulator of `MOBSMITH_TEST_RUNNER` first if there is one.
pub fn starting(program: impl Into<OsString>) -> Vec<OsString> {
    let runner = std::env::var("MOBSMITH_TEST_RUNNER").unwrap_or_default();
    runner.split_whitespace().map(OsString::from).chain([program.into()]).collect()
}

pub fn program(path: impl Into<OsString>) -> Command {
    let words = starting(path);
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    command
}

/// A script of 7 lines with one cube, `body`. `init` is line 4 and `anim` is line 6.
pub fn mob(id: &str, init: &str, anim: &str) -> String {
    format!(
        "local Mob = Model:extend('Mob')
function Mob:init()
  self.body = ModelPart.new(self, 0, 0):addBox(-4, -8, -4, 8, 8, 8):setPos(0, 24, 0)
  {init}
end
function Mob:setupAnim(time, r, bob, yRot, xRot, entity) {anim} end
EntityRenderDispatcher.register('{id}', MobRenderer.new(Mob.new(), 0.4))
"
    )
}

/// A PNG whose pixels come from `pixel`.
pub fn png(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let image = image::RgbaImage::from_fn(width, height, |x, y| image::Rgba(pixel(x, y)));
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// Polls until `condition` gives something. The deadline only turns a hang into a failure.
#[track_caller]
pub fn wait_for<T>(what: &str, mut condition: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = condition() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(120), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// A property-test runner that tries the same cases on every run.
pub fn seeded(cases: u32) -> proptest::test_runner::TestRunner {
    use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
    let config = Config { cases, failure_persistence: None, max_shrink_iters: 200, ..Config::default() };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha))
}

/// A temporary folder to put packs in and run the binary from.
pub struct Scratch(tempfile::TempDir);

/// What a run of the binary gave.
#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and the folders above it.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, contents).unwrap();
        path
    }

    /// Writes the pack `id`, version 1.0.0, into a folder of that name.
    pub fn pack(&self, id: &str, files: &[(&str, &str)]) -> PathBuf {
        self.write(&format!("{id}/pack.json"), format!(r#"{{"id": "{id}", "version": "1.0.0"}}"#));
        for (name, text) in files {
            self.write(&format!("{id}/{name}"), text);
        }
        self.path(id)
    }

    /// The binary, set to run in this folder.
    pub fn command(&self) -> Command {
        let mut command = program(binary());
        command.current_dir(self.0.path());
        command
    }

    /// Runs the binary with arguments split at spaces, and requires this exit status.
    #[track_caller]
    pub fn run(&self, arguments: &str, status: i32) -> Ran {
        let ran = Ran::from(self.command().args(arguments.split_whitespace()).output().unwrap());
        assert_eq!(ran.status, status, "mobsmith {arguments}\n{}{}", ran.stdout, ran.stderr);
        assert!(!ran.stderr.contains(r"\\?\"), "a path is shown as no user writes it: {}", ran.stderr);
        ran
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code().unwrap_or(-1), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

impl Ran {
    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

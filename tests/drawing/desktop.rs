//! A virtual display of a test's own, with one program on it, driven by xdotool.

use crate::support::{Scratch, wait_for};
use image::RgbImage;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

/// Ends a process when the test does.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Desktop {
    program: Option<Running>,
    _server: Running,
    display: String,
    window: String,
    folder: Scratch,
}

impl Drop for Desktop {
    fn drop(&mut self) {
        if std::thread::panicking() && self.program.is_some() {
            let picture = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("screen{}.png", &self.display[1..]));
            let _ = self.picture().save(&picture);
            eprintln!("the screen is in {}, and the program wrote:\n{}", picture.display(), self.log());
        }
    }
}

impl Desktop {
    /// The size that a window is given. Software drawing is slow, so it is small.
    pub const SIZE: (u32, u32) = (480, 320);
    /// Larger than the window. Wine holds the pointer for a window that fills the screen, and then reads a click as a
    /// turn of the mouse when the world takes the pointer too.
    const SCREEN: (u32, u32) = (Self::SIZE.0 + 16, Self::SIZE.1 + 16);

    pub fn new() -> Self {
        let folder = Scratch::new();
        let screen = format!("{}x{}x24", Self::SCREEN.0, Self::SCREEN.1);
        let mut server = Command::new("Xvfb");
        server
            .args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", &screen, "-fbdir"])
            .arg(folder.path(""));
        let mut server = Running(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { program: None, _server: server, display: format!(":{number}"), window: String::new(), folder }
    }

    pub fn attach<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET")
    }

    /// Starts a program, and waits until it has drawn in a window with `title` in its name.
    pub fn open(&mut self, command: &mut Command, title: &str) {
        let log = std::fs::File::create(self.log_path()).unwrap();
        self.program =
            Some(Running(self.attach(command).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap()));
        self.window = self.wait("a window", |desktop| {
            desktop.xdotool(&format!("search --onlyvisible --name {title}")).lines().next().map(String::from)
        });
        self.place_window();
        self.wait("a first frame", |desktop| (desktop.count(|pixel| pixel != [0; 3]) > 10_000).then_some(()));
        // Wine undoes what was done to a window that it was still making.
        self.place_window();
    }

    fn place_window(&self) {
        let (width, height) = Self::SIZE;
        self.xdotool(&format!("windowmove WINDOW 0 0 windowsize WINDOW {width} {height} windowfocus --sync WINDOW"));
        // Now, and from one side, since wine takes a pointer's first move for a turn of the mouse from the corner.
        self.xdotool(&format!("mousemove 0 0 mousemove {} {}", width / 2, height / 2));
    }

    /// Runs xdotool with arguments split at spaces. `WINDOW` is the program's window.
    pub fn xdotool(&self, arguments: &str) -> String {
        let arguments = arguments.replace("WINDOW", &self.window);
        let output = self.attach(&mut Command::new("xdotool")).args(arguments.split(' ')).output().unwrap();
        String::from_utf8_lossy(&output.stdout).into()
    }

    /// Clicks in the world, which must then take the pointer and put it in the middle.
    pub fn give_pointer(&mut self) {
        let middle = format!("x:{} y:{} ", Self::SIZE.0 / 2, Self::SIZE.1 / 2);
        self.xdotool("mousemove_relative 0 2");
        self.wait("the pointer to move", |desktop| {
            (!desktop.xdotool("getmouselocation").starts_with(&middle)).then_some(())
        });
        self.xdotool("click 1");
        self.wait("the pointer to be taken", |desktop| {
            desktop.xdotool("getmouselocation").starts_with(&middle).then_some(())
        });
    }

    pub fn type_text(&self, text: &str) {
        assert!(self.attach(&mut Command::new("xdotool")).args(["type", text]).status().unwrap().success());
    }

    fn log_path(&self) -> PathBuf {
        self.folder.path("log")
    }

    /// All that the program has written.
    pub fn log(&self) -> String {
        std::fs::read_to_string(self.log_path()).unwrap()
    }

    /// Waits for `condition`, and fails at once if the program ends first.
    #[track_caller]
    pub fn wait<T>(&mut self, what: &str, mut condition: impl FnMut(&Self) -> Option<T>) -> T {
        wait_for(what, || {
            let ended = self.program.as_mut().unwrap().0.try_wait().unwrap();
            assert!(ended.is_none(), "it ended with {ended:?} before {what}");
            condition(self).or_else(|| {
                std::thread::sleep(std::time::Duration::from_millis(60));
                None
            })
        })
    }

    #[track_caller]
    pub fn wait_for_log(&mut self, text: &str, times: usize) {
        self.wait(text, |desktop| (desktop.log().matches(text).count() >= times).then_some(()));
    }

    /// Types a command into the world's console, and waits for its reply.
    #[track_caller]
    pub fn run_command(&mut self, command: &str, reply: &str) {
        let times = self.log().matches(reply).count();
        self.xdotool("key t");
        self.type_text(command);
        self.xdotool("key Return");
        self.wait_for_log(reply, times + 1);
        self.xdotool("key Escape");
    }

    /// Sends the program signals, such as the `INT` of Ctrl+C.
    pub fn signal(&self, names: &str) {
        let process = self.program.as_ref().unwrap().0.id();
        let script = format!("for name in {names}; do kill -$name {process}; done");
        assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
    }

    /// Waits for the program to end well.
    #[track_caller]
    pub fn wait_for_exit(&mut self) {
        let status = wait_for("the program to end", || self.program.as_mut().unwrap().0.try_wait().unwrap());
        assert!(status.success(), "{status}");
    }

    /// What is in the window's place. Xvfb keeps the screen in a file: a header, then rows of blue, green, red, nothing.
    pub fn picture(&self) -> RgbImage {
        let bytes = std::fs::read(self.folder.path("Xvfb_screen0")).unwrap();
        let (width, height) = Self::SCREEN;
        let pixels = bytes[bytes.len() - (4 * width * height) as usize..].as_chunks::<4>().0;
        RgbImage::from_fn(Self::SIZE.0, Self::SIZE.1, |x, y| {
            let [b, g, r, _] = pixels[(y * width + x) as usize];
            [r, g, b].into()
        })
    }

    /// How many of the picture's pixels pass `test`.
    pub fn count(&self, test: impl Fn([u8; 3]) -> bool) -> usize {
        self.picture().pixels().filter(|pixel| test(pixel.0)).count()
    }

    /// Pixels of one pure colour in any shade, such as `[1, 0, 1]` for magenta. The bundled world has none.
    pub fn count_pure(&self, channels: [u8; 3]) -> usize {
        self.count(|pixel| pixel.iter().zip(channels).all(|(value, on)| if on == 1 { *value > 70 } else { *value < 6 }))
    }

    #[track_caller]
    pub fn wait_to_see(&mut self, channels: [u8; 3]) {
        self.wait(&format!("the colour {channels:?}"), |desktop| (desktop.count_pure(channels) > 30).then_some(()));
    }
}

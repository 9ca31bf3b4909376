//! Noticing that packs on disk may have changed. What changed, if anything, is for the scanner to find out.

use super::source::PackSource;
use super::{Changes, disk, layout};
use notify::event::CreateKind;
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// A save is over when nothing has happened for this long.
const QUIET: Duration = Duration::from_millis(10);
/// Files that never stop changing, or that stay empty or gone, are reported after this long.
const CEILING: Duration = Duration::from_millis(200);
const POLL_INTERVAL: Duration = Duration::from_millis(250);

enum Message {
    Event(notify::Result<Event>),
    Stop,
}

/// Calls back, from a thread of its own, until it is dropped.
pub(crate) struct Watcher {
    sender: Sender<Message>,
    thread: Option<JoinHandle<()>>,
}

impl Watcher {
    /// Start it before the first scan, so that no save falls between them. When it polls, it says four times a
    /// second that anything may have changed.
    pub fn start(sources: &[PackSource], poll: bool, on_change: impl Fn(Changes) + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        let paths = sources.iter().filter_map(|source| std::path::absolute(source.on_disk()?).ok()).collect();
        let mut state = WatchState { paths, roots: Vec::new(), events: None, sender: sender.clone(), receiver };
        if state.paths.is_empty() {
            return Self { sender, thread: None };
        }
        if !poll {
            state.subscribe(state.current_roots());
        }
        let thread = std::thread::Builder::new().name("pack watcher".into()).spawn(move || state.run(&on_change));
        Self { sender, thread: thread.inspect_err(|error| tracing::error!("cannot watch packs: {error}")).ok() }
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.sender.send(Message::Stop);
        if let Some(thread) = self.thread.take().filter(|thread| thread.thread().id() != std::thread::current().id()) {
            let _ = thread.join();
        }
    }
}

struct WatchState {
    /// As the host gave them.
    paths: Vec<PathBuf>,
    /// `paths`, and where the links among them lead.
    roots: Vec<PathBuf>,
    /// `None` while polling.
    events: Option<RecommendedWatcher>,
    sender: Sender<Message>,
    receiver: Receiver<Message>,
}

/// The events of one save.
#[derive(Default)]
struct Burst {
    started: Option<Instant>,
    touched: BTreeSet<PathBuf>,
    /// What the last burst asked to have looked at once more.
    again: Changes,
    /// Events were lost, or a watched folder was itself made, moved or deleted, which ends its watch.
    roots_changed: bool,
    /// Files that are made in a new folder before its watch begins send nothing.
    new_folder: bool,
}

impl WatchState {
    fn run(mut self, on_change: &dyn Fn(Changes)) {
        let (mut burst, mut due) = (Burst::default(), None);
        loop {
            if self.events.is_none() {
                due = due.or(Some(Instant::now() + POLL_INTERVAL));
            }
            let message = match due {
                Some(due) => self.receiver.recv_timeout(due.saturating_duration_since(Instant::now())),
                None => self.receiver.recv().map_err(RecvTimeoutError::from),
            };
            let overdue = burst.started.is_some_and(|started| started.elapsed() >= CEILING);
            match message {
                Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => return,
                Ok(Message::Event(event)) => {
                    if self.note(event, &mut burst) {
                        burst.started.get_or_insert_with(Instant::now);
                        due = Some(Instant::now() + QUIET);
                    }
                    if !overdue {
                        continue;
                    }
                }
                Err(RecvTimeoutError::Timeout) if !overdue && burst.touched.iter().any(|path| is_mid_save(path)) => {
                    due = Some(Instant::now() + QUIET);
                    continue;
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
            let Burst { touched, mut again, roots_changed, new_folder, .. } = std::mem::take(&mut burst);
            let resubscribed = self.follow_roots(roots_changed);
            let changes =
                if resubscribed || self.events.is_none() { Changes::Anything } else { Changes::Only(touched) };
            due = (new_folder || resubscribed).then(|| Instant::now() + POLL_INTERVAL);
            if due.is_some() {
                burst.again = changes.clone();
            }
            again.merge(changes);
            on_change(again);
        }
    }

    /// Subscribes afresh when the watches have ended or a link leads somewhere new, and says whether it did.
    fn follow_roots(&mut self, have_ended: bool) -> bool {
        let roots = self.events.is_some().then(|| self.current_roots());
        roots.filter(|roots| have_ended || *roots != self.roots).map(|roots| self.subscribe(roots)).is_some()
    }

    fn current_roots(&self) -> Vec<PathBuf> {
        self.paths.iter().flat_map(|path| roots_of(path)).collect()
    }

    /// Adds an event to the burst, unless it has nothing to do with any pack.
    fn note(&self, event: notify::Result<Event>, burst: &mut Burst) -> bool {
        let Some(event) = event.ok().filter(|event| !event.need_rescan() && !event.paths.is_empty()) else {
            burst.roots_changed = true;
            return true;
        };
        let is_write =
            matches!(event.kind, EventKind::Modify(kind) if !matches!(kind, notify::event::ModifyKind::Name(_)));
        let mut matters = false;
        for path in event.paths.iter().filter(|path| self.roots.iter().any(|root| concerns(root, path))) {
            matters = true;
            burst.new_folder |= event.kind == EventKind::Create(CreateKind::Folder) || !is_write && path.is_dir();
            let is_root = self.roots.iter().any(|root| root.starts_with(path) && !root.is_file());
            burst.roots_changed |= !is_write && (is_root || path.is_symlink());
            burst.touched.insert(path.clone());
        }
        matters
    }

    fn subscribe(&mut self, roots: Vec<PathBuf>) {
        self.roots = roots;
        self.events = self
            .watch_roots()
            .inspect_err(|error| tracing::warn!("polling for changes, because files cannot be watched: {error}"))
            .ok();
    }

    fn watch_roots(&self) -> notify::Result<RecommendedWatcher> {
        // The default mask reports files being opened, so each reload would set off the next.
        let config = Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
        let sender = self.sender.clone();
        let mut watcher = RecommendedWatcher::new(move |event| drop(sender.send(Message::Event(event))), config)?;
        let mut folders = BTreeMap::new();
        for root in &self.roots {
            if let Some(parent) = existing_parent(root) {
                folders.entry(parent).or_insert(RecursiveMode::NonRecursive);
            }
            if root.is_dir() && !root.is_symlink() {
                folders.insert(root, RecursiveMode::Recursive);
            }
        }
        // On Windows a watch holds its folder open, so that it cannot be replaced, nor one above it be moved. But a watch
        // costs the same at any depth there. So it goes above the pack, or on the working folder, which is held anyway.
        let here = std::env::current_dir().map(|here| real(&here));
        if cfg!(windows) {
            let packs = self.roots.iter().filter(|root| !root.is_file());
            let above = packs.filter_map(|root| match &here {
                Ok(here) if root.starts_with(here) => Some(&**here),
                _ => existing_parent(root),
            });
            folders.extend(above.map(|folder| (folder, RecursiveMode::Recursive)));
        }
        for (folder, mode) in &folders {
            if !folder.ancestors().skip(1).any(|above| folders.get(above) == Some(&RecursiveMode::Recursive)) {
                watcher.watch(folder, *mode)?;
            }
        }
        // Under wine, a watch reaches a folder below it only once that and those between have been opened.
        for root in self.roots.iter().filter(|_| cfg!(windows)) {
            Vec::from_iter(root.ancestors()).into_iter().rev().for_each(|folder| drop(folder.read_dir()));
        }
        Ok(watcher)
    }
}

fn existing_parent(path: &Path) -> Option<&Path> {
    path.ancestors().skip(1).find(|parent| parent.is_dir())
}

/// A source's real path; itself too when it is a link; and where the linked packs in a folder of packs are.
fn roots_of(path: &Path) -> Vec<PathBuf> {
    let path = if layout::is_manifest(&name_of(path)) { path.parent().unwrap_or(path) } else { path };
    // One folder under two names would share one watch, and its events would carry only one of the names.
    let in_real_folder = path.parent().zip(path.file_name()).map(|(parent, name)| real(parent).join(name));
    let mut roots = Vec::from_iter(in_real_folder);
    roots.push(destination(path));
    let packs = disk::places_in(path).all;
    if packs.iter().all(|place| !place.prefix.is_empty()) {
        let names = disk::children(path).into_iter().map(|child| child.name);
        let inside = names.chain(packs.into_iter().map(|place| place.prefix));
        // Collecting the components drops a last `/`, with which a link would be followed.
        let places = inside.map(|name| path.join(name).components().collect::<PathBuf>());
        let is_linked = |place: &PathBuf| place.ancestors().take_while(|step| *step != path).any(Path::is_symlink);
        roots.extend(places.filter(is_linked).map(|place| destination(&place)));
    }
    roots.dedup();
    roots
}

/// The canonical path that `path` has, or will have once it is made.
fn real(path: &Path) -> PathBuf {
    let through = |above: &Path| Some(dunce::canonicalize(above).ok()?.join(path.strip_prefix(above).ok()?));
    path.ancestors().find_map(through).map_or_else(|| path.into(), |real| real.components().collect())
}

/// The same for the far end of a link, which a build may delete and make again.
fn destination(path: &Path) -> PathBuf {
    real(&path.read_link().map_or_else(|_| path.into(), |target| path.with_file_name(target)))
}

fn name_of(path: &Path) -> std::borrow::Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

fn concerns(root: &Path, path: &Path) -> bool {
    match path.strip_prefix(root) {
        Ok(inside) => !inside.iter().any(|step| layout::is_junk(&step.to_string_lossy())),
        // A folder above it, or the texture beside a single file.
        Err(_) => {
            root.starts_with(path)
                || path.parent() == root.parent()
                    && (layout::stem(&name_of(path)) == layout::stem(&name_of(root))
                        || layout::is_class_source(&name_of(root)) && layout::extension(&name_of(path)) == "png")
        }
    }
}

/// Editors empty a file, or move it aside, and then write it. Loading it in between would make its mobs blink.
fn is_mid_save(path: &Path) -> bool {
    layout::has_content_extension(&name_of(path))
        && path.metadata().map_or(true, |metadata| metadata.is_file() && metadata.len() == 0)
}

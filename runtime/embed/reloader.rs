//! The thread that scans and builds packs, so that the frame thread only ever swaps a pointer.

use crate::content::{Load, LoadOptions};
use crate::defs::Appearance;
use crate::host::{Crowd, EntityState};
use crate::limits::STACK_BYTES;
use crate::pack::{Changes, Found, PackSource, Scanner, Watcher};
use crate::script::{Drawing, Scripts};
use parking_lot::Mutex;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

/// How a runtime notices that its packs have changed on disk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Watch {
    /// It does not. The host calls [`Runtime::reload`](crate::Runtime::reload) or
    /// [`Runtime::request_reload`](crate::Runtime::request_reload).
    #[default]
    Off,
    /// The system tells it.
    Events,
    /// It looks several times a second. For network drives, and others that send no events.
    Poll,
}

/// What one reload did.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Reload {
    /// The ids of the packs that changed, came or went.
    pub applied: Vec<String>,
    /// The ids of the packs that keep running as they were, because their latest files have an error.
    pub refused: Vec<String>,
    /// The files that changed, each as `pack/path`.
    pub files: Vec<String>,
    /// From the start of the scan until the new content was ready, off the frame thread.
    pub build_time: Duration,
    /// What the frame thread spent on swapping it in.
    pub swap_time: Duration,
}

/// A load that is ready to be swapped in.
pub(super) struct Built {
    pub load: Arc<Load>,
    pub reload: Reload,
}

enum Order {
    /// The sender, if any, is dropped once the scan's outcome has been sent.
    Scan(Changes, Option<Sender<()>>),
    Stop,
}

pub(super) struct Reloader {
    orders: Sender<Order>,
    /// The lock only makes a runtime `Sync`, as an engine's resources must be.
    built: Mutex<Receiver<Built>>,
    _watcher: Option<Watcher>,
}

impl Reloader {
    /// Gives the first load too.
    pub fn start(sources: Vec<PackSource>, options: LoadOptions, watch: Watch) -> std::io::Result<(Self, Arc<Load>)> {
        let ((orders, to_do), (finished, built)) = (channel(), channel());
        // Before the first scan, so that a save during it is not missed.
        let is_watching = watch != Watch::Off;
        let watcher = is_watching.then(|| {
            let orders = orders.clone();
            Watcher::start(&sources, watch == Watch::Poll, move |changes| drop(orders.send(Order::Scan(changes, None))))
        });
        let thread = std::thread::Builder::new().name("mobsmith loader".into()).stack_size(STACK_BYTES);
        let thread = thread
            .spawn(move || Loader { sources: &sources, options: &options, is_watching }.serve(&to_do, &finished))?;
        match built.recv() {
            Ok(Built { load, .. }) => Ok((Self { orders, built: Mutex::new(built), _watcher: watcher }, load)),
            Err(_) => std::panic::resume_unwind(thread.join().expect_err("the loader only stops early by panicking")),
        }
    }

    // A send fails only when the loader has panicked, and the running content is then all that there is.
    fn order(&self, order: Order) {
        _ = self.orders.send(order);
    }

    pub fn request(&self) {
        self.order(Order::Scan(Changes::Anything, None));
    }

    /// Scans, and waits until whatever that found has been built.
    pub fn scan_now(&self) {
        let (waiting, done) = channel();
        self.order(Order::Scan(Changes::Anything, Some(waiting)));
        _ = done.recv();
    }

    /// The newest load that is ready within `timeout`, with the changes of any that it supersedes.
    pub fn newest(&self, timeout: Duration) -> Option<Built> {
        let built = self.built.lock();
        let first = if timeout.is_zero() { built.try_recv().ok() } else { built.recv_timeout(timeout).ok() }?;
        Some(built.try_iter().fold(first, |Built { reload: earlier, .. }, Built { load, mut reload }| {
            for (all, more) in [(&mut reload.applied, earlier.applied), (&mut reload.files, earlier.files)] {
                *all = all.drain(..).chain(more).collect::<BTreeSet<_>>().into_iter().collect();
            }
            Built { load, reload }
        }))
    }
}

impl Drop for Reloader {
    fn drop(&mut self) {
        self.order(Order::Stop);
    }
}

#[derive(Clone, Copy)]
struct Loader<'a> {
    sources: &'a [PackSource],
    options: &'a LoadOptions,
    is_watching: bool,
}

impl Loader<'_> {
    fn serve(&self, to_do: &Receiver<Order>, finished: &Sender<Built>) {
        const FIRST_RETRY: Duration = Duration::from_millis(100);
        const LAST_RETRY: Duration = Duration::from_secs(5);
        let (Self { sources, options, is_watching }, mut scanner) = (*self, Scanner::default());
        let limits = &options.settings.limits;
        let mut latest = Arc::new(Load::new(None, scanner.scan(sources, &Changes::Anything, limits), options));
        warm_up(&latest, None, options);
        _ = finished.send(Built { load: latest.clone(), reload: Reload::default() });
        let (mut retired, mut retry) = (Vec::new(), None::<Duration>);
        loop {
            // Another program may hold a file for a moment, and no event says when it lets go.
            let wait = retry.map_or(FIRST_RETRY, |last| (2 * last).min(LAST_RETRY));
            retry = (is_watching && scanner.met_unreadable_files()).then_some(wait);
            let (mut wanted, mut waiting) = (Changes::default(), Vec::new());
            for order in std::iter::once(next_order(to_do, &mut retired, retry)).chain(to_do.try_iter()) {
                let Order::Scan(changes, sender) = order else { return };
                wanted.merge(changes);
                waiting.push(sender);
            }
            let start = Instant::now();
            if let Some(Built { load, reload }) = rebuild(&latest, scanner.scan(sources, &wanted, limits), options) {
                warm_up(&load, Some(&latest), options);
                retired.push(std::mem::replace(&mut latest, load.clone()));
                _ = finished.send(Built { load, reload: Reload { build_time: start.elapsed(), ..reload } });
                retry = None;
            }
        }
    }
}

/// Waits, and meanwhile frees each old load that the frame thread has let go of. That thread does not say when: waking
/// this one can cost it its core for milliseconds.
fn next_order(to_do: &Receiver<Order>, retired: &mut Vec<Arc<Load>>, retry: Option<Duration>) -> Order {
    const LOOK_EVERY: Duration = Duration::from_millis(100);
    let start = Instant::now();
    while retry.is_none_or(|retry| start.elapsed() < retry) {
        retired.retain(|load| Arc::strong_count(load) > 1);
        if retired.is_empty() && retry.is_none() {
            return to_do.recv().unwrap_or(Order::Stop);
        }
        match to_do.recv_timeout(LOOK_EVERY) {
            Err(RecvTimeoutError::Timeout) => {}
            order => return order.unwrap_or(Order::Stop),
        }
    }
    Order::Scan(Changes::default(), None)
}

/// `None` when the scan found nothing new.
pub(super) fn rebuild(previous: &Load, found: Vec<Found>, options: &LoadOptions) -> Option<Built> {
    let same = |(old, new): (&Found, &Found)| {
        let same_pack =
            old.pack.as_ref().map(Arc::as_ptr) == new.pack.as_ref().map(Arc::as_ptr) || old.pack == new.pack;
        old.location == new.location && same_pack && old.diagnostics == new.diagnostics
    };
    if previous.found.len() == found.len() && previous.found.iter().zip(&found).all(same) {
        return None;
    }
    let load = Load::new(Some(previous), found, options);
    let (mut applied, mut files) = (BTreeSet::new(), BTreeSet::new());
    for (these, others) in [(previous, &load), (&load, previous)] {
        let by_location: BTreeMap<_, _> =
            others.found.iter().map(|other| (&other.location, other.pack.as_ref())).collect();
        for (found, pack) in these.found.iter().filter_map(|found| Some((found, found.pack.as_ref()?))) {
            let other = by_location.get(&found.location).copied().flatten();
            if other.is_none_or(|other| !Arc::ptr_eq(other, pack)) {
                applied.insert(pack.manifest.id.to_string());
                let changed = pack
                    .files
                    .iter()
                    .filter(|(key, file)| other.is_some_and(|other| other.files.get(*key) != Some(file)));
                files.extend(changed.map(|(_, file)| format!("{}/{}", file.pack, file.path)));
            }
        }
    }
    // A change to another pack may have let a refused one in.
    applied.extend(previous.refused.iter().cloned());
    load.refused.iter().for_each(|id| _ = applied.remove(id));
    let (applied, files) = (applied.into_iter().collect(), files.into_iter().collect());
    let reload = Reload { applied, refused: load.refused.clone(), files, ..Reload::default() };
    Some(Built { load: Arc::new(load), reload })
}

/// Does now what the first frame would otherwise wait for: makes the other threads' copies of new VMs and, after a
/// reload, compiles their renderers and paints their textures.
fn warm_up(load: &Load, previous: Option<&Load>, options: &LoadOptions) {
    /// In a pack that takes longer, the rest of the renderers are compiled when they are first drawn.
    const MAX_REHEARSING: Duration = Duration::from_millis(30);
    let old: BTreeSet<_> = previous.iter().flat_map(|old| &old.scripts).map(Scripts::identity).collect();
    let is_new = |pack: usize| !old.contains(&load.scripts[pack].identity());
    let warm = |copy: usize| {
        let mut spent = Duration::ZERO;
        for kind in &load.content.types {
            let Appearance::Passes(look) = &kind.appearance else { continue };
            for program in look.programs.iter().filter(|program| is_new(program.pack)) {
                // An error here is met again by the first real entity that causes it, and reported then.
                let Ok(mut vm) = load.scripts[program.pack].enter(copy, program.def.index) else { continue };
                if previous.is_some() && spent < MAX_REHEARSING {
                    let start = Instant::now();
                    let mut entity = EntityState::new(EntityState::MAX_ID, kind.id().clone());
                    (entity.data, entity.limb_amount) = (kind.data().clone(), 1.0);
                    vm.rehearse(
                        program.def.index,
                        Drawing { crowd: Crowd::of_one(&entity), assets: &load.content.assets },
                    );
                    spent += start.elapsed();
                }
            }
        }
    };
    let reloaded = (0..load.scripts.len()).filter(|&pack| previous.is_some() && is_new(pack));
    let painted: Vec<_> = reloaded.flat_map(|pack| &load.scripts[pack].registrations().textures).collect();
    let next = AtomicUsize::new(0);
    let paint = || {
        while let Some(texture) = painted.get(next.fetch_add(1, Ordering::Relaxed)) {
            texture.image();
        }
    };
    std::thread::scope(|scope| {
        // Where a thread is refused, its work is left to this one, or to the first frame that needs the copy.
        let thread = || std::thread::Builder::new().stack_size(STACK_BYTES);
        for copy in 1..options.threads {
            _ = thread().spawn_scoped(scope, move || warm(copy));
        }
        if !painted.is_empty() {
            _ = thread().spawn_scoped(scope, paint);
        }
        warm(0);
        paint();
    });
}

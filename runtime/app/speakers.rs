//! Plays the packs' sounds, each from its place in the world.

use crate::{Content, Diagnostic, Effect, EffectKind, Sound};
use foldhash::HashMap;
use glam::{Quat, Vec3};
use kira::backend::{Backend, DefaultBackend};
use kira::listener::ListenerHandle;
use kira::sound::PlaybackState;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::sound::streaming::StreamingSoundData;
use kira::track::{SpatialTrackBuilder, SpatialTrackHandle};
use kira::{AudioManager, AudioManagerSettings, Decibels, Tween};
use std::io::Cursor;

/// Blocks within which a sound is at its loudest, and from which it cannot be heard.
const EARSHOT: (f32, f32) = (3.0, 64.0);
const MAX_VOICES: usize = 64;
/// A sound is decoded whole, on the frame's thread.
const MAX_SECONDS: u64 = 60;
/// 128 MiB. Past it, sounds are decoded again as they are needed.
const MAX_KEPT_FRAMES: usize = 16 << 20;

/// A sound device, or silence where there is none. A bad sound is reported either way.
pub struct Speakers<B: Backend = DefaultBackend> {
    /// The device is opened for the first sound, so that a world without any leaves it alone.
    unopened: Option<B::Settings>,
    device: Option<(AudioManager<B>, ListenerHandle)>,
    ears: (Vec3, Quat),
    voices: Vec<Voice>,
    /// By fingerprint.
    decoded: HashMap<u64, Result<StaticSoundData, Diagnostic>>,
}

struct Voice {
    track: SpatialTrackHandle,
    sound: StaticSoundHandle,
    entity: Option<u64>,
}

fn decode(sound: &Sound) -> Result<StaticSoundData, Diagnostic> {
    let bytes = sound.bytes()?;
    let header = StreamingSoundData::from_cursor(Cursor::new(bytes.clone())).map_err(|why| sound.cannot_play(why))?;
    if header.duration().as_secs() > MAX_SECONDS {
        return Err(sound.cannot_play(format!("it is past the limit of {MAX_SECONDS} seconds")));
    }
    StaticSoundData::from_cursor(Cursor::new(bytes)).map_err(|why| sound.cannot_play(why))
}

impl<B: Backend> Speakers<B> {
    /// With no settings, it stays silent.
    pub fn new(settings: Option<B::Settings>) -> Self {
        let (voices, decoded) = Default::default();
        Self { unopened: settings, device: None, ears: (Vec3::ZERO, Quat::IDENTITY), voices, decoded }
    }

    /// What mixes the sounds, once there has been one.
    pub fn backend(&mut self) -> Option<&mut B> {
        self.device.as_mut().map(|(manager, _)| manager.backend_mut())
    }

    /// Moves the listener, who faces -Z until turned, and each sound that comes from an entity.
    pub fn listen(&mut self, position: Vec3, turn: Quat, place_of: impl Fn(u64) -> Option<Vec3>) {
        self.ears = (position, turn);
        if let Some((_, listener)) = &mut self.device {
            listener.set_position(position, Tween::default());
            listener.set_orientation(turn, Tween::default());
        }
        self.voices.retain(|voice| voice.sound.state() != PlaybackState::Stopped);
        for Voice { track, entity, .. } in &mut self.voices {
            entity.and_then(&place_of).into_iter().for_each(|place| track.set_position(place, Tween::default()));
        }
    }

    /// Starts an effect's sound, and passes over particles. The error is a warning of why it is not heard.
    pub fn play(&mut self, content: &Content, effect: &Effect) -> Result<(), Diagnostic> {
        let (EffectKind::Sound { volume, pitch }, Some(sound)) = (effect.kind, content.sound(&effect.id)) else {
            return Ok(());
        };
        let data = self.data(sound)?.volume(Decibels(20.0 * volume.max(1e-4).log10())).playback_rate(f64::from(pitch));
        self.open();
        let is_in_earshot = effect.position.distance(self.ears.0) < EARSHOT.1;
        let Some((manager, listener)) = self.device.as_mut().filter(|_| is_in_earshot) else { return Ok(()) };
        let start = || {
            let track = SpatialTrackBuilder::new().distances(EARSHOT).sound_capacity(1).sub_track_capacity(1);
            let mut track = manager.add_spatial_sub_track(&*listener, effect.position, track).ok()?;
            Some(Voice { sound: track.play(data).ok()?, track, entity: effect.entity })
        };
        let voice = (self.voices.len() < MAX_VOICES).then(start).flatten();
        let full = || Diagnostic::warning(format!("some sounds were not played: the limit is {MAX_VOICES} at once"));
        voice.map(|voice| self.voices.push(voice)).ok_or_else(full)
    }

    fn data(&mut self, sound: &Sound) -> Result<StaticSoundData, Diagnostic> {
        let key = sound.fingerprint();
        let kept = || self.decoded.values().flatten().map(StaticSoundData::num_frames).sum::<usize>();
        if !self.decoded.contains_key(&key) && kept() > MAX_KEPT_FRAMES {
            self.decoded.clear();
        }
        self.decoded.entry(key).or_insert_with(|| decode(sound)).clone()
    }

    fn open(&mut self) {
        let Some(backend_settings) = self.unopened.take() else { return };
        // Where there is no device, ALSA would otherwise fill the terminal with its search for one.
        #[cfg(target_os = "linux")]
        drop(alsa::Output::local_error_handler());
        let (capacities, main_track_builder) = Default::default();
        let settings =
            AudioManagerSettings { capacities, main_track_builder, internal_buffer_size: 128, backend_settings };
        // cpal panics on a Windows that has no sound service at all.
        let manager = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| AudioManager::new(settings).ok()));
        self.device = manager.ok().flatten().and_then(|mut manager| {
            let listener = manager.add_listener(self.ears.0, self.ears.1).ok()?;
            Some((manager, listener))
        });
        if self.device.is_none() {
            tracing::info!("there is no sound device, so the world is silent");
        }
    }
}

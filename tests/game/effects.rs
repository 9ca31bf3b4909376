//! Sounds as they are mixed, and particles as they are listed.

use super::stage::{Stage, cube_mob};
use kira::backend::{Backend, Renderer};
use mobsmith::app::Speakers;
use mobsmith::glam::{Quat, Vec3};
use mobsmith::pack::PackSource;
use mobsmith::world::World;
use mobsmith::{DrawList, ParticleSystem, Runtime};

tests![
    a_roar_is_louder_on_the_nearer_side,
    a_sound_file_is_reloaded_and_a_bad_one_stops_nothing,
    sounds_past_the_limit_are_reported,
    ten_thousand_particles_are_one_batch_until_they_fade,
];

/// Mixes into a buffer.
struct Tape(Option<Renderer>);

impl Backend for Tape {
    type Settings = ();
    type Error = ();

    fn setup((): (), _: usize) -> Result<(Self, u32), ()> {
        Ok((Self(None), 22_050))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), ()> {
        self.0 = Some(renderer);
        Ok(())
    }
}

/// Plays what has started to a listener at the origin. Gives the loudness of half a second, left and right.
fn hear(runtime: &mut Runtime, turn: Quat) -> Result<[f32; 2], String> {
    let (mut speakers, mut samples) = (Speakers::<Tape>::new(Some(())), vec![0.0; 22_050]);
    speakers.listen(Vec3::ZERO, turn, |_| None);
    let effects = runtime.take_effects();
    effects.iter().try_for_each(|effect| speakers.play(runtime.content(), effect)).map_err(|why| why.to_string())?;
    if let Some(Tape(Some(renderer))) = speakers.backend() {
        renderer.on_start_processing();
        renderer.process(&mut samples, 2);
    }
    Ok([0, 1].map(|side| samples.iter().skip(side).step_by(2).map(|sample| sample * sample).sum::<f32>().sqrt()))
}

const PLAY: &str = "Commands.register('play', { run = function(id, x, times)
  for _ = 1, tonumber(times or 1) do world.sound(id, { tonumber(x), 0, 0 }) end end })";

fn a_roar_is_louder_on_the_nearer_side() {
    let files = mobsmith::pack::MemoryFiles::new();
    files.write("scripts/a.lua", PLAY);
    let mut runtime =
        Runtime::builder().pack(PackSource::bundled()).pack(PackSource::memory("demo", files)).build().unwrap();
    let mut roar = |x: i32, turn| {
        World::flat(runtime.content().clone()).command(&mut runtime, &format!("play barrow:roar {x}")).unwrap();
        hear(&mut runtime, turn).unwrap()
    };
    let [left, right] = roar(5, Quat::IDENTITY);
    assert!(right > 2.0 * left && left > 0.0, "{left} {right}");
    let [turned_left, turned_right] = roar(5, Quat::from_rotation_y(std::f32::consts::PI));
    assert!(turned_left > 2.0 * turned_right);
    assert!(roar(30, Quat::IDENTITY)[1] < right / 4.0);
    assert_eq!(roar(100, Quat::IDENTITY), [0.0; 2]);
}

fn wav(seconds: usize, level: i16) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let format =
        hound::WavSpec { channels: 1, sample_rate: 8000, bits_per_sample: 16, sample_format: hound::SampleFormat::Int };
    let mut writer = hound::WavWriter::new(&mut bytes, format).unwrap();
    (0..8000 * seconds).for_each(|at| writer.write_sample(if at / 20 % 2 == 0 { level } else { -level }).unwrap());
    writer.finalize().unwrap();
    bytes.into_inner()
}

fn a_sound_file_is_reloaded_and_a_bad_one_stops_nothing() {
    let mut stage = Stage::new(&[("scripts/a.lua", PLAY)]);
    let mut play = |bytes: &[u8]| {
        stage.edit("sounds/mob/hum.wav", Some(bytes));
        stage.run("play mob/hum 1");
        hear(&mut stage.runtime, Quat::IDENTITY).map(|[_, right]| right)
    };
    let (quiet, loud) = (play(&wav(1, 2000)).unwrap(), play(&wav(1, 8000)).unwrap());
    assert!((loud / quiet - 4.0).abs() < 0.1, "{quiet} {loud}");
    for (bytes, words) in
        [(&wav(1, 9)[..30], "cannot be played"), (b"OggS and no more", "cannot be played"), (&wav(61, 9), "60 seconds")]
    {
        let warning = play(bytes).unwrap_err();
        assert!(warning.contains(words) && warning.contains("sounds/mob/hum.wav"), "{warning}");
    }
    assert_eq!(play(b"ID3 an MP3 by another name"), Ok(0.0));
    stage.reports(&["warning sounds/mob/hum.wav", "neither Ogg Vorbis nor WAV"]);
    stage.run("play mob/hun 1");
    stage.reports(&["warning scripts/a.lua:2", "no sound `demo:mob/hun`", "demo:mob/hum"]);
}

fn sounds_past_the_limit_are_reported() {
    let mut stage = Stage::new(&[("scripts/a.lua", &format!("{PLAY} Sounds.define('beep', {{}})"))]);
    stage.run("play beep 1 65");
    assert!(hear(&mut stage.runtime, Quat::IDENTITY).unwrap_err().contains("64 at once"));
    (0..10).for_each(|_| drop(stage.run("play beep 1 500")));
    stage.reports(&["warning", "4096"]);
}

fn ten_thousand_particles_are_one_batch_until_they_fade() {
    let burst = "tick = function(e) world.particles(e.id % 2 == 0 and 'dust' or 'ash', e, { count = 1000 }) end";
    let script =
        cube_mob("vent", burst) + "Particles.define('dust', {}) Particles.define('ash', { colour = '#333333' })";
    let (mut stage, mut particles) = (Stage::new(&[("scripts/a.lua", &script)]), ParticleSystem::default());
    stage.run("spawn vent 10");
    stage.tick(1);
    let (effects, content) = (stage.runtime.take_effects(), stage.runtime.content());
    assert!(effects.iter().all(|effect| particles.add(content, effect)));
    let mut batches = |seconds| {
        let mut list = DrawList::default();
        particles.advance(content, seconds);
        particles.draw(content, &mut list);
        list.batches().map(|batch| batch.instances().len()).collect::<Vec<_>>()
    };
    assert_eq!(batches(0.1), [10_000]);
    assert_eq!(batches(1.0), [0; 0]);
    assert_eq!((0..70).filter(|_| particles.add(content, &effects[0])).count(), 65);
}

//! Makes a sound from the few numbers of `Sounds.define`.

use crate::random::Random;
use std::f32::consts::TAU;
use std::io::Cursor;

const SAMPLE_RATE: u32 = 32_000;

#[derive(Clone, Copy, Debug, Hash)]
pub(crate) enum Wave {
    Sine,
    Triangle,
    Square,
    Saw,
    Noise,
}

impl Wave {
    pub const ALL: [(&str, Self); 5] = [
        ("sine", Self::Sine),
        ("triangle", Self::Triangle),
        ("square", Self::Square),
        ("saw", Self::Saw),
        ("noise", Self::Noise),
    ];

    /// `phase` is from 0 to 1. Noise has no shape of its own.
    fn at(self, phase: f32) -> f32 {
        match self {
            Self::Sine | Self::Noise => (phase * TAU).sin(),
            Self::Triangle => 1.0 - 4.0 * ((phase + 0.25).fract() - 0.5).abs(),
            Self::Square => 0.6f32.copysign(0.5 - phase),
            Self::Saw => 2.0 * (phase + 0.5).fract() - 1.0,
        }
    }
}

/// Times are in seconds, and frequencies in hertz.
#[derive(Clone, Debug)]
pub(crate) struct Synth {
    pub wave: Wave,
    pub length: f32,
    /// It glides through these, evenly spaced.
    pub frequency: Vec<f32>,
    /// Semitones from the frequency. They share the length, and each is struck anew.
    pub notes: Vec<f32>,
    /// Multiples of the frequency that sound with it, each quieter and shorter than the last.
    pub overtones: Vec<f32>,
    /// How long a note takes to get loud.
    pub attack: f32,
    /// How steeply a note dies away: 1 is evenly, and more is sooner.
    pub decay: f32,
    /// The share of it that is hiss, 0 to 1.
    pub noise: f32,
    /// Semitones, and swings a second.
    pub vibrato: [f32; 2],
    /// What is above this is muffled.
    pub lowpass: f32,
    pub volume: f32,
}

impl Synth {
    fn samples(&self) -> Vec<f32> {
        let (rate, mut random) = (SAMPLE_RATE as f32, Random::keyed(0, []));
        let noise = if matches!(self.wave, Wave::Noise) { 1.0 } else { self.noise };
        let smoothing = 1.0 - (-TAU * self.lowpass / rate).exp();
        let (mut phases, mut filtered) = (vec![0.0f32; 1 + self.overtones.len()], [0.0; 2]);
        let sample = |index: usize| {
            let seconds = index as f32 / rate;
            let beats = seconds / self.length * self.notes.len() as f32;
            let (note, through) = (self.notes[(beats as usize).min(self.notes.len() - 1)], beats.fract());
            let semitones = note + self.vibrato[0] * (TAU * self.vibrato[1] * seconds).sin();
            let frequency = glide(&self.frequency, seconds / self.length) * (semitones / 12.0).exp2();
            let mut tone = 0.0;
            for (rank, (phase, multiple)) in
                (1u8..).zip(phases.iter_mut().zip([&1.0].into_iter().chain(&self.overtones)))
            {
                *phase = (*phase + frequency * multiple / rate).fract();
                tone += self.wave.at(*phase) * (1.0 - through).powi((rank - 1).into()) / f32::from(rank);
            }
            filtered[0] += smoothing * (tone + noise * (random.between(-1.5, 1.5) - tone) - filtered[0]);
            filtered[1] += smoothing * (filtered[0] - filtered[1]);
            let risen = (through * self.length / self.notes.len() as f32 / self.attack.max(1e-3)).min(1.0);
            filtered[1] * risen * (1.0 - through).powf(self.decay)
        };
        (0..(self.length * rate).ceil() as usize).map(sample).collect()
    }

    /// A whole `.wav` file, whose loudest moment is at `volume`.
    pub fn to_wav(&self) -> Vec<u8> {
        let samples = self.samples();
        let gain = self.volume * f32::from(i16::MAX) / samples.iter().fold(1e-6, |peak, sample| sample.abs().max(peak));
        let (sample_format, mut bytes) = (hound::SampleFormat::Int, Cursor::new(Vec::new()));
        let spec = hound::WavSpec { channels: 1, sample_rate: SAMPLE_RATE, bits_per_sample: 16, sample_format };
        let written = hound::WavWriter::new(&mut bytes, spec).and_then(|mut writer| {
            samples.iter().try_for_each(|sample| writer.write_sample((sample * gain) as i16))?;
            writer.finalize()
        });
        written.expect("memory takes any write");
        bytes.into_inner()
    }
}

/// Pitch is heard by ratios, so that is how it moves from one frequency to the next.
fn glide(frequencies: &[f32], through: f32) -> f32 {
    let along = through.min(1.0) * (frequencies.len() - 1) as f32;
    let (from, to) = (frequencies[along as usize], frequencies[along.ceil() as usize]);
    from * (to / from).powf(along.fract())
}

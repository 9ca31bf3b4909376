//! One of a compiled renderer's two jobs, advancing or posing, and what is done with the outputs that were held back.

use super::anims::{Anims, Home};
use super::data::DataCache;
use super::lanes::{Scratch, Target};
use crate::expr::{Graph, NodeId, Precision, Tape};
use crate::model::PACKET;
use crate::script::compile::memory::{Cell, Memory, Texts};
use crate::script::compile::ports::{Input, Key, Kind, Output, Source};
use crate::script::pose::program::PoseProgram;
use crate::script::sandbox::args;
use foldhash::HashMap;
use mlua::Lua;

pub struct Stage {
    pub tape: Tape,
    /// Each with its place among the data that is gathered, if it is some.
    pub inputs: Vec<(Input, usize)>,
    pub outputs: Vec<Output>,
    pub data: DataCache,
    /// What a text stands for as an id (true) or as a colour: the numbers of its columns. `None` for one that is neither.
    meanings: HashMap<(u32, bool), Option<[f32; 4]>>,
}

impl Stage {
    pub fn new(graph: &Graph, inputs: &[Input], outputs: &[(Output, NodeId)]) -> Self {
        let with_precision = |&(output, node): &(Output, NodeId)| match output {
            Output::AnimContent | Output::Unseen { .. } => (node, Precision::Exact),
            _ => (node, Precision::Close),
        };
        let tape = Tape::new(graph, &outputs.iter().map(with_precision).collect::<Vec<_>>());
        let (mut inputs, mut data) =
            (Vec::from_iter(inputs.iter().map(|input| (input.clone(), 0))), DataCache::default());
        for index in tape.inputs() {
            if let (Input::Value(Source::Data(keys), facet), gathered) = &mut inputs[index] {
                *gathered = data.wanted.len();
                data.wanted.push((keys.clone(), *facet));
            }
        }
        let outputs = outputs.iter().map(|(output, _)| *output).collect();
        Self { tape, inputs, outputs, data, meanings: HashMap::default() }
    }

    /// Notes the values that the last run was not compiled for. Gives the most that any one place has now had, or
    /// `None` when there were none.
    pub fn learn(&self, count: usize, scratch: &Scratch, memory: &mut Memory) -> Option<usize> {
        let mut most = None;
        for (output, values) in self.outputs.iter().zip(&scratch.held) {
            let Output::Unseen { site, is_text } = *output else { continue };
            for &value in values[..count].iter().filter(|value| !value.is_nan()) {
                let key = if is_text { Key::Text(value as u32) } else { Key::Number(value.to_bits()) };
                let seen = memory.seen.entry(site).or_default();
                if !seen.contains(&key) {
                    seen.push(key);
                    most = most.max(Some(seen.len()));
                }
            }
        }
        most
    }

    /// Stores what `advance` gave, for the lanes that did not fail.
    pub fn keep_anims(&self, count: usize, scratch: &Scratch, anims: &mut Anims) {
        let lanes = || (0..count).filter(|&lane| !scratch.failed[lane]);
        for (index, output) in self.outputs.iter().enumerate() {
            let Output::AnimKind(key) = *output else { continue };
            let (cells, kinds, contents) = (&mut anims.cells[key], &scratch.held[index], &scratch.held[index + 1]);
            for lane in lanes() {
                cells[scratch.rows[lane]] =
                    Cell { kind: Kind::ALL[kinds[lane] as u8 as usize], content: contents[lane] };
            }
        }
        lanes().for_each(|lane| anims.headers[scratch.rows[lane]].home = Home::Columns);
    }

    /// Turns the texts that material functions gave into colours, and into the numbers that stand for ids.
    pub fn read_texts(
        &mut self,
        (lua, program, texts): (&Lua, &PoseProgram, &Texts),
        count: usize,
        scratch: &mut Scratch,
        target: &mut Target,
    ) {
        for (output, numbers) in self.outputs.iter().zip(&scratch.held) {
            let Output::LookText { slot } = *output else { continue };
            let slot = &program.slots()[slot];
            let (columns, is_id) = (&mut target.looks[slot.column..][..slot.kind.width()], slot.kind.width() == 1);
            let meaning_of = |number: u32| {
                let text = texts.to_lua(lua, number).ok()?;
                let id = || Some([program.names.add(args::id(lua, &text, "").ok()?)? as f32; 4]);
                if is_id { id() } else { args::colour(&text, "").ok() }
            };
            if is_id {
                columns[0] = [0.0; PACKET];
            }
            let mut last = (0.0, None);
            for (lane, (&number, failed)) in numbers[..count].iter().zip(&mut scratch.failed).enumerate() {
                if number == 0.0 || *failed {
                    continue;
                } else if number != last.0 {
                    last = (
                        number,
                        *self.meanings.entry((number as u32, is_id)).or_insert_with(|| meaning_of(number as u32)),
                    );
                }
                match last.1 {
                    Some(meaning) => columns.iter_mut().zip(meaning).for_each(|(column, value)| column[lane] = value),
                    None => *failed = true,
                }
            }
        }
    }

    /// Puts a lane back as it was before the graph ran, for Lua to fill.
    pub fn clear(&self, lane: usize, target: &mut Target) {
        target.looks.iter_mut().for_each(|column| column[lane] = 0.0);
        for output in &self.outputs {
            if let (&Output::Pose { part, field }, Some((model, packet))) = (output, &mut target.pose) {
                packet.column_mut(model, part, field)[lane] = model.rest[part].fields()[field];
            }
        }
    }
}

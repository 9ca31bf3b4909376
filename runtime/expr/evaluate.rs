//! Runs a tape for many lanes, one step at a time. Each step is a short loop of vector instructions, so the cost of
//! finding out what to do next is shared by all the lanes.

use super::op::Values;
use super::tape::{Slot, Step, Tape};
use crate::simd::{can_fuse, vectorized};
use fearless_simd::Simd;

/// The numbers in one line of the processor's cache. Columns start on one, so that no vector straddles two.
const LINE: usize = 8;

/// What a graph's inputs, outputs and calls mean.
pub(crate) trait Ports {
    /// Fills a column, or one number for an input that is uniform.
    fn input(&mut self, input: usize, column: &mut [f64]);

    fn output(&mut self, output: usize, column: &[f64]);

    /// Does one lane's share of a call. Only a graph that has calls needs it.
    fn call(&mut self, _function: usize, _lane: usize, _arguments: &[f64], _results: &mut [f64]) {}
}

/// Working memory, kept so that a frame allocates nothing.
#[derive(Default)]
pub(crate) struct Evaluator {
    columns: Vec<f64>,
    scalars: Vec<f64>,
    /// One lane's arguments to a call, then its results.
    passed: Vec<f64>,
}

/// Every column but the one that a step writes.
struct Operands<'a> {
    below: &'a [f64],
    above: &'a [f64],
    scalars: &'a [f64],
    out: usize,
    stride: usize,
    lanes: usize,
}

impl<'a> Operands<'a> {
    #[inline(always)]
    fn around(out: usize, columns: &'a mut [f64], scalars: &'a [f64], lanes: usize) -> (&'a mut [f64], Self) {
        let stride = lanes.next_multiple_of(LINE);
        let (below, rest) = columns.split_at_mut(out * stride);
        let (written, above) = rest.split_at_mut(stride);
        (&mut written[..lanes], Self { below, above, scalars, out, stride, lanes })
    }

    #[inline(always)]
    fn column(&self, index: usize) -> &'a [f64] {
        match index.checked_sub(self.out + 1) {
            Some(above) => &self.above[above * self.stride..][..self.lanes],
            None => &self.below[index * self.stride..][..self.lanes],
        }
    }

    #[inline(always)]
    fn get(&self, slot: Slot) -> Values<'a> {
        match slot {
            Slot::Column(index) => Values::Each(self.column(index)),
            Slot::Scalar(index) => Values::All(self.scalars[index]),
        }
    }
}

impl Evaluator {
    pub fn run(&mut self, tape: &Tape, lanes: usize, ports: &mut dyn Ports) {
        self.run_scalars(tape, ports);
        // One column more than the tape's, for an output that is a scalar, and room to reach the start of a line.
        let size = (tape.columns + 1) * lanes.next_multiple_of(LINE) + LINE;
        self.columns.resize(self.columns.len().max(size), 0.0);
        let start = self.columns.as_ptr().align_offset(LINE * size_of::<f64>()).min(LINE);
        let (columns, scalars, passed) = (&mut self.columns[start..], &self.scalars[..], &mut self.passed);
        vectorized!(simd => run_columns(simd, tape, columns, scalars, passed, lanes, ports));
    }

    fn run_scalars(&mut self, tape: &Tape, ports: &mut dyn Ports) {
        let scalars = &mut self.scalars;
        scalars.clone_from(&tape.scalars);
        for step in &tape.scalar_steps {
            use Slot::Scalar;
            match *step {
                Step::Input(out, input) => ports.input(input, &mut scalars[out..=out]),
                Step::Unary(out, op, Scalar(a)) => scalars[out] = op.apply(scalars[a]),
                Step::Binary(out, op, Scalar(a), Scalar(b)) => scalars[out] = op.apply(scalars[a], scalars[b]),
                Step::Select(out, Scalar(condition), Scalar(a), Scalar(b)) => {
                    scalars[out] = scalars[if scalars[condition] != 0.0 { a } else { b }];
                }
                _ => unreachable!("a scalar step reads only scalars"),
            }
        }
    }
}

#[inline(always)]
fn run_columns(
    simd: impl Simd,
    tape: &Tape,
    columns: &mut [f64],
    scalars: &[f64],
    passed: &mut Vec<f64>,
    lanes: usize,
    ports: &mut dyn Ports,
) {
    for step in &tape.steps {
        let written = match *step {
            Step::Input(out, _) | Step::Unary(out, ..) | Step::Binary(out, ..) | Step::Select(out, ..) => out,
            Step::Wave(out, ..) => out,
            Step::Output(..) | Step::Call { .. } => tape.columns,
        };
        let (out, operands) = Operands::around(written, columns, scalars, lanes);
        match *step {
            Step::Input(_, input) => ports.input(input, out),
            Step::Unary(_, op, a) => match operands.get(a) {
                Values::Each(a) => op.apply_to_all(out, a),
                Values::All(a) => out.fill(op.apply(a)),
            },
            Step::Wave(_, wave, angle) => wave.apply_to_all(out, operands.column(angle), can_fuse(simd)),
            Step::Binary(_, op, a, b) => op.apply_to_all(out, operands.get(a), operands.get(b)),
            Step::Select(_, condition, a, b) => select(out, operands.get(condition), operands.get(a), operands.get(b)),
            Step::Output(output, Slot::Column(column)) => ports.output(output, operands.column(column)),
            Step::Output(output, Slot::Scalar(scalar)) => {
                out.fill(scalars[scalar]);
                ports.output(output, out);
            }
            Step::Call { function, ref arguments, ref results } => {
                for lane in 0..lanes {
                    let (_, operands) = Operands::around(written, columns, scalars, lanes);
                    passed.clear();
                    passed.extend(arguments.iter().map(|&argument| operands.get(argument).at(lane)));
                    passed.resize(arguments.len() + results.len(), 0.0);
                    let (given, values) = passed.split_at_mut(arguments.len());
                    ports.call(function, lane, given, values);
                    for (column, value) in results.iter().zip(values) {
                        columns[column * lanes.next_multiple_of(LINE) + lane] = *value;
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn select(out: &mut [f64], condition: Values, a: Values, b: Values) {
    use Values::{All, Each};
    let conditions = match condition {
        Each(conditions) => conditions,
        All(condition) => {
            return match if condition != 0.0 { a } else { b } {
                Each(column) => out.copy_from_slice(column),
                All(value) => out.fill(value),
            };
        }
    };
    // By masks, since a branch on the condition would load only one side, and could not be made a vector instruction.
    let pick = |condition: f64, a: f64, b: f64| {
        let mask = u64::from(condition != 0.0).wrapping_neg();
        f64::from_bits(a.to_bits() & mask | b.to_bits() & !mask)
    };
    let lanes = out.iter_mut().zip(conditions);
    match (a, b) {
        (Each(a), Each(b)) => {
            for ((out, &condition), (&a, &b)) in lanes.zip(a.iter().zip(b)) {
                *out = pick(condition, a, b);
            }
        }
        (Each(a), All(b)) => {
            for ((out, &condition), &a) in lanes.zip(a) {
                *out = pick(condition, a, b);
            }
        }
        (All(a), Each(b)) => {
            for ((out, &condition), &b) in lanes.zip(b) {
                *out = pick(condition, a, b);
            }
        }
        (All(a), All(b)) => {
            for (out, &condition) in lanes {
                *out = pick(condition, a, b);
            }
        }
    }
}

/// Copies an output to 32 bits, and marks the lanes in which it is not finite. False when all of it equals `usual`.
pub(crate) fn narrow(column: &[f64], out: &mut [f32], usual: f32, failed: &mut [bool]) -> bool {
    let (endless, unusual) = vectorized!(_ => {
        // No early exit, so that it vectorises.
        let (mut endless, mut unusual) = (0, 0);
        for (out, &value) in out.iter_mut().zip(column) {
            *out = value as f32;
            endless |= u32::from(!out.is_finite());
            unusual |= u32::from(*out != usual);
        }
        (endless, unusual)
    });
    if endless != 0 {
        failed.iter_mut().zip(&out[..column.len()]).for_each(|(failed, value)| *failed |= !value.is_finite());
    }
    unusual != 0
}

//! Reads the functions out of a chunk of Luau's bytecode.

use super::instruction::{Capture, Instruction};
use std::ops::Range;
use std::sync::Arc;

/// What the pinned Luau writes, with the flags that mlua sets. Any other version is not read, and its scripts stay in Lua.
const VERSION: [u8; 2] = [11, 3];

pub struct Chunk {
    /// What tracebacks call it.
    pub name: String,
    bytes: Arc<[u8]>,
    /// Children come before their parents.
    pub functions: Vec<Prototype>,
}

pub struct Prototype {
    pub registers: usize,
    pub parameters: usize,
    /// For each upvalue: whether any code assigns to it after it is captured.
    pub changing: Vec<bool>,
    pub code: Vec<u32>,
    pub constants: Vec<Constant>,
    pub children: Vec<usize>,
    /// One for each word of `code`.
    pub lines: Vec<usize>,
    /// In the order that they are declared. Only an export's bytecode has them.
    pub locals: Vec<Local>,
}

pub struct Local {
    pub name: Range<usize>,
    /// The first instruction that sees it.
    pub start: usize,
    pub register: usize,
}

pub enum Constant {
    Nil,
    Flag(bool),
    Number(f64),
    Text(Range<usize>),
    /// Keys and their values, as indices of constants. A key without a value starts as 0.
    Table(Vec<(usize, Option<usize>)>),
    Function(usize),
    Other,
}

struct Reader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl Reader<'_> {
    fn skip(&mut self, count: usize) -> Option<Range<usize>> {
        let range = self.at..self.at.checked_add(count).filter(|end| *end <= self.bytes.len())?;
        self.at = range.end;
        Some(range)
    }

    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.bytes[self.skip(N)?].try_into().ok()
    }

    fn byte(&mut self) -> Option<u8> {
        self.take().map(|[byte]| byte)
    }

    /// Seven bits a byte, lowest first.
    fn number(&mut self) -> Option<usize> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 127) << shift;
            if byte < 128 {
                return Some(number as usize);
            }
        }
        None
    }

    fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.number()?).map(|_| read(self)).collect()
    }

    fn sized(&mut self) -> Option<Range<usize>> {
        self.number().and_then(|size| self.skip(size))
    }

    fn constant(&mut self, texts: &[Range<usize>]) -> Option<Constant> {
        let with_value =
            |reader: &mut Self| Some((reader.number()?, i32::from_le_bytes(reader.take()?).try_into().ok()));
        Some(match self.byte()? {
            0 => Constant::Nil,
            1 => Constant::Flag(self.byte()? != 0),
            2 => Constant::Number(f64::from_le_bytes(self.take()?)),
            3 => Constant::Text(texts.get(self.number()?.checked_sub(1)?)?.clone()),
            // An import, whose path is in its instruction too.
            4 => self.skip(4).map(|_| Constant::Other)?,
            5 => Constant::Table(self.list(|reader| Some((reader.number()?, None)))?),
            6 => Constant::Function(self.number()?),
            // A vector, and a 64-bit integer.
            7 => self.skip(16).map(|_| Constant::Other)?,
            9 => self.byte().and_then(|_| self.number()).map(|_| Constant::Other)?,
            8 => Constant::Table(self.list(with_value)?),
            _ => return None,
        })
    }

    /// Each word's line is an offset from the line of its stretch of code, and both are stored as differences.
    fn lines(&mut self, words: usize) -> Option<Vec<usize>> {
        if self.byte()? == 0 {
            return Some(vec![0; words]);
        }
        let (stretch, offsets) = (1usize.checked_shl(self.byte()?.into())?, self.skip(words)?);
        let (mut lines, mut base, mut offset) = (Vec::with_capacity(words), 0i32, 0u8);
        for (word, difference) in self.bytes[offsets].iter().enumerate() {
            if word % stretch == 0 {
                base = base.wrapping_add(i32::from_le_bytes(self.take()?));
            }
            offset = offset.wrapping_add(*difference);
            lines.push(base as usize + usize::from(offset));
        }
        Some(lines)
    }

    fn locals(&mut self, texts: &[Range<usize>]) -> Option<Vec<Local>> {
        if self.byte()? == 0 {
            return Some(Vec::new());
        }
        let mut locals = self.list(|reader| {
            let (name, start, _end) = (reader.number()?.checked_sub(1)?, reader.number()?, reader.number()?);
            Some(Local { name: texts.get(name)?.clone(), start, register: reader.byte()?.into() })
        })?;
        let _names_of_upvalues = self.list(Self::number)?;
        locals.sort_by_key(|local| local.start);
        Some(locals)
    }

    fn function(&mut self, texts: &[Range<usize>]) -> Option<Prototype> {
        let [registers, parameters, upvalues, _is_vararg, _flags] = self.take()?.map(usize::from);
        let _types = self.sized()?;
        let code = self.list(|reader| reader.take().map(u32::from_le_bytes))?;
        let (constants, children) = (self.list(|reader| reader.constant(texts))?, self.list(Self::number)?);
        let (_first_line, _name) = (self.number()?, self.number()?);
        let lines = self.lines(code.len())?;
        let locals = self.locals(texts)?;
        let _counted_calls = self.list(|reader| reader.byte().and_then(|_| reader.number()))?;
        Some(Prototype {
            registers,
            parameters,
            changing: vec![false; upvalues],
            code,
            constants,
            children,
            lines,
            locals,
        })
    }
}

impl Chunk {
    pub fn read(name: &str, bytes: &Arc<[u8]>) -> Option<Self> {
        let mut reader = Reader { bytes, at: 0 };
        reader.take().filter(|version| *version == VERSION)?;
        let texts = reader.list(Reader::sized)?;
        while reader.byte()? != 0 {
            let _name_of_userdata = reader.number()?;
        }
        let mut functions = reader.list(|reader| reader.function(&texts))?;
        (0..functions.len()).rev().try_for_each(|parent| mark_changing(&mut functions, parent))?;
        Some(Self { name: name.into(), bytes: bytes.clone(), functions })
    }

    pub fn text(&self, range: &Range<usize>) -> &[u8] {
        &self.bytes[range.clone()]
    }
}

/// Luau captures a local by value when nothing assigns to it, which proves that such an upvalue is a constant.
fn mark_changing(functions: &mut [Prototype], parent: usize) -> Option<()> {
    let (children, [parent, ..]) = functions.split_at_mut(parent) else { return None };
    let (mut pc, mut child, mut upvalue) = (0, 0, 0);
    while pc < parent.code.len() {
        let (instruction, next) = Instruction::at(&parent.code, pc);
        match instruction {
            Instruction::NewClosure(_, index) => (child, upvalue) = (*parent.children.get(index)?, 0),
            Instruction::SharedClosure(_, constant) => {
                let Constant::Function(index) = parent.constants.get(constant)? else { return None };
                (child, upvalue) = (*index, 0);
            }
            Instruction::Capture(capture) => {
                *children.get_mut(child)?.changing.get_mut(upvalue)? |= match capture {
                    Capture::Value(_) => false,
                    Capture::Variable(_) => true,
                    Capture::Upvalue(index) => *parent.changing.get(index)?,
                };
                upvalue += 1;
            }
            Instruction::Unknown => return None,
            _ => {}
        }
        pc = next;
    }
    Some(())
}

//! Luau's instructions, with the forms that differ only in how an operand is stored made one.

/// A register of the running function.
pub type Register = usize;

#[derive(Clone, Copy)]
pub enum Operand {
    Register(Register),
    /// An index into the function's constants.
    Constant(usize),
    Number(f64),
    Flag(bool),
    Nil,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
    FloorDivide,
    /// It ignores its second operand.
    Negate,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Comparison {
    Equal,
    LessOrEqual,
    Less,
}

#[derive(Clone, Copy)]
pub enum Capture {
    /// A local that is never assigned again.
    Value(Register),
    Variable(Register),
    Upvalue(usize),
}

/// A register that is written comes first. A count of `None` means as many values as there are.
#[derive(Clone, Copy)]
pub enum Instruction {
    /// Also the hints before a call to a built-in function: the plain call that follows them does the same.
    Nothing,
    Load(Register, Operand),
    LoadAndJump(Register, bool, usize),
    GetGlobal(Register, usize),
    /// Up to three constants that spell a path such as `math.sin`.
    GetImport(Register, [Option<usize>; 3]),
    SetGlobal,
    GetUpvalue(Register, usize),
    SetUpvalue(usize, Register),
    /// Ends the scope of the captured locals from this register on.
    Close(Register),
    Get(Register, Register, Operand),
    Set {
        table: Register,
        key: Operand,
        value: Register,
    },
    /// By an index into the function's children. A `Capture` follows for each upvalue.
    NewClosure(Register, usize),
    /// The same, by a constant.
    SharedClosure(Register, usize),
    Capture(Capture),
    Method(Register, Register, usize),
    Call {
        function: Register,
        arguments: Option<usize>,
        results: Option<usize>,
    },
    Return(Register, Option<usize>),
    Varargs(Register, Option<usize>),
    Jump(usize),
    JumpIf {
        value: Register,
        is: bool,
        to: usize,
    },
    JumpIfCompared {
        how: Comparison,
        a: Register,
        b: Operand,
        is: bool,
        to: usize,
    },
    Arithmetic(Register, Arithmetic, Operand, Operand),
    And(Register, Register, Operand),
    Or(Register, Register, Operand),
    Concat(Register, Register, Register),
    Not(Register, Register),
    Length(Register, Register),
    /// Empty, or a copy of a constant.
    NewTable(Register, Option<usize>),
    SetList {
        table: Register,
        from: Register,
        count: Option<usize>,
        first_key: usize,
    },
    /// The registers are the limit, the step and the index. It jumps when the loop is not to run.
    CountFirst(Register, usize),
    CountNext(Register, usize),
    /// The registers are the iterator, its state, its control value and then the loop's variables.
    IterateFirst(Register, usize),
    IterateNext {
        base: Register,
        variables: usize,
        to: usize,
    },
    Unknown,
}

impl Instruction {
    /// The instruction at `pc`, and where the next one is. The numbers are those of Luau's `Bytecode.h`.
    pub fn at(code: &[u32], pc: usize) -> (Self, usize) {
        use Arithmetic::{Add, Divide, FloorDivide, Modulo, Multiply, Negate, Power, Subtract};
        use Operand::{Constant, Flag, Nil, Number, Register};
        const ARITHMETIC: [Arithmetic; 6] = [Add, Subtract, Multiply, Divide, Modulo, Power];
        const COMPARISONS: [Comparison; 3] = [Comparison::Equal, Comparison::LessOrEqual, Comparison::Less];

        let Some(&word) = code.get(pc) else { return (Self::Unknown, pc + 1) };
        let [op, a, b, c] = word.to_le_bytes().map(usize::from);
        let (d, extra) = (word as i32 >> 16, code.get(pc + 1).map_or(0, |&extra| extra as usize));
        let jump = |offset: i32| (pc + 1).wrapping_add_signed(offset as isize);
        let (to, count) = (jump(d), |plus_one: usize| plus_one.checked_sub(1));
        let if_equal = |b| Self::JumpIfCompared { how: Comparison::Equal, a, b, is: extra >> 31 == 0, to };
        let instruction = match op {
            0 | 60 | 65 | 68 | 69 | 73..=75 => Self::Nothing,
            2 => Self::Load(a, Nil),
            3 => Self::LoadAndJump(a, b != 0, jump(c as i32)),
            4 => Self::Load(a, Number(d.into())),
            5 => Self::Load(a, Constant(d as usize)),
            6 => Self::Load(a, Register(b)),
            7 => Self::GetGlobal(a, extra),
            8 => Self::SetGlobal,
            9 => Self::GetUpvalue(a, b),
            10 => Self::SetUpvalue(b, a),
            11 => Self::Close(a),
            12 => Self::GetImport(a, [0, 1, 2].map(|n| (n < extra >> 30).then_some(extra >> (20 - 10 * n) & 1023))),
            13 => Self::Get(a, b, Register(c)),
            14 => Self::Set { table: b, key: Register(c), value: a },
            15 => Self::Get(a, b, Constant(extra)),
            16 => Self::Set { table: b, key: Constant(extra), value: a },
            17 => Self::Get(a, b, Number(c as f64 + 1.0)),
            18 => Self::Set { table: b, key: Number(c as f64 + 1.0), value: a },
            19 => Self::NewClosure(a, d as usize),
            20 => Self::Method(a, b, extra),
            21 | 87 => Self::Call { function: a, arguments: count(b), results: count(c) },
            22 => Self::Return(a, count(b)),
            23 | 24 => Self::Jump(to),
            25 | 26 => Self::JumpIf { value: a, is: op == 25, to },
            27..=32 => Self::JumpIfCompared { how: COMPARISONS[op % 3], a, b: Register(extra), is: op < 30, to },
            33..=38 => Self::Arithmetic(a, ARITHMETIC[op - 33], Register(b), Register(c)),
            39..=44 => Self::Arithmetic(a, ARITHMETIC[op - 39], Register(b), Constant(c)),
            45 => Self::And(a, b, Register(c)),
            46 => Self::Or(a, b, Register(c)),
            47 => Self::And(a, b, Constant(c)),
            48 => Self::Or(a, b, Constant(c)),
            49 => Self::Concat(a, b, c),
            50 => Self::Not(a, b),
            51 => Self::Arithmetic(a, Negate, Register(b), Register(b)),
            52 => Self::Length(a, b),
            53 => Self::NewTable(a, None),
            54 => Self::NewTable(a, Some(d as usize)),
            55 => Self::SetList { table: a, from: b, count: count(c), first_key: extra },
            56 => Self::CountFirst(a, to),
            57 => Self::CountNext(a, to),
            58 => Self::IterateNext { base: a, variables: extra & 255, to },
            59 | 61 | 76 => Self::IterateFirst(a, to),
            63 => Self::Varargs(a, count(b)),
            64 => Self::SharedClosure(a, d as usize),
            66 => Self::Load(a, Constant(extra)),
            67 => Self::Jump(jump(word as i32 >> 8)),
            70 if a < 3 => Self::Capture([Capture::Value, Capture::Variable, Capture::Upvalue][a](b)),
            71 => Self::Arithmetic(a, Subtract, Constant(b), Register(c)),
            72 => Self::Arithmetic(a, Divide, Constant(b), Register(c)),
            77 => if_equal(Nil),
            78 => if_equal(Flag(extra & 1 != 0)),
            79 | 80 => if_equal(Constant(extra & 0xFF_FFFF)),
            81 => Self::Arithmetic(a, FloorDivide, Register(b), Register(c)),
            82 => Self::Arithmetic(a, FloorDivide, Register(b), Constant(c)),
            _ => Self::Unknown,
        };
        let has_extra =
            matches!(op, 7 | 8 | 12 | 15 | 16 | 20 | 27..=32 | 53 | 55 | 58 | 60 | 66 | 74 | 75 | 77..=80 | 87);
        (instruction, pc + 1 + usize::from(has_extra))
    }
}

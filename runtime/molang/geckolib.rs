//! Where GeckoLib's Molang differs from the game's. Several of these look like slips, but they are what a mod shows.

use super::math::Function;
use super::tree::{Binary, Node};

/// Comparisons, `&&` and `||` share one level, which binds tighter than any arithmetic.
pub(super) const TEST_LEVEL: u8 = 10;
const RADIANS: f32 = std::f32::consts::PI / 180.0;

fn times(node: Node, factor: f32) -> Node {
    Node::binary(node, Binary::Multiply, Node::Number(factor))
}

/// The operators that the game lacks or has otherwise, with their levels. `*` is at 8.
pub(super) fn operator(symbol: &str) -> Option<(Function, u8)> {
    match symbol {
        "/" => Some((Function::QuotientOrSelf, 8)),
        "%" => Some((Function::RemainderOrSelf, 8)),
        "^" => Some((Function::Pow, 9)),
        _ => None,
    }
}

pub(super) fn operate(left: Node, function: Function, right: Node) -> Node {
    match (function, right.constant()) {
        // Nearly every division is of this kind, and an operator is quicker than a call.
        (Function::QuotientOrSelf, Some(divisor)) if divisor != 0.0 => Node::binary(left, Binary::Divide, right),
        _ => Node::call(function, vec![left, right]),
    }
}

/// Statements give the value of the last, with no `return`. An assignment gives 0.
pub(super) fn with_last_value(root: Node) -> Node {
    let Node::Block(mut statements) = root else { return root };
    let last = statements.pop_if(|last| !matches!(last, Node::Assign(..)));
    statements.extend(last.map(|value| Node::Return(Box::new(value))));
    Node::Block(statements)
}

/// A function of one argument. Its inverse functions take degrees, as `sin` does, and give radians.
pub(super) fn function(name: &str) -> Option<fn(Node) -> Node> {
    fn inverse(function: Function, argument: Node) -> Node {
        times(Node::call(function, vec![times(argument, RADIANS)]), RADIANS)
    }
    Some(match name {
        "math.to_deg" => |angle| times(angle, RADIANS.recip()),
        "math.to_rad" => |angle| times(angle, RADIANS),
        "math.asin" => |argument| inverse(Function::Asin, argument),
        "math.acos" => |argument| inverse(Function::Acos, argument),
        "math.atan" => |argument| inverse(Function::Atan, argument),
        _ => return None,
    })
}

/// A query that the game has under another name, or in another unit.
pub(super) fn query(name: &str) -> Option<Node> {
    // A host may still set it by GeckoLib's name.
    let or_else = |other: &str| Node::coalesce(Node::Name(name.into()), Node::Name(other.into()));
    match name {
        "query.limb_swing" => Some(or_else("query.modified_distance_moved")),
        "query.limb_swing_amount" => Some(or_else("query.modified_move_speed")),
        // Blocks a tick.
        "query.ground_speed" | "query.vertical_speed" => Some(times(Node::Name(name.into()), 0.05)),
        _ => None,
    }
}

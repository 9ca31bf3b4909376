//! Java and C++ source as one small tree. tree-sitter parses; this keeps only what a model class needs.

mod cpp;
mod expressions;
mod java;
mod parse;
mod source;
mod statements;
mod tree;

pub(super) use parse::parse;
pub(super) use tree::{Case, Class, Expr, ExprKind, Field, Method, Stmt, StmtKind, Type, Variable};

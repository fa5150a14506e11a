//! The syntax tree that `cl!` emits as static data.
//!
//! It holds no types, which differ between instantiations of a generic function. A node that needs
//! one has the index of a slot. Variables, captures, constants, callees, variants and loops are
//! numbered too.

#![allow(missing_docs)]

type Node = &'static Expr;
type Nodes = &'static [Expr];
type Slot = usize;
type Target = usize;
type Callee = usize;
type Variant = usize;

#[derive(Debug)]
pub struct Function {
    pub parameters: &'static [Pattern],
    pub variables: &'static [Variable],
    pub body: Expr,
}

#[derive(Debug)]
pub struct Variable {
    pub name: &'static str,
    /// Whether any assignment names it.
    pub assigned: bool,
}

#[derive(Debug)]
pub enum Expr {
    Unit,
    Bool(bool),
    Literal(Literal, Slot),
    /// A literal without a suffix under a cast to the slot's type.
    LiteralForCast(Literal, Slot),
    /// A byte string, which is only a pattern or one side of a comparison.
    Text(&'static [u8]),
    Constant(usize),
    Variable(usize),
    Capture(usize),
    /// A tuple or an array.
    Items(Nodes, Slot),
    /// A tuple struct, a vector, or a variant such as `Some`.
    Construct(Nodes, Variant, Slot),
    Repeat(Node, Slot),
    /// The fields, and the `..rest`.
    Struct(&'static [(&'static str, Expr)], Option<Node>, Variant, Slot),
    Field(Node, &'static str),
    Index(Node, Node),
    /// `&list[span]`.
    View(Node, &'static Span),
    /// `list.get(span)`.
    GetView(Node, &'static Span),

    Negate(Node),
    Not(Node),
    Binary(Operator, Node, Node),
    Compare(Relation, Node, Node),
    Contains(&'static Range, Node),
    And(Node, Node),
    Or(Node, Node),
    Cast(Node, Slot),
    Assign(&'static Assignee, Node),
    Update(Operator, Node, Node),

    /// A `#[device]` function, or else the captured closure.
    Call(Callee, Option<usize>, Nodes),
    /// An operator, index or method that is built in, unless the callee is a `#[device]` function.
    Overloaded(Callee, Node),
    /// A method or associated function from the macro's list. A receiver is the first argument.
    Method(&'static str, Nodes, Slot),
    /// A method with its plain arguments, then the parameters and the body of its closure.
    LazyMethod(&'static str, Nodes, &'static [Pattern], Node, Slot),
    /// A method of a captured [`Atomic`](super::Atomic).
    Atomic(&'static str, usize, Nodes),

    /// Statements, and the value.
    Block(Nodes, Node),
    /// A `let` that always matches.
    Bind(&'static Pattern, Node),
    /// A `let` as a condition.
    Let(&'static Pattern, Node),
    If(Node, Node, Node),
    Match(Node, &'static [Arm]),
    Labelled(Target, Node),
    Loop(Target, Node),
    While(Target, Node, Node),
    For(Target, &'static Pattern, &'static Items, Node),
    Break(Target, Node),
    Continue(Target),
    Return(Node),
    Try(Node),
    Panic,
    /// An operation that may fault, with its place in the source.
    At(&'static Origin, Node),
}

#[derive(Debug)]
pub struct Origin {
    pub file: &'static str,
    pub line: u32,
    /// The text of a `panic!`, `assert!` or `expect`.
    pub message: Option<&'static str>,
}

#[derive(Clone, Copy, Debug)]
pub enum Literal {
    /// Also a byte or a `bool`.
    Integer(i128),
    /// Decimal digits, to be rounded once the type is known.
    Float(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

#[derive(Debug)]
pub enum Assignee {
    Ignored,
    Place(Expr),
    Parts(&'static [Assignee]),
}

#[derive(Debug)]
pub struct Arm {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    /// Whether it can matter how often the guard runs.
    pub guard_has_effects: bool,
    pub body: Expr,
}

#[derive(Debug)]
pub struct Range {
    pub start: Expr,
    pub end: Expr,
    pub inclusive: bool,
}

#[derive(Debug)]
pub struct Span {
    pub start: Option<Expr>,
    pub end: Option<Expr>,
    pub inclusive: bool,
}

/// What a `for` loop goes over.
#[derive(Debug)]
pub enum Items {
    Range(Range, &'static [Adaptor]),
    /// An array or a list.
    Each(Expr, &'static [Adaptor]),
}

#[derive(Debug)]
pub enum Adaptor {
    Rev,
    StepBy(Expr),
    /// It comes first or last.
    Enumerate(Slot),
}

#[derive(Debug)]
pub enum Pattern {
    Any,
    Bind(usize, &'static Pattern),
    Equal(Bound),
    /// The `Items` or `Fields` of what a path names.
    Named(Variant, &'static Pattern),
    Range {
        start: Option<Bound>,
        end: Option<Bound>,
        inclusive: bool,
    },
    /// The parts of a tuple, array, tuple struct or variant, before and after a `..`.
    Items {
        front: &'static [Pattern],
        back: &'static [Pattern],
    },
    Fields(&'static [(&'static str, Pattern)]),
    Or(&'static [Pattern]),
}

/// A value in a pattern.
#[derive(Debug)]
pub enum Bound {
    Literal(Literal),
    Constant(usize),
}

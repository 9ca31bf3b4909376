//! All the classes that were given, found by name as their language would find them.

use super::syntax::{Class, Expr, ExprKind, Field, Method};
use foldhash::HashMap;
use std::ptr;

/// Longer lines of parents, or of outer classes, can only be circles.
const MAX_ANCESTORS: usize = 64;

pub(super) struct Index<'a> {
    classes: HashMap<&'a str, Vec<&'a Class>>,
    /// By the address of their class, and their name.
    methods: HashMap<(*const Class, &'a str), Vec<&'a Method>>,
    fields: HashMap<(*const Class, &'a str), &'a Field>,
    /// By the name of the class that is made or called.
    uses: HashMap<&'a str, Vec<Use<'a>>>,
}

/// A place where `new Class(...)` or `Class.method(...)` stands.
#[derive(Clone, Copy)]
pub(super) struct Use<'a> {
    pub class: &'a Class,
    pub expr: &'a Expr,
    /// The arguments of the call that it is itself an argument of, from it on.
    pub following: &'a [Expr],
    /// The class whose constructor that call is.
    pub taker: Option<&'a str>,
}

/// Joins the halves of each C++ class, and gives each method what only its declaration says.
pub(super) fn join(halves: Vec<Class>) -> Vec<Class> {
    let (mut classes, mut places) = (Vec::<Class>::new(), HashMap::default());
    for half in halves {
        let place = *places.entry(half.name.clone()).or_insert(classes.len());
        let Some(whole) = classes.get_mut(place) else {
            classes.push(half);
            continue;
        };
        whole.parent = whole.parent.take().or(half.parent);
        // Its warnings and its script go with the file that has its code.
        if half.methods.iter().any(|method| method.body.is_some()) {
            whole.span = half.span;
        }
        whole.comments.extend(half.comments);
        whole.fields.extend(half.fields);
        whole.methods.extend(half.methods);
    }
    for class in &mut classes {
        let key = |method: &Method| (method.name.clone(), method.parameters.len());
        let declared = class.methods.extract_if(.., |method| method.body.is_none());
        let mut declared: HashMap<_, _> = declared.map(|method| (key(&method), method)).collect();
        for method in &mut class.methods {
            let Some(declaration) = declared.remove(&key(method)) else { continue };
            method.is_static |= declaration.is_static;
            method.parameters.iter_mut().zip(declaration.parameters).for_each(|(own, other)| own.value = other.value);
        }
    }
    classes
}

impl<'a> Index<'a> {
    pub fn new(classes: &'a [Class]) -> Self {
        let mut index = Self {
            classes: HashMap::default(),
            methods: HashMap::default(),
            fields: HashMap::default(),
            uses: HashMap::default(),
        };
        for class in classes {
            index.classes.entry(&class.name).or_default().push(class);
            for method in class.methods.iter().filter(|method| method.body.is_some()) {
                index.methods.entry((class, &method.name)).or_default().push(method);
            }
            index
                .fields
                .extend(class.fields.iter().map(|field| ((ptr::from_ref(class), &*field.variable.name), field)));
            let mut following = HashMap::default();
            class.walk(&mut |expr| {
                let (used, arguments) = match &expr.kind {
                    ExprKind::New(kind, arguments) => (Some(&*kind.name), arguments),
                    ExprKind::Call { target, arguments, .. } => (target.as_deref().and_then(Expr::name), arguments),
                    _ => return,
                };
                let taker = used.filter(|_| matches!(expr.kind, ExprKind::New(..)));
                following
                    .extend((0..arguments.len()).map(|at| (ptr::from_ref(&arguments[at]), (&arguments[at..], taker))));
                if let Some(used) = used.filter(|name| name.contains("Model")) {
                    let (following, taker) = following.get(&ptr::from_ref(expr)).copied().unwrap_or_default();
                    index.uses.entry(used).or_default().push(Use { class, expr, following, taker });
                }
            });
        }
        index
    }

    /// The class that `name` means inside `from`.
    pub fn class(&self, name: &str, from: &Class) -> Option<&'a Class> {
        let name = from.bounds.iter().find(|(parameter, _)| parameter == name).map_or(name, |(_, bound)| bound);
        let all = self.classes.get(name)?.iter().copied();
        let in_file = all.clone().find(|class| class.span.file.path == from.span.file.path);
        in_file.or_else(|| match from.imports.get(name) {
            Some(holder) => all.clone().find(|class| match &class.outer {
                Some(outer) => holder.strip_suffix(outer).is_some_and(|package| package.starts_with(&class.package)),
                None => class.package == *holder,
            }),
            None => all.clone().find(|class| class.package == from.package).or(all.clone().next()),
        })
    }

    /// It, then each parent that was given.
    pub fn lineage(&self, class: &'a Class) -> Vec<&'a Class> {
        let parent =
            |class: &&Class| self.class(class.parent.as_ref()?, class).filter(|parent| !ptr::eq(*parent, *class));
        std::iter::successors(Some(class), parent).take(MAX_ANCESTORS).collect()
    }

    /// Where a bare name inside it may be a static member: its parents, the classes around it, and its imports.
    pub fn surroundings(&self, class: &'a Class, name: &str) -> Vec<&'a Class> {
        let outers = std::iter::successors(Some(class), |inner| self.class(inner.outer.as_ref()?, inner));
        let holder = class.imports.get(name).and_then(|holder| self.classes.get(holder.rsplit('.').next()?)?.first());
        outers.take(MAX_ANCESTORS).flat_map(|class| self.lineage(class)).chain(holder.copied()).collect()
    }

    /// Its own that have a body.
    pub fn methods(&self, class: &Class, name: &'a str) -> &[&'a Method] {
        self.methods.get(&(ptr::from_ref(class), name)).map_or(&[], Vec::as_slice)
    }

    /// The first of that name in any of `classes`, and the class that has it.
    pub fn field(&self, classes: &[&'a Class], name: &'a str) -> Option<(&'a Class, &'a Field)> {
        classes.iter().find_map(|&class| Some((class, *self.fields.get(&(ptr::from_ref(class), name))?)))
    }

    pub fn uses(&self, class: &'a Class) -> impl Iterator<Item = Use<'a>> {
        let all = self.uses.get(&*class.name).into_iter().flatten().copied();
        all.filter(move |used| self.class(&class.name, used.class).is_some_and(|meant| ptr::eq(meant, class)))
    }
}

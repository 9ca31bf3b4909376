//! The declarations of C++. A header and a source file each give their half of a class, and the index joins them.

use super::source::{Source, child_of_kind, children, field, fields};
use super::tree::{Class, Expr, ExprKind, Field, Method, Stmt, StmtKind, Type, Variable};
use tree_sitter::Node;

/// What lies inside the stars, brackets and parentheses around a name.
struct Declarator<'t> {
    name: Node<'t>,
    /// Of each pair of brackets, outermost first.
    sizes: Vec<Option<Node<'t>>>,
    value: Option<Node<'t>>,
    parameters: Option<Node<'t>>,
}

impl<'t> Declarator<'t> {
    fn read(node: Node<'t>) -> Self {
        let mut found = Self { name: node, sizes: Vec::new(), value: None, parameters: None };
        while found.name.kind().ends_with("_declarator") {
            let node = found.name;
            found.sizes.extend((node.kind() == "array_declarator").then(|| field(node, "size")));
            found.value = found.value.or(field(node, "value"));
            found.parameters = found.parameters.or(field(node, "parameters"));
            let Some(inner) = field(node, "declarator").or_else(|| children(node).pop()) else { break };
            found.name = inner;
        }
        found.sizes.reverse();
        found
    }
}

impl Source<'_> {
    /// What belongs to no class goes in one that has the file's name, and that all the others lie in.
    pub fn cpp_classes(&self, root: Node) -> Vec<Class> {
        let name = format!("{}_file", crate::pack::stem(&self.file.path));
        let mut globals = Class { is_abstract: true, ..Class::new(&name, self.span(root)) };
        let mut classes = Vec::new();
        self.cpp_members(root, &mut globals, true, &mut classes);
        classes.iter_mut().for_each(|class| _ = class.outer.get_or_insert_with(|| name.clone()));
        classes.push(globals);
        classes
    }

    fn cpp_members(&self, body: Node, class: &mut Class, is_file: bool, out: &mut Vec<Class>) {
        for (node, comments) in self.members(body) {
            let modifier = child_of_kind(node, "storage_class_specifier");
            let is_static = is_file || modifier.is_some_and(|word| self.text(word) == "static");
            let declarator = field(node, "declarator").map(Declarator::read);
            match node.kind() {
                "class_specifier" | "struct_specifier" => self.cpp_class(node, comments, out),
                "preproc_ifdef" | "preproc_if" | "template_declaration" => self.cpp_members(node, class, is_file, out),
                "namespace_definition" => {
                    field(node, "body").into_iter().for_each(|body| self.cpp_members(body, class, true, out))
                }
                "preproc_def" => class.fields.extend(self.macro_constant(node, comments)),
                "function_definition" | "declaration" | "field_declaration" => match declarator {
                    Some(function) if function.parameters.is_some() => {
                        let method = Method { is_static, comments, ..self.cpp_method(node, &function) };
                        match field(function.name, "scope") {
                            Some(owner) => out.push(self.half_of_class(node, owner, method)),
                            None => class.methods.push(method),
                        }
                    }
                    _ => {
                        field(node, "type").into_iter().for_each(|inner| self.cpp_class(inner, Vec::new(), out));
                        let field =
                            |variable| Field { variable, span: self.span(node), is_static, comments: comments.clone() };
                        class.fields.extend(self.cpp_variables(node).into_iter().map(field));
                    }
                },
                _ => {}
            }
        }
    }

    fn cpp_class(&self, node: Node, comments: Vec<String>, out: &mut Vec<Class>) {
        let (Some(name), Some(body)) = (field(node, "name"), field(node, "body")) else { return };
        let parents = child_of_kind(node, "base_class_clause").map(children).unwrap_or_default();
        let parent = parents.into_iter().find(|parent| parent.kind() != "access_specifier");
        let parent = parent.map(|parent| Type::read(self.text(parent)).name);
        let mut class = Class { parent, comments, ..Class::new(self.text(name), self.span(name)) };
        self.cpp_members(body, &mut class, false, out);
        out.push(class);
    }

    /// For `Owner::method`. Without the header, a constructor's first initialiser is all that names the parent.
    fn half_of_class(&self, definition: Node, owner: Node, method: Method) -> Class {
        let initialisers = child_of_kind(definition, "field_initializer_list").map(children).unwrap_or_default();
        let first = initialisers.first().and_then(|first| first.child(0)).map(|name| self.text(name));
        Class {
            parent: first.filter(|name| name.contains("Model")).map(String::from),
            methods: vec![Method { is_static: false, ..method }],
            ..Class::new(self.text(owner), self.span(owner))
        }
    }

    fn macro_constant(&self, node: Node, comments: Vec<String>) -> Option<Field> {
        let text = self.field_text(node, "value").trim().trim_matches(['(', ')']);
        let number = text.trim_end_matches(['f', 'F']).parse().ok()?;
        let kind = if text.contains('.') { ExprKind::Float(number) } else { ExprKind::Int(number) };
        let value = Some(Expr { kind, bytes: node.byte_range() });
        let variable = Variable { name: self.field_text(node, "name").into(), kind: Type::read("auto"), value };
        Some(Field { variable, span: self.span(node), is_static: true, comments })
    }

    fn cpp_method(&self, node: Node, function: &Declarator) -> Method {
        let name = field(function.name, "name").unwrap_or(function.name);
        let parameters = function.parameters.map(children).unwrap_or_default();
        let parameters: Vec<_> = parameters.into_iter().filter(|parameter| self.text(*parameter) != "void").collect();
        let initialisers = child_of_kind(node, "field_initializer_list").map(children).unwrap_or_default();
        let start = initialisers.into_iter().filter_map(|initialiser| self.initialiser(initialiser, self.text(name)));
        let start = start.chain(parameters.iter().filter_map(|&parameter| self.length_of(parameter)));
        let variable = |&parameter: &Node| {
            let unnamed = || Variable { name: "_".into(), kind: self.type_of(parameter), value: None };
            let value = field(parameter, "default_value").map(|value| self.expression(value));
            Variable { value, ..self.cpp_variables(parameter).pop().unwrap_or_else(unnamed) }
        };
        Method {
            name: self.text(name).into(),
            span: self.span(name),
            returns: self.type_of(node),
            parameters: parameters.iter().map(variable).collect(),
            body: field(node, "body").map(|body| start.chain(self.statements(body)).collect()),
            is_static: false,
            is_private: false,
            comments: Vec::new(),
        }
    }

    /// One of those after a constructor's colon, as Java would write it.
    fn initialiser(&self, node: Node, class: &str) -> Option<Stmt> {
        let [name, arguments] = children(node)[..] else { return None };
        let (name, mut arguments) = (self.text(name), self.expressions(Some(arguments)));
        let at = |kind| Expr { kind, bytes: node.byte_range() };
        let kind = if name.starts_with(char::is_uppercase) {
            ExprKind::Call { target: None, name: if name == class { "this" } else { "super" }.into(), arguments }
        } else {
            let target = Box::new(at(ExprKind::Member(Box::new(at(ExprKind::Name("this".into()))), name.into())));
            ExprKind::Assign { operator: String::new(), target, value: Box::new(arguments.pop()?), gives_old: false }
        };
        Some(Stmt { kind: StmtKind::Expr(at(kind)), bytes: node.byte_range() })
    }

    /// For a template's `float (&keys)[N]`, the statement `int N = keys.length`.
    fn length_of(&self, parameter: Node) -> Option<Stmt> {
        let Declarator { name, sizes, .. } = Declarator::read(field(parameter, "declarator")?);
        let (size, bytes) = (sizes.first()?.filter(|size| size.kind() == "identifier")?, parameter.byte_range());
        let value =
            Expr { kind: ExprKind::Member(Box::new(self.expression(name)), "length".into()), bytes: bytes.clone() };
        let length = Variable { name: self.text(size).into(), kind: Type::read("int"), value: Some(value) };
        Some(Stmt { kind: StmtKind::Locals(vec![length]), bytes })
    }

    pub fn cpp_variables(&self, declaration: Node) -> Vec<Variable> {
        let written = field(declaration, "type")
            .map_or("", |kind| self.text(field(kind, "body").and(field(kind, "name")).unwrap_or(kind)));
        let variable = |node: Node| {
            let (declarator, mut kind) = (Declarator::read(node), Type::read(written));
            // `ModelPart **legs` is an array too.
            let stars = self.text(node).chars().take_while(|c| *c == '*' || c.is_whitespace()).filter(|c| *c == '*');
            kind.dimensions += declarator.sizes.len() + stars.count().saturating_sub(1);
            let sizes: Vec<_> = declarator.sizes.iter().flatten().map(|&size| self.expression(size)).collect();
            let value = declarator.value.or(field(declaration, "default_value")).map(|value| self.expression(value));
            let array = (!sizes.is_empty()).then(|| ExprKind::NewArray(kind.clone(), sizes));
            let value = value.or(array.map(|kind| Expr { kind, bytes: node.byte_range() }));
            Variable { name: Type::read(self.text(declarator.name)).name, kind, value }
        };
        fields(declaration, "declarator").into_iter().map(variable).collect()
    }
}

//! Java's declarations.

use super::source::{Source, child_of_kind, children, field, fields};
use super::tree::{Class, Field, Method, Type, Variable};
use foldhash::HashMap;
use std::rc::Rc;
use tree_sitter::Node;

const CLASSES: [&str; 4] = ["class_declaration", "interface_declaration", "enum_declaration", "record_declaration"];

impl Source<'_> {
    pub fn java_classes(&self, root: Node) -> Vec<Class> {
        let (mut package, mut imports, mut classes) = (String::new(), HashMap::default(), Vec::new());
        for node in children(root) {
            let path = || children(node).into_iter().find(|name| name.kind().ends_with("identifier"));
            let path = || path().map_or("", |name| self.text(name));
            match (node.kind(), path().rsplit_once('.')) {
                ("package_declaration", _) => package = path().into(),
                ("import_declaration", Some((holder, name))) => _ = imports.insert(name.into(), holder.into()),
                _ => {}
            }
        }
        // What stands above the class is about it, even when the imports come between.
        let mut comments = Vec::new();
        for (node, above) in self.members(root) {
            comments.extend(above);
            if CLASSES.contains(&node.kind()) {
                self.java_class(node, None, std::mem::take(&mut comments), &mut classes);
            }
        }
        let imports = Rc::new(imports);
        classes.into_iter().map(|class| Class { package: package.clone(), imports: imports.clone(), ..class }).collect()
    }

    fn java_class(&self, node: Node, outer: Option<&str>, comments: Vec<String>, out: &mut Vec<Class>) {
        let (Some(name), Some(body)) = (field(node, "name"), field(node, "body")) else { return };
        let first_type = |node: Node| Some(Type::read(self.text(*children(node).first()?)).name);
        let bound = |parameter| Some((first_type(parameter)?, first_type(child_of_kind(parameter, "type_bound")?)?));
        let mut class = Class {
            parent: field(node, "superclass").and_then(first_type),
            outer: outer.map(String::from),
            bounds: field(node, "type_parameters").into_iter().flat_map(children).filter_map(bound).collect(),
            is_abstract: node.kind() != CLASSES[0] || self.has_modifier(node, "abstract"),
            comments,
            ..Class::new(self.text(name), self.span(name))
        };
        for (member, comments) in self.members(child_of_kind(body, "enum_body_declarations").unwrap_or(body)) {
            let is_static = self.has_modifier(member, "static") || member.kind() == "constant_declaration";
            match member.kind() {
                "field_declaration" | "constant_declaration" => {
                    let (span, mut comments) = (self.span(member), Some(comments));
                    class.fields.extend(self.java_variables(member).into_iter().map(|variable| Field {
                        variable,
                        span: span.clone(),
                        is_static,
                        comments: comments.take().unwrap_or_default(),
                    }));
                }
                kind if CLASSES.contains(&kind) => self.java_class(member, Some(&class.name), comments, out),
                "method_declaration" | "constructor_declaration" | "static_initializer" | "block" => {
                    class.methods.push(Method { is_static, comments, ..self.java_method(member) });
                }
                _ => {}
            }
        }
        out.push(class);
    }

    /// An initialiser block is a method that nothing calls, so that it is reported like one.
    fn java_method(&self, node: Node) -> Method {
        let name = field(node, "name");
        let parameter = |node: Node| {
            let spread = (node.kind() == "spread_parameter").then(|| self.text(node).rsplit_once("...")).flatten();
            let (kind, name) = match spread {
                Some((kind, name)) => (Type::read(&format!("{kind}[]")), name.trim()),
                None => (self.java_type(node, node), self.field_text(node, "name")),
            };
            Variable { name: name.into(), kind, value: None }
        };
        Method {
            name: name.map_or("{ ... }", |name| self.text(name)).into(),
            span: self.span(name.or(node.child(0)).unwrap_or(node)),
            returns: self.type_of(node),
            parameters: field(node, "parameters").into_iter().flat_map(children).map(parameter).collect(),
            body: field(node, "body").or(name.is_none().then_some(node)).map(|body| self.statements(body)),
            is_static: false,
            is_private: self.has_modifier(node, "private"),
            comments: Vec::new(),
        }
    }

    pub fn java_variables(&self, declaration: Node) -> Vec<Variable> {
        let variable = |declarator: Node| Variable {
            name: self.field_text(declarator, "name").into(),
            kind: self.java_type(declaration, declarator),
            value: field(declarator, "value").map(|value| self.expression(value)),
        };
        fields(declaration, "declarator").into_iter().map(variable).collect()
    }

    /// Brackets may follow the name as well as the type.
    fn java_type(&self, declaration: Node, declarator: Node) -> Type {
        Type::read(&[self.field_text(declaration, "type"), self.field_text(declarator, "dimensions")].concat())
    }

    fn has_modifier(&self, node: Node, word: &str) -> bool {
        let modifiers = node.child(0).filter(|first| first.kind() == "modifiers");
        modifiers.is_some_and(|all| self.text(all).split_whitespace().any(|each| each == word))
    }
}

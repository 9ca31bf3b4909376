//! What a model's renderer class says of it: its texture, its shadow and its scale.

use super::dialects::is_one_of;
use super::index::{Index, Use};
use super::syntax::{Class, Expr, ExprKind, StmtKind};
use crate::pack::stem;
use foldhash::{HashMap, HashSet};

const ICON_FOLDERS: &str = "item items block blocks gui particle painting banner shield map mob_effect";

#[derive(Default)]
pub(super) struct Look {
    /// Its id, when that is not the entity's own.
    pub texture: Option<String>,
    pub shadow: Option<f64>,
    pub scale: Option<[f64; 3]>,
}

/// Paths with `/`, by their stems in [`plain`] form.
pub(super) struct Images<'a>(HashMap<String, Vec<(usize, &'a str)>>);

/// `TFKobold`, `tf_kobold` and `tfkobold` are one name.
fn plain(name: &str) -> String {
    name.to_lowercase().replace(['_', '-'], "")
}

fn number(expr: &Expr) -> Option<f64> {
    if let ExprKind::Float(value) | ExprKind::Int(value) = expr.kind {
        Some(value).filter(|value| value.is_finite())
    } else {
        None
    }
}

fn image_names<'a>(expr: &'a Expr, out: &mut Vec<&'a str>) {
    expr.walk(&mut |inner| {
        if let ExprKind::Text(text) = &inner.kind {
            out.extend(text.ends_with(".png").then_some(&**text));
        }
    });
}

fn made<'a>(index: &Index<'a>, class: &'a Class) -> impl Iterator<Item = Use<'a>> {
    let mut all: Vec<_> = index.uses(class).filter(|used| matches!(used.expr.kind, ExprKind::New(..))).collect();
    // A renderer that hands it straight to its parent has it for its main model.
    all.sort_by_key(|used| (used.following.len() < 2, !used.class.name.contains("Render")));
    all.into_iter()
}

/// The class that is handed the model, or else the one that makes it.
fn renderer_of<'a>(index: &Index<'a>, used: Use<'a>) -> Option<&'a Class> {
    let taker = used.taker.and_then(|taker| index.class(taker, used.class));
    Some(taker.unwrap_or(used.class)).filter(|class| class.name.contains("Render"))
}

impl Look {
    pub fn of<'a>(index: &Index<'a>, class: &'a Class) -> Self {
        let Some(main) = made(index, class).next().filter(|used| used.following.len() > 1) else {
            return Self::default();
        };
        let methods = renderer_of(index, main).into_iter().flat_map(|renderer| &renderer.methods);
        let scaling = methods.filter(|method| is_one_of("scale preRenderCallback", &method.name));
        let scale =
            scaling.flat_map(|method| method.body.iter().flatten()).find_map(|statement| match &statement.kind {
                StmtKind::Expr(Expr { kind: ExprKind::Call { name, arguments, .. }, .. })
                    if name.starts_with("scale") =>
                {
                    <[f64; 3]>::try_from(arguments.iter().map(number).collect::<Option<Vec<_>>>()?).ok()
                }
                _ => None,
            });
        Self {
            texture: None,
            shadow: main.following[1..].iter().find_map(number),
            scale: scale.filter(|scale| *scale != [1.0; 3]),
        }
    }
}

impl<'a> Images<'a> {
    pub fn new(paths: &'a [String]) -> Self {
        let mut images = HashMap::<_, Vec<_>>::default();
        paths
            .iter()
            .enumerate()
            .for_each(|(at, path)| images.entry(plain(stem(path))).or_default().push((at, &**path)));
        Self(images)
    }

    /// One with its own name, or else one that its renderer names.
    pub fn worn_by<'c>(&self, index: &Index<'c>, class: &'c Class, entity: &str) -> Option<usize> {
        let with_stem = |name: &str| self.0.get(&plain(name)).into_iter().flatten();
        let by_path = |path: &str| {
            let ending = path.rsplit(':').next().unwrap_or(path).to_lowercase();
            with_stem(stem(&ending)).find(|(_, own)| own.to_lowercase().ends_with(&ending))
        };
        let named: Vec<_> =
            made(index, class).flat_map(|used| named_for(index, used, entity)).filter_map(by_path).collect();
        // A mod's initials often come first, and an item's icon or a banner's emblem often has the mob's name.
        let short = entity.split_once('_').filter(|(first, _)| first.len() < 4).map_or(entity, |(_, rest)| rest);
        let is_icon = |path: &str| path.split('/').any(|folder| is_one_of(ICON_FOLDERS, folder));
        let own = || [&*class.name, entity, short].into_iter().flat_map(with_stem).filter(|(_, path)| !is_icon(path));
        own().find(|image| named.contains(image)).or(own().next()).or(named.first().copied()).map(|(at, _)| *at)
    }
}

/// The images that a renderer names, the likeliest first.
fn named_for<'a>(index: &Index<'a>, used: Use<'a>, entity: &str) -> Vec<&'a str> {
    let (mut named, mut models) = (Vec::new(), HashSet::default());
    used.following.iter().for_each(|argument| image_names(argument, &mut named));
    let beside = named.len();
    for renderer in renderer_of(index, used).into_iter().flat_map(|renderer| index.lineage(renderer)) {
        let mut fields: Vec<_> = renderer.fields.iter().map(|field| &field.variable).collect();
        fields.sort_by_key(|field| field.name != "TEXTURE");
        fields.into_iter().flat_map(|field| &field.value).for_each(|value| image_names(value, &mut named));
        let getters = renderer.methods.iter().filter(|method| method.name.contains("Texture"));
        getters.for_each(|getter| getter.walk(&mut |expr| image_names(expr, &mut named)));
        renderer.walk(&mut |expr| {
            if let ExprKind::New(made, _) = &expr.kind {
                models.extend(made.name.contains("Model").then_some(&made.name));
            }
        });
    }
    if models.len() > 1 {
        let likeness = |path: &str| strsim::sorensen_dice(&plain(stem(path)), &plain(entity));
        named[beside..].sort_by(|a, b| likeness(b).total_cmp(&likeness(a)));
    }
    named
}

//! What one module is to the others. Each part costs an analysis of the module, so each is made
//! when it is first asked for.

use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::modules::FileId;
use super::view::Purpose;
use super::{Project, View};
use crate::plan::{Plan, Template};
use crate::python::{Export, Exported, Mutability, Semantics, Value};
use crate::settings::Settings;
use crate::source::{Document, Pin};
use crate::spark::{has_known_names, may_hold_spark};
use crate::syntax::Tree;

#[derive(Default)]
pub struct Summary {
    names: OnceLock<Names>,
    templates: OnceLock<FxHashMap<String, Arc<Template>>>,
    /// The names under which it may change others' lists, and the lists inside those.
    changes: [OnceLock<Option<FxHashSet<String>>>; 2],
    pins: OnceLock<Vec<Pin>>,
    shows_spark: OnceLock<bool>,
    holds_spark: OnceLock<bool>,
    dependants: OnceLock<FxHashSet<FileId>>,
    /// The functions that it runs under a handler.
    tried: OnceLock<FxHashSet<String>>,
    pub(super) holders: OnceLock<Vec<FileId>>,
}

#[derive(Default)]
pub struct Names {
    /// Each with what is left of it once the importers' changes have been looked for.
    own: FxHashMap<String, (Exported, OnceLock<Export>)>,
    /// The module that may supply any other name.
    last_star: Option<String>,
}

/// A name is followed through this many modules that only pass it on.
const MAX_HOPS: usize = 8;

impl Project {
    /// Runs `ask` on an analysis of a file, unless the file does not parse.
    pub(super) fn analyse<T>(
        &self,
        id: FileId,
        purpose: Purpose,
        ask: impl for<'a> FnOnce(&'a Plan<'a>) -> T,
    ) -> Option<T> {
        let (path, text) = (&self.modules().files[id].path, self.modules().text(id));
        let program = Document::open(path, &text).ok()?.program;
        let parsed =
            Some(program.parse(&Settings::default())).filter(|parsed| parsed.has_valid_syntax())?;
        let (tree, view) =
            (Tree::new(&program, &parsed).ok()?, View::with_purpose(self, path, purpose));
        let sema = Semantics::new(&tree, &view);
        Some(ask(&Plan::new(&sema, &view)))
    }

    pub(super) fn summary(&self, id: FileId) -> &Summary {
        &self.modules().files[id].summary
    }

    /// Whether a module shows a sign of Spark, or is a package that may pass on what such a one holds.
    pub(super) fn holds_spark(&self, id: FileId) -> bool {
        let modules = self.modules();
        let shows_spark = |id: FileId| {
            *self.summary(id).shows_spark.get_or_init(|| may_hold_spark(&modules.text(id)))
        };
        *self.summary(id).holds_spark.get_or_init(|| {
            let (mut seen, mut pending) = (FxHashSet::from_iter([id]), vec![id]);
            while let Some(next) = pending.pop() {
                if shows_spark(next) {
                    return true;
                }
                if modules.files[next].path.ends_with("__init__.py") {
                    pending.extend(modules.imported_by(next).filter(|it| seen.insert(*it)));
                }
            }
            false
        })
    }

    pub(super) fn pins(&self, id: FileId) -> &[Pin] {
        self.summary(id).pins.get_or_init(|| {
            let (path, text) = (&self.modules().files[id].path, self.modules().text(id));
            Document::open(path, &text).map(|it| it.pins().to_vec()).unwrap_or_default()
        })
    }

    /// The file and every file that uses it, directly or not.
    pub(super) fn dependants(&self, id: FileId) -> &FxHashSet<FileId> {
        let all = || self.graph().reachable(vec![id], |links| &links.used_by).into_iter().collect();
        self.summary(id).dependants.get_or_init(all)
    }

    fn names(&self, id: FileId) -> &Names {
        let read = |&Plan { sema, .. }: &Plan| {
            let own = sema.globals().map(|(symbol, binding)| {
                (symbol.name.to_string(), (sema.exported(symbol, binding), OnceLock::new()))
            });
            let last_star = sema.scopes.sure_star().map(|(module, _)| module.clone());
            Names {
                own: own.collect(),
                last_star: last_star.filter(|module| !has_known_names(module)),
            }
        };
        self.summary(id)
            .names
            .get_or_init(|| self.analyse(id, Purpose::Names, read).unwrap_or_default())
    }

    /// The module that defines what `name` is in the module `id`, and its name there. A name that
    /// starts with `*` counts only if a star import of `id` binds it.
    pub(super) fn definition(
        &self,
        view: &View,
        mut id: FileId,
        name: &str,
    ) -> Option<(FileId, String)> {
        let mut name = name.to_string();
        for _ in 0..MAX_HOPS {
            let names = self.names(id);
            if let Some(starred) = name.strip_prefix('*') {
                name = names.is_starred(starred).then(|| starred.to_string())?;
            }
            let path = match names.own.get(&name) {
                Some((Exported::Own(_), _)) => return Some((id, name)),
                Some((Exported::Import(path), _)) => path.clone(),
                None => format!("{}.*{name}", names.last_star.as_ref()?),
            };
            let (next, own_name) = view.module_of(&self.modules().files[id].path, &path)?;
            (id, name) = (next, own_name.to_string());
        }
        None
    }

    pub(super) fn export(&self, id: FileId, name: &str) -> Option<&Export> {
        let (Exported::Own(export), vetted) = self.names(id).own.get(name)? else { return None };
        Some(vetted.get_or_init(|| {
            let value = export.value.as_ref().and_then(|value| self.unchanged(id, name, value));
            Export { value, ..export.clone() }
        }))
    }

    /// What is left of a constant without the lists that a file which uses its module may change.
    fn unchanged(&self, id: FileId, name: &str, value: &Value) -> Option<Value> {
        if let Value::Object(object) = value {
            let mut object = Arc::unwrap_or_clone(Arc::clone(object));
            let attributes = std::mem::take(&mut object.attributes).into_iter();
            let kept = attributes.filter_map(|(name, value)| {
                Some((name.clone(), self.unchanged(id, &name, &value)?))
            });
            object.attributes = kept.collect();
            return Some(Value::Object(object.into()));
        }
        let Mutability { outer, inner } = Mutability::of(value);
        let changes = |user: FileId| {
            outer && self.changes(user, name, false) || inner && self.changes(user, name, true)
        };
        let mentions = |user: &FileId| *user != id && self.modules().code(*user).contains(name);
        let is_changed =
            value.is_mutable() && self.dependants(id).iter().copied().filter(mentions).any(changes);
        (!is_changed).then(|| value.clone())
    }

    fn changes(&self, user: FileId, name: &str, is_inner: bool) -> bool {
        let read = |&Plan { sema, .. }: &Plan| {
            sema.changed_imports(Mutability { outer: !is_inner, inner: is_inner })
        };
        let changed = self.summary(user).changes[usize::from(is_inner)]
            .get_or_init(|| self.analyse(user, Purpose::Changes, read));
        changed.as_ref().is_none_or(|names| names.contains(name))
    }

    /// Whether a file may catch the error of a missing column in a call of `function`.
    pub(super) fn tries(&self, id: FileId, function: &str) -> bool {
        let read = |&Plan { sema, .. }: &Plan| {
            let renamed =
                sema.scopes.symbols.iter().filter(|it| sema.tried_functions().contains(it.name));
            let real = renamed.filter_map(|symbol| sema.last_name(symbol.reads.first()?));
            sema.tried_functions().iter().map(|name| name.to_string()).chain(real).collect()
        };
        let tried = self.summary(id).tried.get_or_init(|| {
            let has_handler = self.graph().catchers.binary_search(&id).is_ok()
                || self.modules().has_word(id, "except");
            has_handler
                .then(|| self.analyse(id, Purpose::Changes, read))
                .flatten()
                .unwrap_or_default()
        });
        tried.contains(function)
    }

    pub(super) fn template(&self, id: FileId, name: &str) -> Option<Arc<Template>> {
        let templates = self.summary(id).templates.get_or_init(|| {
            let templates = self.analyse(id, Purpose::Templates, |plan| {
                let globals = plan.sema.globals();
                globals
                    .filter_map(|(symbol, binding)| {
                        Some((symbol.name.to_string(), plan.exported(binding?)?))
                    })
                    .collect()
            });
            templates.unwrap_or_default()
        });
        templates.get(name).cloned()
    }
}

impl Names {
    fn is_starred(&self, name: &str) -> bool {
        match self.own.get("__all__") {
            Some((Exported::Own(Export { value: Some(listed), .. }), _)) => {
                listed.parts().iter().any(|own| own.as_str() == Some(name))
            }
            Some(_) => false,
            None => !name.starts_with('_'),
        }
    }
}

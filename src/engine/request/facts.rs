//! A request's facts as codes: those supplied, those bound to arguments, and the defaults.

use smallvec::SmallVec;

use super::{Lack, Members, Refusal};
use crate::json::{Node, Object};
use crate::model::{Action, Constraint, Fact, Id, Vocabulary};
use crate::values::Code;

// No domain reaches these, so every condition is false on them.
const ABSENT: Code = Code::MIN;
const INVALID: Code = Code::MIN + 1;

/// One code for each declared fact.
#[derive(Debug, Clone)]
pub(in crate::engine) struct Facts(SmallVec<Code, 12>);

impl Facts {
    /// Step 3, and the facts of step 4. Also gives `approvedBy`, which travels among them.
    #[inline]
    pub(super) fn read<'n, 'a>(
        vocabulary: &Vocabulary,
        supplied: Object<'n, 'a>,
        members: &Members<'n, 'a>,
        action: Option<Id<Action>>,
        lacks: &mut Vec<Lack>,
    ) -> Result<(Self, Option<&'n Node<'a>>), Refusal> {
        let declared = &vocabulary.facts;
        let action = action.map(|action| &vocabulary.actions[action]);
        let mut facts = Self(smallvec::from_elem(ABSENT, declared.len()));
        let mut approved_by = None;
        // The stand-in comes first, so that the fact itself replaces it.
        let stand_in = members.target_robot.map(|value| (Members::TARGET_ROBOT, value));
        for (name, value) in
            stand_in.into_iter().chain(supplied.iter().map(|(name, value)| (name.as_ref(), value)))
        {
            match declared.find(name) {
                Some(fact) => {
                    facts.0[fact.index()] = declared[fact].domain.encode(value).unwrap_or(INVALID)
                }
                None if name == Fact::APPROVED_BY => approved_by = Some(value),
                None => {}
            }
        }
        facts.bind_arguments(vocabulary, action, members.args).map_err(Refusal::Arguments)?;

        let required_here = |id| action.is_some_and(|action| action.requires.contains(&id));
        for ((id, fact), code) in declared.iter().zip(&mut facts.0) {
            match *code {
                INVALID => lacks.push(Lack::InvalidFact(id)),
                ABSENT if fact.required || required_here(id) => lacks.push(Lack::AbsentFact(id)),
                ABSENT => *code = fact.default.unwrap_or(ABSENT),
                _ => {}
            }
        }
        Ok((facts, approved_by))
    }

    fn bind_arguments(
        &mut self,
        vocabulary: &Vocabulary,
        tool: Option<&Action>,
        args: Option<&Node<'_>>,
    ) -> Result<(), String> {
        let fields =
            args.map_or(Some(&[][..]), Node::as_object).ok_or("`args` must be an object.")?;
        let Some(tool) = tool else { return Ok(()) };
        if let Some((field, _)) = fields
            .iter()
            .find(|(field, _)| tool.arguments.iter().all(|known| known.field != *field))
        {
            return Err(format!("`{}` has no argument `{field}`.", tool.id));
        }
        for argument in &tool.arguments {
            let (field, fact) = (&argument.field, &vocabulary.facts[argument.fact]);
            let code = &mut self.0[argument.fact.index()];
            match args.and_then(|args| args.get(field)) {
                None if argument.required => {
                    return Err(format!("The argument `{field}` is missing."));
                }
                None => {}
                Some(_) if *code != ABSENT => {
                    return Err(format!(
                        "The argument `{field}` gives `{}`, which `facts` gives too.",
                        fact.id
                    ));
                }
                Some(value) => {
                    let invalid = || format!("The argument `{field}` must be {}.", fact.domain);
                    *code = fact.domain.encode(value).ok_or_else(invalid)?;
                }
            }
        }
        Ok(())
    }

    #[inline]
    pub fn get(&self, fact: Id<Fact>) -> Option<Code> {
        Some(self.0[fact.index()]).filter(|&code| code > INVALID)
    }

    #[inline]
    pub fn satisfy(&self, constraints: &[Constraint]) -> bool {
        constraints
            .iter()
            .all(|constraint| constraint.values.contains(self.0[constraint.fact.index()]))
    }
}
